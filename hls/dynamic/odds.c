// Derives the laws of rounds, repeats and levels from a construct's own.
#include "dynamic/odds.h"

#include "dynamic/profile.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>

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

typedef VECTOR(CountChance) Chances;

static const char *list_law(Arena *arena, Chances chances) {
  double total = 0;
  FOR_EACH (outcome, chances)
    total += fmax(0, outcome->chance);
  StringVector parts = {0};
  FOR_EACH (outcome, chances)
    if (outcome->chance > 0)
      PUSH(arena, &parts,
           text_format(arena, "%" PRIu64 ":%.17g", outcome->count, outcome->chance / total));
  return parts.count ? text_format(arena, "list(%s)", text_join(arena, parts, ",")) : "list(0:1)";
}

const char *law_beyond(Arena *arena, const Distribution *counts, uint64_t least) {
  uint64_t lowest = counts->least - MIN(counts->least, least);
  if (counts->kind == DISTRIBUTION_GEOMETRIC)
    return text_format(arena, "geometric(%.17g,%" PRIu64 ")", counts->continuing, lowest);
  if (counts->kind == DISTRIBUTION_UNIFORM)
    return text_format(arena, "uniform(%" PRIu64 ",%" PRIu64 ")", lowest,
                       counts->most - MIN(counts->most, least));
  Chances chances = {0};
  FOR_EACH (outcome, counts->outcomes)
    if (outcome->count >= least)
      PUSH(arena, &chances, (CountChance){outcome->count - least, outcome->chance});
  return list_law(arena, chances);
}

// With several groups, only the mean and the chance of no round are kept.
const char *rounds_law(Arena *arena, const Distribution *counts, uint64_t groups) {
  double some = distribution_chance_above(counts, 0);
  if (groups == 1 || some <= 0)
    return law_beyond(arena, counts, 0);
  double mean = fmin(fmax(1, distribution_mean_groups(counts, 0, groups) / some), LARGEST_COUNT - 1);
  double lower = floor(mean);
  CountChance chances[] = {{0, 1 - some},
                           {(uint64_t)lower, some * (1 - (mean - lower))},
                           {(uint64_t)lower + 1, some * (mean - lower)}};
  return list_law(arena, (Chances){chances, COUNT_OF(chances), COUNT_OF(chances)});
}
