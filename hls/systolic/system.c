#include "systolic/system.h"

#include "ir/rewriter.h"
#include "ir/routine.h"

#include <isl/options.h>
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

NodeId build_body(Builder *builder, const Graph *body, const NodeId *inputs) {
  Arena *arena = arena_create();
  Rewriter rewriter = {.builder = *builder,
                       .from = body,
                       .copies = NEW_ARRAY(arena, NodeId, body->nodes.count),
                       .count = body->nodes.count};
  for (NodeId id = 1; id < body->nodes.count; id++)
    if (node_opcode(body, id) == OP_INPUT)
      rewriter.copies[id] = inputs[graph_node(body, id)->attribute];
  FOR_EACH (id, graph_block(body, ENTRY_BLOCK)->nodes)
    rewriter.copies[*id] = copy_body_node(arena, &rewriter, *id);
  NodeId result = rewriter_value(&rewriter, routine_result(body));
  arena_destroy(arena);
  return result;
}

NodeId build_equation(Builder *builder, const Equation *equation, const NodeId *inputs) {
  return equation->body ? build_body(builder, equation->body, inputs) : inputs[0];
}
