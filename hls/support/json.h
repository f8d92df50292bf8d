// What Jansson lacks.
#pragma once

#include <jansson.h>

// Empty where the member is no string.
static inline const char *member_text(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}
