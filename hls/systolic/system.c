#include "systolic/system.h"

#include "ir/compose.h"
#include "ir/rewriter.h"

#include <isl/ilp.h>
#include <isl/options.h>
#include <isl/val.h>
#include <string.h>

isl_ctx *system_isl(void) {
  static isl_ctx *isl;
  if (!isl) {
    isl = isl_ctx_alloc();
    isl_options_set_on_error(isl, ISL_ON_ERROR_ABORT);
  }
  return isl;
}

isl_set *system_bind_set(const System *system, isl_set *set) {
  return isl_set_project_out_all_params(
      isl_set_intersect_params(set, isl_set_copy(system->binding)));
}

isl_map *system_bind_map(const System *system, isl_map *map) {
  return isl_map_project_out_all_params(
      isl_map_intersect_params(map, isl_set_copy(system->binding)));
}

static int64_t take_coordinate(isl_val *value) {
  const double limit = 0x1p60;
  double rough = isl_val_get_d(value);
  int64_t number = rough > limit    ? (int64_t)limit
                   : rough < -limit ? (int64_t)-limit
                                    : isl_val_get_num_si(value);
  isl_val_free(value);
  return number;
}

Hull system_hull(Arena *arena, const System *system, isl_set *set) {
  isl_set *bound = system_bind_set(system, isl_set_copy(set));
  uint32_t count = (uint32_t)isl_set_dim(bound, isl_dim_set);
  Hull hull = {count, NEW_ARRAY(arena, int64_t, count), NEW_ARRAY(arena, int64_t, count),
               !isl_set_is_empty(bound)};
  for (uint32_t index = 0; index < count && hull.size; index++) {
    hull.least[index] = take_coordinate(isl_set_dim_min_val(isl_set_copy(bound), (int)index));
    hull.extent[index] = take_coordinate(isl_set_dim_max_val(isl_set_copy(bound), (int)index)) -
                         hull.least[index] + 1;
    if (__builtin_mul_overflow(hull.size, hull.extent[index], &hull.size))
      hull.size = UINT64_MAX;
  }
  isl_set_free(bound);
  return hull;
}

bool graph_is_expression(const Graph *graph) {
  FOR_EACH (block, graph->blocks) {
    FOR_EACH (id, block->nodes)
      if (node_kind(graph, *id) == KIND_EFFECT && node_opcode(graph, *id) != OP_LOAD)
        return false;
    FOR_EACH (id, block->exits)
      if (node_opcode(graph, *id) == OP_JUMP &&
          graph_node(graph, *id)->attribute <= block - graph->blocks.items)
        return false;
  }
  return !graph_block(graph, ENTRY_BLOCK)->parameters.count;
}

static uint32_t adopt_routine(Graph *graph, const Graph *routine) {
  FOR_EACH (known, graph->routines)
    if (*known == routine || !strcmp((*known)->interface->name, routine->interface->name))
      return (uint32_t)(known - graph->routines.items);
  PUSH(graph->arena, &graph->routines, routine);
  return graph->routines.count - 1;
}

static MemoryId adopt_table(Graph *graph, const Memory *table) {
  FOR_EACH (known, graph->memories)
    if (known->is_read_only && known->kind == table->kind && known->contents == table->contents &&
        known->length == table->length && known->width == table->width)
      return (MemoryId)(known - graph->memories.items);
  return graph_add_memory(graph, *table);
}

static NodeId copy_body_node(Arena *arena, Rewriter *rewriter, NodeId id) {
  const Node *node = graph_node(rewriter->from, id);
  Builder builder = rewriter->builder;
  NodeId *operands = NEW_ARRAY(arena, NodeId, node->operand_count);
  for (uint32_t index = 0; index < node->operand_count; index++)
    operands[index] = rewriter_operand(rewriter, id, index);
  uint32_t attribute = node->attribute;
  if (node->opcode == OP_APPLY)
    attribute = adopt_routine(builder.graph, rewriter->from->routines.items[attribute]);
  if (node->opcode == OP_LOAD)
    attribute = adopt_table(builder.graph, graph_memory(rewriter->from, attribute));
  NodeId copy =
      build_node(&builder, node->opcode, node->width, attribute, operands, node->operand_count);
  return copy ? copy : build_constant(&builder, node->width, 0); // a load that is never on
}

// The ways into each block, and out of the graph, are chosen among by their conditions.
typedef struct {
  NodeId *reaches;       // by block
  ChoiceVector *choices; // by parameter; those of NO_NODE are for the result
} Ways;

static void copy_body_block(Arena *arena, Rewriter *rewriter, BlockId id, Ways ways) {
  const Graph *body = rewriter->from;
  const Block *block = graph_block(body, id);
  Builder *builder = &rewriter->builder;
  FOR_EACH (parameter, block->parameters)
    rewriter->copies[*parameter] = build_choice(builder, ways.choices[*parameter]);
  FOR_EACH (node, block->nodes)
    rewriter->copies[*node] = copy_body_node(arena, rewriter, *node);
  FOR_EACH (exit, block->exits) {
    const Node *node = graph_node(body, *exit);
    NodeId taken =
        build_and(builder, ways.reaches[id], rewriter_operand(rewriter, *exit, PREDICATE));
    bool is_jump = node->opcode == OP_JUMP;
    if (is_jump) {
      NodeId *reaches = &ways.reaches[node->attribute];
      *reaches = *reaches ? build_or(builder, *reaches, taken) : taken;
    }
    for (uint32_t index = FIRST_ARGUMENT; index < node->operand_count; index++) {
      NodeId target =
          is_jump ? graph_block(body, node->attribute)->parameters.items[index - FIRST_ARGUMENT]
                  : NO_NODE;
      PUSH(arena, &ways.choices[target], (Choice){taken, rewriter_operand(rewriter, *exit, index)});
    }
  }
}

NodeId build_body(Builder *builder, const Graph *body, const NodeId *inputs) {
  Arena *arena = arena_create();
  Rewriter rewriter = {.builder = *builder,
                       .from = body,
                       .copies = NEW_ARRAY(arena, NodeId, body->nodes.count),
                       .count = body->nodes.count};
  for (NodeId id = 1; id < body->nodes.count; id++)
    if (node_opcode(body, id) == OP_INPUT)
      rewriter.copies[id] = inputs[graph_node(body, id)->attribute];
  Ways ways = {NEW_ARRAY(arena, NodeId, body->blocks.count),
               NEW_ARRAY(arena, ChoiceVector, body->nodes.count)};
  ways.reaches[ENTRY_BLOCK] = build_bit(builder, true);
  for (BlockId id = ENTRY_BLOCK; id < body->blocks.count; id++)
    if (ways.reaches[id])
      copy_body_block(arena, &rewriter, id, ways);
  NodeId result = build_choice(builder, ways.choices[NO_NODE]);
  arena_destroy(arena);
  return result;
}

NodeId build_equation(Builder *builder, const Equation *equation, const NodeId *inputs) {
  return equation->body ? build_body(builder, equation->body, inputs) : inputs[0];
}
