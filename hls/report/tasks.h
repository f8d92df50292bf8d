// What the reports say of a design that is joined from tasks.
#pragma once

#include "report/report.h"

#include <jansson.h>

// NULL where the design has no tasks.
const char *report_task_name(const Report *report, uint32_t part);
// For each of design_parts, a report whose design has the netlist of the whole.
const Report *report_placed_parts(Arena *arena, const Report *report);
json_t *task_json(const Report *report, uint32_t task);
json_t *links_json(const Report *report);
void print_tasks(FILE *stream, const Report *report);
