// Each loop, innermost first, is reduced to the time from its header to each of its exits. What is
// left of the loop around it is then acyclic.
#include "schedule/latency.h"

#include "analysis/chances.h"
#include "analysis/traffic.h"
#include "support/heap.h"

#include <math.h>

// The paths to a point: their least, greatest and mean cycles, and the chance of taking one.
typedef struct {
  double least, most, mean, chance;
} Paths;

typedef struct {
  const uint32_t *steps;
  LoopForest forest;
  Paths *to_block; // from the header of its loop; for a header, from that of the loop around it
  Paths *to_exit;  // from the header of the outermost loop that has been reduced
  const double *chances;
  bool takes_hints;
} Timer;

static Paths either(Paths left, Paths right) {
  double chance = left.chance + right.chance;
  if (left.chance == 0 || right.chance == 0)
    return left.chance == 0 ? right : left;
  return (Paths){fmin(left.least, right.least), fmax(left.most, right.most),
                 (left.mean * left.chance + right.mean * right.chance) / chance, chance};
}

static Paths then(Paths first, Paths second) {
  return (Paths){first.least + second.least, first.most + second.most, first.mean + second.mean,
                 fmax(first.chance * second.chance, 1e-100)};
}

static void leave_block(Timer *timer, BlockId block, Paths here) {
  FOR_EACH (exit, graph_block(timer->forest.graph, block)->exits) {
    double steps = timer->steps[*exit];
    timer->to_exit[*exit] = then(here, (Paths){steps, steps, steps, timer->chances[*exit]});
  }
}

static Paths over_edges(const Timer *timer, NodeVector edges) {
  Paths all = {0};
  FOR_EACH (edge, edges)
    all = either(all, timer->to_exit[*edge]);
  return all;
}

// `loop` is NULL for what lies outside all loops.
static void time_blocks(Timer *timer, const Loop *loop, BlockVector blocks) {
  FOR_EACH (block, blocks) {
    const Loop *innermost = timer->forest.innermost[*block];
    if (*block == blocks.items[0]) {
      leave_block(timer, *block, (Paths){.chance = 1});
    } else if (innermost == loop) {
      leave_block(timer, *block,
                  timer->to_block[*block] = over_edges(timer, timer->forest.incoming[*block]));
    } else if (innermost->header == *block && innermost->parent == loop) {
      timer->to_block[*block] = over_edges(timer, innermost->entries);
      FOR_EACH (exit, innermost->exits)
        timer->to_exit[*exit] = then(timer->to_block[*block], timer->to_exit[*exit]);
    }
  }
}

// Returns the likely cycles of one run.
static double reduce_loop(Timer *timer, const Loop *loop) {
  const LoopFacts *facts = loop_facts(timer->forest.graph, loop);
  time_blocks(timer, loop, loop->blocks);
  Paths round = over_edges(timer, loop->back_edges);
  TripRange trips = loop_trip_range(facts, timer->takes_hints);
  Paths rounds = {
      (trips.least - 1) * round.least,
      isfinite(trips.most) && isfinite(round.most) ? (trips.most - 1) * round.most : INFINITY,
      fmax(facts->likely_trips - 1, 0) * round.mean, 1 / over_edges(timer, loop->exits).chance};
  FOR_EACH (exit, loop->exits)
    timer->to_exit[*exit] = then(rounds, timer->to_exit[*exit]);
  return loop->exits.count ? over_edges(timer, loop->exits).mean : rounds.mean;
}

static uint64_t whole_cycles(double cycles) {
  return cycles < 0x1p53 ? (uint64_t)cycles : UNKNOWN_CYCLES;
}

// A function that runs for ever is judged by the likely trips of its loops.
static double endless_pace(const LoopForest *forest, const double *of_loop) {
  double cycles = 1;
  FOR_EACH (loop, forest->loops)
    cycles += (*loop)->parent ? 0 : of_loop[(*loop)->header];
  return cycles;
}

// Where a cycle has several entries, a short way may lead against the order of the blocks.
static double shortest_call(Arena *arena, const Graph *graph, const uint32_t *steps) {
  bool *is_reached = NEW_ARRAY(arena, bool, graph->blocks.count);
  Heap arrivals = {0};
  for (HeapEntry next = {0, ENTRY_BLOCK};; next = heap_pop(&arrivals)) {
    if (next.index == ENTRY_BLOCK && next.key)
      return (double)next.key;
    if (!is_reached[next.index])
      FOR_EACH (exit, graph_block(graph, next.index)->exits)
        heap_push(arena, &arrivals, next.key + steps[*exit], graph_node(graph, *exit)->attribute);
    is_reached[next.index] = true;
    if (!arrivals.count)
      return INFINITY;
  }
}

Latency latency_of_steps(Arena *arena, const Graph *graph, const uint32_t *steps,
                         bool takes_hints) {
  Timer timer = {steps,
                 loops_find(arena, graph),
                 NEW_ARRAY(arena, Paths, graph->blocks.count),
                 NEW_ARRAY(arena, Paths, graph->nodes.count),
                 NULL,
                 takes_hints};
  timer.chances = exit_chances(arena, &timer.forest);
  double *of_loop = NEW_ARRAY(arena, double, graph->blocks.count),
         *runs = NEW_ARRAY(arena, double, graph->blocks.count);
  FOR_EACH_REVERSE (loop, timer.forest.loops)
    of_loop[(*loop)->header] = reduce_loop(&timer, *loop);
  time_blocks(&timer, NULL, timer.forest.dominators.order);
  FOR_EACH (each, timer.forest.loops) {
    const Loop *loop = *each;
    runs[loop->header] =
        timer.to_block[loop->header].chance *
        (loop->parent ? runs[loop->parent->header] * loop_facts(graph, loop->parent)->likely_trips
                      : 1);
    of_loop[loop->header] *= runs[loop->header];
  }
  Paths call = over_edges(&timer, timer.forest.incoming[ENTRY_BLOCK]);
  if (!timer.forest.is_reducible)
    return (Latency){whole_cycles(shortest_call(arena, graph, steps)), UNKNOWN_CYCLES,
                     fmax(call.mean, 1), of_loop, 0};
  if (call.chance == 0)
    return (Latency){UNKNOWN_CYCLES, UNKNOWN_CYCLES, endless_pace(&timer.forest, of_loop), of_loop,
                     0};
  return (Latency){whole_cycles(call.least), whole_cycles(call.most), call.mean, of_loop, 0};
}

static Latency time_call(Arena *arena, const Schedule *schedule, bool takes_hints) {
  uint32_t *steps = NEW_ARRAY(arena, uint32_t, schedule->graph->nodes.count);
  FOR_EACH (block, schedule->graph->blocks)
    FOR_EACH (exit, block->exits)
      steps[*exit] = schedule->nodes[*exit].start + 1;
  return latency_of_steps(arena, schedule->graph, steps, takes_hints);
}

// Each exit takes its steps as often as it is taken, whatever the shape of the graph.
static void follow_traffic(Arena *arena, const Schedule *schedule, Latency *latency) {
  const Graph *graph = schedule->graph;
  LoopForest forest = loops_find(arena, graph);
  bool is_known = graph->traffic == TRAFFIC_KNOWN;
  latency->likely = 0;
  latency->of_loop = NEW_ARRAY(arena, double, graph->blocks.count);
  FOR_EACH (id, forest.dominators.order) {
    const Block *block = graph_block(graph, *id);
    double cycles = 0;
    FOR_EACH (exit, block->exits)
      cycles += graph_node(graph, *exit)->traffic * (schedule->nodes[*exit].start + 1);
    latency->likely += cycles;
    for (const Loop *loop = forest.innermost[*id]; loop; loop = loop->parent)
      latency->of_loop[loop->header] += cycles;
    is_known &= !block->loop.identity || block->loop.is_foreseen || cycles < NEGLIGIBLE;
  }
  latency->expected = is_known ? latency->likely : 0;
}

Latency latency_find(Arena *arena, const Schedule *schedule) {
  Latency latency = time_call(arena, schedule, false);
  if (graph_has_traffic(schedule->graph) && latency.minimum != UNKNOWN_CYCLES)
    follow_traffic(arena, schedule, &latency);
  return latency;
}

Latency latency_as_hinted(Arena *arena, const Schedule *schedule) {
  return time_call(arena, schedule, true);
}

uint32_t block_interval(const Schedule *schedule, BlockId block) {
  NodeId jump = block_self_jump(schedule->graph, block);
  if (!jump || schedule->blocks[block].interval)
    return schedule->blocks[block].interval;
  return schedule->nodes[jump].start + 1;
}
