// cycles: 1500
// The cases of a switch share one write port and two read ports of the registers.
int interpreter(const unsigned code[256]) {
  unsigned r[32];
  for (int i = 0; i < 32; i++)
    r[i] = i;
  for (int pc = 0; pc < 256; pc++) {
    unsigned word = code[pc], d = word >> 4 & 31, a = word >> 9 & 31, b = word >> 14 & 31;
    switch (word & 15) {
    case 0: r[d] = r[a] + r[b]; break;
    case 1: r[d] = r[a] - r[b]; break;
    case 2: r[d] = r[a] & r[b]; break;
    case 3: r[d] = r[a] | r[b]; break;
    case 4: r[d] = r[a] ^ r[b]; break;
    case 5: r[d] = r[a] < r[b]; break;
    case 6: r[b] = r[a] + (word >> 19); break;
    case 7: r[b] = r[a] ^ (word >> 19); break;
    case 8: r[a] = r[b] << 1; break;
    case 9: r[a] = r[b] >> 3; break;
    case 10: r[d] = ~r[a]; break;
    case 11: r[31] = r[a] + pc; break;
    case 12: r[d] = r[b] == r[a]; break;
    case 13: r[b] = word; break;
    default: break;
    }
  }
  return r[1] ^ r[31];
}
