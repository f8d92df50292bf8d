#include "front/dot_file.h"

#include "front/dot_cgraph.h"
#include "support/file.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// An object's own values come before defaults, which may be written in another letter case.
static DotAttributes copy_attributes(const DotGraph *dot, void *object, DotOwner owner,
                                     uint32_t tail, uint32_t head) {
  DotAttributes attributes = {0};
  for (int wants_defaults = 0; wants_defaults <= 1; wants_defaults++)
    for (Agsym_t *symbol = NULL;
         (symbol = agnxtattr(agroot(object), cgraph_kind(owner), symbol));) {
      const char *text = agxget(object, symbol);
      if (*text && (strcmp(text, symbol->defval) == 0) == wants_defaults)
        PUSH(dot->arena, &attributes,
             (DotAttribute){text_format(dot->arena, "%s", symbol->name),
                            text_format(dot->arena, "%s", text), dot, tail, head});
    }
  return attributes;
}

static void copy_edges(const DotGraph *dot, Agraph_t *graph, DotFile *file) {
  CgraphEdges edges = {0};
  for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node))
    for (Agedge_t *edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge))
      PUSH(dot->arena, &edges, edge);
  cgraph_sort_edges(edges);
  FOR_EACH (edge, edges) {
    uint32_t tail = cgraph_node_index(agtail(*edge)), head = cgraph_node_index(aghead(*edge));
    PUSH(dot->arena, &file->edges,
         (DotFileEdge){tail, head,
                       .attributes = copy_attributes(dot, *edge, DOT_OF_EDGE, tail, head)});
  }
  dot_locate_edges(dot, file->edges.items, file->edges.count);
}

DotFile dot_file_read(Arena *arena, const char *path, const DotKey *keys, size_t key_count) {
  DotGraph *dot = NEW(arena, DotGraph);
  *dot = (DotGraph){.arena = arena, .path = path, .text = file_read_text(arena, path)};
  Agraph_t *graph = cgraph_read(dot);
  Agnode_t **nodes = cgraph_list_nodes(arena, dot, graph);
  cgraph_check_attributes(dot, graph, keys, key_count);
  DotFile file = {.attributes =
                      copy_attributes(dot, graph, DOT_OF_GRAPH, NO_DOT_NODE, NO_DOT_NODE)};
  for (uint32_t index = 0; index < dot->nodes.count; index++) {
    const DotNode *node = &dot->nodes.items[index];
    PUSH(arena, &file.nodes,
         (DotFileNode){node->name,
                       copy_attributes(dot, nodes[index], DOT_OF_NODE, NO_DOT_NODE, index),
                       node->has_shuffled_group, node->location});
  }
  copy_edges(dot, graph, &file);
  agclose(graph);
  return file;
}

DotAttribute dot_attribute(DotAttributes attributes, const char *name) {
  FOR_EACH (attribute, attributes)
    if (strcasecmp(attribute->name, name) == 0)
      return *attribute;
  return (DotAttribute){.name = name};
}

Location dot_attribute_location(DotAttribute attribute) {
  return dot_locate_attribute(attribute.file, attribute.tail, attribute.head, attribute.name,
                              attribute.text);
}

uint32_t dot_attribute_number(DotAttribute attribute, uint32_t least, uint32_t most,
                              uint32_t otherwise) {
  if (!attribute.text)
    return otherwise;
  char *end;
  long number = strtol(attribute.text, &end, 10);
  if (*end || number < least || number > most)
    fail_at(dot_attribute_location(attribute), "%s must be a whole number from %u to %u, not '%s'",
            attribute.name, least, most, attribute.text);
  return (uint32_t)number;
}

const char *dot_attribute_path(Arena *arena, DotAttribute attribute, const char *text) {
  const char *own = attribute.file->path, *slash = strrchr(own, '/');
  if (*text == '/' || !slash)
    return text_format(arena, "%s%s", *text == '-' ? "./" : "", text); // not an option of clang's
  return text_format(arena, "%.*s/%s", (int)(slash - own), own, text);
}
