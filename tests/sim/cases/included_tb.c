#include "included.c"

int main(void) { return included(-1); }
