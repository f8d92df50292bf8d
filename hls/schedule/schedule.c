#include "schedule/schedule.h"

#include "analysis/loops.h"
#include "schedule/bounds.h"
#include "schedule/checker.h"
#include "schedule/iteration_bound.h"
#include "schedule/modulo.h"
#include "schedule/pipeline.h"
#include "schedule/postpone.h"
#include "support/number.h"

enum { MOST_STEPS = 1000 * 1000 }; // of all blocks together

typedef struct {
  Arena *arena, *scratch;
  Schedule *schedule;
  const Plan *plan;
  const Scheduling *scheduling;
  const double *unit_costs;
  ProblemMaker maker;
  bool checks;
  uint64_t steps; // of the blocks that are done
} Scheduler;

static void record(Scheduler *scheduler, BlockId id, const BlockProblem *block,
                   Solution *solution) {
  const Problem *problem = &block->problem;
  if (!scheduler_is_named(scheduler->scheduling))
    postpone_operations(scheduler->scratch, problem, solution);
  const char *fault = scheduler->checks ? solution_find_fault(problem, solution) : NULL;
  if (fault)
    fail_internal("in the schedule of block %u, %s", id, fault);
  Solution asap = schedule_asap(scheduler->scratch, problem);
  Solution alap = schedule_alap(scheduler->scratch, problem, solution->length);
  for (uint32_t index = 0; index < block->first_carry; index++) {
    NodeId node = block->nodes.items[index];
    scheduler->schedule->nodes[node] = (NodeSchedule){
        .start = (uint32_t)solution->starts[index].step,
        .asap = (uint32_t)asap.starts[index].step,
        .alap = (uint32_t)alap.starts[index].step,
        .unit =
            solution->units && operation_limit(problem, index) ? solution->units[index] : ANY_UNIT,
        .is_control = is_left_to_controller(&scheduler->schedule->allocation, node)};
  }
  scheduler->schedule->blocks[id].length = solution->length;
}

// A parameter's register is rewritten no sooner than it must be, which saves a copy of it.
static uint32_t carry_step(const Pipeline *pipeline, uint32_t position, uint32_t last_step) {
  const Solution *solution = &pipeline->solution;
  int32_t last_use = 0;
  EdgeVector uses = edges_out_of(&pipeline->block.problem, position);
  FOR_EACH (use, uses)
    last_use = MAX(last_use, solution->starts[use->to].step);
  int32_t latest =
      MIN(solution->starts[position].step + (int32_t)solution->interval - 1, (int32_t)last_step);
  return (uint32_t)MAX(solution->starts[pipeline->block.first_carry + position].step,
                       MIN(last_use, latest));
}

// Where calls overlap, ap_done tells whose the outputs are. A graph's come as soon as they can.
static void postpone_outputs(Schedule *schedule) {
  const Graph *graph = schedule->graph;
  FOR_EACH (node, graph_block(graph, ENTRY_BLOCK)->nodes)
    if (node_opcode(graph, *node) == OP_OUTPUT && !node_is_volatile(graph, *node))
      schedule->nodes[*node].start = schedule->blocks[ENTRY_BLOCK].length - 1;
}

// The last step is where the pipeline is empty, so every exit goes there.
static void record_pipeline(Scheduler *scheduler, BlockId id, Pipeline *pipeline) {
  Schedule *schedule = scheduler->schedule;
  const Block *block = graph_block(schedule->graph, id);
  Solution *solution = &pipeline->solution;
  NodeId jump = block_self_jump(schedule->graph, id);
  solution->length = MAX(solution->length, solution->interval);
  for (uint32_t index = 0; index < pipeline->block.first_carry; index++)
    if (pipeline->block.nodes.items[index] != jump &&
        node_kind(schedule->graph, pipeline->block.nodes.items[index]) == KIND_EXIT &&
        solution->starts[index].step + 1 < (int32_t)solution->length)
      solution->starts[index] = (Moment){(int32_t)solution->length - 1, 0};
  record(scheduler, id, &pipeline->block, solution);
  BlockSchedule *result = &schedule->blocks[id];
  result->interval = solution->interval;
  result->decision = MAX(schedule->nodes[jump].start, solution->interval - 1);
  for (uint32_t position = 0; position < block->parameters.count; position++) {
    NodeSchedule *parameter = &schedule->nodes[block->parameters.items[position]];
    parameter->carry = schedule->is_bypassed[block->parameters.items[position]]
                           ? parameter->start + solution->interval
                           : carry_step(pipeline, position, solution->length - 1);
    result->length = MAX(result->length, parameter->carry + 1);
  }
  FOR_EACH (exit, block->exits)
    schedule->nodes[*exit].start =
        *exit == jump && id != ENTRY_BLOCK ? solution->interval - 1 : result->length - 1;
  if (id == ENTRY_BLOCK && schedule->graph->interface->call_interval)
    postpone_outputs(schedule);
}

// Returns whether overlapping the iterations beats `steps` for each.
static bool schedule_loop(Scheduler *scheduler, BlockId id, uint32_t steps) {
  Schedule *schedule = scheduler->schedule;
  uint32_t least = plan_for_loop(scheduler->plan, graph_block(schedule->graph, id)->loop.identity)
                       .least_interval;
  if (id == ENTRY_BLOCK)
    least = MAX(least, schedule->graph->interface->call_interval);
  Pipeline pipeline = pipeline_block(scheduler->scratch, &scheduler->maker, id, least, steps - 1,
                                     schedule->is_bypassed);
  schedule->blocks[id].limiting_resource = pipeline.limiting_resource;
  FOR_EACH (operation, pipeline.recurrence)
    if (*operation < pipeline.block.first_carry)
      PUSH(scheduler->arena, &schedule->blocks[id].recurrence,
           pipeline.block.nodes.items[*operation]);
  if (!pipeline.solution.interval)
    return false;
  record_pipeline(scheduler, id, &pipeline);
  uint32_t deadline = scheduler->scheduling->deadline;
  if (!deadline || schedule->blocks[id].length <= deadline)
    return true;
  schedule->blocks[id] = (BlockSchedule){.limiting_resource = NO_RESOURCE};
  FOR_EACH (parameter, graph_block(schedule->graph, id)->parameters) {
    schedule->is_bypassed[*parameter] = false;
    schedule->nodes[*parameter] = (NodeSchedule){0};
  }
  return false;
}

// Rewriting leaves no order to speak of but the graph's own.
static int64_t *places_in_file(const Scheduler *scheduler, NodeVector nodes) {
  const Graph *graph = scheduler->schedule->graph;
  if (!graph->is_verbatim)
    return NULL;
  int64_t *places = NEW_ARRAY(scheduler->scratch, int64_t, nodes.count);
  for (uint32_t index = 0; index < nodes.count; index++) {
    Location location = graph_node(graph, nodes.items[index])->location;
    places[index] = (int64_t)pair_key(location.line, location.column);
  }
  return places;
}

static void require_room(const Scheduler *scheduler, BlockId id, uint64_t steps) {
  const Graph *graph = scheduler->schedule->graph;
  Location place = graph_block(graph, id)->location;
  if (scheduler->steps + steps > MOST_STEPS)
    fail_at(place.line ? place : graph->interface->location,
            "the schedule has more than the limit of %d steps\n%s", MOST_STEPS,
            scheduler->scheduling->deadline
                ? "give a smaller --latency, or write repeated work as a loop"
                : "write repeated work as a loop, or allow more units or a longer clock period");
}

// No schedule is shorter. The solvers count steps in 32 bits, and some keep a table of them.
static uint64_t least_steps(Arena *arena, const Problem *problem) {
  uint32_t resource;
  uint64_t *starts = NEW_ARRAY(arena, uint64_t, problem->operations.count), least = 0;
  for (uint32_t index = 0; index < problem->operations.count; index++) {
    EdgeVector edges = edges_into(problem, index);
    FOR_EACH (edge, edges)
      starts[index] = MAX(starts[index], starts[edge->from] + edge->latency);
    least = MAX(least, starts[index]);
  }
  uint32_t by_units = resource_interval(arena, problem, &resource);
  return MAX(least, by_units);
}

static Outcome solve(Scheduler *scheduler, BlockId id, BlockProblem *block) {
  const Scheduling *scheduling = scheduler->scheduling;
  const SchedulerRow *row = &scheduler_table[scheduling->scheduler];
  Resource *resources = scheduler->schedule->allocation.resources.items;
  IndexVector limits = block->problem.limits;
  for (uint32_t index = 0; index < limits.count; index++)
    if (row->ignores_units && resources[index].unit_class != UNIT_NONE)
      limits.items[index] = 0;
    else if (!limits.items[index])
      limits.items[index] = scheduler->plan->pool_size;
  require_room(scheduler, id, least_steps(scheduler->scratch, &block->problem));
  Aim aim = {scheduling->deadline, scheduler->unit_costs, scheduling->is_hasty,
             places_in_file(scheduler, block->nodes)};
  return row->solve(scheduler->scratch, &block->problem, &aim);
}

// Postponing must not undo the saving of units that a deadline asked for.
static void settle_limits(Scheduler *scheduler, Problem *problem, const Solution *solution) {
  Resource *resources = scheduler->schedule->allocation.resources.items;
  const uint32_t *used = solution_count_units(scheduler->scratch, problem, solution);
  for (uint32_t index = 0; index < problem->limits.count; index++) {
    if (resources[index].limit && !problem->limits.items[index])
      resources[index].limit = MAX(resources[index].limit, used[index]);
    if (scheduler->scheduling->deadline && resources[index].unit_class != UNIT_NONE)
      problem->limits.items[index] = used[index];
  }
}

static Outcome keep_outcome(Arena *arena, const Outcome *outcome) {
  Outcome kept = {.is_proven = outcome->is_proven, .bound = outcome->bound};
  FOR_EACH (graph, outcome->distributions)
    PUSH(arena, &kept.distributions,
         (DistributionGraph){graph->resource, graph->length,
                             arena_copy(arena, graph->units, graph->length, sizeof *graph->units)});
  return kept;
}

static void schedule_block(Scheduler *scheduler, BlockId id) {
  const Graph *graph = scheduler->schedule->graph;
  Arena *scratch = scheduler->scratch;
  BlockProblem block = sequential_problem(scratch, &scheduler->maker, id);
  Outcome outcome = solve(scheduler, id, &block);
  Solution solution = outcome.solution;
  scheduler->schedule->blocks[id].limiting_resource = NO_RESOURCE;
  if (block_may_pipeline(graph, scheduler->plan, id)) {
    uint32_t steps =
        (uint32_t)solution.starts[scheduler->maker.operation_of[block_self_jump(graph, id)]].step +
        1;
    for (uint32_t index = 0; scheduler->maker.priorities && index < block.nodes.count; index++)
      scheduler->maker.priorities[block.nodes.items[index]] = solution.starts[index].step;
    if (steps > 1 && schedule_loop(scheduler, id, steps))
      return;
  }
  settle_limits(scheduler, &block.problem, &solution);
  record(scheduler, id, &block, &solution);
  scheduler->schedule->blocks[id].outcome = keep_outcome(scheduler->arena, &outcome);
}

static void find_iteration_bound(Scheduler *scheduler) {
  Schedule *schedule = scheduler->schedule;
  Arena *scratch = arena_create();
  BlockProblem block =
      pipelined_problem(scratch, &scheduler->maker, ENTRY_BLOCK, schedule->is_bypassed);
  IterationBound bound = iteration_bound(scratch, &block.problem);
  schedule->iteration_bound = bound.steps;
  FOR_EACH (operation, bound.cycle)
    if (*operation < block.first_carry &&
        node_opcode(schedule->graph, block.nodes.items[*operation]) != OP_PARAMETER)
      PUSH(scheduler->arena, &schedule->critical_cycle, block.nodes.items[*operation]);
  arena_destroy(scratch);
}

static double *gather_unit_costs(Arena *arena, const Allocation *allocation) {
  double *costs = NEW_ARRAY(arena, double, allocation->resources.count);
  for (uint32_t index = 0; index < allocation->resources.count; index++)
    costs[index] = allocation->resources.items[index].unit_cost;
  return costs;
}

Schedule *schedule_create(Arena *arena, const Graph *graph, Allocation allocation) {
  Schedule *schedule = NEW(arena, Schedule);
  *schedule = (Schedule){graph,
                         allocation,
                         live_values(arena, graph),
                         NEW_ARRAY(arena, BlockSchedule, graph->blocks.count),
                         NEW_ARRAY(arena, NodeSchedule, graph->nodes.count),
                         .is_bypassed = NEW_ARRAY(arena, bool, graph->nodes.count)};
  return schedule;
}

Schedule *schedule_graph(Arena *arena, const Graph *graph, const Target *target, const Plan *plan,
                         const Scheduling *scheduling, bool checks) {
  Schedule *schedule = schedule_create(arena, graph, allocate(arena, graph, target, plan));
  Scheduler scheduler = {
      arena,
      NULL,
      schedule,
      plan,
      scheduling,
      gather_unit_costs(arena, &schedule->allocation),
      {graph, &schedule->allocation, schedule->live, source_finder_begin(arena, graph),
       NEW_ARRAY(arena, uint32_t, graph->nodes.count),
       scheduler_is_named(scheduling) ? NEW_ARRAY(arena, int64_t, graph->nodes.count) : NULL,
       target->budget},
      .checks = checks};
  if (graph->interface->is_data_flow_graph && graph_block(graph, ENTRY_BLOCK)->parameters.count &&
      !scheduling->is_hasty)
    find_iteration_bound(&scheduler);
  for (BlockId block = 0; block < graph->blocks.count; block++) {
    scheduler.scratch = arena_create();
    scheduler.maker.budget = target->budget - plan_cut(plan, block);
    schedule_block(&scheduler, block);
    require_room(&scheduler, block, schedule->blocks[block].length);
    scheduler.steps += schedule->blocks[block].length;
    arena_destroy(scheduler.scratch);
  }
  return schedule;
}

const Memory *recurrence_memory(const Schedule *schedule, BlockId block) {
  const Graph *graph = schedule->graph;
  FOR_EACH (store, schedule->blocks[block].recurrence)
    if (node_opcode(graph, *store) == OP_STORE)
      FOR_EACH (load, schedule->blocks[block].recurrence)
        if (node_opcode(graph, *load) == OP_LOAD &&
            graph_node(graph, *load)->attribute == graph_node(graph, *store)->attribute)
          return graph_memory(graph, graph_node(graph, *store)->attribute);
  return NULL;
}
