// Looks into netlists in Yosys's JSON form, which nextpnr writes too.
#include "support/map.h"
#include "support/text.h"
#include "synth/job.h"

#include <string.h>

json_t *job_read_json(const Job *job, const char *file) {
  const char *path = text_format(job->arena, "%s/%s", job->directory, file);
  json_error_t error;
  json_t *value = json_load_file(path, 0, &error);
  if (!value)
    fail_at(NOWHERE, "cannot read %s: %s", path, error.text);
  return value;
}

json_t *job_read_module(const Job *job, const char *file, const char *module) {
  json_t *design = job_read_json(job, file);
  json_t *found = json_incref(json_object_get(json_object_get(design, "modules"), module));
  json_decref(design);
  if (!found)
    fail_at(NOWHERE, "%s/%s has no module %s", job->directory, file, module);
  return found;
}

Area cells_area(const Job *job) {
  StringMap counts = {0};
  StringVector types = {0};
  const char *name;
  json_t *cell;
  json_object_foreach (json_object_get(job->cells, "cells"), name, cell) {
    const char *type = member_text(cell, "type");
    if (!(*string_map_slot(job->arena, &counts, type))++)
      PUSH(job->arena, &types, type);
  }
  Area area = {0};
  FOR_EACH (type, types)
    area = area_add(area, area_scale(family_cell_area(job->arena, &job->family, *type),
                                     string_map_get(&counts, *type)));
  return area;
}

json_t *cells_port_bits(const Job *job, const char *port) {
  return json_object_get(json_object_get(json_object_get(job->cells, "ports"), port), "bits");
}

bool cell_port_is_output(json_t *cell, const char *port) {
  return strcmp(member_text(json_object_get(cell, "port_directions"), port), "output") == 0;
}

static Map find_driven_bits(Arena *arena, json_t *cell) {
  Map is_driven = {0};
  const char *port;
  json_t *bits, *bit;
  size_t index;
  json_object_foreach (json_object_get(cell, "connections"), port, bits) {
    // The carry out of an iCE40 logic cell passes its register by.
    if (!cell_port_is_output(cell, port) || strcmp(port, "COUT") == 0)
      continue;
    json_array_foreach (bits, index, bit)
      *map_slot(arena, &is_driven, (uint64_t)json_integer_value(bit)) = json_is_integer(bit);
  }
  return is_driven;
}

StringVector cell_output_nets(Arena *arena, json_t *module, const char *cell) {
  Map is_driven = find_driven_bits(arena, json_object_get(json_object_get(module, "cells"), cell));
  StringVector nets = {0};
  const char *name;
  json_t *wire, *bit;
  size_t index;
  json_object_foreach (json_object_get(module, "netnames"), name, wire) {
    json_t *bits = json_object_get(wire, "bits");
    json_array_foreach (bits, index, bit) {
      if (map_get(&is_driven, (uint64_t)json_integer_value(bit)))
        PUSH(arena, &nets,
             text_format(arena, json_array_size(bits) > 1 ? "%s[%zu]" : "%s", name, index));
    }
  }
  return nets;
}
