// Turns the top function into a graph, block for block. The parts of that job share one state.
#pragma once

#include "front/llvm_objects.h"
#include "ir/builder.h"

// A pointer in hardware. Its byte offset is the residue of its targets plus `count` strides. Each
// node is a constant where the analysis leaves it only one value.
typedef struct {
  Targets targets;
  NodeId tag, count; // both INDEX_WIDTH wide
} Pointer;

typedef struct {
  LlvmUnit *unit;
  Builder *builder;
  PointsTo analysis;
  Layout *layouts;    // of objects
  uint32_t *memories; // of objects, counting from 1; zero until one is needed
  Map nodes;          // of integers, and the counts of pointers
  Map tags;           // of pointers
  Map routines;       // of functions, counting from 1
} Lowering;

// Debug records must be showing as calls.
void lower_top(LlvmUnit *unit, Graph *graph);
