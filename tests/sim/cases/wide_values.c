// status: 0
// prints: PASS: 100 calls
unsigned __int128 wide_values(unsigned __int128 a, _BitInt(37) b, _Bool flag,
                              const _BitInt(5) grid[2][3], unsigned _BitInt(200) *wide) {
  *wide += a;
  return flag ? a + b : a ^ grid[1][a & 1];
}
