// Why function units are shared, or are not.
#pragma once

#include "report/report.h"

typedef struct {
  UnitClass unit_class;
  const char *name; // of the class or routine
  uint32_t operations, units;
  double unit_area,
      multiplexer_area; // of the largest unit, and of the inputs for one more operation on it
  const char *reason;
} SharingDecision;

typedef VECTOR(SharingDecision) SharingDecisions;

// One for each pool of units, and one for each class's operations that are in none.
SharingDecisions report_sharing(Arena *arena, const Report *report);
