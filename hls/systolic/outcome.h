// What became of a system, for reports.
#pragma once

#include "systolic/array.h"
#include "systolic/mapping_basis.h"

typedef struct Systolic {
  const System *system; // localised
  Mapping mapping;
  NewBasis basis;
  SystolicArray array; // without tasks where the hardware is generated loops, or is not built yet
} Systolic;
