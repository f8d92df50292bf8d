// What became of each pragma, judged on the finished design.
#pragma once

#include "report/report.h"

#include <jansson.h>

// The front end has already warned of those that it set aside.
void warn_of_unmet_pragmas(Arena *arena, const Report *report);
void print_pragmas(Arena *arena, FILE *stream, const Report *report);
json_t *pragmas_json(Arena *arena, const Report *report);

// The latency if loops keep to their LOOP_TRIPCOUNT; false if no loop goes by one.
bool report_hinted_latency(Arena *arena, const Report *report, Latency *latency);
