// The analysis of an actor network, in each form of report.
#pragma once

#include "network/analysis.h"
#include "report/picture.h"

#include <jansson.h>
#include <stdio.h>

// The `network` of TOP.json, which runtime/network.js shows.
json_t *network_json(const NetworkReport *report);
void network_print_summary(FILE *stream, const NetworkReport *report);
// `repetitions` may be NULL.
Picture network_picture(Arena *arena, const Network *network, const uint64_t *repetitions);
