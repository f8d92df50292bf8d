// An iteration that takes dozens of cycles still does not depend on any other.
// options: --scheduler list --pipeline
// loop: interval 1
void deep_in_place(unsigned a[64]) {
  for (int i = 0; i < 64; i++)
    a[i] = 100000 / (3 + 1000000 / (7 + 500000000 / (a[i] | 1)));
}
