// Values that several parts of TOP.json hold.
#pragma once

#include "tech/library.h"

#include <jansson.h>

enum { REPORT_FORMAT = 1 }; // its `format`

// Null for none, and for bytes that are not UTF-8.
json_t *text_or_null(const char *text);
// The same, but those bytes are spelled out, so that it may be a key.
json_t *text_json(Arena *arena, const char *text);
// A whole number keeps all its digits. Null unless it is finite.
json_t *number_json(double number);
json_t *area_json(Area area);
json_t *strings_json(StringVector strings);
