// The arithmetic of distributions. Their written forms are in distribution_text.c.
#include "support/distribution.h"

#include "support/number.h"

#include <math.h>
#include <stdlib.h>

Distribution distribution_geometric(uint64_t least, double continuing) {
  ASSERT(continuing >= 0 && continuing < 1);
  return (Distribution){DISTRIBUTION_GEOMETRIC, least, UINT64_MAX, continuing, {0}};
}

Distribution distribution_uniform(uint64_t least, uint64_t most) {
  ASSERT(least <= most);
  return (Distribution){DISTRIBUTION_UNIFORM, least, most, 0, {0}};
}

static int by_count(const void *left, const void *right) {
  uint64_t first = ((const CountChance *)left)->count, second = ((const CountChance *)right)->count;
  return (first > second) - (first < second);
}

Distribution distribution_of_outcomes(CountChance *outcomes, uint32_t count) {
  double total = 0;
  for (uint32_t index = 0; index < count; index++)
    total += outcomes[index].chance;
  ASSERT(outcomes && total > 0);
  qsort(outcomes, count, sizeof *outcomes, by_count);
  uint32_t kept = 0;
  for (uint32_t index = 0; index < count; index++) {
    CountChance outcome = {outcomes[index].count, outcomes[index].chance / total};
    if (kept && outcomes[kept - 1].count == outcome.count)
      outcomes[kept - 1].chance += outcome.chance;
    else
      outcomes[kept++] = outcome;
  }
  return (Distribution){
      DISTRIBUTION_TABLE, outcomes[0].count, outcomes[kept - 1].count, 0, {outcomes, kept, kept}};
}

static double span_of(const Distribution *uniform) {
  return (double)(uniform->most - uniform->least) + 1;
}

double distribution_mean(const Distribution *distribution) {
  return distribution_mean_groups(distribution, 0, 1);
}

double distribution_chance(const Distribution *distribution, uint64_t count) {
  if (count < distribution->least || count > distribution->most)
    return 0;
  if (distribution->kind == DISTRIBUTION_UNIFORM)
    return 1 / span_of(distribution);
  if (distribution->kind == DISTRIBUTION_GEOMETRIC)
    return (1 - distribution->continuing) *
           pow(distribution->continuing, (double)(count - distribution->least));
  const CountChance *found = bsearch(&(CountChance){count, 0}, distribution->outcomes.items,
                                     distribution->outcomes.count, sizeof(CountChance), by_count);
  return found ? found->chance : 0;
}

double distribution_chance_above(const Distribution *distribution, uint64_t count) {
  if (count < distribution->least || count >= distribution->most)
    return count < distribution->least;
  if (distribution->kind == DISTRIBUTION_UNIFORM)
    return (double)(distribution->most - count) / span_of(distribution);
  if (distribution->kind == DISTRIBUTION_GEOMETRIC)
    return pow(distribution->continuing, (double)(count - distribution->least) + 1);
  double chance = 0;
  FOR_EACH_REVERSE (outcome, distribution->outcomes) {
    if (outcome->count <= count)
      break;
    chance += outcome->chance;
  }
  return chance;
}

// It is the sum of the chances of a count above done, done + size, done + 2 size and so on.
double distribution_mean_groups(const Distribution *distribution, uint64_t done, uint64_t size) {
  if (distribution->kind == DISTRIBUTION_TABLE) {
    double mean = 0;
    FOR_EACH (outcome, distribution->outcomes)
      if (outcome->count > done)
        mean += outcome->chance * (double)divide_up(outcome->count - done, size);
    return mean;
  }
  uint64_t certain = done < distribution->least ? divide_up(distribution->least - done, size) : 0;
  uint64_t next = done + (certain * size);
  double first = distribution_chance_above(distribution, next);
  if (first == 0)
    return (double)certain;
  if (distribution->kind == DISTRIBUTION_GEOMETRIC)
    return (double)certain + (first / (1 - pow(distribution->continuing, (double)size)));
  uint64_t terms = divide_up(distribution->most - next, size);
  double last = distribution_chance_above(distribution, next + ((terms - 1) * size));
  return (double)certain + ((double)terms * (first + last) / 2);
}

uint64_t distribution_quantile(const Distribution *distribution, double fraction) {
  if (distribution->kind == DISTRIBUTION_UNIFORM)
    return distribution->least + (uint64_t)(fraction * span_of(distribution));
  if (distribution->kind == DISTRIBUTION_GEOMETRIC)
    return distribution->least + (uint64_t)(log1p(-fraction) / log(distribution->continuing));
  FOR_EACH (outcome, distribution->outcomes) {
    fraction -= outcome->chance;
    if (fraction < 0)
      return outcome->count;
  }
  return distribution->most;
}

static uint64_t shifted_count(uint64_t count, int64_t shift) {
  return (uint64_t)MAX((int64_t)count + shift, 1);
}

Distribution distribution_shifted(Arena *arena, const Distribution *distribution, int64_t shift) {
  uint64_t least = shifted_count(distribution->least, shift);
  if (distribution->kind == DISTRIBUTION_GEOMETRIC)
    return distribution_geometric(least, distribution->continuing);
  if (distribution->kind == DISTRIBUTION_UNIFORM)
    return distribution_uniform(least, shifted_count(distribution->most, shift));
  VECTOR(CountChance) kept = {0};
  FOR_EACH (outcome, distribution->outcomes)
    if ((int64_t)outcome->count + shift > 0)
      PUSH(arena, &kept, (CountChance){shifted_count(outcome->count, shift), outcome->chance});
  return distribution_of_outcomes(kept.items, kept.count);
}
