// Points come in rounds, and a round is chosen only once the last is complete, so neither timing
// nor the number of jobs matters. The first finds the ends of the front, and the second spreads
// points between them. Each later one takes steps from points of the front, and favours the kinds
// of step that have moved the front most.
#include "explore/strategy.h"

#include "explore/front.h"
#include "flow/moves.h"
#include "support/map.h"
#include "support/number.h"
#include "support/printable.h"

// Of the target's own clock.
static const double clock_shares[] = {0.25, 0.35, 0.5, 0.7, 1, 1.4};

enum { OWN_CLOCK = 4, CLOCK_COUNT = COUNT_OF(clock_shares), LEAST_ROUND = 6, ROUNDS = 6 };

// A step is credited with this gain before it is tried, and dropped once its mean is a quarter.
#define HOPED_GAIN 0.25
#define LARGEST_GAIN 0.7

typedef struct Strategy Strategy;

// Changes the coordinates of a point that was built; false if that makes no sense.
typedef bool Change(const Strategy *strategy, const Point *from, uint32_t value, Coordinates *at);

typedef struct {
  Change *change;
  uint32_t value;
  double gain;
  uint32_t tries;
} Step;

struct Strategy {
  Arena *arena;
  Runner *runner;
  const Exploration *exploration;
  PointVector tried, round;
  StringMap names; // of both
  VECTOR(Step) steps;
};

static bool propose(Strategy *strategy, Coordinates at) {
  Arena *arena = strategy->arena;
  const char *name = point_name(arena, strategy->exploration, &at);
  if (strategy->tried.count + strategy->round.count >= strategy->exploration->most_points ||
      (*string_map_slot(arena, &strategy->names, name))++)
    return false;
  PUSH(arena, &strategy->round, NEW(arena, Point));
  LAST(strategy->round)->at = at;
  return true;
}

static void label(const Strategy *strategy, Point *point) {
  Arena *arena = strategy->arena;
  StringVector words = {0};
  PUSH(arena, &words, "weft");
  PUSH(arena, &words, "build");
  point_add_words(arena, strategy->exploration, &point->at, &words);
  point->row.name = point_name(arena, strategy->exploration, &point->at);
  point->row.command = shell_line(arena, words);
  point->row.remark = point->failure;
}

// `steps` has the step that led to each point of the round, if any did.
static void run_round(Strategy *strategy, Step *const *steps) {
  runner_run(strategy->runner, strategy->round, "build");
  for (uint32_t index = 0; index < strategy->round.count; index++) {
    Point *point = strategy->round.items[index];
    label(strategy, point);
    if (steps && point_is_sound(point))
      steps[index]->gain += fmin(fmax(point_gain(point, strategy->tried), 0), LARGEST_GAIN);
    PUSH(strategy->arena, &strategy->tried, point);
  }
  strategy->round.count = 0;
}

static Picoseconds clock_at(const Strategy *strategy, uint32_t rung) {
  enum { GRAIN = 100 };
  double clock = strategy->exploration->settings->clock * clock_shares[rung];
  return rung == OWN_CLOCK ? (Picoseconds)clock
                           : (Picoseconds)fmax(round(clock / GRAIN), 1) * GRAIN;
}

// A clock is tried only once the next slower one has been met, since a miss is slow to build.
static bool set_clock(const Strategy *strategy, const Point *from, uint32_t rung, Coordinates *at) {
  (void)from;
  at->clock = clock_at(strategy, rung);
  FOR_EACH (point, strategy->tried)
    if (rung >= OWN_CLOCK ||
        (point_is_sound(*point) && (*point)->at.clock <= clock_at(strategy, rung + 1)))
      return true;
  return false;
}

static bool set_goal(const Strategy *strategy, const Point *from, uint32_t goal, Coordinates *at) {
  (void)strategy, (void)from;
  at->goal = (Goal)goal;
  return true;
}

static bool scale_unrolling(const Strategy *strategy, const Point *from, uint32_t halves,
                            Coordinates *at) {
  (void)strategy, (void)from;
  at->unroll = at->unroll * halves / 2;
  return at->unroll && at->unroll <= MOST_COPIES;
}

static uint32_t units_used(const Point *point, UnitClass kind) {
  uint32_t used = (uint32_t)fmax(point->row.units[kind], 0), limit = point->at.units[kind];
  return limit ? MIN(used, limit) : used;
}

static bool take_units(const Strategy *strategy, const Point *from, uint32_t kind,
                       Coordinates *at) {
  (void)strategy;
  uint32_t used = units_used(from, kind);
  at->units[kind] = used - MAX(used / 3, 1U);
  return used > 1;
}

// Half of them serve a pipeline at twice its interval, with none idle.
static bool halve_units(const Strategy *strategy, const Point *from, uint32_t kind,
                        Coordinates *at) {
  (void)strategy;
  at->units[kind] = (uint32_t)divide_up(units_used(from, kind), 2);
  return units_used(from, kind) > 1;
}

static bool add_units(const Strategy *strategy, const Point *from, uint32_t kind, Coordinates *at) {
  (void)strategy;
  uint32_t limit = at->units[kind];
  at->units[kind] += MAX(limit / 3, 1U);
  return limit && units_used(from, kind) == limit;
}

static void add_step(Strategy *strategy, bool applies, Change *change, uint32_t value) {
  if (applies)
    PUSH(strategy->arena, &strategy->steps, (Step){change, value, HOPED_GAIN, 1});
}

static void list_steps(Strategy *strategy) {
  const Exploration *exploration = strategy->exploration;
  for (uint32_t rung = 0; rung < CLOCK_COUNT; rung++)
    add_step(strategy, exploration->varies_clock, set_clock, rung);
  add_step(strategy, exploration->varies_unrolling, scale_unrolling, 4);
  add_step(strategy, exploration->varies_unrolling, scale_unrolling, 1);
  for (UnitClass kind = UNIT_CLASS_COUNT - 1; kind > UNIT_NONE; kind--) {
    add_step(strategy, exploration->varies_units, exploration->has_loops ? halve_units : take_units,
             kind);
    add_step(strategy, exploration->varies_units, add_units, kind);
  }
  add_step(strategy, exploration->varies_goal, set_goal, GOAL_SPEED);
  add_step(strategy, exploration->varies_goal, set_goal, GOAL_AREA);
}

static Coordinates origin(const Strategy *strategy) {
  const Settings *settings = strategy->exploration->settings;
  return (Coordinates){.goal = settings->goal, .clock = settings->clock};
}

static void propose_ends(Strategy *strategy) {
  Coordinates at = origin(strategy);
  propose(strategy, at);
  for (at.goal = 0; strategy->exploration->varies_goal && goal_name(at.goal); at.goal++)
    propose(strategy, at);
  at = origin(strategy);
  at.unroll = strategy->exploration->varies_unrolling;
  propose(strategy, at);
}

// Without loops to unroll, the units are what spans the front.
static void propose_unit_ladder(Strategy *strategy, const Point *fastest) {
  bool has_more = true;
  for (uint32_t divisor = 2; has_more; divisor *= 2) {
    Coordinates at = fastest->at;
    has_more = false;
    for (UnitClass kind = UNIT_ALU; kind < UNIT_CLASS_COUNT; kind++) {
      at.units[kind] = (uint32_t)divide_up(units_used(fastest, kind), divisor);
      has_more |= at.units[kind] > 1;
    }
    propose(strategy, at);
  }
}

static void propose_ladders(Strategy *strategy, PointVector front) {
  const Exploration *exploration = strategy->exploration;
  double widest = fmax(1.5 * front.items[0]->row.time / LAST(front)->row.time, 4);
  Coordinates at = origin(strategy);
  if (exploration->varies_unrolling)
    for (at.unroll = 2; at.unroll <= fmin(widest, MOST_COPIES); at.unroll *= 2)
      propose(strategy, at);
  else if (exploration->varies_units)
    propose_unit_ladder(strategy, LAST(front));
  at = origin(strategy);
  for (uint32_t rung = OWN_CLOCK - 2; rung < OWN_CLOCK && exploration->varies_clock; rung++) {
    at.clock = clock_at(strategy, rung);
    propose(strategy, at);
  }
}

// From the first point that has not taken it, beginning at another each time.
static bool propose_step(Strategy *strategy, const Step *step, PointVector front) {
  for (uint32_t index = 0; index < front.count; index++) {
    const Point *from = front.items[(index + 2 * step->tries) % front.count];
    Coordinates at = from->at;
    if (step->change(strategy, from, step->value, &at) && propose(strategy, at))
      return true;
  }
  return false;
}

static double promise(const Step *step) { return step->gain / step->tries; }

// Returns the step that led to each point.
static Step **propose_steps(Strategy *strategy, PointVector front) {
  uint32_t size = MAX(strategy->exploration->most_points / ROUNDS, (uint32_t)LEAST_ROUND);
  Step **taken = NEW_ARRAY(strategy->arena, Step *, size), *steps = strategy->steps.items;
  bool *is_spent = NEW_ARRAY(strategy->arena, bool, strategy->steps.count);
  while (strategy->round.count < size) {
    Step *best = NULL;
    FOR_EACH (step, strategy->steps)
      if (!is_spent[step - steps] && promise(step) > (best ? promise(best) : HOPED_GAIN / 4.5))
        best = step;
    if (!best)
      break;
    is_spent[best - steps] = !propose_step(strategy, best, front);
    if (!is_spent[best - steps]) {
      taken[strategy->round.count - 1] = best;
      best->tries++;
    }
  }
  return taken;
}

static PointVector current_front(const Strategy *strategy) {
  return front_find(strategy->arena, strategy->tried, strategy->exploration->settings->library)
      .points;
}

PointVector try_points(Runner *runner) {
  Strategy strategy = {
      .arena = runner->arena, .runner = runner, .exploration = runner->exploration};
  propose_ends(&strategy);
  run_round(&strategy, NULL);
  PointVector front = current_front(&strategy);
  if (!front.count)
    return strategy.tried;
  propose_ladders(&strategy, front);
  run_round(&strategy, NULL);
  list_steps(&strategy);
  for (;;) {
    Step **steps = propose_steps(&strategy, current_front(&strategy));
    if (!strategy.round.count)
      return strategy.tried;
    run_round(&strategy, steps);
  }
}
