// error: 2:23: inline assembly cannot become hardware
void assembly(void) { __asm__ volatile("nop"); }
