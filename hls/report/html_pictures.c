// A picture as rows for runtime/pictures.js, which lays it out.
#include "report/html_data.h"
#include "report/json_values.h"

static const char *shape_name(PictureShape shape) {
  static const char *const names[SHAPE_COUNT] = {[SHAPE_OPERATOR] = "operator",
                                                 [SHAPE_STATE] = "state",
                                                 [SHAPE_UNIT] = "unit",
                                                 [SHAPE_REGISTER] = "register",
                                                 [SHAPE_MULTIPLEXER] = "multiplexer",
                                                 [SHAPE_MEMORY] = "memory",
                                                 [SHAPE_INPUT] = "port",
                                                 [SHAPE_OUTPUT] = "port"};
  return names[shape] ? names[shape] : "other";
}

// Each text is listed once, and goes by one more than its index.
typedef struct {
  Arena *arena;
  StringVector texts;
  StringMap numbers;
} Glossary;

static uint32_t text_number(Glossary *glossary, const char *text) {
  if (!text)
    return 0;
  uint32_t *number = string_map_slot(glossary->arena, &glossary->numbers, text);
  if (!*number) {
    PUSH(glossary->arena, &glossary->texts, text);
    *number = glossary->texts.count;
  }
  return *number;
}

json_t *picture_json(Picture picture, Excerpts *excerpts) {
  Arena *arena = picture.arena;
  Glossary glossary = {.arena = arena};
  IndexVector nodes = {0}, edges = {0};
  FOR_EACH (node, picture.nodes) {
    PUSH(arena, &nodes, text_number(&glossary, node->label));
    PUSH(arena, &nodes, text_number(&glossary, shape_name(node->shape)));
    PUSH(arena, &nodes, text_number(&glossary, node->detail));
    PUSH(arena, &nodes,
         text_number(&glossary, node->group ? picture.groups.items[node->group - 1] : NULL));
    PUSH(arena, &nodes, excerpts_add(excerpts, node->location));
  }
  FOR_EACH (edge, picture.edges) {
    if (edge->style == EDGE_HIDDEN)
      continue;
    PUSH(arena, &edges, edge->from);
    PUSH(arena, &edges, edge->to);
    PUSH(arena, &edges, edge->style == EDGE_CONTROL);
    PUSH(arena, &edges, text_number(&glossary, edge->label));
  }
  return json_pack("{sososo}", "nodes", numbers_json(arena, nodes), "edges",
                   numbers_json(arena, edges), "texts", strings_json(glossary.texts));
}
