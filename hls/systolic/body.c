#include "systolic/body.h"

#include "ir/compose.h"
#include "ir/rewriter.h"
#include "support/text.h"

#include <isl/val.h>
#include <string.h>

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

Builder body_begin(Arena *arena, const System *system, const Equation *equation, uint32_t indices) {
  const Variable *variable = &system->variables.items[equation->variable];
  Interface *interface = NEW(arena, Interface);
  *interface = (Interface){.name = variable->name, .result = variable->type};
  ValueType index_type = {.width = INDEX_WIDTH, .is_signed = true, .size = INDEX_WIDTH / 8};
  for (uint32_t input = 0; input < equation->reads.count + indices; input++) {
    ValueType type = input < equation->reads.count
                         ? system->variables.items[equation->reads.items[input].variable].type
                         : index_type;
    PUSH(arena, &interface->arguments,
         (Argument){.name = text_format(arena, "input%u", input), .type = type, .is_read = true});
  }
  return (Builder){graph_create_in(arena, interface, false), ENTRY_BLOCK, equation->location};
}

const Graph *body_end(Builder *builder, NodeId result) {
  build_return(builder, build_bit(builder, true), (NodeVector){0}, result);
  return builder->graph;
}

bool function_is_plain(isl_aff *function) {
  return !isl_aff_involves_locals(function) &&
         take_integer(isl_aff_get_denominator_val(function)) == 1;
}

static NodeId build_wrapped(Builder *builder, uint32_t width, isl_val *value) {
  isl_val *modulus = isl_val_2exp(isl_val_int_from_ui(isl_val_get_ctx(value), width));
  value = isl_val_mod(value, modulus);
  uint64_t words[BITS_WORDS] = {0};
  isl_val_get_abs_num_chunks(value, sizeof *words, words);
  isl_val_free(value);
  return build_bits(builder, bits_from_words(width, words));
}

NodeId build_plain_function(Builder *builder, isl_aff *function, uint32_t first_input,
                            uint32_t width) {
  NodeId sum = build_wrapped(builder, width, isl_aff_get_constant_val(function));
  for (int index = 0; index < isl_aff_dim(function, isl_dim_in); index++) {
    NodeId factor =
        build_wrapped(builder, width, isl_aff_get_coefficient_val(function, isl_dim_in, index));
    if (node_is_value(builder->graph, factor, 0))
      continue;
    NodeId input = build_input(builder, first_input + (uint32_t)index);
    input = build_resize(builder, input, width, true);
    sum = build_binary(builder, OP_ADD, sum, build_multiply(builder, width, input, factor, false));
  }
  return sum;
}
