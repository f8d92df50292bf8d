#include "flow/tasks.h"

#include "flow/budget.h"
#include "support/number.h"

#include <math.h>

static double call_cycles(const Design *part) {
  uint32_t interval = part->schedule->blocks[ENTRY_BLOCK].interval;
  return interval                     ? interval
         : part->latency.expected > 0 ? part->latency.expected
                                      : part->latency.likely;
}

double task_cycles(const TaskDesign *design, uint32_t task) {
  return (double)task_calls(&design->system->tasks.items[task]) * call_cycles(&design->parts[task]);
}

static bool overlaps_calls(const Interface *interface) {
  FOR_EACH (argument, interface->arguments)
    if (argument->kind == ARGUMENT_POINTER && (argument->is_written || argument->is_volatile))
      return false;
  return interface_lets_calls_overlap(interface);
}

static Design build_task(Arena *arena, const TaskSystem *system, const Task *task,
                         const Settings *settings) {
  Interface *interface = NEW(arena, Interface);
  *interface = *task->graph->interface;
  if (!interface->call_interval && (task->calls > 1 || overlaps_calls(system->interface)))
    interface->call_interval = 1;
  Graph graph = *task->graph;
  graph.interface = interface;
  return synthesize_core(arena, &graph, settings);
}

static TaskTiming timing_of(const Design *part) {
  const BlockSchedule *blocks = part->schedule->blocks;
  TaskTiming timing = {.is_known = part->latency.maximum != UNKNOWN_CYCLES};
  timing.latency =
      timing.is_known ? part->latency.maximum : (uint64_t)fmin(ceil(part->latency.likely), 0x1p53);
  timing.interval = blocks[ENTRY_BLOCK].interval ? blocks[ENTRY_BLOCK].interval : timing.latency;
  for (BlockId block = 0; block < part->graph->blocks.count; block++) {
    if (!blocks[block].interval)
      continue;
    uint32_t accesses = 0;
    FOR_EACH (node, graph_block(part->graph, block)->nodes) {
      bool is_on_queue = node_is_on_queue(part->graph, *node);
      accesses += is_on_queue;
      timing.reads_late |= block == ENTRY_BLOCK && is_on_queue &&
                           node_opcode(part->graph, *node) == OP_LOAD &&
                           part->schedule->nodes[*node].start;
    }
    timing.under_way =
        MAX(timing.under_way,
            accesses * (uint32_t)divide_up(blocks[block].length, blocks[block].interval));
  }
  return timing;
}

static void size_links(Arena *arena, TaskDesign *tasks) {
  const TaskSystem *system = tasks->system;
  TaskTiming *timings = NEW_ARRAY(arena, TaskTiming, system->tasks.count);
  for (uint32_t task = 0; task < system->tasks.count; task++)
    timings[task] = timing_of(&tasks->parts[task]);
  for (uint32_t link = 0; link < system->links.count; link++)
    tasks->depths[link] = system->links.items[link].depth;
  if (system->size_links)
    system->size_links(system, timings, tasks->depths);
  for (uint32_t index = 0; index < system->links.count; index++) {
    const Link *link = &system->links.items[index];
    if (link->kind == LINK_QUEUE)
      tasks->depths[index] = MAX(tasks->depths[index], MAX(link->initial_count, LEAST_QUEUE_DEPTH));
  }
}

static void join_tasks(Design *design, TaskDesign *tasks, const Settings *settings) {
  const TaskSystem *system = tasks->system;
  TaskBody *bodies = NEW_ARRAY(design->arena, TaskBody, system->tasks.count);
  for (uint32_t task = 0; task < system->tasks.count; task++)
    bodies[task] = (TaskBody){tasks->parts[task].graph, tasks->parts[task].netlist};
  Target target = settings_target(settings);
  tasks->joined =
      task_netlist_build(&(TaskLayout){system, bodies, tasks->depths, tasks->window}, &target);
  design->netlist = tasks->joined.netlist;
  design->budget = target.budget;
  design->cost = netlist_cost(design->netlist, settings->library, target.budget);
}

Design synthesize_tasks(Arena *arena, const TaskSystem *system, const Settings *settings) {
  Design design = {.arena = arena_create(), .graph = graph_create(system->interface, false)};
  TaskDesign *tasks = design.tasks = NEW(design.arena, TaskDesign);
  *tasks = (TaskDesign){.system = system,
                        .parts = NEW_ARRAY(design.arena, Design, system->tasks.count),
                        .depths = NEW_ARRAY(design.arena, uint64_t, system->links.count),
                        .ends = task_system_find_ends(design.arena, system),
                        .window = 1};
  double total = 0;
  double *cycles = NEW_ARRAY(design.arena, double, system->tasks.count);
  design.latency.maximum = UNKNOWN_CYCLES;
  for (uint32_t task = 0; task < system->tasks.count; task++) {
    Design *part = &tasks->parts[task];
    *part = build_task(arena, system, &system->tasks.items[task], settings);
    cycles[task] = task_cycles(tasks, task);
    total += cycles[task] + part->longest_block + 1;
    tasks->bottleneck = cycles[task] > cycles[tasks->bottleneck] ? task : tasks->bottleneck;
    design.longest_block = MAX(design.longest_block, part->longest_block);
    design.latency.minimum = MAX(design.latency.minimum, part->latency.minimum);
  }
  design.latency.likely = tasks->interval = cycles[tasks->bottleneck];
  if (system->expect)
    design.latency.expected = fmax(system->expect(system->context, cycles), 0);
  if (overlaps_calls(system->interface))
    tasks->window = (uint32_t)ceil(total / tasks->interval) + 1;
  size_links(design.arena, tasks);
  join_tasks(&design, tasks, settings);
  return design;
}
