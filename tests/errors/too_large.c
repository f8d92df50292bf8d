// error: 2: 'cells' is larger than the limit of 16 MiB
static int cells[1 << 28];

int too_large(unsigned i) { return cells[i]++; }
