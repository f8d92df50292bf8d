// error: 2:53: this pointer was made from an integer
void fixed_address(int x) { *(volatile int *)0x4000 = x; }
