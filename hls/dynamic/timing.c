// Counts are drawn from their distributions with a fixed seed. A first pass finds how busy the
// estimates make each processor, and a second, over the same draws, has them scaled to the truth.
// That also takes out most of the error of sampling.
#include "dynamic/timing.h"

#include "dynamic/laws.h"
#include "support/number.h"

#include <math.h>

enum {
  EFFORT = 1000000, // steps a pass
  FEWEST_CALLS = 16,
  MOST_CALLS = 20000,
  ROUNDS_RUN = 32, // of an outermost loop; the rest are taken to be like them
  LEVELS_RUN = 4,  // likewise of a recursion
  DEEPEST = 256,
};

typedef struct {
  double clocks[MOST_PROCESSORS], busy[MOST_PROCESSORS];
} Clocks;

typedef struct {
  const StepProgram *program;
  uint32_t processors; // one more than the highest
  double scales[MOST_PROCESSORS], last_pauses[MOST_PROCESSORS];
  Clocks now;
  double *sent, *received; // by queue: when it last was
  uint64_t seed, effort;
} Timer;

// What the constructs around a step have drawn.
typedef struct {
  uint64_t iterations_left, depth;
  uint32_t rounds_run;
  // A call that has been run at this depth, and that its siblings are taken to be like.
  struct Sibling {
    ProcessorSet processors;
    Clocks before, after;
  } *sibling;
} Draws;

static void run_steps(Timer *timer, Steps steps, Draws draws);

static double draw_share(Timer *timer) {
  return ldexp((double)(random_next(&timer->seed) >> 11), -53);
}

static uint64_t draw_count(Timer *timer, const Construct *construct) {
  return distribution_quantile(&construct->distribution, draw_share(timer));
}

static void spend(Timer *timer, ProcessorSet processors, double cycles) {
  for (; processors; processors &= processors - 1) {
    uint32_t processor = trailing_zeros(processors);
    timer->now.clocks[processor] += cycles * timer->scales[processor];
    timer->now.busy[processor] += cycles;
  }
}

// Does the same again so many times.
static void extrapolate(Timer *timer, ProcessorSet processors, const Clocks *before,
                        const Clocks *after, double times) {
  for (; processors; processors &= processors - 1) {
    uint32_t processor = trailing_zeros(processors);
    timer->now.clocks[processor] += times * (after->clocks[processor] - before->clocks[processor]);
    timer->now.busy[processor] += times * (after->busy[processor] - before->busy[processor]);
  }
}

// A word is written in the last cycle of the work that makes it, or without such work, in the
// cycle after the processor last read a word or went round a loop.
static void run_transfer(Timer *timer, const Step *step) {
  uint32_t processor = trailing_zeros(step->processors), queue = step->index;
  double *clock = &timer->now.clocks[processor];
  if (step->kind == STEP_SEND) {
    *clock = fmax(*clock, timer->received[queue]);
    timer->sent[queue] = fmax(*clock, timer->last_pauses[processor] + QUEUE_CYCLES);
  } else {
    *clock = timer->received[queue] = timer->last_pauses[processor] =
        fmax(*clock, timer->sent[queue]);
  }
  spend(timer, step->processors, moving_cycles(timer->program->transfers.items[queue].words));
}

static void run_round(Timer *timer, const Step *step, Draws draws, bool is_last) {
  uint32_t lead = trailing_zeros(step->processors);
  double start = timer->now.busy[lead];
  run_steps(timer, step->bodies.items[0], draws);
  if (step->kind == STEP_DO_WHILE && !is_last)
    run_steps(timer, step->bodies.items[1], draws);
  if (timer->now.busy[lead] == start || !is_power_of_two(step->processors))
    spend(timer, step->processors, 1);
  for (ProcessorSet rest = step->processors; rest; rest &= rest - 1)
    timer->last_pauses[trailing_zeros(rest)] = timer->now.clocks[trailing_zeros(rest)];
}

// The first round and the last differ from the rest, so it is those between that are repeated.
static void run_loop(Timer *timer, const Step *step, Draws draws) {
  uint64_t count = step->kind == STEP_REPEAT ? step->count : draw_count(timer, step->construct);
  uint64_t stride = step->kind == STEP_FOR ? step->count : 1, rounds = divide_up(count, stride);
  uint64_t limit = step->cycles ? 1 : draws.rounds_run, run = MIN(rounds, limit);
  draws.rounds_run = MAX(draws.rounds_run / 2, 1U);
  Clocks before;
  for (uint64_t round = 0; round < run; round++) {
    if (round == (run > 1) && run < rounds)
      before = timer->now;
    draws.iterations_left = count - (round * stride);
    run_round(timer, step, draws, round + 1 == rounds);
  }
  if (step->cycles)
    spend(timer, step->processors, step->cycles * (double)(rounds - run));
  else if (run < rounds)
    extrapolate(timer, step->processors, &before, &timer->now,
                (double)(rounds - run) / (double)(run - (run > 1)));
}

static void run_case(Timer *timer, const Step *step, Draws draws) {
  uint32_t branch = 0;
  for (double share = draw_share(timer); branch + 1 < step->bodies.count; branch++) {
    share -= branch_chance(timer->program->structure, step->construct, branch, !draws.depth);
    if (share < 0)
      break;
  }
  run_steps(timer, step->bodies.items[branch], draws);
}

static void run_call(Timer *timer, const Step *step, Draws draws) {
  struct Sibling *sibling = draws.sibling, below;
  if (step->kind == STEP_DEEPER && !draws.depth)
    return; // a leaf whose only endings have no chance
  draws.depth = step->kind == STEP_DEPTH ? draw_count(timer, step->construct) : draws.depth - 1;
  bool is_deep = step->kind == STEP_DEEPER && draws.depth >= LEVELS_RUN;
  if (is_deep && sibling->processors == step->processors) {
    extrapolate(timer, step->processors, &sibling->before, &sibling->after, 1);
    return;
  }
  // Only a recursion with one call a level can be this deep, and its time is in proportion.
  double times_more = draws.depth > DEEPEST ? ((double)draws.depth / DEEPEST) - 1 : 0;
  draws.depth = MIN(draws.depth, (uint64_t)DEEPEST);
  below.processors = 0;
  draws.sibling = &below;
  Clocks before;
  if (is_deep || times_more)
    before = timer->now;
  run_steps(timer, step->bodies.items[0], draws);
  if (times_more)
    extrapolate(timer, step->processors, &before, &timer->now, times_more);
  if (is_deep)
    *sibling = (struct Sibling){step->processors, before, timer->now};
}

static void run_steps(Timer *timer, Steps steps, Draws draws) {
  timer->effort += steps.count + 1;
  FOR_EACH (step, steps)
    switch (step->kind) {
    case STEP_WORK:
      spend(timer, step->processors, step->cycles);
      break;
    case STEP_SEND:
    case STEP_RECEIVE:
      run_transfer(timer, step);
      break;
    case STEP_REPEAT:
    case STEP_FOR:
    case STEP_DO_WHILE:
      run_loop(timer, step, draws);
      break;
    case STEP_TURN:
      if (step->index < draws.iterations_left)
        run_steps(timer, step->bodies.items[0], draws);
      break;
    case STEP_CASE:
      run_case(timer, step, draws);
      break;
    case STEP_CALL:
      spend(timer, step->processors, CALL_CYCLES);
      run_steps(timer, timer->program->procedures.items[step->index]->steps, draws);
      break;
    case STEP_DEPTH:
    case STEP_DEEPER:
      run_call(timer, step, draws);
      break;
    }
}

// Returns the mean makespan, and leaves the mean busy cycles.
static double run_pass(Timer *timer) {
  const Procedure *iteration = timer->program->procedures.items[0];
  timer->now = (Clocks){0};
  timer->seed = timer->effort = 0;
  double end = 0;
  uint32_t calls = 0;
  for (uint32_t queue = 0; queue < timer->program->transfers.count; queue++)
    timer->sent[queue] = timer->received[queue] = 0;
  for (; calls < FEWEST_CALLS || (calls < MOST_CALLS && timer->effort < EFFORT); calls++) {
    for (uint32_t processor = 0; processor < timer->processors; processor++)
      timer->now.clocks[processor] = timer->last_pauses[processor] = end;
    run_steps(timer, iteration->steps, (Draws){.rounds_run = ROUNDS_RUN});
    spend(timer, iteration->processors, 1);
    for (uint32_t processor = 0; processor < timer->processors; processor++)
      end = fmax(end, timer->now.clocks[processor]);
  }
  for (uint32_t processor = 0; processor < timer->processors; processor++)
    timer->now.busy[processor] /= calls;
  return end / calls;
}

double expected_makespan(const StepProgram *program, const double *busy_cycles) {
  Arena *arena = arena_create();
  Timer timer = {program, bit_length(program->procedures.items[0]->processors),
                 .sent = NEW_ARRAY(arena, double, program->transfers.count),
                 .received = NEW_ARRAY(arena, double, program->transfers.count)};
  run_pass(&timer);
  for (uint32_t processor = 0; processor < timer.processors; processor++)
    if (timer.now.busy[processor] > 0)
      timer.scales[processor] = busy_cycles[processor] / timer.now.busy[processor];
  double makespan = run_pass(&timer);
  arena_destroy(arena);
  return makespan;
}
