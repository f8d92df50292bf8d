// What became of a system, for reports.
#pragma once

#include "systolic/array.h"

typedef struct Systolic {
  const System *system; // localised
  Mapping mapping;
  SystolicArray array; // without tasks where the hardware is generated loops, or is not built yet
} Systolic;
