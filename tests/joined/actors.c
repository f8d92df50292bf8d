void spread(const unsigned in[1], unsigned early[1], unsigned late[1]) {
  early[0] = in[0];
  late[0] = in[0] + 1;
}

void gather(const unsigned early[1], const unsigned late[1], unsigned out[1]) {
  out[0] = early[0] * 3 + late[0];
}
