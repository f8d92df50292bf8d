// Copies a data-flow graph's nodes, edges and attributes out of cgraph.
#include "front/dot_cgraph.h"

#include "support/text.h"

#include <malloc.h>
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

typedef struct {
  DotGraph *dot;
  Agraph_t *graph;
  VECTOR(Agsym_t *) symbols[KEY_COUNT]; // one for each letter case in which a key is written
  void *object;                         // the node or edge being read
  uint32_t tail, head;                  // the same as dot_locate_attribute takes it
} Reader;

static void find_symbols(Reader *reader) {
  for (Key key = 0; key < KEY_COUNT; key++)
    for (Agsym_t *symbol = NULL;
         (symbol = agnxtattr(reader->graph, cgraph_kind(keys[key].owner), symbol));)
      if (strcasecmp(symbol->name, keys[key].name) == 0)
        PUSH(reader->dot->arena, &reader->symbols[key], symbol);
}

static DotAttribute attribute(const Reader *reader, Key key) {
  DotAttribute found = {0};
  FOR_EACH (symbol, reader->symbols[key]) {
    const char *text = agxget(reader->object, *symbol);
    if (*text && (!found.text || strcmp(text, (*symbol)->defval) != 0))
      found = (DotAttribute){(*symbol)->name, text, reader->dot, reader->tail, reader->head};
  }
  return found;
}

static bool read_signedness(const Reader *reader) {
  static const char *const words[] = {"false", "true", "no", "yes", "0", "1"};
  DotAttribute given = attribute(reader, SIGNED);
  for (size_t index = 0; given.text && index < COUNT_OF(words); index++)
    if (strcasecmp(given.text, words[index]) == 0)
      return index % 2;
  if (given.text)
    fail_at(dot_attribute_location(given), "%s must be true or false, not '%s'", given.name,
            given.text);
  return true;
}

// NULL where it is not set.
static const char *read_value(const Reader *reader, Key key, const DotNode *node) {
  DotAttribute given = attribute(reader, key);
  Bits bits;
  if (given.text && !bits_parse(node->type.width, given.text, &bits))
    fail_at(dot_attribute_location(given),
            "'%s' is not an integer that fits the %u bits of '%s'\n"
            "write it in decimal or as \"0x1f\", or raise that node's width_bits",
            given.text, node->type.width, node->name);
  return given.text ? text_copy(reader->dot->arena, given.text, strlen(given.text)) : NULL;
}

static const DotLabel *read_label(const Reader *reader, const DotNode *node) {
  DotAttribute given = attribute(reader, LABEL);
  if (!given.text || strcmp(given.text, "\\N") == 0) // Graphviz's way to write no label
    fail_at(node->location,
            "node '%s' has no label\ncheck its spelling, or say what it does, as in [label=add]",
            node->name);
  const DotLabel *label = dot_label_find(given.text);
  if (!label)
    fail_at(dot_attribute_location(given), "unknown label '%s' on node '%s'\nthe labels are %s",
            given.text, node->name, dot_label_list(reader->dot->arena));
  return label;
}

static void read_node(const Reader *reader, DotNode *node) {
  node->label = read_label(reader, node);
  node->declared_type.width =
      dot_attribute_number(attribute(reader, WIDTH), 1, MAXIMUM_WIDTH, DEFAULT_WIDTH);
  node->declared_type.is_signed = read_signedness(reader);
  node->type = dot_label_compares(node->label) ? (ValueType){.width = 1} : node->declared_type;
  if (node->label->form != FORM_CONSTANT)
    return;
  node->value = read_value(reader, VALUE, node);
  if (!node->value)
    fail_at(node->location, "constant '%s' has no value\ngive it one, as in [label=const, value=3]",
            node->name);
}

static DotEdge read_edge(Reader *reader, Agedge_t *source) {
  DotEdge edge = {.tail = cgraph_node_index(agtail(source)),
                  .head = cgraph_node_index(aghead(source))};
  reader->object = source;
  reader->tail = edge.tail;
  reader->head = edge.head;
  edge.operand =
      dot_attribute_number(attribute(reader, OPERAND), 0, MOST_DOT_OPERANDS - 1, NO_OPERAND);
  edge.delay = dot_attribute_number(attribute(reader, DELAY), 0, LONGEST_DELAY, 0);
  if (edge.delay) {
    const char *value = read_value(reader, INIT, &reader->dot->nodes.items[edge.tail]);
    edge.initial_value = value ? value : "0";
  }
  return edge;
}

static void read_edges(Reader *reader, Agnode_t *const *nodes) {
  DotGraph *dot = reader->dot;
  CgraphEdges edges = {0};
  for (uint32_t index = 0; index < dot->nodes.count; index++) {
    edges.count = 0;
    for (Agedge_t *edge = agfstin(reader->graph, nodes[index]); edge;
         edge = agnxtin(reader->graph, edge))
      PUSH(dot->arena, &edges, edge);
    cgraph_sort_edges(edges);
    DotNode *node = &dot->nodes.items[index];
    node->inputs.items = NEW_ARRAY(dot->arena, DotEdge, edges.count);
    node->inputs.capacity = edges.count;
    FOR_EACH (edge, edges)
      PUSH(dot->arena, &node->inputs, read_edge(reader, *edge));
  }
}

static Reader *at_node(Reader *reader, Agnode_t *node) {
  reader->object = node;
  reader->tail = NO_DOT_NODE;
  reader->head = cgraph_node_index(node);
  return reader;
}

void dot_parse(Arena *arena, DotGraph *dot) {
  Reader reader = {.dot = dot, .graph = cgraph_read(dot)};
  Agnode_t **nodes = cgraph_list_nodes(arena, dot, reader.graph);
  cgraph_check_attributes(dot, reader.graph, keys, KEY_COUNT);
  find_symbols(&reader);
  dot->is_bare = true;
  for (uint32_t index = 0; index < dot->nodes.count; index++) {
    read_node(at_node(&reader, nodes[index]), &dot->nodes.items[index]);
    dot->is_bare &= dot->nodes.items[index].label->form != FORM_INPUT;
  }
  read_edges(&reader, nodes);
  agclose(reader.graph);
  malloc_trim(0); // cgraph's many small pieces are of no use for the large tables that follow
}
