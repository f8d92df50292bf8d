// When and where each point of a system is computed.
#pragma once

#include "systolic/system.h"

typedef enum {
  TIMING_LINEAR,
  TIMING_SHIFTED,
  TIMING_VARIABLE_DEPENDENT,
  TIMING_MULTIDIMENSIONAL,
} TimingClass;

// The functions are for each variable, from its points, and NULL for an input.
typedef struct {
  TimingClass timing_class;
  isl_multi_aff **time; // of one dimension, unless the class says otherwise
  // Coordinates of the cell, at most two. Neighbours differ by at most one in each. NULL as a whole
  // where the system has no array.
  isl_multi_aff **place;
} Mapping;
