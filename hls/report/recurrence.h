// How fast a data-flow graph with delays can take calls, and what keeps it from being faster.
#pragma once

#include "report/report.h"

typedef struct {
  uint32_t interval;      // cycles from one call to the next; zero for anything but a graph
  double iteration_bound; // in steps; zero where the graph has no cycle
  StringVector critical_cycle;
} RecurrenceReport;

RecurrenceReport report_recurrence(Arena *arena, const Report *report);
