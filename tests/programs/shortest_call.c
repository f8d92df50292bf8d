// options: --top top --verify --scheduler list
// Reduced from a random program. Its shortest call goes against the order of the blocks, and the
// reported minimum must allow for that.
static long function0(unsigned char a1[11][10], long x, int depth);
static long function1(unsigned char a1[11][10], long x, int depth);
static long function2(unsigned char a1[11][10], long x, int depth);
static long function0(unsigned char a1[11][10], long x, int depth) {
  static unsigned char v6 = 8;
  char v7 = x;
  unsigned char v8 = 0;
  unsigned char local9[6][6]; for (int m = 0; m < 6; m++) for (int n = 0; n < 6; n++) local9[m][n] = (unsigned)depth + m * 5 + n;
  unsigned char local10[13]; for (int m = 0; m < 13; m++) local10[m] = (unsigned)x + m;
  if (depth > 0) v6 = function0(a1, (local9[2][0] / (-2)), depth - 1);
  return (long)local9[(v8 % 6)][(v6 % 6)] ^ (long)local10[(((unsigned char)depth) % 13)] ^ (long)v7 ^ (long)v8;
}
static long function1(unsigned char a1[11][10], long x, int depth) {
  unsigned short v6 = x;
  static unsigned _BitInt(2) table7[7][7] = {66, 7, (-3), 10, (-368659), 76240063, 1, 4, 6, 4, (-10), 8191, 2, 3, (-268435455), 3, 9, (-8), 6, 9};
  table7[(((unsigned char)(((int)table7[(((unsigned char)((int)(((unsigned int)a1[2][1]) * ((unsigned int)depth)))) % 7)][3]) & depth)) % 7)][3] = ((long)(((unsigned long)((long)table7[(((unsigned char)(((int)table7[(((unsigned char)((int)(((unsigned int)a1[2][1]) * ((unsigned int)depth)))) % 7)][3]) & depth)) % 7)][3])) + ((unsigned long)((long)(((unsigned long)((long)a1[(((unsigned char)((long)(((unsigned long)x) * ((unsigned long)((long)7))))) % 11)][0])) * ((unsigned long)x))))));
  if (depth > 0) v6 = ((0 > a1[2][3]) ? function0 : function0)(a1, (((long)1706) & x), depth - 1);
  return (long)table7[((int)table7[3][2])][(((unsigned char)v6) % 7)] ^ (long)v6;
}
static long function2(unsigned char a1[11][10], long x, int depth) {
  static short v6 = 10;
  a1[1][3] = ((int)(((unsigned int)a1[1][3]) + ((unsigned int)depth)));
  if (depth > 0) v6 = (((a1[1][1] + v6) <= depth) ? function2 : function1)(a1, ((long)(((unsigned long)x) + ((unsigned long)x))), depth - 1);
  return (long)v6;
}
long top(unsigned char a1[11][10], unsigned char a2[6], unsigned char x3) {
  unsigned char v4 = x3;
  unsigned char v5 = 0;
  v4 = (((a2[3] & 3) <= 1) ? function1 : function0)(a1, (a2[1] - a1[1][0]), (a2[2] % 3));
  v5 = function2(a1, (a1[1][1] ^ a1[0][2]), (a1[1][0] % 3));
  return (long)v5;
}
