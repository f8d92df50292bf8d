#include "bind/checker.h"

#include "analysis/sources.h"

typedef struct {
  Arena *arena;
  const Schedule *schedule;
  const Binding *binding;
  SourceFinder finder;
  NodeId *held; // by each register, at the point being checked
} Checker;

// Operations of different paths, each under its own guard, may have a unit in the same step.
static bool take(uint32_t *holder, NodeId guard) {
  const uint32_t every_path = UINT32_MAX;
  bool is_free = !*holder || (guard && *holder != guard && *holder != every_path);
  *holder = guard ? guard : every_path;
  return is_free;
}

static const char *check_units(const Checker *checker) {
  const Schedule *schedule = checker->schedule;
  uint32_t *counts = NEW_ARRAY(checker->arena, uint32_t, schedule->allocation.resources.count);
  FOR_EACH (unit, checker->binding->units) {
    Map is_taken = {0};
    FOR_EACH (node, unit->operations) {
      const Operation *operation = &schedule->allocation.of_node[*node];
      BlockId block = graph_node(schedule->graph, *node)->block;
      uint32_t interval = schedule->blocks[block].interval, start = schedule->nodes[*node].start;
      if (operation->resource != unit->resource)
        return "an operation is on a unit of another kind";
      for (uint32_t step = start; step < start + operation->occupancy; step++)
        if (!take(map_slot(checker->arena, &is_taken,
                           pair_key(block, interval ? step % interval : step)),
                  schedule->nodes[*node].guard))
          return "two operations are on one unit at once";
    }
    uint32_t limit = unit->resource == NO_RESOURCE
                         ? 0
                         : schedule->allocation.resources.items[unit->resource].limit;
    if (limit && ++counts[unit->resource] > limit)
      return "there are more units than the limit allows";
  }
  return NULL;
}

static bool is_there(const Checker *checker, NodeId value, BlockId block, uint32_t step) {
  const Node *node = graph_node(checker->schedule->graph, value);
  if (node->block == block &&
      (checker->schedule->blocks[block].interval ||
       (node->opcode != OP_PARAMETER && step == ready_step(checker->schedule, value))))
    return true;
  return checker->held[checker->binding->value_register[value]] == value;
}

static const char *check_reads(Checker *checker, NodeId user) {
  const Schedule *schedule = checker->schedule;
  const Node *node = graph_node(schedule->graph, user);
  for (uint32_t index = 0; index < node->operand_count; index++) {
    NodeVector sources = sources_of(&checker->finder, node->operands[index]);
    FOR_EACH (source, sources)
      if (!is_there(checker, *source, node->block, schedule->nodes[user].start))
        return "a value is read from a register that no longer holds it";
  }
  if (node->opcode == OP_JUMP)
    FOR_EACH (value, schedule->live[node->attribute])
      if (!is_there(checker, *value, node->block, schedule->nodes[user].start))
        return "a value is overwritten before its block is left";
  return NULL;
}

static bool put(Checker *checker, uint32_t held_in, NodeId value, Map *is_written) {
  checker->held[held_in] = value;
  return held_in && !(*map_slot(checker->arena, is_written, held_in))++;
}

static const char *enter_block(Checker *checker, BlockId block) {
  Map is_written = {0};
  FOR_EACH (value, checker->schedule->live[block])
    if (!put(checker, checker->binding->value_register[*value], *value, &is_written))
      return "two live values are in one register";
  FOR_EACH (parameter, graph_block(checker->schedule->graph, block)->parameters)
    if (!put(checker, checker->binding->parameter_register[*parameter], *parameter, &is_written))
      return "a parameter is in the register of a live value";
  return NULL;
}

static const char *check_block(Checker *checker, BlockId id) {
  const Schedule *schedule = checker->schedule;
  const Block *block = graph_block(schedule->graph, id);
  uint32_t length = schedule->blocks[id].length;
  NodeVector *readers = NEW_ARRAY(checker->arena, NodeVector, length),
             *writers = NEW_ARRAY(checker->arena, NodeVector, length);
  FOR_EACH (node, block->nodes) {
    if (node_kind(schedule->graph, *node) != KIND_WIRING)
      PUSH(checker->arena, &readers[schedule->nodes[*node].start], *node);
    if (checker->binding->value_register[*node])
      PUSH(checker->arena, &writers[checker->binding->capture_step[*node]], *node);
  }
  FOR_EACH (exit, block->exits)
    PUSH(checker->arena, &readers[schedule->nodes[*exit].start], *exit);
  const char *fault = enter_block(checker, id);
  for (uint32_t step = 0; step < length && !fault; step++) {
    FOR_EACH (reader, readers[step])
      fault = fault ? fault : check_reads(checker, *reader);
    FOR_EACH (writer, writers[step])
      checker->held[checker->binding->value_register[*writer]] = *writer;
  }
  return fault;
}

const char *binding_find_fault(const Schedule *schedule, const Binding *binding) {
  Arena *arena = arena_create();
  Checker checker = {arena, schedule, binding, source_finder_begin(arena, schedule->graph),
                     NEW_ARRAY(arena, NodeId, binding->registers.count + 1)};
  const char *fault = check_units(&checker);
  for (BlockId block = 0; block < schedule->graph->blocks.count && !fault; block++)
    fault = check_block(&checker, block);
  arena_destroy(arena);
  return fault;
}
