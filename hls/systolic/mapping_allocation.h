// Chooses the projection of a uniform system onto an array of cells.
#pragma once

#include "systolic/mapping_text.h"

// What the user has fixed; each may be NULL.
typedef struct {
  const int64_t *projection;
  const Form *axes;
  uint32_t rows, columns;
} CellRequest;

// Returns why there is no array, or NULL.
const char *allocate_cells(Arena *arena, const System *system, Timing timing,
                           const CellRequest *request, CellAllocation *allocation);

// The points of all the locals under the binding, in the space of that one.
isl_set *local_points(const System *system, VariableId variable);
// The function of a local's points that has those coefficients.
isl_aff *linear_function(Arena *arena, const System *system, VariableId variable,
                         const int64_t *coefficients);
// How far a value at that distance travels along each axis.
void link_of(const CellAllocation *allocation, const int64_t *distance,
             int64_t link[MOST_ARRAY_AXES]);
