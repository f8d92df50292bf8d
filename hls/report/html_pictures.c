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

json_t *picture_json(Picture picture, Excerpts *excerpts) {
  json_t *nodes = json_array(), *edges = json_array();
  FOR_EACH (node, picture.nodes)
    json_array_append_new(nodes,
                          json_pack("[osoii]", text_or_null(node->label), shape_name(node->shape),
                                    text_or_null(node->detail), (int)node->group,
                                    (int)excerpts_add(excerpts, node->location)));
  FOR_EACH (edge, picture.edges)
    if (edge->style != EDGE_HIDDEN)
      json_array_append_new(edges,
                            json_pack("[iibo]", (int)edge->from, (int)edge->to,
                                      edge->style == EDGE_CONTROL, text_or_null(edge->label)));
  return json_pack("{sososo}", "nodes", nodes, "edges", edges, "groups",
                   strings_json(picture.groups));
}
