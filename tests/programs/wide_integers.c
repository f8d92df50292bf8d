// Types that the x86-64 calling convention splits, widens or passes in memory.
#include <stdbool.h>

enum Mode { ADD, MIX = 7 };

unsigned _BitInt(200) wide_integers(_BitInt(12) small, unsigned __int128 wide, _BitInt(100) odd,
                                    unsigned _BitInt(200) huge, bool flag, enum Mode mode,
                                    _BitInt(40) middle, __int128 last) {
  unsigned _BitInt(200) sum = huge + wide + odd + small;
  if (flag)
    sum ^= (unsigned _BitInt(200))middle << 90;
  return mode & 1 ? sum - last : sum + ((unsigned __int128)0x123456789 << 70);
}
