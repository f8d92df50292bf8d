// How fast each loop runs, what holds it back, and what would lift that.
#pragma once

#include "report/report.h"

typedef struct {
  const char *name;
  bool is_labelled; // by the source, or as a loop of weft's own
  Location location;
  BlockId header;
  BlockId outer; // the header of the loop around it, or NO_BLOCK
  LoopFacts facts;
  uint32_t interval; // cycles from one iteration to the next; zero if that varies too much to say
  uint32_t depth;    // cycles of one iteration, likewise
  bool is_pipelined;
  const char *limit; // what keeps the interval from being less, or NULL
  const char *remedy;
} LoopReport;

typedef VECTOR(LoopReport) LoopReports;

LoopReports report_loops(Arena *arena, const Report *report);
// Sets the limit and the remedy for a block that repeats itself, if it has any.
void explain_interval(Arena *arena, const Report *report, BlockId block, LoopReport *loop);
