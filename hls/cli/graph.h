// `weft graph`: writes one picture of the code or of the hardware.
#pragma once

#include "cli/request.h"
#include "network/network.h"
#include "report/report.h"

// The values of --kind and --format; NULL after the last.
const char *graph_kind_name(uint32_t index);
const char *graph_format_name(uint32_t index);

void graph_check_options(const Request *request);
bool graph_needs_design(const PictureRequest *picture);
void draw_network(const Request *request, const Network *network);
void draw_source(const Request *request);
void draw_design(const Request *request, const Report *report);
