#include "systolic/array.h"

SystolicArray systolic_array_build(Arena *arena, const System *system, const Mapping *mapping,
                                   ArrayRequest request) {
  (void)arena, (void)system, (void)mapping, (void)request;
  return (SystolicArray){.refusal = "arrays of cells are not built yet"};
}
