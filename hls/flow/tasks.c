// Each task is first built as if it were alone. Some are then built again: with their share of
// --units and --budget, for a shorter clock, or more slowly where the others leave time.
#include "flow/tasks.h"

#include "flow/budget.h"
#include "flow/constraints.h"
#include "flow/deadlock.h"
#include "flow/rehearsal.h"
#include "flow/task_timing.h"
#include "flow/units.h"
#include "support/heap.h"
#include "support/number.h"

#include <math.h>

typedef struct {
  Arena *arena;
  const TaskSystem *system;
  const Settings *settings;
  uint32_t count;
  bool overlaps_calls;
  Settings *of_task; // that each part of `design` was built with
  Design design;
} Team;

// Changes the settings of a task, and returns whether it did.
typedef bool Revision(const Team *team, uint32_t task, Settings *settings, const void *context);

// Nothing would say to which call a word of a RAM, or a value behind a pointer, belongs.
static bool overlaps_calls(const TaskSystem *system) {
  FOR_EACH (argument, system->interface->arguments)
    if (argument->kind == ARGUMENT_ARRAY ||
        (argument->kind == ARGUMENT_POINTER && (argument->is_written || argument->is_volatile)))
      return false;
  FOR_EACH (link, system->links)
    if (link->kind == LINK_MEMORY)
      return false;
  return interface_overlaps_calls(system->interface);
}

static Design build_task(const Team *team, uint32_t index, const Settings *settings) {
  const Task *task = &team->system->tasks.items[index];
  Interface *interface = NEW(team->arena, Interface);
  *interface = *task->graph->interface;
  bool is_repeated = task->calls > 1 || team->system->interface->call_interval;
  if (interface->call_interval || (is_repeated && !task->never_holds_results))
    interface->call_interval =
        MAX(MAX(interface->call_interval, 1U), (uint32_t)fmin(settings->enough_cycles, UINT16_MAX));
  Graph graph = *task->graph;
  graph.interface = interface;
  Design part = synthesize_core(team->arena, &graph, settings);
  if (!task->never_holds_results || !task_timing(&part).reads_late)
    return part;
  design_destroy(&part);
  interface->call_interval = 0;
  return synthesize_core(team->arena, &graph, settings);
}

static void size_links(Arena *arena, TaskDesign *tasks) {
  const TaskSystem *system = tasks->system;
  TaskTiming *timings = NEW_ARRAY(arena, TaskTiming, system->tasks.count);
  for (uint32_t task = 0; task < system->tasks.count; task++)
    timings[task] = task_timing(&tasks->parts[task]);
  tasks->depths = NEW_ARRAY(arena, uint64_t, system->links.count);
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

// Enough calls may be under way for each task to be at another.
static void pace_calls(Design *design, bool overlaps) {
  TaskDesign *tasks = design->tasks;
  const TaskSystem *system = tasks->system;
  double *cycles = NEW_ARRAY(design->arena, double, system->tasks.count), total = 0;
  for (uint32_t task = 0; task < system->tasks.count; task++) {
    cycles[task] = task_cycles(tasks, task);
    total += cycles[task] + tasks->parts[task].longest_block;
    tasks->bottleneck = cycles[task] > cycles[tasks->bottleneck] ? task : tasks->bottleneck;
    design->longest_block = MAX(design->longest_block, tasks->parts[task].longest_block);
  }
  tasks->interval = cycles[tasks->bottleneck];
  tasks->window = overlaps ? (uint32_t)ceil(total / tasks->interval) + 1 : 1;
  design->latency.expected = system->expect ? fmax(system->expect(system->context, cycles), 0) : 0;
}

// Whether distributions or a profile give the mean time of each task whose time varies.
static bool tasks_are_foreseen(const TaskDesign *tasks) {
  bool has_mean = false;
  for (uint32_t task = 0; task < tasks->system->tasks.count; task++) {
    Latency latency = tasks->parts[task].latency;
    if (latency.expected == 0 && latency.minimum != latency.maximum)
      return false;
    has_mean |= latency.expected > 0;
  }
  return has_mean;
}

static void time_calls(Design *design) {
  TaskDesign *tasks = design->tasks;
  Latency *latency = &design->latency;
  double expected = latency->expected;
  *latency = tasks_latency(design->arena, tasks);
  latency->expected = expected;
  latency->likely = expected > 0 ? expected : latency->likely;
  Rehearsal rehearsal = rehearse_tasks(design->arena, design);
  if (rehearsal.latency && (rehearsal.is_exact || expected == 0))
    latency->likely = (double)rehearsal.latency;
  if (!tasks->system->expect && !rehearsal.waits && tasks_are_foreseen(tasks))
    latency->expected = latency->likely;
  if (rehearsal.is_exact)
    latency->minimum = latency->maximum = rehearsal.latency;
  tasks->is_exact = rehearsal.is_exact && rehearsal.interval > 0;
  tasks->interval = fmax(tasks->interval, rehearsal.interval);
  if (rehearsal.waits) {
    tasks->deadlock = deadlock_text(design->arena, tasks, rehearsal.waits, "; ");
    latency->minimum = rehearsal.latency ? latency->minimum : UNKNOWN_CYCLES;
    latency->maximum = UNKNOWN_CYCLES;
  }
}

static Design join(const Team *team, const Design *parts) {
  const TaskSystem *system = team->system;
  Target target = settings_target(team->settings);
  Design design = {.arena = arena_create(),
                   .budget = target.budget,
                   .graph = graph_create(system->interface, false)};
  TaskDesign *tasks = design.tasks = NEW(design.arena, TaskDesign);
  *tasks = (TaskDesign){.system = system,
                        .ends = task_system_find_ends(design.arena, system),
                        .parts = arena_copy(design.arena, parts, team->count, sizeof *parts)};
  pace_calls(&design, team->overlaps_calls);
  size_links(design.arena, tasks);
  TaskBody *bodies = NEW_ARRAY(design.arena, TaskBody, team->count);
  for (uint32_t task = 0; task < team->count; task++)
    bodies[task] = (TaskBody){parts[task].graph, parts[task].netlist};
  tasks->joined =
      task_netlist_build(&(TaskLayout){system, bodies, tasks->depths, tasks->window}, &target);
  design.netlist = tasks->joined.netlist;
  design.cost = netlist_cost(design.netlist, target.library, target.budget);
  time_calls(&design);
  return design;
}

// Destroys all of it but the parts that the other has too.
static void discard(const Team *team, Design *design, const Design *kept) {
  for (uint32_t task = 0; task < team->count; task++)
    if (design->tasks->parts[task].arena != kept->tasks->parts[task].arena)
      design_destroy(&design->tasks->parts[task]);
  design->tasks = NULL;
  design_destroy(design);
}

static bool keep_if_better(Team *team, Design next) {
  if (design_badness(&next, team->settings) >= design_badness(&team->design, team->settings)) {
    discard(team, &next, &team->design);
    return false;
  }
  discard(team, &team->design, &next);
  team->design = next;
  return true;
}

// Returns whether the whole got better, and so was kept.
static bool revise(Team *team, Revision *revision, const void *context) {
  Settings *settings = arena_copy(team->arena, team->of_task, team->count, sizeof *settings);
  Design *parts = arena_copy(team->arena, team->design.tasks->parts, team->count, sizeof *parts);
  bool has_changed = false;
  for (uint32_t task = 0; task < team->count; task++)
    if (revision(team, task, &settings[task], context)) {
      settings[task].dump_after = NULL;
      parts[task] = build_task(team, task, &settings[task]);
      has_changed = true;
    }
  if (!has_changed || !keep_if_better(team, join(team, parts)))
    return false;
  team->of_task = settings;
  return true;
}

typedef struct {
  uint32_t used[UNIT_CLASS_COUNT], allowed[UNIT_CLASS_COUNT];
} UnitShare;

static bool keep_to_units(const Team *team, uint32_t task, Settings *settings,
                          const void *context) {
  (void)team;
  const UnitShare *share = (const UnitShare *)context + task;
  bool has_changed = false;
  for (UnitClass kind = UNIT_ALU; kind < UNIT_CLASS_COUNT; kind++)
    if (settings->unit_limits[kind] && share->used[kind]) {
      settings->unit_limits[kind] = share->allowed[kind];
      has_changed |= share->allowed[kind] < share->used[kind];
    }
  return has_changed;
}

// Each task that needs any gets one, and the next goes to whichever would then be slowest.
static void share_class(const Team *team, UnitShare *shares, UnitClass kind) {
  int64_t left = team->settings->unit_limits[kind];
  Heap slowest = {0};
  for (uint32_t task = 0; task < team->count; task++)
    if (shares[task].used[kind])
      heap_push(team->arena, &slowest, INT64_MIN, task);
  while (slowest.count) {
    uint32_t task = heap_pop(&slowest).index, *allowed = &shares[task].allowed[kind];
    if (*allowed && left <= 0)
      break;
    left--;
    double work = task_cycles(team->design.tasks, task) * shares[task].used[kind];
    if (++*allowed < shares[task].used[kind])
      heap_push(team->arena, &slowest, -(int64_t)fmin(work / *allowed, 0x1p53), task);
  }
}

static void share_units(Team *team) {
  UnitShare *shares = NEW_ARRAY(team->arena, UnitShare, team->count);
  for (uint32_t task = 0; task < team->count; task++)
    design_count_units(&team->design.tasks->parts[task], team->settings->library,
                       shares[task].used);
  for (UnitClass kind = UNIT_ALU; kind < UNIT_CLASS_COUNT; kind++)
    if (team->settings->unit_limits[kind])
      share_class(team, shares, kind);
  revise(team, keep_to_units, shares);
}

static bool keep_to_area(const Team *team, uint32_t task, Settings *settings, const void *context) {
  settings->budget = ((const Area *)context)[task];
  settings->has_budget = true;
  return budget_excess(team->design.tasks->parts[task].cost.area, settings->budget) > 0;
}

// Each gives up the same part, and what rounding leaves goes to the slowest.
static void share_resource(const Team *team, Area *shares, uint32_t resource, double excess) {
  const TaskDesign *tasks = team->design.tasks;
  double total = 0;
  for (uint32_t task = 0; task < team->count; task++)
    total += *area_part(&tasks->parts[task].cost.area, resource);
  double allowed = fmax(total - excess, 0), left = round(allowed);
  Heap slowest = {0};
  for (uint32_t task = 0; task < team->count; task++) {
    double used = *area_part(&tasks->parts[task].cost.area, resource);
    left -= *area_part(&shares[task], resource) = used > 0 ? floor(used * allowed / total) : 0;
    if (used > 0)
      heap_push(team->arena, &slowest, -(int64_t)fmin(task_cycles(tasks, task), 0x1p53), task);
  }
  for (int64_t spare = (int64_t)left; spare > 0 && slowest.count; spare--)
    *area_part(&shares[heap_pop(&slowest).index], resource) += 1;
}

static bool share_area(Team *team) {
  Area room = team->system->is_sized ? budget_limits(team->settings) : budget_room(team->settings);
  Area *shares = NEW_ARRAY(team->arena, Area, team->count);
  if (budget_excess(team->design.cost.area, room) == 0)
    return false;
  for (uint32_t task = 0; task < team->count; task++)
    shares[task] = budget_limits(&team->of_task[task]);
  for (uint32_t resource = 0; resource < AREA_RESOURCES; resource++) {
    double excess = *area_part(&team->design.cost.area, resource) - *area_part(&room, resource);
    if (excess > 0)
      share_resource(team, shares, resource, excess);
  }
  return revise(team, keep_to_area, shares);
}

// The handshakes lengthen paths that a task did not see alone.
static bool shorten_clock(const Team *team, uint32_t task, Settings *settings,
                          const void *context) {
  enum { PARTS = 8 };
  (void)context;
  const Graph *graph = team->design.tasks->parts[task].graph;
  for (NodeId id = 1; id < graph->nodes.count; id++)
    if (node_kind(graph, id) > KIND_WIRING &&
        cost_is_late_at(&team->design.cost, graph_node(graph, id)->location)) {
      settings->clock -= settings->clock / PARTS;
      return true;
    }
  return false;
}

// A margin is left, since a task that only just keeps up needs deep queues.
static bool slow_down(const Team *team, uint32_t task, Settings *settings, const void *context) {
  const double margin = 0.85, least_gain = 1.5, least_part = 0.05;
  (void)context;
  const TaskDesign *tasks = team->design.tasks;
  const Library *library = settings->library;
  double enough = margin * task_cycles(tasks, tasks->bottleneck);
  if (enough < least_gain * task_cycles(tasks, task) ||
      library_weigh(library, tasks->parts[task].cost.area) <
          least_part * library_weigh(library, team->design.cost.area))
    return false;
  settings->enough_cycles = enough / (double)task_calls(&team->system->tasks.items[task]);
  return true;
}

Design synthesize_tasks(Arena *arena, const TaskSystem *system, const Settings *settings) {
  enum { MOST_ROUNDS = 3 };
  Team team = {arena, system, settings, system->tasks.count,
               .of_task = NEW_ARRAY(arena, Settings, system->tasks.count)};
  Design *parts = NEW_ARRAY(arena, Design, team.count);
  for (uint32_t task = 0; task < team.count; task++) {
    team.of_task[task] = *settings;
    parts[task] = build_task(&team, task, settings);
  }
  team.overlaps_calls = overlaps_calls(system) && system->interface->call_interval;
  team.design = join(&team, parts);
  if (overlaps_calls(system) && !team.overlaps_calls) { // allowed, but not asked for
    team.overlaps_calls = true;
    team.overlaps_calls = keep_if_better(&team, join(&team, parts));
  }
  if (!system->expect && !system->is_sized && !scheduler_is_named(&settings->scheduling))
    revise(&team, slow_down, NULL);
  if (settings_limit_units(settings))
    share_units(&team);
  for (uint32_t round = 0; round < MOST_ROUNDS && share_area(&team); round++)
    continue;
  for (uint32_t round = 0; round < MOST_ROUNDS && revise(&team, shorten_clock, NULL); round++)
    continue;
  return team.design;
}
