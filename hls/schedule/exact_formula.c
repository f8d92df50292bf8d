// A variable says that an operation has started by a step. Edges and chains too long for the clock
// are implications between those, and each step of a resource has a counter of its busy operations.
#include "schedule/exact_formula.h"

#include "schedule/auto_improve.h"
#include "support/number.h"

#include <ccadical.h>

enum { ALWAYS = 1, NEVER = -1, SATISFIABLE = 10, UNSATISFIABLE = 20 };
// Writing this many clauses takes about as long as a conflict in a small formula, and a conflict
// takes that long again for each so many clauses that the formula has.
enum { CLAUSES_PER_WORK = 50, CLAUSES_PER_WEIGHT = 40000, MOST_CLAUSES = 2000000 };

typedef struct {
  Arena *arena;
  const Problem *problem;
  const LowerBound *bound;
  int32_t length;
  CCaDiCaL *solver;
  int *first_variables, last_variable;
  int64_t clauses, most_clauses, conflicts;
} Formula;

static int32_t last_start(const Formula *formula, uint32_t index) {
  return formula->length - formula->bound->tails[index];
}

static int started_by(const Formula *formula, uint32_t index, int32_t step) {
  int32_t head = formula->bound->heads[index];
  if (step < head)
    return NEVER;
  return step >= last_start(formula, index) ? ALWAYS
                                            : formula->first_variables[index] + step - head;
}

static bool has_room(const Formula *formula) { return formula->clauses < formula->most_clauses; }

// Both premises together imply the conclusion.
static void imply(Formula *formula, int premise, int other_premise, int conclusion) {
  int literals[] = {-premise, -other_premise, conclusion};
  if (premise == NEVER || other_premise == NEVER || conclusion == ALWAYS || !has_room(formula))
    return;
  for (uint32_t index = 0; index < COUNT_OF(literals); index++)
    if (literals[index] != NEVER)
      ccadical_add(formula->solver, literals[index]);
  ccadical_add(formula->solver, 0);
  formula->clauses++;
}

static void keep_apart(Formula *formula, uint32_t from, uint32_t to, int32_t steps) {
  int32_t last = MIN(last_start(formula, to), last_start(formula, from) + steps);
  for (int32_t step = formula->bound->heads[to]; step <= last && has_room(formula); step++)
    imply(formula, started_by(formula, to, step), ALWAYS, started_by(formula, from, step - steps));
}

// Follows each chain from `origin` to the operation that no longer fits in the step.
static void break_chains(Formula *formula, uint32_t origin, Solution *chain, bool *is_chained) {
  const Problem *problem = formula->problem;
  chain->starts[origin] = (Moment){0};
  is_chained[origin] = true;
  for (uint32_t index = origin + 1; index < problem->operations.count; index++) {
    Moment ready = {0};
    EdgeVector edges = edges_into(problem, index);
    FOR_EACH (edge, edges)
      if (!edge->distance && edge->from >= origin && is_chained[edge->from]) {
        Moment release = edge_release(problem, chain, edge);
        ready = moment_precedes(ready, release) ? release : ready;
      }
    Moment start = chain->starts[index] = moment_that_fits(problem, index, ready);
    is_chained[index] = start.time && !problem->operations.items[index].is_opaque;
    if (start.step > ready.step)
      keep_apart(formula, origin, index, start.step);
  }
}

static void add_precedence(Formula *formula) {
  const Problem *problem = formula->problem;
  uint32_t count = problem->operations.count;
  for (uint32_t index = 0; index < count && has_room(formula); index++) {
    formula->first_variables[index] = formula->last_variable + 1;
    formula->last_variable += last_start(formula, index) - formula->bound->heads[index];
    keep_apart(formula, index, index, -1);
  }
  FOR_EACH (edge, problem->edges)
    if (!edge->distance)
      keep_apart(formula, edge->from, edge->to, (int32_t)edge->latency);
  Solution chain = solution_create(formula->arena, problem, 0);
  bool *is_chained = NEW_ARRAY(formula->arena, bool, count);
  for (uint32_t index = 0; index < count && has_room(formula); index++)
    break_chains(formula, index, &chain, is_chained);
}

// A sequential counter that must not pass its limit. `reached[n]` holds just where n or more of the
// literals so far do.
typedef struct {
  uint32_t limit;
  int *reached;
} Counter;

static Counter counter_begin(Formula *formula, uint32_t limit) {
  Counter counter = {limit, NEW_ARRAY(formula->arena, int, limit + 1)};
  for (uint32_t level = 0; level <= limit; level++)
    counter.reached[level] = level ? NEVER : ALWAYS;
  return counter;
}

static void count_literal(Formula *formula, Counter counter, int literal) {
  int *reached = counter.reached;
  imply(formula, literal, reached[counter.limit], NEVER);
  for (uint32_t level = counter.limit; level && has_room(formula); level--)
    if (reached[level - 1] != NEVER) {
      int next = ++formula->last_variable;
      imply(formula, reached[level], ALWAYS, next);
      imply(formula, reached[level - 1], literal, next);
      imply(formula, next, -reached[level], literal);
      imply(formula, next, ALWAYS, reached[level - 1]);
      reached[level] = next;
    }
}

static Counter count_busy(Formula *formula, IndexVector users, uint32_t limit, int32_t step) {
  Counter busy = counter_begin(formula, limit);
  FOR_EACH (user, users) {
    int32_t occupancy = (int32_t)formula->problem->operations.items[*user].occupancy;
    int has_started = started_by(formula, *user, step);
    int has_ended = started_by(formula, *user, step - occupancy);
    if (has_started == NEVER || has_ended == ALWAYS)
      continue;
    int is_busy = ++formula->last_variable;
    imply(formula, has_started, -has_ended, is_busy);
    imply(formula, is_busy, ALWAYS, has_started);
    imply(formula, is_busy, has_ended, NEVER);
    count_literal(formula, busy, is_busy);
  }
  return busy;
}

// Units can be idle only for the steps that their work leaves over. That follows from the rest,
// but by a pigeonhole argument, which the solver would take too long to find.
static void limit_resource(Formula *formula, IndexVector users, uint32_t limit) {
  enum { MOST_SPARE = 64 };
  int64_t spare = (int64_t)limit * formula->length;
  FOR_EACH (user, users)
    spare -= steps_of_work(&formula->problem->operations.items[*user]);
  bool is_tight = 0 <= spare && spare <= MOST_SPARE;
  Counter idle = counter_begin(formula, is_tight ? (uint32_t)spare : 0);
  for (int32_t step = 0; step < formula->length && has_room(formula); step++) {
    Counter busy = count_busy(formula, users, limit, step);
    for (uint32_t level = 1; is_tight && level <= limit; level++)
      count_literal(formula, idle, -busy.reached[level]);
  }
}

static void add_limits(Formula *formula) {
  const Problem *problem = formula->problem;
  IndexVector *users = NEW_ARRAY(formula->arena, IndexVector, problem->limits.count);
  for (uint32_t index = 0; index < problem->operations.count; index++)
    if (operation_limit(problem, index))
      PUSH(formula->arena, &users[problem->operations.items[index].resource], index);
  for (uint32_t resource = 0; resource < problem->limits.count; resource++) {
    uint32_t limit = problem->limits.items[resource];
    if (limit < users[resource].count)
      limit_resource(formula, users[resource], limit);
  }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the solver sets the signature
static void count_conflict(void *formula, int *learned) {
  (void)learned;
  ((Formula *)formula)->conflicts++;
}

// Placing the operations in the model's order starts none later, and none later than it need be.
static void read_model(const Formula *formula, Solution *solution) {
  const Problem *problem = formula->problem;
  int64_t *starts = NEW_ARRAY(formula->arena, int64_t, problem->operations.count);
  for (uint32_t index = 0; index < problem->operations.count; index++) {
    int32_t step = formula->bound->heads[index];
    while (ccadical_val(formula->solver, started_by(formula, index, step)) < 0)
      step++;
    starts[index] = step;
  }
  place_by_keys(problem, starts, solution);
}

Answer decide_length(const Problem *problem, const LowerBound *bound, uint32_t length,
                     int64_t allowance, int64_t *spent, Solution *solution) {
  Arena *arena = arena_create();
  Formula formula = {.arena = arena,
                     .problem = problem,
                     .bound = bound,
                     .length = (int32_t)length,
                     .solver = ccadical_init(),
                     .first_variables = NEW_ARRAY(arena, int, problem->operations.count),
                     .last_variable = ALWAYS,
                     .most_clauses = MIN(allowance * CLAUSES_PER_WORK, MOST_CLAUSES)};
  ccadical_set_option(formula.solver, "quiet", 1);
  ccadical_add(formula.solver, ALWAYS);
  ccadical_add(formula.solver, 0);
  add_precedence(&formula);
  add_limits(&formula);
  int64_t writing = 1 + formula.clauses / CLAUSES_PER_WORK;
  int64_t weight = 1 + formula.clauses / CLAUSES_PER_WEIGHT;
  int status = 0;
  if (has_room(&formula)) {
    ccadical_set_learn(formula.solver, &formula, INT32_MAX, count_conflict);
    ccadical_limit(formula.solver, "conflicts", (int)((allowance - writing) / weight));
    status = ccadical_solve(formula.solver);
  }
  *spent += writing + formula.conflicts * weight;
  if (status == SATISFIABLE)
    read_model(&formula, solution);
  ccadical_release(formula.solver);
  arena_destroy(arena);
  return status == SATISFIABLE     ? ANSWER_FITS
         : status == UNSATISFIABLE ? ANSWER_IMPOSSIBLE
                                   : ANSWER_UNKNOWN;
}
