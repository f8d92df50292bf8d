// status: 1
// prints: past_the_end.c:3: error: in call 1 of `past_the_end`, the C writes element 4 of `a`, which has 4
void past_the_end(int a[4], int i) { a[i] = 1; }
