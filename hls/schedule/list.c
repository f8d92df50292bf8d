// Among ready operations, the one with the most descendants comes first; then the most urgent.
// Descendants are sets of bits. In a large problem, only an even sample of operations has a bit.
#include "schedule/bounds.h"
#include "schedule/ready_list.h"
#include "schedule/solvers.h"
#include "support/number.h"

enum { LARGEST_COUNTED = 8192, SAMPLE_SIZE = 1024, WORD_BITS = 64 };

// Outputs and exits do no work, and would count each sink twice.
static bool does_work(const Operation *operation) {
  return operation->width || operation->resource != NO_RESOURCE;
}

static uint32_t *count_descendants(Arena *arena, const Problem *problem) {
  uint32_t count = problem->operations.count;
  uint32_t stride = count <= LARGEST_COUNTED ? 1 : (uint32_t)divide_up(count, SAMPLE_SIZE);
  size_t words = divide_up(divide_up(count, stride), WORD_BITS);
  uint32_t *descendants = NEW_ARRAY(arena, uint32_t, count);
  Arena *scratch = arena_create();
  uint64_t *sets = NEW_ARRAY(scratch, uint64_t, count *words);
  for (uint32_t index = count; index--;) {
    uint64_t *set = sets + index * words;
    EdgeVector edges = edges_out_of(problem, index);
    FOR_EACH (edge, edges)
      for (size_t word = 0; word < words && !edge->distance; word++)
        set[word] |= sets[edge->to * words + word];
    for (size_t word = 0; word < words; word++)
      descendants[index] += (uint32_t)__builtin_popcountll(set[word]);
    if (index % stride == 0 && does_work(&problem->operations.items[index]))
      set[index / stride / WORD_BITS] |= UINT64_C(1) << index / stride % WORD_BITS;
  }
  arena_destroy(scratch);
  return descendants;
}

Outcome solve_list(Arena *arena, const Problem *problem, const Aim *aim) {
  const uint32_t *descendants = count_descendants(arena, problem);
  Solution latest = schedule_alap(arena, problem, INT32_MAX);
  int64_t *priorities = NEW_ARRAY(arena, int64_t, problem->operations.count);
  for (uint32_t index = 0; index < problem->operations.count; index++)
    priorities[index] =
        priority_pair(-(int64_t)descendants[index], (uint32_t)latest.starts[index].step);
  return solve_by_priority(arena, problem, aim, priorities);
}
