// Four loads take turns at two ports.
// most cycles: 150
int shared_ports(const unsigned char at[64], const int table[256]) {
  int sum = 0;
  for (int i = 0; i < 64; i++)
    sum += table[at[i]] ^ table[at[i] ^ 1] ^ table[at[i] ^ 2] ^ table[at[i] ^ 4];
  return sum;
}
