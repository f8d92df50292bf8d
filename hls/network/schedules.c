#include "network/schedules.h"

#include "network/folding.h"
#include "network/repetitions.h"
#include "network/schedule_parser.h"
#include "network/single_appearance.h"

enum { MAXIMUM_SCHEDULED_ACTORS = 10000, MAXIMUM_SCHEDULED_ARCS = 50000 };
enum { EFFORT_ON_LIST = 3000000, LONGEST_LIST = 100000 };

static void add_schedule(Arena *arena, const Network *network, NetworkSchedules *schedules,
                         const char *algorithm, LoopedSchedule schedule) {
  NetworkSchedule added = {algorithm, schedule, schedule_buffers(arena, network, &schedule)};
  uint64_t appearances = looped_appearances(&schedule);
  uint64_t to_beat = looped_appearances(&schedules->chosen.schedule);
  if (!schedules->all.count || appearances < to_beat ||
      (appearances == to_beat && added.buffers.total < schedules->chosen.buffers.total))
    schedules->chosen = added;
  PUSH(arena, &schedules->all, added);
}

// Fires whatever has its tokens and, within the least memory, room for its results.
static void add_list_schedule(Arena *arena, const Network *network, const RateGraph *graph,
                              NetworkSchedules *schedules) {
  Arena *scratch = arena_create();
  RateGraph bounded = rate_graph_bounded(scratch, graph, schedules->least.buffers.of_arc);
  Execution execution = execution_begin(scratch, &bounded);
  BurstVector bursts = {0};
  ExecutionEnd end = execution_run(&execution, &(int64_t){EFFORT_ON_LIST}, &bursts);
  ASSERT(end != EXECUTION_STUCK);
  if (end == EXECUTION_DONE) {
    LoopedSchedule schedule = fold_bursts(arena, bursts);
    if (looped_appearances(&schedule) <= LONGEST_LIST) {
      add_schedule(arena, network, schedules, "list", schedule);
      schedules->least.buffers = LAST(schedules->all).buffers;
    }
  }
  arena_destroy(scratch);
}

static void check_size(const Network *network) {
  if (!network->actors.count)
    fail_at(network->location, "the network has no actors");
  if (network->actors.count > MAXIMUM_SCHEDULED_ACTORS ||
      network->arcs.count > MAXIMUM_SCHEDULED_ARCS)
    fail_at(network->location,
            "the network has %u actors and %u arcs, and weft schedules at most %d and %d",
            network->actors.count, network->arcs.count, MAXIMUM_SCHEDULED_ACTORS,
            MAXIMUM_SCHEDULED_ARCS);
}

NetworkSchedules network_schedules(Arena *arena, const Network *network, const char *given) {
  check_size(network);
  NetworkSchedules schedules = {.repetitions = network_repetitions(arena, network)};
  RateGraph graph = rate_graph_of(arena, network, schedules.repetitions);
  add_schedule(arena, network, &schedules, "apgan",
               single_appearance_schedule(arena, network, &graph, apgan_order));
  add_schedule(arena, network, &schedules, "rpmc",
               single_appearance_schedule(arena, network, &graph, rpmc_order));
  schedules.least = least_memory(arena, network, &graph, schedules.chosen.buffers);
  add_list_schedule(arena, network, &graph, &schedules);
  if (given) {
    add_schedule(arena, network, &schedules, "given",
                 parse_schedule(arena, network, schedules.repetitions, given));
    schedules.chosen = LAST(schedules.all);
    if (schedules.chosen.buffers.total < schedules.least.buffers.total)
      schedules.least.buffers = schedules.chosen.buffers;
  }
  return schedules;
}

uint64_t *live_repetitions(Arena *arena, const Network *network) {
  check_size(network);
  uint64_t *repetitions = network_repetitions(arena, network);
  RateGraph graph = rate_graph_of(arena, network, repetitions);
  single_appearance_schedule(arena, network, &graph, apgan_order);
  return repetitions;
}
