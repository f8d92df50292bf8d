// The one scheduling problem, which knows nothing of the IR.
//
// An operation starts in a step and has its result `latency` steps later. Within a step, values
// arrive in picoseconds after the clock, and operations chain as long as they fit the budget. With
// an interval, the whole problem starts again every so many steps, and an edge may reach `distance`
// iterations ahead; without one, such edges do not count.
#pragma once

#include "tech/library.h"

#define NO_RESOURCE UINT32_MAX

typedef struct {
  uint32_t resource;
  uint32_t latency, occupancy;
  // Operands must arrive `input_delay` before the budget is spent. Plain logic then has its result;
  // an opaque operation has it at `output_delay`, whenever they came.
  Picoseconds input_delay, output_delay;
  bool is_opaque;
  uint32_t width; // of the result, which is what holding it costs
  bool is_eager;  // it is never postponed to save registers
} Operation;

// start(to) + distance * interval >= start(from) + latency. If that is tight and the edge carries
// data, the value arrives `overlap` before `from` has finished.
typedef struct {
  uint32_t from, to;
  uint32_t latency, distance;
  bool is_data;
  Picoseconds overlap;
} Edge;

typedef VECTOR(Edge) EdgeVector;

// An edge of distance zero goes from a lower index to a higher one.
typedef struct {
  Picoseconds budget;
  VECTOR(Operation) operations;
  EdgeVector edges;
  IndexVector limits; // units of each resource; zero for any number
  // Among ready operations the modulo scheduler takes the least first; NULL for the most urgent.
  const int64_t *priorities;
  // The edges again, grouped by each end, from problem_finish.
  Edge *by_target, *by_source;
  uint32_t *first_by_target, *first_by_source;
} Problem;

void problem_finish(Arena *arena, Problem *problem);

static inline EdgeVector edges_into(const Problem *problem, uint32_t operation) {
  uint32_t first = problem->first_by_target[operation],
           count = problem->first_by_target[operation + 1] - first;
  return (EdgeVector){problem->by_target + first, count, count};
}

static inline EdgeVector edges_out_of(const Problem *problem, uint32_t operation) {
  uint32_t first = problem->first_by_source[operation],
           count = problem->first_by_source[operation + 1] - first;
  return (EdgeVector){problem->by_source + first, count, count};
}

// The units that an operation shares with others; zero for any number.
static inline uint32_t operation_limit(const Problem *problem, uint32_t operation) {
  uint32_t resource = problem->operations.items[operation].resource;
  return resource == NO_RESOURCE ? 0 : problem->limits.items[resource];
}

// What effort is counted in, so that results repeat.
static inline int64_t visits_per_pass(const Problem *problem) {
  return 1 + (int64_t)problem->operations.count + problem->edges.count + problem->limits.count;
}

// For each operation, the edges of distance zero into it.
uint32_t *count_predecessors(Arena *arena, const Problem *problem);

// A step, and when in it an operation's operands are there.
typedef struct {
  int32_t step;
  Picoseconds time;
} Moment;

typedef struct {
  Moment *starts;
  uint32_t *units;   // with an interval, which unit of a limited resource runs each operation
  uint32_t length;   // steps until the last result is there
  uint32_t interval; // zero for none
} Solution;

Solution solution_create(Arena *arena, const Problem *problem, uint32_t interval);
void solution_assign(const Problem *problem, Solution *target, const Solution *source);
// Sets the length from the starts.
void solution_measure(const Problem *problem, Solution *solution);
// For each resource, the most units that are busy in one step. There is no interval.
uint32_t *solution_count_units(Arena *arena, const Problem *problem, const Solution *solution);

bool moment_precedes(Moment left, Moment right);
// The latest that an operation's operands may arrive in a step, were nothing to follow it there.
Moment loosest_at(const Problem *problem, uint32_t operation, int32_t step);
// The soonest that an edge lets its target start.
Moment edge_release(const Problem *problem, const Solution *solution, const Edge *edge);
// When operands are ready, if the operation can still be done in that step; else the next step.
Moment moment_that_fits(const Problem *problem, uint32_t operation, Moment ready);
// The soonest start from `floor` on that an operation's edges of distance zero and its delay allow.
Moment earliest_start(const Problem *problem, const Solution *solution, uint32_t operation,
                      Moment floor);
// The latest start, and the latest arrival in that step, that lets the operation's successors start
// as `latest` says and itself end within `length` steps.
Moment latest_start(const Problem *problem, const Solution *latest, uint32_t operation,
                    uint32_t length);
