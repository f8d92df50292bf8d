// The quasi-static schedule of a network, in each form of report.
#pragma once

#include "dynamic/dynamic.h"

#include <jansson.h>
#include <stdio.h>

// The `dynamic` of TOP.json, which runtime/dynamic.js shows.
json_t *dynamic_json(const DynamicReport *report);
void dynamic_print_summary(FILE *stream, const DynamicReport *report);
