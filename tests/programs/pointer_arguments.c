// Pointers to one value: read, written, both, sometimes written, and unused.
void pointer_arguments(const unsigned *step, unsigned *doubled, unsigned *total, short *sometimes,
                       char *unused) {
  (void)unused;
  *doubled = *step * 2;
  for (unsigned i = 0; i < (*step & 3); i++)
    *total += *step ^ i;
  if (*total & 1)
    sometimes[0] = -5;
}
