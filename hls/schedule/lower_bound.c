// All rests on one argument. If `count` operations of a resource start at `head` or later, one unit
// runs at least count / limit of them in turn, and the last of those is followed by its tail.
#include "schedule/lower_bound.h"

#include "schedule/bounds.h"
#include "support/number.h"

#include <stdlib.h>

// Steps are counted from here where they go both ways; an unrelated operation is far from it.
enum { ORIGIN = 1 << 29 };

typedef struct {
  uint32_t resource, occupancy;
  int32_t head, tail;
} Job;

typedef struct {
  const Problem *problem;
  Job *jobs;
  uint32_t count;
} Contest;

static void enter(Contest *contest, uint32_t index, int32_t head, int32_t tail) {
  const Operation *operation = &contest->problem->operations.items[index];
  if (operation_limit(contest->problem, index))
    contest->jobs[contest->count++] = (Job){operation->resource, operation->occupancy, head, tail};
}

static int by_resource_and_longest_tail(const void *left, const void *right) {
  const Job *first = left, *second = right;
  if (first->resource != second->resource)
    return first->resource < second->resource ? -1 : 1;
  return second->tail - first->tail;
}

// Takes the jobs from each head on in turn; of very many jobs, only from the first few heads.
static int32_t span_of_resource(const Job *jobs, uint32_t count, uint32_t limit) {
  enum { MOST_VISITS = 1 << 16 };
  int32_t span = 0;
  for (int32_t floor = 0, visits = 0; floor != INT32_MAX && visits < MOST_VISITS;) {
    int32_t least_head = INT32_MAX;
    uint32_t taken = 0, occupancy = UINT32_MAX;
    for (const Job *job = jobs; job < jobs + count; job++, visits++) {
      if (job->head < floor)
        continue;
      least_head = MIN(least_head, job->head);
      occupancy = MIN(occupancy, job->occupancy);
      span = MAX(span, least_head + (int32_t)(taken / limit * occupancy) + job->tail);
      taken++;
    }
    floor = taken ? least_head + 1 : INT32_MAX;
  }
  return span;
}

// The least that the latest start plus tail can be among the jobs entered, which it then forgets.
static int32_t settle(Contest *contest) {
  Job *jobs = contest->jobs;
  int32_t span = 0;
  qsort(jobs, contest->count, sizeof(Job), by_resource_and_longest_tail);
  for (uint32_t first = 0, end = 0; first < contest->count; first = end) {
    while (end < contest->count && jobs[end].resource == jobs[first].resource)
      end++;
    int32_t needed = span_of_resource(jobs + first, end - first,
                                      contest->problem->limits.items[jobs[first].resource]);
    span = MAX(span, needed);
  }
  contest->count = 0;
  return span;
}

static Contest contest_begin(Arena *arena, const Problem *problem) {
  return (Contest){problem, NEW_ARRAY(arena, Job, problem->operations.count + 1), 0};
}

static LowerBound conclude(Arena *arena, Contest *contest, const Solution *earliest,
                           const Solution *latest) {
  uint32_t count = contest->problem->operations.count;
  LowerBound bound = {NEW_ARRAY(arena, int32_t, count), NEW_ARRAY(arena, int32_t, count), 1};
  for (uint32_t index = 0; index < count; index++) {
    int32_t head = bound.heads[index] = earliest->starts[index].step;
    int32_t tail = bound.tails[index] = ORIGIN - latest->starts[index].step;
    bound.length = MAX(bound.length, (uint32_t)(head + tail));
    enter(contest, index, head, tail);
  }
  uint32_t span = (uint32_t)settle(contest);
  bound.length = MAX(bound.length, span);
  return bound;
}

LowerBound bound_by_paths(Arena *arena, const Problem *problem) {
  Contest contest = contest_begin(arena, problem);
  Solution earliest = schedule_asap(arena, problem), latest = schedule_alap(arena, problem, ORIGIN);
  return conclude(arena, &contest, &earliest, &latest);
}

// Ancestors compete, each with its distance to the operation as its tail.
static Solution find_earliest(Arena *arena, Contest *contest) {
  const Problem *problem = contest->problem;
  Solution earliest = solution_create(arena, problem, 0), back = solution_create(arena, problem, 0);
  for (uint32_t index = 0; index < problem->operations.count; index++)
    back.starts[index].step = INT32_MAX;
  for (uint32_t index = 0; index < problem->operations.count; index++) {
    back.starts[index] = loosest_at(problem, index, ORIGIN);
    for (uint32_t other = index; other--;) {
      back.starts[other] = latest_start(problem, &back, other, INT32_MAX);
      if (back.starts[other].step <= ORIGIN)
        enter(contest, other, earliest.starts[other].step, ORIGIN - back.starts[other].step);
    }
    earliest.starts[index] =
        earliest_start(problem, &earliest, index, (Moment){settle(contest), 0});
  }
  return earliest;
}

// Descendants compete, each with its distance from the operation as its head.
static Solution find_latest(Arena *arena, Contest *contest) {
  const Problem *problem = contest->problem;
  Solution latest = solution_create(arena, problem, 0), on = solution_create(arena, problem, 0);
  for (uint32_t index = problem->operations.count; index--;) {
    on.starts[index] = (Moment){ORIGIN, 0};
    for (uint32_t other = index + 1; other < problem->operations.count; other++) {
      on.starts[other] = earliest_start(problem, &on, other, (Moment){0});
      if (on.starts[other].step >= ORIGIN)
        enter(contest, other, on.starts[other].step - ORIGIN, ORIGIN - latest.starts[other].step);
    }
    Moment by_units = loosest_at(problem, index, ORIGIN - settle(contest));
    Moment by_edges = latest_start(problem, &latest, index, ORIGIN);
    latest.starts[index] = moment_precedes(by_units, by_edges) ? by_units : by_edges;
  }
  return latest;
}

LowerBound bound_by_relatives(Arena *arena, const Problem *problem) {
  Contest contest = contest_begin(arena, problem);
  Solution earliest = find_earliest(arena, &contest), latest = find_latest(arena, &contest);
  return conclude(arena, &contest, &earliest, &latest);
}
