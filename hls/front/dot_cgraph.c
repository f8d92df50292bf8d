#include "front/dot_cgraph.h"

#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_NODES = 4000000 };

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

Agraph_t *cgraph_read(const DotGraph *dot) {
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

Agnode_t **cgraph_list_nodes(Arena *arena, DotGraph *dot, Agraph_t *graph) {
  dot->nodes.capacity = (uint32_t)agnnodes(graph);
  dot->nodes.items = NEW_ARRAY(dot->arena, DotNode, dot->nodes.capacity);
  Agnode_t **nodes = NEW_ARRAY(dot->arena, Agnode_t *, dot->nodes.capacity);
  for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
    ASSERT(cgraph_node_index(node) == dot->nodes.count);
    nodes[dot->nodes.count] = node;
    const char *name = agnameof(node);
    PUSH(dot->arena, &dot->nodes,
         (DotNode){.name = text_copy(arena, name, strlen(name)), .location.file = dot->path});
  }
  dot_locate_nodes(arena, dot);
  return nodes;
}

static bool is_one_edit_from(const char *left, const char *right) {
  for (; *left && strncasecmp(left, right, 1) == 0; left++)
    right++;
  return (*left && strcasecmp(left + 1, right) == 0) ||
         (*right && strcasecmp(left, right + 1) == 0) ||
         (*left && *right && strcasecmp(left + 1, right + 1) == 0);
}

static void check_attribute(const DotGraph *dot, const char *name, DotOwner owner, DotKey key) {
  static const char *const one[] = {"a graph", "a node", "an edge"};
  static const char *const all[] = {"graphs", "nodes", "edges"};
  bool is_astray =
      strcasecmp(name, key.name) == 0 ? owner != key.owner : is_one_edit_from(name, key.name);
  if (is_astray && strcmp(key.name, "label") != 0) // which is also for drawing
    fail_at(dot_locate_attribute(dot, NO_DOT_NODE, NO_DOT_NODE, name, NULL),
            "'%s' is not an attribute of %s\n%s take '%s'", name, one[owner], all[key.owner],
            key.name);
}

void cgraph_check_attributes(const DotGraph *dot, Agraph_t *graph, const DotKey *keys,
                             size_t key_count) {
  for (DotOwner owner = DOT_OF_GRAPH; owner <= DOT_OF_EDGE; owner++)
    for (Agsym_t *symbol = NULL; (symbol = agnxtattr(graph, cgraph_kind(owner), symbol));)
      for (size_t index = 0; index < key_count; index++)
        check_attribute(dot, symbol->name, owner, keys[index]);
}

static int compare_sequence(const void *left, const void *right) {
  return (int)AGSEQ(*(Agedge_t *const *)left) - (int)AGSEQ(*(Agedge_t *const *)right);
}

void cgraph_sort_edges(CgraphEdges edges) {
  if (edges.count)
    qsort((void *)edges.items, edges.count, sizeof(Agedge_t *), compare_sequence);
}
