#include "flow/rehearsal.h"

#include "flow/deadlock.h"
#include "support/number.h"

#include <math.h>

enum {
  EFFORT = 15000000, // in cycles times nodes
  MOST_TIMED_CALLS = 24,
};

typedef struct {
  Arena *arena;
  const Design *design;
  const TaskNetlist *joined;
  const bool *is_control;
  NodeVector high_inputs;
  uint64_t cycles_left;
  NetlistInterpreter *interpreter;
  uint32_t lull; // cycles for which all tasks have waited
} Stage;

// False if some other input than a flag matters.
static bool find_high_inputs(Stage *stage) {
  const Interface *interface = stage->design->graph->interface;
  StringMap is_flag = {0};
  FOR_EACH (argument, interface->arguments) {
    PortVector ports = argument_ports(stage->arena, argument);
    FOR_EACH (port, ports)
      *string_map_slot(stage->arena, &is_flag, port->name) =
          argument_is_queued(argument) && !argument->is_probed &&
          (port->role == PORT_HAS_WORD || port->role == PORT_HAS_ROOM);
  }
  *string_map_slot(stage->arena, &is_flag, "ap_start") = true;
  *string_map_slot(stage->arena, &is_flag, "ap_ce") = true;
  FOR_EACH (signal, stage->design->netlist->signals)
    if (signal->kind == SIGNAL_INPUT && stage->is_control[signal->node]) {
      if (!string_map_get(&is_flag, signal->name))
        return false;
      PUSH(stage->arena, &stage->high_inputs, signal->node);
    }
  return true;
}

// Whether something that lasts from call to call may change the timing.
static bool control_has_memory(const Stage *stage) {
  const TaskDesign *tasks = stage->design->tasks;
  FOR_EACH (ram, stage->design->netlist->rams)
    FOR_EACH (port, ram->ports)
      if (stage->is_control[port->read_data] && !ram->memory.is_read_only)
        return true;
  for (uint32_t task = 0; task < tasks->system->tasks.count; task++) {
    const Design *part = &tasks->parts[task];
    for (uint32_t index = 0; index < part->binding->registers.count; index++)
      if (part->binding->registers.items[index].state &&
          stage
              ->is_control[stage->joined->copies[task][part->netlist->provenance.registers[index]]])
        return true;
  }
  for (uint32_t link = 0; link < tasks->system->links.count; link++) {
    const LinkHardware *hardware = &stage->joined->links[link];
    if (tasks->system->links.items[link].initial_count &&
        (stage->is_control[hardware->queue.head] || hardware->storage == QUEUE_IN_BLOCK_RAM))
      return true;
  }
  return false;
}

static uint64_t *value_of(const Stage *stage, NodeId node) {
  return netlist_interpreter_value(stage->interpreter, node);
}

static void reset(Stage *stage) {
  stage->interpreter =
      netlist_interpreter_create_for(stage->arena, stage->design->netlist, 1, stage->is_control);
  FOR_EACH (input, stage->high_inputs)
    *value_of(stage, *input) = true;
}

static bool is_deadlocked(const Stage *stage) {
  return stage->lull >= tasks_patience(stage->design);
}

// The cycles up to the next ap_done; zero if it does not come.
static uint64_t run_to_done(Stage *stage, bool starts_again) {
  for (uint64_t cycles = 1; stage->cycles_left && !is_deadlocked(stage); cycles++) {
    stage->cycles_left--;
    netlist_interpreter_settle(stage->interpreter);
    bool is_done = *value_of(stage, stage->joined->done),
         is_ready = *value_of(stage, stage->joined->ready);
    stage->lull = *value_of(stage, stage->design->netlist->deadlock) ? stage->lull + 1 : 0;
    netlist_interpreter_clock(stage->interpreter);
    if (is_ready && !starts_again)
      *value_of(stage, stage->joined->start) = false;
    if (is_done)
      return cycles;
  }
  return 0;
}

static bool queues_are_as_after_reset(const Stage *stage) {
  const TaskSystem *system = stage->design->tasks->system;
  for (uint32_t link = 0; link < system->links.count; link++) {
    NodeId count = stage->joined->links[link].queue.count;
    if (stage->is_control[count] &&
        *value_of(stage, count) != system->links.items[link].initial_count)
      return false;
  }
  return true;
}

// The mean over so many calls, after as many have filled the queues.
static double time_overlapping_calls(Stage *stage, uint32_t calls) {
  uint64_t total = 0;
  reset(stage);
  for (uint32_t call = 0; call < 2 * calls; call++) {
    uint64_t cycles = run_to_done(stage, true);
    if (!cycles)
      return 0;
    total += call < calls ? 0 : cycles;
  }
  return (double)total / calls;
}

static Rehearsal perform(Arena *arena, Stage *stage) {
  const Design *design = stage->design;
  uint64_t nodes = 1;
  for (NodeId id = 1; id < design->netlist->logic->nodes.count; id++)
    nodes += stage->is_control[id];
  stage->cycles_left = 2 * (EFFORT / nodes);
  if (!find_high_inputs(stage) || design->latency.likely * (double)nodes > EFFORT)
    return (Rehearsal){0};
  reset(stage);
  Rehearsal rehearsal = {.latency = run_to_done(stage, false)};
  rehearsal.is_exact =
      rehearsal.latency && !control_has_memory(stage) && queues_are_as_after_reset(stage);
  double affordable = (double)stage->cycles_left / 3 / design->tasks->interval;
  if (rehearsal.latency && design->tasks->window > 1 && affordable >= 2)
    rehearsal.interval =
        time_overlapping_calls(stage, (uint32_t)fmin(affordable, MOST_TIMED_CALLS));
  if (is_deadlocked(stage))
    rehearsal.waits = read_waits(arena, design->tasks, stage->interpreter);
  return rehearsal;
}

Rehearsal rehearse_tasks(Arena *arena, const Design *design) {
  Arena *scratch = arena_create();
  const TaskNetlist *joined = &design->tasks->joined;
  NodeId roots[] = {joined->ready, joined->done, design->netlist->deadlock};
  Stage stage = {.arena = scratch,
                 .design = design,
                 .joined = joined,
                 .is_control = netlist_find_sources(scratch, design->netlist,
                                                    (NodeVector){roots, COUNT_OF(roots), 0})};
  Rehearsal rehearsal = perform(arena, &stage);
  arena_destroy(scratch);
  return rehearsal;
}
