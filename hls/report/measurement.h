// What `weft synth` measured, beside what was estimated.
#pragma once

#include "report/report.h"

#include <jansson.h>

// These need a report with a measurement.
void print_measurement(Arena *arena, FILE *stream, const Report *report);
json_t *measurement_json(const Report *report);
// Ends the program with an error if the design does not fit or misses the clock.
void report_require_closure(Arena *arena, const Report *report, bool has_tried_closing);
