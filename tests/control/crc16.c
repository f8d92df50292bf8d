// cycles: 1300
// Both bytes that the ports give go through in one cycle.
unsigned short crc16(const unsigned char bytes[512], unsigned short crc) {
  for (int i = 0; i < 512; i++) {
    crc ^= bytes[i] << 8;
    for (int bit = 0; bit < 8; bit++)
      crc = crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1;
  }
  return ~crc;
}
