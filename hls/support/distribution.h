// The law of a count: the trips of a loop, the depth of a recursion or the number of a branch.
#pragma once

#include "support/diagnostic.h"
#include "support/vector.h"

typedef enum { DISTRIBUTION_GEOMETRIC, DISTRIBUTION_UNIFORM, DISTRIBUTION_TABLE } DistributionKind;

typedef struct {
  uint64_t count;
  double chance;
} Outcome;

typedef struct {
  DistributionKind kind;
  uint64_t least, most;     // the latter is UINT64_MAX for a geometric one
  double continuing;        // of a geometric one: the chance of a count above any that is reached
  VECTOR(Outcome) outcomes; // of a table, by rising count; the chances add up to one
} Distribution;

Distribution distribution_geometric(uint64_t least, double continuing);
Distribution distribution_uniform(uint64_t least, uint64_t most);
// Each line of the file has a count and its probability or, for branches, the probability alone.
// `named_at` is where the user named the file.
Distribution distribution_read_table(Arena *arena, const char *path, bool is_of_branches,
                                     Location named_at);

double distribution_mean(const Distribution *distribution);
double distribution_chance(const Distribution *distribution, uint64_t count);
double distribution_chance_above(const Distribution *distribution, uint64_t count);
