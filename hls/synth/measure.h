// What the FPGA tools make of a design: its cells, and its longest path.
#pragma once

#include "flow/flow.h"

// A net of the Verilog, and the line of the source that it comes from.
typedef struct {
  const char *name;
  Location location;
} PathStep;

typedef VECTOR(PathStep) SourcePath;

typedef struct {
  Area area;
  const char *excess; // what the device has too little of, in which case nothing is timed; or NULL
  const char *timer;  // the program that timed it
  Picoseconds period; // the shortest that the design allows
  Picoseconds logic;  // the longest path through cells alone, where there is no router; else zero
  SourcePath path;
  StringVector notes; // what the figures leave out
  Picoseconds scheduled_clock;
  uint32_t attempts;
} Measurement;

// Fails unless the tools can measure for that library.
void measure_check_library(Arena *arena, const Library *library);
// Fails unless they are installed.
void measure_require_tools(Arena *arena, const Library *library);
// Works in the directory, where the tools' scripts and logs stay. Progress goes to standard error.
Measurement measure_design(Arena *arena, const Design *design, const Settings *settings,
                           const char *directory);

static inline bool measurement_meets(const Measurement *measurement, Picoseconds clock) {
  return !measurement->excess && measurement->period <= clock;
}
