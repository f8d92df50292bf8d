#include "front/dot_cgraph.h"

#include "front/dot_locate.h"
#include "support/text.h"

#include <graphviz/cgraph.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = 4000000, OWNER_COUNT = DOT_OF_EDGE + 1 };

typedef struct {
  Agsym_t *symbol;
  const char *name, *default_text; // copies of the symbol's
} Column;

typedef struct {
  Arena *arena;
  DotFile *file;
  Agraph_t *graph;
  VECTOR(Column) columns[OWNER_COUNT];
  DotAttributes found; // of one object
} Copier;

// cgraph also calls it a syntax error when its parser's stack is full.
static const char *syntax_advice(const char *token) {
  if (strcmp(token, "--") == 0)
    return "a digraph's edges are written `->`";
  if (strcmp(token, "->") == 0)
    return "an edge needs a node at each end, and one statement holds at most 2000 edges";
  if (strcmp(token, "{") == 0)
    return "a graph starts with `digraph NAME {`";
  return "close each bracket, and put quotes round all but plain words and decimal numbers";
}

// cgraph says "... in line 3 near 'token'", and more on further lines.
static _Noreturn void fail_syntax(Arena *arena, const DotFile *file, const char *message) {
  char *before = text_copy(arena, message, strcspn(message, "\r\n")), *after = "";
  const char *quote = strchr(before, '\''), *last_quote = strrchr(before, '\'');
  const char *token =
      quote != last_quote ? text_copy(arena, quote + 1, (size_t)(last_quote - quote - 1)) : "";
  char *place = strstr(before, " in line ");
  uint32_t line = place ? (uint32_t)strtoul(place + strlen(" in line "), &after, 10) : 0;
  if (place)
    *place = '\0';
  fail_at(dot_locate_text(arena, file, line, token), "%s%s\n%s", before,
          strncmp(after, " of ", strlen(" of ")) == 0 ? "" : after, syntax_advice(token));
}

// NULL for a graph that weft can read.
static const char *graph_fault(Arena *arena, Agraph_t *graph, bool has_second) {
  if (!graph || !agnnodes(graph))
    return "the file holds no graph with nodes\nwrite one as `digraph NAME { ... }`";
  if (has_second)
    return "the file holds more than one graph\ngive each a file of its own";
  if (agnnodes(graph) > MOST_NODES)
    return text_format(arena, "the graph has more than the limit of %d nodes", MOST_NODES);
  return agisdirected(graph) ? NULL
                             : "the graph is undirected\nwrite `digraph`, and `->` for its edges";
}

static Agraph_t *parse(Arena *arena, const DotFile *file) {
  FILE *stream = fmemopen((void *)file->text, strlen(file->text), "r");
  ASSERT(stream);
  agseterr(AGMAX); // keeps messages for aglasterr
  agreadline(1);   // which would else go on from the file before
  Agraph_t *graph = agread(stream, NULL);
  bool has_second = false;
  for (Agraph_t *other; graph && (other = agread(stream, NULL)); has_second = true)
    agclose(other);
  fclose(stream);
  const char *message = aglasterr(); // a warning too: cgraph has then guessed at the meaning
  const char *fault = graph_fault(arena, graph, has_second);
  bool has_message = message && *message;
  if (!has_message && !fault)
    return graph;
  if (graph)
    agclose(graph);
  if (has_message)
    fail_syntax(arena, file, message);
  fail_at((Location){.file = file->path}, "%s", fault);
}

static const char *keep(const Copier *copier, const char *text) {
  return text_copy(copier->arena, text, strlen(text));
}

static DotKeys list_columns(Copier *copier) {
  static const int kinds[OWNER_COUNT] = {AGRAPH, AGNODE, AGEDGE};
  DotKeys used = {0};
  for (DotOwner owner = DOT_OF_GRAPH; owner <= DOT_OF_EDGE; owner++)
    for (Agsym_t *symbol = NULL; (symbol = agnxtattr(copier->graph, kinds[owner], symbol));) {
      Column column = {symbol, keep(copier, symbol->name), keep(copier, symbol->defval)};
      PUSH(copier->arena, &copier->columns[owner], column);
      PUSH(copier->arena, &used, (DotKey){column.name, owner});
    }
  return used;
}

// An object's own values come before defaults, which may be written in another letter case.
static DotAttributes copy_attributes(Copier *copier, void *object, DotOwner owner, uint32_t tail,
                                     uint32_t head) {
  DotAttributes *found = &copier->found;
  found->count = 0;
  for (int wants_defaults = 0; wants_defaults <= 1; wants_defaults++)
    FOR_EACH (column, copier->columns[owner]) {
      const char *text = agxget(object, column->symbol);
      if (*text && (strcmp(text, column->default_text) == 0) == wants_defaults)
        PUSH(copier->arena, found,
             (DotAttribute){column->name,
                            wants_defaults ? column->default_text : keep(copier, text),
                            copier->file, tail, head});
    }
  if (!found->count)
    return (DotAttributes){0};
  return (DotAttributes){
      arena_copy(copier->arena, found->items, found->count, sizeof(DotAttribute)), found->count,
      found->count};
}

// No node is ever deleted, so cgraph's sequence numbers have no gaps.
static uint32_t node_index(Agnode_t *node) { return AGSEQ(node) - 1; }

static void copy_nodes(Copier *copier) {
  DotFile *file = copier->file;
  RESERVE(copier->arena, &file->nodes, (uint32_t)agnnodes(copier->graph));
  for (Agnode_t *node = agfstnode(copier->graph); node; node = agnxtnode(copier->graph, node)) {
    ASSERT(node_index(node) == file->nodes.count);
    PUSH(copier->arena, &file->nodes,
         (DotFileNode){keep(copier, agnameof(node)),
                       copy_attributes(copier, node, DOT_OF_NODE, NO_DOT_NODE, node_index(node)),
                       .location.file = file->path});
  }
}

static int compare_sequence(const void *left, const void *right) {
  return (int)AGSEQ(*(Agedge_t *const *)left) - (int)AGSEQ(*(Agedge_t *const *)right);
}

// cgraph lists them by node, and numbers them as written.
static void copy_edges(Copier *copier) {
  Agraph_t *graph = copier->graph;
  uint32_t count = 0;
  Agedge_t **edges = NEW_ARRAY(copier->arena, Agedge_t *, (size_t)agnedges(graph) + 1);
  for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node))
    for (Agedge_t *edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge))
      edges[count++] = edge;
  qsort((void *)edges, count, sizeof(Agedge_t *), compare_sequence);
  RESERVE(copier->arena, &copier->file->edges, count + 1);
  for (Agedge_t **edge = edges; *edge; edge++) {
    uint32_t tail = node_index(agtail(*edge)), head = node_index(aghead(*edge));
    PUSH(copier->arena, &copier->file->edges,
         (DotFileEdge){tail, head,
                       .attributes = copy_attributes(copier, *edge, DOT_OF_EDGE, tail, head)});
  }
}

DotKeys cgraph_read(Arena *arena, DotFile *file) {
  Copier copier = {arena, file, .graph = parse(arena, file)};
  DotKeys used = list_columns(&copier);
  file->attributes = copy_attributes(&copier, copier.graph, DOT_OF_GRAPH, NO_DOT_NODE, NO_DOT_NODE);
  copy_nodes(&copier);
  copy_edges(&copier);
  agclose(copier.graph);
  malloc_trim(0); // cgraph's many small pieces are of no use for the large tables that follow
  return used;
}
