// A judge looks for the effect of one kind of pragma in the design.
#pragma once

#include "report/loops.h"

typedef struct {
  Arena *arena;
  const Report *report;
  LoopReports loops;
  const Directive *directive;
  bool is_of_task; // the report is that of one task among several
} Trial;

typedef DirectiveOutcome Judge(const Trial *trial);

// Their notes are made as by printf.
#define MET(trial, ...) ((DirectiveOutcome){true, text_format((trial)->arena, __VA_ARGS__)})
#define UNMET(trial, ...) ((DirectiveOutcome){false, text_format((trial)->arena, __VA_ARGS__)})

// Whether the design has something that the pragma is about.
bool concerns_loops(const Trial *trial);
bool concerns_arrays(const Trial *trial);
bool concerns_units(const Trial *trial);

Judge judge_pipeline, judge_unroll, judge_flatten, judge_trip_count, judge_dependence;
Judge judge_allocation, judge_binding;
Judge judge_partition, judge_storage;
