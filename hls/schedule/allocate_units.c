// Gathers operations into pools of shared function units.
//
// Sharing must make no combinational loop or long path, not even a false one. So a shared unit
// either has registers behind its operand multiplexers, or takes its operands straight from
// registers.
#include "analysis/governed.h"
#include "schedule/allocation.h"
#include "support/number.h"

static Operator signed_product(Operator shape) {
  if (shape.opcode == OP_MULTIPLY)
    return (Operator){OP_SIGNED_MULTIPLY, shape.width,
                      shape.left_width + (shape.left_width < shape.width),
                      shape.right_width + (shape.right_width < shape.width), false};
  return shape;
}

Operator operator_cover(Operator left, Operator right) {
  if (left.opcode != right.opcode && opcode_is_multiply(left.opcode) &&
      opcode_is_multiply(right.opcode)) {
    left = signed_product(left);
    right = signed_product(right);
  }
  Operator cover = {left.opcode, MAX(left.width, right.width),
                    MAX(left.left_width, right.left_width),
                    MAX(left.right_width, right.right_width), false};
  cover.width = cover.opcode == OP_LONG_DIVIDE ? cover.left_width + cover.right_width : cover.width;
  return cover;
}

static Cost pool_cost(const Target *target, const Resource *pool, Operator shape) {
  if (shape.opcode == OP_APPLY)
    return target->routine_units[pool->routine].cost;
  if (shape.opcode == OP_LONG_DIVIDE)
    return divider_plan(target->library, shape, target->budget, pool->is_pipelined).cost;
  return operator_cost(target->library, shape, target->budget);
}

static double pool_area(const Target *target, const Resource *pool, Operator shape) {
  return library_weigh(target->library, pool_cost(target, pool, shape).area);
}

// All of a pool's operations may end up on one unit, whose multiplexers must still fit a cycle.
static bool has_room(const Target *target, const Resource *pool) {
  return multiplexer_cost(target->library, pool->operations.count + 1, 1).input_delay <=
         target->budget;
}

// Whether one unit for both is not much larger than either needs, and is no slower than the clock.
static bool suits(const Target *target, const Plan *plan, const Resource *pool,
                  const Resource *wanted) {
  if (pool->unit_class != wanted->unit_class || pool->directive != wanted->directive)
    return false;
  if (pool->unit_class == UNIT_ROUTINE)
    return pool->routine == wanted->routine && (pool->limit || has_room(target, pool));
  if (pool->limit || target->library->is_stepwise)
    return true;
  Operator cover = operator_cover(pool->shape, wanted->shape);
  double smaller =
      MIN(pool_area(target, pool, pool->shape), pool_area(target, pool, wanted->shape));
  return pool->is_pipelined == wanted->is_pipelined &&
         pool_cost(target, pool, cover).input_delay <= target->budget &&
         (plan->merges_pools || pool_area(target, pool, cover) <= 1.4 * smaller);
}

static bool is_pooled(const Target *target, const Plan *plan, const Resource *wanted,
                      uint32_t loop) {
  const Library *library = target->library;
  Operator shape = wanted->shape;
  if (wanted->unit_class == UNIT_NONE || library->is_stepwise || wanted->limit ||
      shape.opcode == OP_LONG_DIVIDE || shape.opcode == OP_APPLY)
    return wanted->unit_class != UNIT_NONE;
  Area multiplexers = multiplexer_cost(library, 2, shape.left_width + shape.right_width).area;
  return wanted->unit_class == UNIT_MUL && plan->shares_multipliers &&
         !plan_for_loop(plan, loop).keeps_multipliers &&
         pool_area(target, wanted, shape) > 1.5 * library_weigh(library, multiplexers);
}

static void join_pool(Arena *arena, const Target *target, const Plan *plan, Allocation *allocation,
                      const Resource *wanted, NodeId node) {
  Resource *pool = NULL;
  FOR_EACH (resource, allocation->resources)
    pool = !pool && suits(target, plan, resource, wanted) ? resource : pool;
  if (!pool) {
    PUSH(arena, &allocation->resources, *wanted);
    pool = &LAST(allocation->resources);
  }
  pool->shape = operator_cover(pool->shape, wanted->shape);
  pool->is_pipelined |= wanted->is_pipelined;
  PUSH(arena, &pool->operations, node);
}

// The worst of what the pool's functions take at its full width.
static Cost slowest_function(const Graph *graph, const Target *target, const Resource *pool,
                             uint32_t *function_count) {
  bool is_seen[OPCODE_COUNT] = {false};
  Cost worst = {.occupancy = 1};
  FOR_EACH (node, pool->operations) {
    Operator shape = pool->shape;
    if (pool->unit_class == UNIT_ALU) {
      shape.left_width = shape.right_width =
          MAX(shape.width, MAX(shape.left_width, shape.right_width));
      shape.width = node_kind(graph, *node) == KIND_COMPARISON ? 1 : shape.left_width;
      shape.opcode = node_opcode(graph, *node);
    }
    if (is_seen[shape.opcode])
      continue;
    is_seen[shape.opcode] = true;
    ++*function_count;
    Cost cost = pool_cost(target, pool, shape);
    worst = (Cost){{0},
                   MAX(worst.latency, cost.latency),
                   MAX(worst.occupancy, cost.occupancy),
                   MAX(worst.input_delay, cost.input_delay),
                   MAX(worst.output_delay, cost.output_delay)};
  }
  return worst;
}

static Operation pool_timing(const Graph *graph, const Target *target, const Resource *pool) {
  const Library *library = target->library;
  uint32_t functions = 0;
  Cost cost = slowest_function(graph, target, pool, &functions);
  Picoseconds before = multiplexer_cost(library, pool->operations.count, 1).input_delay;
  Picoseconds after = multiplexer_cost(library, functions, 1).input_delay;
  Operation timing = {.latency = cost.latency,
                      .occupancy = cost.occupancy,
                      .input_delay = before + cost.input_delay,
                      .output_delay = cost.output_delay + after,
                      .is_opaque = true};
  if (cost.latency)
    return timing;
  timing.latency = !library->is_stepwise && (pool->unit_class == UNIT_MUL ||
                                             before + cost.input_delay + after > target->budget);
  timing.input_delay = timing.latency ? before : target->budget;
  timing.output_delay = (timing.latency ? 0 : before) + cost.input_delay + after;
  return timing;
}

// An operation that BIND_OP gives a latency is a unit of its own, with a register on each operand
// and the rest on its result.
static bool take_wished_latency(const Graph *graph, const Target *target, const Resource *wanted,
                                NodeId node, Operation *timing) {
  const Directive *binding = binding_of(graph, node);
  if (!binding || !directive_has(binding, KEY_LATENCY) || wanted->limit ||
      target->library->is_stepwise ||
      (wanted->unit_class != UNIT_MUL && wanted->unit_class != UNIT_ALU))
    return false;
  uint32_t latency = directive_number(binding, KEY_LATENCY, 0);
  if (latency <= timing->latency)
    return true;
  if (!timing->latency) {
    timing->output_delay =
        operator_cost(target->library, wanted->shape, target->budget).input_delay;
    timing->input_delay = 0;
  }
  timing->latency = latency;
  timing->is_opaque = true;
  return true;
}

void allocate_units(Arena *arena, const Graph *graph, const Target *target, const Plan *plan,
                    Allocation *allocation) {
  for (BlockId id = 0; id < graph->blocks.count; id++) {
    const Block *block = graph_block(graph, id);
    bool is_pipelined = block_may_pipeline(graph, plan, id) &&
                        plan_for_loop(plan, block->loop.identity).least_interval <= 1;
    FOR_EACH (node, block->nodes) {
      if (node_kind(graph, *node) == KIND_WIRING || node_kind(graph, *node) == KIND_EFFECT ||
          is_left_to_controller(allocation, *node))
        continue;
      Resource wanted = {.shape = operator_of(graph, *node)};
      wanted.unit_class = operator_class(target->library, wanted.shape);
      wanted.routine = graph_node(graph, *node)->attribute;
      wanted.limit = target->unit_limits[wanted.unit_class];
      wanted.is_pipelined = is_pipelined && wanted.unit_class == UNIT_DIV;
      // --units has the last word, since it is a constraint.
      if (!wanted.limit && wanted.unit_class && (wanted.directive = allocation_of(graph, *node)))
        wanted.limit = directive_number(wanted.directive, KEY_LIMIT, 0);
      if (!take_wished_latency(graph, target, &wanted, *node, &allocation->of_node[*node]) &&
          is_pooled(target, plan, &wanted, block->loop.identity))
        join_pool(arena, target, plan, allocation, &wanted, *node);
    }
  }
  for (uint32_t index = 0; index < allocation->resources.count; index++) {
    Resource *pool = &allocation->resources.items[index];
    if (pool->unit_class == UNIT_NONE ||
        (pool->unit_class == UNIT_MUL && pool->operations.count == 1 &&
         !(target->keeps_branches && pool->limit) && !target->library->is_stepwise))
      continue;
    pool->unit_cost =
        target->library->is_stepwise ? 1 : MAX(pool_area(target, pool, pool->shape), 1);
    Operation timing = pool_timing(graph, target, pool);
    timing.resource = index;
    FOR_EACH (node, pool->operations) {
      timing.width = node_width(graph, *node);
      allocation->of_node[*node] = timing;
    }
  }
}
