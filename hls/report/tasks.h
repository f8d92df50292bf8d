// What the reports say of a design that is joined from tasks.
#pragma once

#include "report/report.h"

#include <jansson.h>

// NULL where the design has no tasks.
const char *report_task_name(const Report *report, uint32_t part);
json_t *task_json(const Report *report, uint32_t task);
json_t *links_json(const Report *report);
void print_tasks(FILE *stream, const Report *report);
