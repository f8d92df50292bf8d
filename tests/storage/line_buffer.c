// interval: 1
// bram: 2
// verilog: lines_0: 1500 x 8 .* lines_1: 1500 x 8
// The bound on `column` is known only from the array's type.
void top(const unsigned char in[64], short out[64], unsigned short start) {
  static unsigned char lines[2][1500];
  static unsigned column;
#pragma HLS ARRAY_PARTITION variable=lines complete dim=1
  for (int i = 0; i < 64; i++) {
#pragma HLS UNROLL off
#pragma HLS DEPENDENCE variable=lines inter false
    out[i] = lines[0][column] + lines[1][column] + in[i];
    lines[0][column] = lines[1][column];
    lines[1][column] = in[i];
    column = column >= 99u + start % 1400u ? 0 : column + 1;
  }
}
