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
  uint32_t *parameter_register; // that the exits into its block write
  // Where a value waits for later steps and blocks. In a pipeline, that of the last iteration does.
  uint32_t *value_register;
  uint32_t *capture_step; // in which that register is written
  NodeId *carrier;        // a parameter of the same pipeline whose next value it is
} Binding;

Binding *bind_schedule(Arena *arena, const Schedule *schedule, const Library *library);

// The two halves of that.
void bind_units(Arena *arena, const Schedule *schedule, Binding *binding);
void bind_registers(Arena *arena, const Schedule *schedule, const Library *library,
                    Binding *binding);
