// A data-flow graph on its way from DOT text to the IR, and the steps that take it there.
#pragma once

#include "front/dot_label.h"
#include "front/front.h"

#define NO_OPERAND UINT32_MAX

typedef struct {
  uint32_t tail, head; // nodes
  uint32_t operand;    // after dot_connect, NO_OPERAND means that the edge only orders its head
  uint32_t delay;
  const char *initial_value; // of a delayed edge; it fits the tail's type
  Location location;
} DotEdge;

typedef struct {
  const char *name;
  const DotLabel *label;
  const char *value;             // of a constant; it fits the type
  ValueType declared_type, type; // they differ for a comparison, which gives one unsigned bit
  Location location;
  VECTOR(DotEdge) inputs;  // in the order written
  bool has_shuffled_group; // `{b a} -> node`, where cgraph has lost the order written
  bool is_exported;        // its value is an output of the design
} DotNode;

typedef struct {
  Arena *arena; // for what the IR does not need afterwards
  const char *path;
  VECTOR(DotNode) nodes; // in the order of their first mention
  bool is_bare;          // no node is an input
  IndexVector order;     // of all nodes: each follows those whose undelayed values it takes
} DotGraph;

// Fills in the nodes and their edges from the file. Names go into the arena.
void dot_parse(Arena *arena, DotGraph *dot);
void dot_sort(DotGraph *dot);
// Settles which edge is which operand, and which nodes are exported.
void dot_connect(DotGraph *dot);
Program dot_build(Arena *arena, const DotGraph *dot, const Source *source);
Listing dot_list(Arena *arena, const DotGraph *dot, const char *module);

// NULL where the node has no edge for that operand.
const DotEdge *dot_operand(const DotNode *node, uint32_t operand);
