// Sixteen steps of a CRC are a few levels of logic, so it takes two bytes a cycle.
// cycles: 70
unsigned short checksum(const unsigned char bytes[128], unsigned short crc) {
  for (int i = 0; i < 127; i++) {
    crc ^= (unsigned short)(bytes[i] << 8);
    for (int bit = 0; bit < 8; bit++)
      crc = (unsigned short)(crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1);
  }
  return crc;
}
