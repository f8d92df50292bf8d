// summary: interval 1,
void image_in_order(const unsigned char *in, unsigned char *out, unsigned char height,
                    unsigned char width) {
#pragma HLS INTERFACE ap_fifo port = in
#pragma HLS INTERFACE ap_fifo port = out
  int rows = height % 8, columns = width % 16;
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++)
      out[y * columns + x] = in[y * columns + x] > 100 ? in[y * columns + x] : 0;
}
