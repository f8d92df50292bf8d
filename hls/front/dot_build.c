// Turns each node of a connected graph into one operation, with only wiring around it. An operation
// works on the integers that its operands stand for, and its result wraps to the node's type.
#include "front/dot_graph.h"

#include "ir/builder.h"
#include "support/file.h"
#include "support/number.h"
#include "support/text.h"

enum { MOST_DELAY_REGISTERS = 1000000 };

typedef struct {
  NodeId node;
  bool is_signed;
} Value;

// Where a register of a delay line gets its next value: the register before it, or a graph's node.
typedef struct {
  NodeId state;
  uint32_t node;
} Feed;

typedef struct {
  Arena *arena;
  const DotGraph *dot;
  Builder builder;
  Interface *interface;
  uint32_t *first_arguments; // of each node: its own inputs in order, then its output
  NodeId *results;
  Map line_numbers;         // by node and initial value, from 1
  VECTOR(NodeVector) lines; // each holds a node's values of 1, 2, ... calls before
  VECTOR(Feed) feeds;       // for each parameter of the entry block
} Translation;

static ValueType operand_type(const DotNode *node, uint32_t operand) {
  if (node->label->form == FORM_SELECTION && operand == 0)
    return (ValueType){.width = 1};
  return node->declared_type;
}

static void add_argument(Translation *translation, const DotNode *node, const char *name,
                         ValueType type, bool is_output) {
  type.size = words_for_width(type.width) * (uint32_t)sizeof(uint64_t);
  PUSH(translation->arena, &translation->interface->arguments,
       (Argument){.name = name,
                  .kind = is_output ? ARGUMENT_POINTER : ARGUMENT_SCALAR,
                  .type = type,
                  .is_read = !is_output,
                  .is_written = is_output,
                  .location = node->location});
}

static void add_arguments(Translation *translation, const DotNode *node) {
  Arena *arena = translation->arena;
  DotForm form = node->label->form;
  if (form == FORM_INPUT)
    add_argument(translation, node, node->name, node->type, false);
  if (form == FORM_LOAD)
    add_argument(translation, node, text_format(arena, "in_%s", node->name), node->type, false);
  for (uint32_t operand = 0; operand < node->label->operand_count; operand++)
    if (!dot_operand(node, operand))
      add_argument(translation, node, text_format(arena, "in_%s_%u", node->name, operand),
                   operand_type(node, operand), false);
  if (node->is_exported)
    add_argument(translation, node,
                 form == FORM_OUTPUT ? node->name : text_format(arena, "out_%s", node->name),
                 node->type, true);
}

// Edges that delay one node from the same initial value share their registers.
static NodeId delayed_value(Translation *translation, const DotEdge *edge) {
  const DotGraph *dot = translation->dot;
  const DotNode *tail = &dot->nodes.items[edge->tail];
  Builder *builder = &translation->builder;
  Bits initial;
  ASSERT(bits_parse(tail->type.width, edge->initial_value, &initial));
  uint64_t key = pair_key(edge->tail, build_bits(builder, initial));
  uint32_t *number = map_slot(dot->arena, &translation->line_numbers, key);
  if (!*number) {
    PUSH(dot->arena, &translation->lines, (NodeVector){0});
    *number = translation->lines.count;
  }
  NodeVector *line = &translation->lines.items[*number - 1];
  while (line->count < edge->delay) {
    if (translation->feeds.count == MOST_DELAY_REGISTERS)
      fail_at(edge->location, "the delays need more than %d registers, the most that weft builds",
              MOST_DELAY_REGISTERS);
    PUSH(dot->arena, &translation->feeds, (Feed){line->count ? LAST(*line) : NO_NODE, edge->tail});
    PUSH(dot->arena, line, build_state(builder, initial));
    graph_name_node(builder->graph, LAST(*line),
                    text_format(translation->arena, "%s_delay%u", tail->name, line->count));
  }
  return line->items[edge->delay - 1];
}

static Value edge_value(Translation *translation, const DotEdge *edge) {
  return (Value){edge->delay ? delayed_value(translation, edge) : translation->results[edge->tail],
                 translation->dot->nodes.items[edge->tail].type.is_signed};
}

static Value argument_value(Translation *translation, uint32_t argument) {
  return (Value){build_input(&translation->builder, argument),
                 translation->interface->arguments.items[argument].type.is_signed};
}

static NodeId resize(Builder *builder, Value value, uint32_t width) {
  return build_resize(builder, value.node, width, value.is_signed);
}

// The narrowest type that holds every value of both operands, and is as wide as the node's.
static ValueType common_type(const Graph *graph, const DotNode *node, const Value *operands) {
  ValueType type = {node->type.width, .is_signed = operands[0].is_signed || operands[1].is_signed};
  for (const Value *operand = operands; operand < operands + 2; operand++)
    type.width =
        MAX(type.width, node_width(graph, operand->node) + (operand->is_signed != type.is_signed));
  if (type.width > MAXIMUM_WIDTH)
    fail_at(node->location,
            "the operands of '%s' need more than %d bits\nmake both signed or both unsigned",
            node->name, MAXIMUM_WIDTH);
  return type;
}

// The type in which the node's operation works.
static ValueType working_type(const Graph *graph, const DotNode *node, const Value *operands) {
  if (node->label->form == FORM_SHIFT)
    return (ValueType){MAX(node->type.width, node_width(graph, operands[0].node)),
                       .is_signed = operands[0].is_signed};
  if (node->label->form == FORM_DIVISION || dot_label_compares(node->label))
    return common_type(graph, node, operands);
  return node->type;
}

static NodeId after_extra_edges(Translation *translation, const DotNode *node, NodeId value) {
  FOR_EACH (edge, node->inputs)
    if (edge->operand == NO_OPERAND)
      value =
          build_binary(&translation->builder, OP_AFTER, value, edge_value(translation, edge).node);
  return value;
}

static NodeId build_operation(Translation *translation, const DotNode *node, const Value *values,
                              uint32_t count) {
  Builder *builder = &translation->builder;
  DotForm form = node->label->form;
  ValueType type = working_type(builder->graph, node, values);
  NodeId operands[MOST_DOT_OPERANDS] = {0};
  for (uint32_t index = 0; index < count; index++) {
    bool keeps_width = (form == FORM_SHIFT && index == 1) || (form == FORM_SELECTION && index == 0);
    operands[index] = keeps_width ? values[index].node : resize(builder, values[index], type.width);
  }
  operands[0] = after_extra_edges(translation, node, operands[0]);
  if (form == FORM_INPUT || form == FORM_OUTPUT)
    return operands[0];
  if (form == FORM_NEGATION || form == FORM_REVERSED_COMPARISON) {
    NodeId left = form == FORM_NEGATION ? build_constant(builder, type.width, 0) : operands[1];
    operands[1] = operands[0];
    operands[0] = left;
    count = 2;
  }
  Opcode opcode = type.is_signed ? node->label->signed_opcode : node->label->opcode;
  uint32_t width = dot_label_compares(node->label) ? 1 : type.width;
  NodeId result = build_node(builder, opcode, width, 0, operands, count);
  graph_name_node(builder->graph, result, node->name);
  return build_slice(builder, result, 0, node->type.width);
}

static void translate_node(Translation *translation, uint32_t index) {
  const DotNode *node = &translation->dot->nodes.items[index];
  Builder *builder = &translation->builder;
  builder->location = node->location;
  if (node->label->form == FORM_CONSTANT) {
    Bits value;
    ASSERT(bits_parse(node->type.width, node->value, &value));
    translation->results[index] = build_bits(builder, value);
    return;
  }
  uint32_t argument = translation->first_arguments[index];
  uint32_t count = MAX(node->label->operand_count, 1); // an input or load takes its own port
  Value values[MOST_DOT_OPERANDS] = {0};
  for (uint32_t operand = 0; operand < count; operand++) {
    const DotEdge *edge = dot_operand(node, operand);
    values[operand] =
        edge ? edge_value(translation, edge) : argument_value(translation, argument++);
  }
  translation->results[index] = build_operation(translation, node, values, count);
  if (node->is_exported)
    build_output(builder, argument, build_bit(builder, true), translation->results[index]);
}

static void end_call(Translation *translation) {
  NodeVector state = {0};
  FOR_EACH (feed, translation->feeds)
    PUSH(translation->dot->arena, &state,
         feed->state ? feed->state : translation->results[feed->node]);
  Builder *builder = &translation->builder;
  builder->location = translation->interface->location;
  build_return(builder, build_bit(builder, true), state, NO_NODE);
}

static StringVector describe_bare_graph(const Translation *translation) {
  Arena *arena = translation->arena;
  uint32_t inputs = 0, outputs = 0, ordering_edges = 0;
  FOR_EACH (argument, translation->interface->arguments)
    inputs += argument->is_read;
  FOR_EACH (node, translation->dot->nodes) {
    outputs += node->is_exported && node->label->form != FORM_OUTPUT;
    FOR_EACH (edge, node->inputs)
      ordering_edges += edge->operand == NO_OPERAND;
  }
  StringVector notes = {0};
  PUSH(arena, &notes,
       text_format(arena,
                   "a bare graph: missing operands and loads became inputs (%u); sinks, stores and "
                   "other unused values became outputs (%u)",
                   inputs, outputs));
  if (ordering_edges)
    PUSH(arena, &notes,
         text_format(arena, "edges beyond a node's operands only order it (%u)", ordering_edges));
  return notes;
}

Program dot_build(Arena *arena, const DotGraph *dot, const Source *source) {
  Interface *interface = NEW(arena, Interface);
  interface->name = source->top ? source->top : path_stem(arena, dot->path);
  interface->location = (Location){.file = dot->path};
  interface->is_data_flow_graph = true;
  Translation translation = {.arena = arena,
                             .dot = dot,
                             .interface = interface,
                             .first_arguments = NEW_ARRAY(dot->arena, uint32_t, dot->nodes.count),
                             .results = NEW_ARRAY(dot->arena, NodeId, dot->nodes.count)};
  for (uint32_t index = 0; index < dot->nodes.count; index++) {
    translation.first_arguments[index] = interface->arguments.count;
    add_arguments(&translation, &dot->nodes.items[index]);
  }
  interface_name_ports(arena, interface);

  Program program = {LANGUAGE_DOT,
                     .graph = graph_create(interface, source->is_verbatim || source->keeps_graphs)};
  translation.builder = (Builder){.graph = program.graph, .block = ENTRY_BLOCK};
  FOR_EACH (index, dot->order)
    translate_node(&translation, *index);
  end_call(&translation);
  if (dot->is_bare)
    program.notes = describe_bare_graph(&translation);
  return program;
}
