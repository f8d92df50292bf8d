// Has cgraph parse the text, and copies out the nodes, the edges and the attributes that weft
// reads.
#include "front/dot_graph.h"

#include "support/text.h"

#include <graphviz/cgraph.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEFAULT_WIDTH = 32, LONGEST_DELAY = 65536, MOST_NODES = 4000000 };

typedef enum { LABEL, WIDTH, SIGNED, VALUE, FUNCTION, OPERAND, DELAY, INIT, KEY_COUNT } Key;

static const struct {
  const char *name;
  int owner;
} keys[KEY_COUNT] = {
    [LABEL] = {"label", AGNODE}, [WIDTH] = {"width_bits", AGNODE},  [SIGNED] = {"signed", AGNODE},
    [VALUE] = {"value", AGNODE}, [FUNCTION] = {"function", AGNODE}, [OPERAND] = {"operand", AGEDGE},
    [DELAY] = {"delay", AGEDGE}, [INIT] = {"init", AGEDGE},
};

typedef struct {
  DotGraph *dot;
  Agraph_t *graph;
  VECTOR(Agsym_t *) symbols[KEY_COUNT]; // one for each letter case in which a key is written
  void *object;                         // the node or edge being read
  uint32_t tail, head;                  // the same as dot_locate_attribute takes it
} Reader;

typedef struct {
  const char *name, *text; // the text is NULL where the attribute is not set
} Attribute;

// cgraph also calls it a syntax error when its parser's stack is full.
static const char *syntax_advice(const char *token) {
  if (strcmp(token, "--") == 0)
    return "a digraph's edges are written `->`";
  if (strcmp(token, "->") == 0)
    return "an edge needs a node at each end, and one statement holds at most 2000 edges";
  if (strcmp(token, "{") == 0)
    return "a graph starts with `digraph NAME {`, and braces nest at most 1000 deep";
  return "close each bracket, and put quotes round all but plain words and decimal numbers";
}

// cgraph says "... in line 3 near 'token'", and more on further lines.
static _Noreturn void fail_syntax(const DotGraph *dot, const char *message) {
  char *before = text_copy(dot->arena, message, strcspn(message, "\r\n")), *after = "";
  const char *quote = strchr(before, '\''), *last_quote = strrchr(before, '\'');
  const char *token =
      quote != last_quote ? text_copy(dot->arena, quote + 1, (size_t)(last_quote - quote - 1)) : "";
  char *place = strstr(before, " in line ");
  uint32_t line = place ? (uint32_t)strtoul(place + strlen(" in line "), &after, 10) : 0;
  if (place)
    *place = '\0';
  fail_at(dot_locate_text(dot, line, token), "%s%s\n%s", before,
          strncmp(after, " of ", strlen(" of ")) == 0 ? "" : after, syntax_advice(token));
}

static Agraph_t *read_graph(const DotGraph *dot) {
  Location file = {.file = dot->path};
  FILE *stream = fmemopen((void *)dot->text, strlen(dot->text), "r");
  ASSERT(stream);
  agseterr(AGMAX); // keeps messages for aglasterr
  Agraph_t *graph = agread(stream, NULL);
  bool has_second = graph && agread(stream, NULL);
  fclose(stream);
  const char *message = aglasterr(); // a warning too: cgraph has then guessed at the meaning
  if (message)
    fail_syntax(dot, message);
  if (!graph || !agnnodes(graph))
    fail_at(file, "the file holds no graph with nodes\nwrite one as `digraph NAME { ... }`");
  if (has_second)
    fail_at(file, "the file holds more than one graph\ngive each a file of its own");
  if (!agisdirected(graph))
    fail_at(file, "the graph is undirected\nwrite `digraph`, and `->` for its edges");
  if (agnnodes(graph) > MOST_NODES)
    fail_at(file, "the graph has more than %d nodes, the most that weft reads", MOST_NODES);
  return graph;
}

static bool is_one_edit_from(const char *left, const char *right) {
  for (; *left && strncasecmp(left, right, 1) == 0; left++)
    right++;
  return (*left && strcasecmp(left + 1, right) == 0) ||
         (*right && strcasecmp(left, right + 1) == 0) ||
         (*left && *right && strcasecmp(left + 1, right + 1) == 0);
}

// Attributes for drawing are passed over, but one that was surely meant for weft must not be lost.
static void take_symbol(Reader *reader, int owner, Agsym_t *symbol) {
  for (Key key = 0; key < KEY_COUNT; key++) {
    bool is_same = strcasecmp(symbol->name, keys[key].name) == 0;
    if (is_same && owner == keys[key].owner)
      PUSH(reader->dot->arena, &reader->symbols[key], symbol);
    else if (key != LABEL && (is_same || is_one_edit_from(symbol->name, keys[key].name)))
      fail_at(dot_locate_attribute(reader->dot, NO_DOT_NODE, NO_DOT_NODE, symbol->name, NULL),
              "'%s' is not an attribute of %s\n%s take '%s'", symbol->name,
              owner == AGRAPH   ? "a graph"
              : owner == AGNODE ? "a node"
                                : "an edge",
              keys[key].owner == AGNODE ? "nodes" : "edges", keys[key].name);
  }
}

static void find_symbols(Reader *reader) {
  for (int owner = AGRAPH; owner <= AGEDGE; owner++)
    for (Agsym_t *symbol = NULL; (symbol = agnxtattr(reader->graph, owner, symbol));)
      take_symbol(reader, owner, symbol);
}

static Attribute attribute(const Reader *reader, Key key) {
  Attribute found = {0};
  FOR_EACH (symbol, reader->symbols[key]) {
    const char *text = agxget(reader->object, *symbol);
    if (*text && (!found.text || strcmp(text, (*symbol)->defval) != 0))
      found = (Attribute){(*symbol)->name, text};
  }
  return found;
}

static Location locate(const Reader *reader, Attribute given) {
  return dot_locate_attribute(reader->dot, reader->tail, reader->head, given.name, given.text);
}

static uint32_t read_number(const Reader *reader, Key key, uint32_t least, uint32_t most,
                            uint32_t otherwise) {
  Attribute given = attribute(reader, key);
  if (!given.text)
    return otherwise;
  char *end;
  long number = strtol(given.text, &end, 10);
  if (*end || number < least || number > most)
    fail_at(locate(reader, given), "%s must be a whole number from %u to %u, not '%s'", given.name,
            least, most, given.text);
  return (uint32_t)number;
}

static bool read_signedness(const Reader *reader) {
  static const char *const words[] = {"false", "true", "no", "yes", "0", "1"};
  Attribute given = attribute(reader, SIGNED);
  for (size_t index = 0; given.text && index < COUNT_OF(words); index++)
    if (strcasecmp(given.text, words[index]) == 0)
      return index % 2;
  if (given.text)
    fail_at(locate(reader, given), "%s must be true or false, not '%s'", given.name, given.text);
  return true;
}

// NULL where it is not set.
static const char *read_value(const Reader *reader, Key key, const DotNode *node) {
  Attribute given = attribute(reader, key);
  Bits bits;
  if (given.text && !bits_parse(node->type.width, given.text, &bits))
    fail_at(locate(reader, given),
            "'%s' is not an integer that fits the %u bits of '%s'\n"
            "write it in decimal or as \"0x1f\", or raise that node's width_bits",
            given.text, node->type.width, node->name);
  return given.text ? text_copy(reader->dot->arena, given.text, strlen(given.text)) : NULL;
}

static const DotLabel *read_label(const Reader *reader, const DotNode *node) {
  Attribute given = attribute(reader, LABEL);
  if (!given.text || strcmp(given.text, "\\N") == 0) // Graphviz's way to write no label
    fail_at(node->location,
            "node '%s' has no label\ncheck its spelling, or say what it does, as in [label=add]",
            node->name);
  const DotLabel *label = dot_label_find(given.text);
  if (!label)
    fail_at(locate(reader, given), "unknown label '%s' on node '%s'\nthe labels are %s", given.text,
            node->name, dot_label_list(reader->dot->arena));
  return label;
}

static void read_node(const Reader *reader, DotNode *node) {
  node->label = read_label(reader, node);
  node->declared_type.width = read_number(reader, WIDTH, 1, MAXIMUM_WIDTH, DEFAULT_WIDTH);
  node->declared_type.is_signed = read_signedness(reader);
  node->type = dot_label_compares(node->label) ? (ValueType){.width = 1} : node->declared_type;
  if (node->label->form != FORM_CONSTANT)
    return;
  node->value = read_value(reader, VALUE, node);
  if (!node->value)
    fail_at(node->location, "constant '%s' has no value\ngive it one, as in [label=const, value=3]",
            node->name);
}

static void refuse_actor(const Reader *reader) {
  Attribute function = attribute(reader, FUNCTION);
  if (function.text)
    fail_at(locate(reader, function),
            "actor networks are not supported yet\n"
            "a node with a `function` is an actor; a data-flow graph's nodes have a `label`");
}

// No node is ever deleted, so cgraph's sequence numbers have no gaps.
static uint32_t node_index(Agnode_t *node) { return AGSEQ(node) - 1; }

static DotEdge read_edge(Reader *reader, Agedge_t *source) {
  DotEdge edge = {.tail = node_index(agtail(source)), .head = node_index(aghead(source))};
  reader->object = source;
  reader->tail = edge.tail;
  reader->head = edge.head;
  edge.operand = read_number(reader, OPERAND, 0, MOST_DOT_OPERANDS - 1, NO_OPERAND);
  edge.delay = read_number(reader, DELAY, 0, LONGEST_DELAY, 0);
  if (edge.delay) {
    const char *value = read_value(reader, INIT, &reader->dot->nodes.items[edge.tail]);
    edge.initial_value = value ? value : "0";
  }
  return edge;
}

static int compare_sequence(const void *left, const void *right) {
  return (int)AGSEQ(*(Agedge_t *const *)left) - (int)AGSEQ(*(Agedge_t *const *)right);
}

static void read_edges(Reader *reader, Agnode_t *const *nodes) {
  DotGraph *dot = reader->dot;
  VECTOR(Agedge_t *) edges = {0};
  for (uint32_t index = 0; index < dot->nodes.count; index++) {
    edges.count = 0;
    for (Agedge_t *edge = agfstin(reader->graph, nodes[index]); edge;
         edge = agnxtin(reader->graph, edge))
      PUSH(dot->arena, &edges, edge);
    if (edges.count) // cgraph lists them by tail, not as they were written
      qsort((void *)edges.items, edges.count, sizeof(Agedge_t *), compare_sequence);
    DotNode *node = &dot->nodes.items[index];
    node->inputs.items = NEW_ARRAY(dot->arena, DotEdge, edges.count);
    node->inputs.capacity = edges.count;
    FOR_EACH (edge, edges)
      PUSH(dot->arena, &node->inputs, read_edge(reader, *edge));
  }
}

static Agnode_t **name_nodes(Arena *arena, DotGraph *dot, Agraph_t *graph) {
  dot->nodes.capacity = (uint32_t)agnnodes(graph);
  dot->nodes.items = NEW_ARRAY(dot->arena, DotNode, dot->nodes.capacity);
  Agnode_t **nodes = NEW_ARRAY(dot->arena, Agnode_t *, dot->nodes.capacity);
  for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
    ASSERT(node_index(node) == dot->nodes.count);
    nodes[dot->nodes.count] = node;
    const char *name = agnameof(node);
    PUSH(dot->arena, &dot->nodes,
         (DotNode){.name = text_copy(arena, name, strlen(name)), .location.file = dot->path});
  }
  return nodes;
}

static Reader *at_node(Reader *reader, Agnode_t *node) {
  reader->object = node;
  reader->tail = NO_DOT_NODE;
  reader->head = node_index(node);
  return reader;
}

void dot_parse(Arena *arena, DotGraph *dot) {
  Reader reader = {.dot = dot, .graph = read_graph(dot)};
  Agnode_t **nodes = name_nodes(arena, dot, reader.graph);
  dot_locate_nodes(arena, dot);
  find_symbols(&reader);
  for (uint32_t index = 0; index < dot->nodes.count; index++)
    refuse_actor(at_node(&reader, nodes[index]));
  dot->is_bare = true;
  for (uint32_t index = 0; index < dot->nodes.count; index++) {
    read_node(at_node(&reader, nodes[index]), &dot->nodes.items[index]);
    dot->is_bare &= dot->nodes.items[index].label->form != FORM_INPUT;
  }
  read_edges(&reader, nodes);
  agclose(reader.graph);
  malloc_trim(0); // cgraph's many small pieces are of no use for the large tables that follow
}
