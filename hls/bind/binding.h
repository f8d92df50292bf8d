// Which unit runs each operation, and which register holds each value.
#pragma once

#include "schedule/schedule.h"

// A shared or multi-cycle function unit, or a memory port. Other operations are logic of their own.
typedef struct {
  uint32_t resource; // or NO_RESOURCE
  uint32_t number;   // within the resource
  NodeVector operations;
} Unit;

// Copies that move a value along a pipeline are not among these: each has one source and one use.
typedef struct {
  uint32_t width;
  NodeId first;         // the value that names it
  NodeId state;         // the entry block's parameter that it holds, if any
  uint32_t value_count; // that take turns in it; zero if it was merged into another
} Register;

// Units and registers are named by one more than their index, so zero is none.
typedef struct Binding {
  VECTOR(Unit) units;
  VECTOR(Register) registers;
  uint32_t *unit_of;
  bool *is_swapped;             // the operation's operands go to each other's input
  uint32_t *parameter_register; // that the exits into its block write
  // Where a value waits for later steps and blocks. In a pipeline, that of the last iteration does.
  uint32_t *value_register;
  uint32_t *capture_step; // in which that register is written
  NodeId *carrier;        // a parameter of the same pipeline whose next value it is
  uint32_t *last_use;     // the step of a value's last use in its own block
  bool *outlasts_block;   // another block needs it, or an exit of a pipeline
} Binding;

Binding *bind_schedule(Arena *arena, const Schedule *schedule, const Library *library);

enum { UNIT_INPUTS = 3 };

// A select's condition goes last, so that its values use the same multiplexers as other operands.
static inline uint32_t unit_input(Opcode opcode, uint32_t operand, bool is_swapped) {
  return opcode == OP_SELECT ? (operand + 2) % UNIT_INPUTS : operand ^ is_swapped;
}

// The shape that an operation needs of its unit.
Operator bound_operator(const Graph *graph, const Binding *binding, NodeId node);
