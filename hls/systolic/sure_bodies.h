// The right-hand sides of equations as functions in C, which clang compiles in one run.
#pragma once

#include "front/c_session.h"
#include "systolic/system.h"

typedef struct {
  Arena *arena;
  System *system;
  StringVector functions;
  VECTOR(GeneratedTop) tops;
  StringMap top_numbers; // from a function's text without its name, counting from 1
  IndexVector numbers;   // such a number for each equation, or zero
} SureBodies;

// For the equation that the system gets next. The value is C, in which the reads are `r0`, `r1` and
// so on.
void sure_add_body(SureBodies *bodies, const Equation *equation, const char *value);
// Gives the equations their bodies.
void sure_compile_bodies(const SureBodies *bodies, const Source *source);
