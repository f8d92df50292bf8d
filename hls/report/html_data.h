// What the page knows beyond TOP.json. runtime/model.js reads it.
#pragma once

#include "report/excerpts.h"
#include "report/picture.h"
#include "report/report.h"

#include <jansson.h>

// Adds the lines of source that it points to to the excerpts.
json_t *html_data(const Report *report, const char *verilog, const VerilogIndex *index,
                  Excerpts *excerpts);

// One string, with commas between them.
json_t *numbers_json(Arena *arena, IndexVector numbers);

// Its parts that have files of their own.
json_t *lifetimes_json(const Report *report, const VerilogIndex *index, BlockId block,
                       const uint32_t *operation_numbers);
json_t *picture_json(Picture picture, Excerpts *excerpts);
json_t *interfaces_json(Arena *arena, const Interface *interface);
