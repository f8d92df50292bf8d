// Minimises the cost of a profile directly. For loops and recursion it falls and then rises with
// the assumed count, so a bisection finds the least.
#include "dynamic/profile.h"

#include "support/number.h"

#include <math.h>
#include <string.h>

enum { DEEPEST_TREE = 48 };

#define WORST_CHANCE 0.001 // of more than what stands for a geometric maximum
#define NEGLIGIBLE_CHANCE 1e-12
#define TOLERANCE 1e-9

static Profile priced(Profile profile, double area, Surroundings surroundings) {
  double idle =
      fmax(0, (surroundings.processors * profile.length) - area - surroundings.spare_work);
  profile.cost = area + idle + (surroundings.processors * profile.overrun);
  return profile;
}

static bool is_cheaper(double cost, double other) { return cost < other * (1 - TOLERANCE); }

static uint64_t largest_count(const Distribution *counts, double chance_of_more) {
  return counts->kind == DISTRIBUTION_GEOMETRIC ? distribution_quantile(counts, 1 - chance_of_more)
                                                : counts->most;
}

typedef struct {
  const Distribution *counts;
  Surroundings surroundings;
  const void *shape;
  Profile (*profile_at)(const Distribution *, const void *shape, Surroundings, uint64_t assumed);
  uint64_t least, most;
  uint32_t stride; // the cost is convex only in steps of this
} Search;

static Profile profile_at(const Search *search, uint64_t assumed) {
  return search->profile_at(search->counts, search->shape, search->surroundings, assumed);
}

static Profile choose_count(const Search *search) {
  if (search->surroundings.assumption == ASSUME_WORST)
    return profile_at(search, MIN(search->most, largest_count(search->counts, WORST_CHANCE)));
  if (search->surroundings.assumption == ASSUME_MEAN)
    return profile_at(search,
                      MIN(search->most, (uint64_t)round(distribution_mean(search->counts))));
  uint64_t low = search->least, high = MAX(search->least, search->most), stride = search->stride;
  while (low < high) {
    uint64_t middle = low + ((high - low) / 2);
    if (is_cheaper(profile_at(search, middle + stride).cost, profile_at(search, middle).cost))
      low = middle + 1;
    else
      high = middle;
  }
  Profile best = {.cost = INFINITY};
  for (uint64_t count = low - MIN(low - search->least, stride); count <= low + stride; count++) {
    Profile profile = profile_at(search, count);
    if (is_cheaper(profile.cost, best.cost))
      best = profile;
  }
  return best;
}

static Profile loop_at(const Distribution *counts, const void *context, Surroundings surroundings,
                       uint64_t assumed) {
  const LoopShape *shape = context;
  Profile profile = {.assumed = assumed,
                     .length = shape->cycles * (double)divide_up(assumed, shape->groups),
                     .overrun =
                         shape->cycles * distribution_mean_groups(counts, assumed, shape->groups)};
  return priced(profile, shape->cycles * shape->group_size * (double)assumed, surroundings);
}

Profile loop_profile(const Distribution *counts, LoopShape shape, Surroundings surroundings) {
  return choose_count(&(Search){counts, surroundings, &shape, loop_at, counts->least,
                                largest_count(counts, NEGLIGIBLE_CHANCE), shape.groups});
}

double recursion_cycles(RecursionShape shape, uint64_t depth) {
  double leaves = pow(shape.width, (double)depth);
  double inner = shape.width > 1 ? (leaves - 1) / (shape.width - 1) : (double)depth;
  return (shape.inner_cycles * inner) + (shape.leaf_cycles * leaves);
}

bool recursion_is_unbounded(const Distribution *depths, uint32_t width) {
  if (depths->kind == DISTRIBUTION_GEOMETRIC)
    return depths->continuing * width >= 1 || (width > 1 && depths->least > DEEPEST_TREE);
  return width > 1 && depths->most > DEEPEST_TREE;
}

double inner_calls(const Distribution *depths, uint32_t width, uint64_t depth) {
  if (width == 1)
    return distribution_mean_groups(depths, depth, 1);
  double calls = 0;
  for (uint64_t level = depth; level < DEEPEST_TREE; level++)
    calls += distribution_chance_above(depths, level) * pow(width, (double)(level - depth));
  if (depths->kind == DISTRIBUTION_GEOMETRIC && !recursion_is_unbounded(depths, width)) {
    uint64_t level = MAX(depth, (uint64_t)DEEPEST_TREE);
    calls += distribution_chance_above(depths, level) * pow(width, (double)(level - depth)) /
             (1 - (depths->continuing * width));
  }
  return calls;
}

static Profile recursion_at(const Distribution *depths, const void *context,
                            Surroundings surroundings, uint64_t assumed) {
  const RecursionShape *shape = context;
  if (assumed < shape->levels)
    return (Profile){.cost = INFINITY};
  uint64_t own_levels = assumed - shape->levels;
  Profile profile = {.assumed = assumed,
                     .length = (shape->inner_cycles * shape->levels) +
                               recursion_cycles(*shape, own_levels),
                     .overrun = (shape->inner_cycles + (shape->leaf_cycles * (shape->width - 1))) *
                                pow(shape->width, (double)own_levels) *
                                inner_calls(depths, shape->width, assumed)};
  return priced(profile, shape->group_size * recursion_cycles(*shape, assumed), surroundings);
}

Profile recursion_profile(const Distribution *depths, RecursionShape shape,
                          Surroundings surroundings) {
  uint64_t most = largest_count(depths, NEGLIGIBLE_CHANCE);
  if (shape.width > 1)
    most = MIN(most, (uint64_t)DEEPEST_TREE);
  return choose_count(&(Search){depths, surroundings, &shape, recursion_at,
                                MAX(MIN(depths->least, most), shape.levels), most, 1});
}

static double branch_overrun(CaseShape shape, uint32_t branch, const double *ends) {
  double overrun = 0;
  for (uint32_t processor = 0; processor < shape.processors; processor++)
    overrun = fmax(overrun, shape.finishes[branch][processor] - ends[processor]);
  return overrun;
}

static Profile case_at(CaseShape shape, Surroundings surroundings, const double *ends) {
  Profile profile = {0};
  double area = 0, nearest = INFINITY;
  for (uint32_t processor = 0; processor < shape.processors; processor++) {
    area += ends[processor];
    profile.length = fmax(profile.length, ends[processor]);
  }
  for (uint32_t branch = 0; branch < shape.branches; branch++) {
    profile.overrun += shape.chances[branch] * branch_overrun(shape, branch, ends);
    double distance = fabs(shape.finishes[branch][0] - ends[0]);
    if (distance < nearest) {
      nearest = distance;
      profile.assumed = branch;
    }
  }
  return priced(profile, area, surroundings);
}

// The earliest ends with which no branch overruns by more than it is allowed.
static void ends_for(CaseShape shape, const double *allowed, double *ends) {
  for (uint32_t processor = 0; processor < shape.processors; processor++) {
    ends[processor] = 0;
    for (uint32_t branch = 0; branch < shape.branches; branch++)
      ends[processor] = fmax(ends[processor], shape.finishes[branch][processor] - allowed[branch]);
  }
}

typedef struct {
  CaseShape shape;
  Surroundings surroundings;
  double *allowed, *ends;            // overruns by branch, and the ends that they give
  double *trial, *trial_ends, *best; // `best` is the steepest trial so far
  bool *is_late;                     // the branches whose overrun a trial lets grow
  double cost, steepest;             // of the ends, and the fall a cycle of the best trial
} Descent;

// Adds the branches that decide where this processor ends.
static void add_deciders(Descent *descent, uint32_t processor) {
  for (uint32_t branch = 0; branch < descent->shape.branches; branch++)
    descent->is_late[branch] |=
        descent->shape.finishes[branch][processor] - descent->allowed[branch] + TOLERANCE >=
        descent->ends[processor];
}

// Lets those branches overrun more, until another branch comes to decide some end.
static void try_lowering(Descent *descent) {
  CaseShape shape = descent->shape;
  for (uint32_t branch = 0; branch < shape.branches; branch++)
    descent->trial[branch] = descent->is_late[branch] ? INFINITY : descent->allowed[branch];
  ends_for(shape, descent->trial, descent->trial_ends);
  double step = INFINITY;
  for (uint32_t processor = 0; processor < shape.processors; processor++) {
    double gap = descent->ends[processor] - descent->trial_ends[processor];
    if (gap > TOLERANCE)
      step = fmin(step, gap);
  }
  if (isinf(step))
    return;
  for (uint32_t branch = 0; branch < shape.branches; branch++)
    descent->trial[branch] = descent->allowed[branch] + (descent->is_late[branch] ? step : 0);
  ends_for(shape, descent->trial, descent->trial_ends);
  double cost = case_at(shape, descent->surroundings, descent->trial_ends).cost;
  double slope = (descent->cost - cost) / step;
  if (is_cheaper(cost, descent->cost) && slope > descent->steepest + TOLERANCE) {
    descent->steepest = slope;
    memcpy(descent->best, descent->trial, shape.branches * sizeof(double));
  }
}

// The sets of processors that are tried are the runs of neighbours, the first following the last.
static bool descend(Descent *descent) {
  CaseShape shape = descent->shape;
  descent->cost = case_at(shape, descent->surroundings, descent->ends).cost;
  descent->steepest = 0;
  for (uint32_t first = 0; first < shape.processors; first++) {
    memset(descent->is_late, 0, shape.branches * sizeof(bool));
    for (uint32_t count = 0; count < shape.processors; count++) {
      add_deciders(descent, (first + count) % shape.processors);
      try_lowering(descent);
    }
  }
  memcpy(descent->allowed, descent->best, shape.branches * sizeof(double));
  ends_for(shape, descent->allowed, descent->ends);
  return descent->steepest > 0;
}

Profile case_profile(Arena *arena, CaseShape shape, Surroundings surroundings, double *ends) {
  Descent descent = {.shape = shape,
                     .surroundings = surroundings,
                     .allowed = NEW_ARRAY(arena, double, shape.branches),
                     .ends = ends,
                     .trial = NEW_ARRAY(arena, double, shape.branches),
                     .trial_ends = NEW_ARRAY(arena, double, shape.processors),
                     .best = NEW_ARRAY(arena, double, shape.branches),
                     .is_late = NEW_ARRAY(arena, bool, shape.branches)};
  ends_for(shape, descent.allowed, ends);
  for (uint32_t steps = 2 * (shape.branches + shape.processors);
       surroundings.assumption == ASSUME_BEST && steps && descend(&descent);)
    steps--;
  for (uint32_t processor = 0;
       surroundings.assumption == ASSUME_MEAN && processor < shape.processors; processor++) {
    ends[processor] = 0;
    for (uint32_t branch = 0; branch < shape.branches; branch++)
      ends[processor] += shape.chances[branch] * shape.finishes[branch][processor];
  }
  return case_at(shape, surroundings, ends);
}
