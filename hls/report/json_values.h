// Values that several parts of TOP.json hold.
#pragma once

#include "tech/library.h"

#include <jansson.h>

enum { REPORT_FORMAT = 1 }; // its `format`

// Null for none, and for bytes that are not UTF-8.
json_t *text_or_null(const char *text);
json_t *area_json(Area area);
json_t *strings_json(StringVector strings);
