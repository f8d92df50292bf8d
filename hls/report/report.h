// What a build tells the user.
#pragma once

#include "flow/flow.h"
#include "front/front.h"
#include "synth/measure.h"

#include <stdio.h>

typedef struct {
  const Program *program;
  const Settings *settings;
  const Design *design;
  const Measurement *measurement; // or NULL
} Report;

// A design's tasks are its parts, and any other design is its own only part.
static inline uint32_t report_count_parts(const Report *report) {
  return report->design->tasks ? design_parts(report->design).count : 1;
}
// Of one of those, as if that were all.
static inline Report report_of_part(const Report *report, uint32_t part) {
  if (!report->design->tasks)
    return (Report){report->program, report->settings, report->design, NULL};
  return (Report){report->program, report->settings, &design_parts(report->design).items[part],
                  NULL};
}

void report_print_summary(FILE *stream, const Report *report);
void report_print_json(FILE *stream, const Report *report);
// TOP.v, TOP.json and TOP.html. The last holds the other two, so they are printed together.
void report_print_files(FILE *verilog, FILE *json, FILE *html, const Report *report);
