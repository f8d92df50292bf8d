// The lanes of the entry block meet before it returns, and before it goes on.
unsigned early_return(unsigned a[4], unsigned char n) {
  a[0] += 3;
  a[1] ^= n;
  if (n & 8)
    return a[2];
  for (int i = 0; i < n % 4; i++)
    a[i] *= a[3];
  return a[0];
}
