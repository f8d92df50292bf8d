// Holds the direct minimisation of a profile's cost to the closed forms of Ha and Lee.
#include "dynamic/profile.h"

#include "support/number.h"

#include <math.h>

static Surroundings busy(uint32_t processors) {
  return (Surroundings){processors, INFINITY, ASSUME_BEST};
}

static bool is_near(double value, double expected) {
  return fabs(value - expected) < 1e-6 * (1 + expected);
}

static void test_worked_examples(void) {
  Distribution uniform = distribution_uniform(1, 10), geometric = distribution_geometric(0, 0.8);
  Profile profile = loop_profile(&uniform, (LoopShape){1, 1, 1}, busy(4));
  ASSERT(profile.assumed == 8 && is_near(profile.cost, 9.2));
  profile = loop_profile(&geometric, (LoopShape){1, 1, 1}, busy(4));
  ASSERT(profile.assumed == 6 && fabs(profile.cost - 10.194) < 0.001);
  ASSERT(loop_profile(&uniform, (LoopShape){4, 1, 1}, busy(4)).assumed == 1);
}

// The count is cut back where nothing else can use the other processors meanwhile.
static void test_idle_time(void) {
  Distribution uniform = distribution_uniform(1, 10);
  ASSERT(loop_profile(&uniform, (LoopShape){1, 1, 1}, (Surroundings){4, 9, ASSUME_BEST}).assumed ==
         3);
  ASSERT(loop_profile(&uniform, (LoopShape){1, 1, 1}, (Surroundings){4, 0, ASSUME_BEST}).assumed ==
         1);
}

// Costs are compared, since two counts may tie.
static void test_for(uint32_t total, uint32_t size, uint32_t groups) {
  const double t = 7, n = size, all = total, k = groups, m = 2;
  LoopShape shape = {size, groups, t};
  for (int tenths = 1; tenths < 10; tenths++) {
    double q = tenths / 10.0;
    Distribution geometric = distribution_geometric((uint64_t)m, q);
    double x = m + fmax(0, floor(log(n * (1 - pow(q, k)) / (all * (1 - q))) / log(q)));
    ASSERT(is_near(loop_profile(&geometric, shape, busy(total)).cost,
                   t * ((n * x) + (all * pow(q, x - m + 1) / (1 - pow(q, k))))));
  }
  for (uint64_t most = 2; most < 40; most++) {
    Distribution uniform = distribution_uniform((uint64_t)m, most);
    double top = (double)most, w = top - m + 1;
    double x = fmax(m, top - (k * (ceil(n * w / all) - 1))), l = floor((top - x) / k);
    double rounds = (k * l * (l + 1) / 2) + ((l + 1) * (top - x - (l * k)));
    ASSERT(is_near(loop_profile(&uniform, shape, busy(total)).cost,
                   t * ((n * x) + (all / w * rounds))));
  }
}

static void test_recursion(uint32_t total, uint32_t levels) {
  const double t = 5, leaf = 11, w = 2, q = 0.45, m = 3, all = total;
  RecursionShape shape = {1, 2, levels, t, leaf};
  Distribution geometric = distribution_geometric((uint64_t)m, q);
  double x = m + floor(log(pow(w, levels) / all) / log(q));
  Profile profile = recursion_profile(&geometric, shape, busy(total));
  ASSERT(profile.assumed == (uint64_t)x);
  ASSERT(is_near(profile.cost,
                 (t * (pow(w, x) - 1)) + (leaf * pow(w, x)) +
                     (all * (t + leaf) * pow(w, x - levels) * pow(q, x - m + 1) / (1 - (q * w)))));
  Distribution uniform = distribution_uniform(3, 13);
  ASSERT(recursion_profile(&uniform, shape, busy(total)).assumed == 13 - ((11U << levels) / total));
}

// The longer of two branches is assumed exactly when its chance is at least N/T.
static void test_two_branches(Arena *arena) {
  double shorter[] = {10, 10}, longer[] = {50, 50}, *finishes[] = {shorter, longer}, ends[2];
  for (int percent = 1; percent < 100; percent += 3) {
    double chances[] = {1 - (percent / 100.0), percent / 100.0};
    Profile profile = case_profile(arena, (CaseShape){2, 2, chances, finishes}, busy(5), ends);
    ASSERT(profile.assumed == (percent >= 40) && ends[0] == ends[1]);
  }
}

static void test_ragged_branches(Arena *arena, uint64_t seed) {
  enum { BRANCHES = 3, PROCESSORS = 3, LONGEST = 8, TOTAL = 4 };
  double times[BRANCHES][PROCESSORS], *finishes[BRANCHES], ends[PROCESSORS], least = INFINITY;
  const double chances[BRANCHES] = {0.1, 0.3, 0.6};
  for (int branch = 0; branch < BRANCHES; branch++) {
    finishes[branch] = times[branch];
    for (int processor = 0; processor < PROCESSORS; processor++)
      times[branch][processor] = (double)(random_next(&seed) % LONGEST);
  }
  for (int choice = 0; choice < LONGEST * LONGEST * LONGEST; choice++) {
    int trial[PROCESSORS] = {choice % LONGEST, choice / LONGEST % LONGEST,
                             choice / LONGEST / LONGEST};
    double cost = trial[0] + trial[1] + trial[2];
    for (int branch = 0; branch < BRANCHES; branch++) {
      double overrun = 0;
      for (int processor = 0; processor < PROCESSORS; processor++)
        overrun = fmax(overrun, times[branch][processor] - trial[processor]);
      cost += TOTAL * chances[branch] * overrun;
    }
    least = fmin(least, cost);
  }
  CaseShape shape = {BRANCHES, PROCESSORS, chances, finishes};
  ASSERT(is_near(case_profile(arena, shape, busy(TOTAL), ends).cost, least));
}

int main(void) {
  Arena *arena = arena_create();
  test_worked_examples();
  test_idle_time();
  for (uint32_t total = 1; total <= 9; total++)
    for (uint32_t size = 1; size <= total; size++)
      for (uint32_t groups = 1; groups <= total / size; groups++)
        test_for(total, size, groups);
  for (uint32_t total = 5; total < 20; total += 2)
    for (uint32_t levels = 0; levels <= 2; levels++)
      test_recursion(total, levels);
  test_two_branches(arena);
  for (uint64_t seed = 0; seed < 200; seed++)
    test_ragged_branches(arena, seed);
  arena_destroy(arena);
  return 0;
}
