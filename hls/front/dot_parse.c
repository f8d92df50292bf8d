// Reads the attributes of a data-flow graph's nodes and edges.
#include "front/dot_graph.h"

#include "front/dot_file.h"
#include "support/text.h"

#include <string.h>
#include <strings.h>

enum { DEFAULT_WIDTH = 32, LONGEST_DELAY = 65536 };

typedef enum { LABEL, WIDTH, SIGNED, VALUE, OPERAND, DELAY, INIT, KEY_COUNT } Key;

static const DotKey keys[KEY_COUNT] = {
    [LABEL] = {"label", DOT_OF_NODE},     [WIDTH] = {"width_bits", DOT_OF_NODE},
    [SIGNED] = {"signed", DOT_OF_NODE},   [VALUE] = {"value", DOT_OF_NODE},
    [OPERAND] = {"operand", DOT_OF_EDGE}, [DELAY] = {"delay", DOT_OF_EDGE},
    [INIT] = {"init", DOT_OF_EDGE},
};

static DotAttribute attribute(DotAttributes attributes, Key key) {
  return dot_attribute(attributes, keys[key].name);
}

static bool read_signedness(DotAttribute given) {
  static const char *const words[] = {"false", "true", "no", "yes", "0", "1"};
  for (size_t index = 0; given.text && index < COUNT_OF(words); index++)
    if (strcasecmp(given.text, words[index]) == 0)
      return index % 2;
  if (given.text)
    fail_at(dot_attribute_location(given), "%s must be true or false, not '%s'", given.name,
            given.text);
  return true;
}

// NULL where it is not set.
static const char *read_value(Arena *arena, DotAttribute given, const DotNode *node) {
  Bits bits;
  if (given.text && !bits_parse(node->type.width, given.text, &bits))
    fail_at(dot_attribute_location(given),
            "'%s' is not an integer that fits the %u bits of '%s'\n"
            "write it in decimal or as \"0x1f\", or raise that node's width_bits",
            given.text, node->type.width, node->name);
  return given.text ? text_copy(arena, given.text, strlen(given.text)) : NULL;
}

static const DotLabel *read_label(Arena *arena, DotAttribute given, const DotNode *node) {
  if (!given.text || strcmp(given.text, "\\N") == 0) // Graphviz's way to write no label
    fail_at(node->location,
            "node '%s' has no label\ncheck its spelling, or say what it does, as in [label=add]",
            node->name);
  const DotLabel *label = dot_label_find(given.text);
  if (!label)
    fail_at(dot_attribute_location(given), "unknown label '%s' on node '%s'\nthe labels are %s",
            given.text, node->name, dot_label_list(arena));
  return label;
}

static void read_node(Arena *arena, DotAttributes attributes, DotNode *node) {
  node->label = read_label(arena, attribute(attributes, LABEL), node);
  node->declared_type.width =
      dot_attribute_number(attribute(attributes, WIDTH), 1, MAXIMUM_WIDTH, DEFAULT_WIDTH);
  node->declared_type.is_signed = read_signedness(attribute(attributes, SIGNED));
  node->type = dot_label_compares(node->label) ? (ValueType){.width = 1} : node->declared_type;
  if (node->label->form != FORM_CONSTANT)
    return;
  node->value = read_value(arena, attribute(attributes, VALUE), node);
  if (!node->value)
    fail_at(node->location, "constant '%s' has no value\ngive it one, as in [label=const, value=3]",
            node->name);
}

static DotEdge read_edge(const DotGraph *dot, const DotFileEdge *written) {
  DotAttributes attributes = written->attributes;
  DotEdge edge = {written->tail, written->head, .location = written->location};
  edge.operand =
      dot_attribute_number(attribute(attributes, OPERAND), 0, MOST_DOT_OPERANDS - 1, NO_OPERAND);
  edge.delay = dot_attribute_number(attribute(attributes, DELAY), 0, LONGEST_DELAY, 0);
  if (edge.delay) {
    const char *value =
        read_value(dot->arena, attribute(attributes, INIT), &dot->nodes.items[edge.tail]);
    edge.initial_value = value ? value : "0";
  }
  return edge;
}

void dot_parse(Arena *arena, DotGraph *dot) {
  Arena *scratch = arena_create();
  DotFile file = dot_file_read(scratch, dot->path, keys, KEY_COUNT);
  RESERVE(dot->arena, &dot->nodes, file.nodes.count);
  dot->is_bare = true;
  FOR_EACH (written, file.nodes) {
    DotNode node = {.name = text_copy(arena, written->name, strlen(written->name)),
                    .location = written->location,
                    .has_shuffled_group = written->has_shuffled_group};
    read_node(dot->arena, written->attributes, &node);
    RESERVE(dot->arena, &node.inputs, node.label->operand_count);
    PUSH(dot->arena, &dot->nodes, node);
    dot->is_bare &= node.label->form != FORM_INPUT;
  }
  FOR_EACH (written, file.edges)
    PUSH(dot->arena, &dot->nodes.items[written->head].inputs, read_edge(dot, written));
  arena_destroy(scratch);
}
