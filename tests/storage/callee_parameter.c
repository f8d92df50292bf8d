// verilog: local_0: 400 x .* table_1: 300 x
// ports: in_1_q0
short table[600] = {1, 2, 3, [598] = -7, 9};

static int pair(const short words[600], unsigned at) {
#pragma HLS ARRAY_PARTITION variable=words cyclic factor=2
  return words[at % 300 * 2] - words[at % 300 * 2 + 1];
}

static void fill(int *row, const short *from) {
#pragma HLS ARRAY_PARTITION variable=row block factor=2
  for (int i = 0; i < 800; i++)
    row[i] = from[i % 600];
}

int top(const short in[600], unsigned k) {
  int local[800];
  fill(local, in);
  table[k % 600]++;
  return pair(table, k) + pair(in, k) + local[k % 800];
}
