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

void report_print_summary(FILE *stream, const Report *report);
void report_print_json(FILE *stream, const Report *report);
