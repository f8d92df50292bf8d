// weft's own types as JSON.
#include "report/json_values.h"

#include <math.h>

json_t *text_or_null(const char *text) {
  json_t *string = text ? json_string(text) : NULL;
  return string ? string : json_null();
}

json_t *area_json(Area area) {
  return json_pack("{sIsIsIsI}", "lut", llround(area.lut), "ff", llround(area.ff), "dsp",
                   llround(area.dsp), "bram", llround(area.bram));
}

json_t *strings_json(StringVector strings) {
  json_t *list = json_array();
  FOR_EACH (string, strings)
    json_array_append_new(list, text_or_null(*string));
  return list;
}
