// verilog: points_1: .* weights_1:
typedef struct {
  short x, y;
  int weight;
} Point;

int top(const int in[50], unsigned k) {
  Point points[50];
  int weights[20] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8, 4};
#pragma HLS ARRAY_PARTITION variable=points cyclic factor=3
#pragma HLS ARRAY_PARTITION variable=weights block factor=2
  for (int i = 0; i < 50; i++)
    points[i] = (Point){(short)in[i], (short)i, weights[in[i] & 15]};
  return points[k % 50].x + points[k / 50 % 50].weight + points[7].y;
}
