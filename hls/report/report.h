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

// Of one of design_parts, as if that were all.
static inline Report report_of_part(const Report *report, uint32_t part) {
  return (Report){report->program, report->settings, &design_parts(report->design).items[part], NULL};
}

void report_print_summary(FILE *stream, const Report *report);
void report_print_json(FILE *stream, const Report *report);
// TOP.v, TOP.json and TOP.html. The last holds the other two, so they are printed together.
void report_print_files(FILE *verilog, FILE *json, FILE *html, const Report *report);
