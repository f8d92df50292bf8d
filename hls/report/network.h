// The analysis of an actor network, in each form of report.
#pragma once

#include "network/analysis.h"
#include "report/picture.h"

#include <jansson.h>
#include <stdio.h>

// The `network` of TOP.json, which runtime/network.js shows.
json_t *network_json(const NetworkReport *report);
void network_print_summary(FILE *stream, const NetworkReport *report);

Picture network_picture(Arena *arena, const Network *network);

// TOP.json and TOP.html of a network that has no hardware.
void network_print_files(FILE *json, FILE *html, const char *top, const NetworkReport *report);
