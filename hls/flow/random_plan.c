#include "flow/random_plan.h"

#include "support/number.h"

enum { MOST_DESIGN_MOVES = 3, MOST_MOVES_FOR_LOOP = 8 };

static Plan try_any_move(Arena *arena, Plan plan, Move *const *moves, Site site, uint64_t *seed) {
  uint32_t count = 1;
  while (moves[count])
    count++;
  make_move(arena, &plan, moves[random_next(seed) % count], site);
  return plan;
}

Plan random_plan(Arena *arena, Linearity *linearity, Plan plan, uint64_t seed) {
  Site site = {linearity, NULL, {0, 0, true, true, true, true, true}, true, THRIFTY};
  for (uint64_t left = random_next(&seed) % (MOST_DESIGN_MOVES + 1); left; left--)
    plan = try_any_move(arena, plan, design_moves, site, &seed);
  FOR_EACH_REVERSE (loop, linearity->forest->loops) {
    site.loop = *loop;
    for (uint64_t left = random_next(&seed) % (MOST_MOVES_FOR_LOOP + 1); left; left--)
      plan = try_any_move(arena, plan, random_next(&seed) % 4 ? speeding_moves : trimming_moves,
                          site, &seed);
  }
  plan.merges_pools = random_next(&seed) % 4 == 0; // which no move does
  return plan;
}
