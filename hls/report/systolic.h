// A system of recurrences and its mapping, in each form of report.
#pragma once

#include "report/picture.h"

#include <jansson.h>
#include <stdio.h>

struct Systolic;

// The `systolic` of TOP.json, which runtime/systolic.js shows.
json_t *systolic_json(const struct Systolic *systolic);
// The lines of the summary. They need no hardware.
void systolic_print_analysis(FILE *stream, Arena *arena, const struct Systolic *systolic);
// The reduced dependence graph.
Picture systolic_picture(Arena *arena, const struct Systolic *systolic);
const char *systolic_name(const struct Systolic *systolic);
