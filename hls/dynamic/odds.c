// Counts the inner calls and the leaves of a recursion from the law of its depth.
#include "dynamic/odds.h"

#include "dynamic/laws.h"
#include "dynamic/profile.h"

Odds odds_at_level(const Construct *recursion, uint32_t level) {
  return (Odds){distribution_chance_above(&recursion->distribution, level),
                distribution_chance(&recursion->distribution, level)};
}

// Each inner call turns one leaf into `width` of them.
Odds odds_from_level(const Construct *recursion, uint32_t level) {
  Odds first = odds_at_level(recursion, level);
  double inner = inner_calls(&recursion->distribution, recursion->width, level);
  return (Odds){inner, first.inner + first.leaf + (inner * (recursion->width - 1))};
}

Odds odds_within(const Structure *structure, const Construct *construct, uint32_t branch,
                 Odds odds) {
  return (Odds){odds.inner * branch_chance(structure, construct, branch, false),
                odds.leaf * branch_chance(structure, construct, branch, true)};
}
