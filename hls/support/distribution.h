// The law of a count: the trips of a loop, the depth of a recursion or the number of a branch.
#pragma once

#include "support/diagnostic.h"
#include "support/vector.h"

typedef enum { DISTRIBUTION_GEOMETRIC, DISTRIBUTION_UNIFORM, DISTRIBUTION_TABLE } DistributionKind;

typedef struct {
  uint64_t count;
  double chance;
} CountChance;

typedef struct Distribution {
  DistributionKind kind;
  uint64_t least, most; // the latter is UINT64_MAX for a geometric one
  double continuing;    // of a geometric one: the chance of a count above any that is reached
  VECTOR(CountChance) outcomes; // of a table, by rising count; the chances add up to one
} Distribution;

#define LARGEST_COUNT UINT64_C(4294967295) // that a user may write

Distribution distribution_geometric(uint64_t least, double continuing);
Distribution distribution_uniform(uint64_t least, uint64_t most);
// From outcomes in any order, whose chances are in proportion and not all zero. It keeps the items.
Distribution distribution_of_outcomes(CountChance *outcomes, uint32_t count);
// Each line of the file has a count and its probability or, for branches, the probability alone.
// `named_at` is where the user named the file.
Distribution distribution_read_table(Arena *arena, const char *path, bool is_of_branches,
                                     Location named_at);
// The written form: `geometric`, `geometric(Q)`, `geometric(Q, LEAST)`, `uniform`,
// `uniform(LEAST, MOST)`, `table(FILE)` for a file beside the one that names it, `list(LINE, ...)`
// with the lines of a table, or a count alone. That of branches is always a table with an outcome
// for each: `geometric(Q)` or Q alone gives Q to branch 1 and the rest to branch 0, and `uniform`
// is refused.
Distribution distribution_parse(Arena *arena, const char *text, bool is_of_branches,
                                Location written_at);
// Such as "geometric(0.8)" or "a table of 3 counts".
const char *distribution_describe(Arena *arena, const Distribution *distribution);

double distribution_mean(const Distribution *distribution);
double distribution_chance(const Distribution *distribution, uint64_t count);
double distribution_chance_above(const Distribution *distribution, uint64_t count);
// The mean of ceil(max(I - done, 0) / size): the groups of that size which the rest of a count
// fills.
double distribution_mean_groups(const Distribution *distribution, uint64_t done, uint64_t size);
// The least count whose chance, with that of those below it, exceeds a fraction below one.
uint64_t distribution_quantile(const Distribution *distribution, double fraction);
// The law of I + shift, given that this is above zero, which it must be able to be.
Distribution distribution_shifted(Arena *arena, const Distribution *distribution, int64_t shift);
