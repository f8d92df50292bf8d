// weft's own types as JSON.
#include "report/json_values.h"

#include "support/printable.h"

#include <math.h>

json_t *text_or_null(const char *text) {
  json_t *string = text ? json_string(text) : NULL;
  return string ? string : json_null();
}

json_t *text_json(Arena *arena, const char *text) {
  json_t *exact = text ? json_string(text) : json_null();
  return exact ? exact : json_string(text_printable(arena, text));
}

json_t *number_json(double number) {
  if (!isfinite(number))
    return json_null();
  return number == floor(number) && fabs(number) <= 0x1p53 ? json_integer((json_int_t)number)
                                                           : json_real(number);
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
