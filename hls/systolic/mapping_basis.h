// A system's equations after the change of basis to time and space.
#pragma once

#include "systolic/mapping.h"

typedef struct {
  const char *equation; // "X[t, p] = X[t - 1, p] + X[t - 1, p - 1]"
  const char *domain;   // "0 < p < N and ..."; empty where it has no condition
} EquationText;

typedef struct {
  const char **changes; // by variable, of locals: "(t, p) = (i + j, j)"
  VECTOR(EquationText) equations;
} NewBasis;

// Where there is no array, a local's coordinates are its time and the indices that this leaves
// open. Inputs and outputs keep their own.
NewBasis change_basis(Arena *arena, const System *system, const Mapping *mapping);
