// A diagram before it is laid out. Its texts are plain, may hold any bytes, and break at newlines.
#pragma once

#include "flow/flow.h"

typedef enum {
  SHAPE_TEXT,     // without an outline: a constant, a name or the head of a row
  SHAPE_OPERATOR, // round
  SHAPE_VALUE,    // square
  SHAPE_BLOCK,
  SHAPE_DECISION,
  SHAPE_JUNCTION, // a dot
  SHAPE_STATE,
  SHAPE_UNIT,
  SHAPE_REGISTER,
  SHAPE_MULTIPLEXER,
  SHAPE_MEMORY,
  SHAPE_INPUT,
  SHAPE_OUTPUT,
  SHAPE_FORK,
  SHAPE_STEER,
  SHAPE_COUNT
} PictureShape;

typedef enum {
  EDGE_PLAIN,
  EDGE_CONTROL, // a condition or an order, not data
  EDGE_BACK,    // closes a cycle, so it points up
  EDGE_HIDDEN,  // only keeps its head below its tail
} EdgeStyle;

// Where an edge meets its head, if the order of operands matters.
typedef enum { SIDE_ANY, SIDE_LEFT, SIDE_RIGHT } Side;

// Nodes, groups and ranks are named by one more than their index, so zero is none.
typedef struct {
  const char *label;
  PictureShape shape;
  const char *detail; // the lines under the label, or NULL
  uint32_t group;
  uint32_t rank; // the nodes of one rank share a row, and are of one group
  Location location;
} PictureNode;

typedef struct {
  uint32_t from, to;
  const char *label; // or NULL
  EdgeStyle style;
  bool leaves_group, enters_group; // it ends at the frame of that node's group
  Side side;
} PictureEdge;

typedef struct {
  Arena *arena;
  VECTOR(PictureNode) nodes;
  VECTOR(PictureEdge) edges;
  StringVector groups; // the titles of frames, which do not nest
  uint32_t rank_count;
} Picture;

static inline uint32_t picture_add_node(Picture *picture, PictureNode node) {
  PUSH(picture->arena, &picture->nodes, node);
  return picture->nodes.count;
}
static inline void picture_add_edge(Picture *picture, PictureEdge edge) {
  PUSH(picture->arena, &picture->edges, edge);
}
static inline uint32_t picture_add_group(Picture *picture, const char *title) {
  PUSH(picture->arena, &picture->groups, title);
  return picture->groups.count;
}

// The title of a block's frame. The interval is zero unless it is a pipeline.
const char *block_title(Arena *arena, const Graph *graph, BlockId block, uint32_t interval);

// These take time linear in the design, and use the Verilog's names, before it numbers equal ones.
// The first node is the idle state. The states of a pipeline are a group.
Picture fsm_picture(Arena *arena, const Design *design);
Picture datapath_picture(Arena *arena, const Design *design);
// Either of those, of all the design's tasks side by side if it has any.
Picture picture_of_each_task(Arena *arena, const Design *design,
                             Picture (*draw)(Arena *, const Design *));
// The tasks, the links between them and the top's arguments.
Picture tasks_picture(Arena *arena, const Design *design);
