// Line buffers start two rows early, but the array of unknown length is not read there.
void window_beside_rows(const unsigned char image[20][20], const unsigned char *mask,
                        unsigned char out[20][20]) {
  for (int y = 0; y < 18; y++)
    for (int x = 0; x < 18; x++) {
      const unsigned char *bits = mask + y * 20 + x;
      out[y][x] = (image[y][x] + image[y + 1][x + 1] + image[y + 2][x] + image[y + 2][x + 2] +
                   image[y][x + 2]) ^ bits[0] ^ bits[1] ^ bits[2];
    }
}
