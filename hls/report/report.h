// What a build tells the user.
#pragma once

#include "flow/flow.h"
#include "front/front.h"

#include <stdio.h>

typedef struct {
  const Program *program;
  const Settings *settings;
  const Design *design;
} Report;

void report_print_summary(FILE *stream, const Report *report);
void report_print_json(FILE *stream, const Report *report);
