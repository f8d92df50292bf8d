// The `systolic` of TOP.json. docs/systolic-schedules.md describes its keys.
#include "report/json_values.h"
#include "report/systolic.h"
#include "support/number.h"
#include "support/printable.h"
#include "support/text.h"
#include "systolic/mapping_allocation.h"
#include "systolic/outcome.h"

#include <isl/point.h>
#include <isl/val.h>

enum { CORNER_SIDE = 8, MOST_CORNERS = 4 };

static json_t *integers_json(const int64_t *numbers, uint32_t count) {
  json_t *list = json_array();
  for (uint32_t index = 0; index < count; index++)
    json_array_append_new(list, json_integer(numbers[index]));
  return list;
}

static json_t *parameters_json(const System *system) {
  json_t *values = json_object();
  isl_point *bound = isl_set_sample_point(restricted(system, system->binding, system->context));
  for (uint32_t index = 0; index < parameter_count(system); index++)
    json_object_set_new(values, isl_set_get_dim_name(system->context, isl_dim_param, index),
                        json_integer(whole_number(system, isl_point_get_coordinate_val(
                                                              bound, isl_dim_param, (int)index))));
  isl_point_free(bound);
  return values;
}

// From the first point that computes to the last; NULL where time has several dimensions.
static json_t *steps_json(const System *system, const Mapping *mapping) {
  if (mapping->timing_class == TIMING_MULTIDIMENSIONAL)
    return json_null();
  int64_t first = INT64_MAX, last = INT64_MIN, range[2];
  for (VariableId variable = 0; variable < system->variables.count; variable++) {
    if (!variable_computes(system, variable))
      continue;
    isl_set *points = computing_points(system, variable, system->binding);
    isl_aff *time = isl_multi_aff_get_at(mapping->time[variable], 0);
    if (function_range(system, points, time, range)) {
      first = MIN(first, range[0]);
      last = MAX(last, range[1]);
    }
    isl_aff_free(time);
    isl_set_free(points);
  }
  return json_integer(first <= last ? last - first + 1 : 0);
}

static json_t *variables_json(Arena *arena, const Systolic *systolic) {
  static const char *const kinds[] = {
      [VARIABLE_INPUT] = "input", [VARIABLE_LOCAL] = "local", [VARIABLE_OUTPUT] = "output"};
  const System *system = systolic->system;
  const Mapping *mapping = &systolic->mapping;
  json_t *list = json_array();
  for (VariableId index = 0; index < system->variables.count; index++) {
    const Variable *variable = &system->variables.items[index];
    json_t *entry = json_pack("{sossso}", "name", text_or_null(variable->name), "kind",
                              kinds[variable->kind], "indices", strings_json(variable->indices));
    if (variable->kind != VARIABLE_INPUT)
      json_object_set_new(
          entry, "time",
          text_or_null(functions_text(arena, mapping->time[index], variable->indices)));
    if (variable->kind == VARIABLE_LOCAL) {
      json_object_set_new(entry, "basis", text_or_null(systolic->basis.changes[index]));
      json_object_set_new(entry, "moduli",
                          integers_json(mapping->moduli[index], index_count(system, index)));
    }
    if (variable->kind == VARIABLE_LOCAL && mapping->place)
      json_object_set_new(
          entry, "place",
          text_or_null(functions_text(arena, mapping->place[index], variable->indices)));
    json_array_append_new(list, entry);
  }
  return list;
}

static void add_link(json_t *entry, const CellAllocation *allocation,
                     const Dependence *dependence) {
  int64_t link[MOST_ARRAY_AXES];
  link_of(allocation, dependence->distance, link);
  int64_t delay = allocation->shift[dependence->reader] - allocation->shift[dependence->read];
  for (uint32_t index = 0; index <= allocation->axis_count; index++)
    delay += allocation->slope[index] * dependence->distance[index];
  json_object_set_new(entry, "link", integers_json(link, allocation->axis_count));
  json_object_set_new(entry, "delay", json_integer(delay));
}

static json_t *dependences_json(Arena *arena, const System *system, const Mapping *mapping) {
  json_t *list = json_array();
  FOR_EACH (dependence, mapping->dependences) {
    const Variable *reader = &system->variables.items[dependence->reader];
    const Variable *read = &system->variables.items[dependence->read];
    json_t *entry =
        json_pack("{sisiso}", "reader", (int)dependence->reader, "read", (int)dependence->read,
                  "label", text_or_null(dependence_label(arena, system, dependence)));
    if (mapping->place && reader->kind == VARIABLE_LOCAL && read->kind == VARIABLE_LOCAL)
      add_link(entry, &mapping->allocation, dependence);
    json_array_append_new(list, entry);
  }
  return list;
}

static json_t *equations_json(Arena *arena, const NewBasis *basis) {
  json_t *list = json_array();
  FOR_EACH (text, basis->equations)
    json_array_append_new(list, json_pack("{soso}", "equation",
                                          text_or_null(text_printable(arena, text->equation)),
                                          "domain", text_or_null(text->domain)));
  return list;
}

typedef struct {
  const System *system;
  isl_multi_aff *time;
  json_t *points;
} Corner;

static isl_stat add_point(isl_point *point, void *data) {
  const Corner *corner = data;
  json_t *row = json_array();
  for (int index = 0; index < isl_multi_aff_dim(corner->time, isl_dim_in); index++)
    json_array_append_new(
        row, json_integer(whole_number(corner->system,
                                       isl_point_get_coordinate_val(point, isl_dim_set, index))));
  for (int dimension = 0; dimension < isl_multi_aff_size(corner->time); dimension++)
    json_array_append_new(
        row, json_integer(whole_number(corner->system,
                                       isl_aff_eval(isl_multi_aff_get_at(corner->time, dimension),
                                                    isl_point_copy(point)))));
  json_array_append_new(corner->points, row);
  isl_point_free(point);
  return isl_stat_ok;
}

// The points near the first, in the plane of the first two indices, each followed by its time.
static json_t *corner_json(const System *system, const Mapping *mapping, VariableId variable) {
  Corner corner = {system, mapping->time[variable], json_array()};
  isl_set *points = restricted(system, system->variables.items[variable].domain, system->binding);
  isl_point *first = isl_set_sample_point(isl_set_lexmin(isl_set_copy(points)));
  for (uint32_t index = 0; !isl_point_is_void(first) && index < index_count(system, variable);
       index++) {
    isl_val *start = isl_point_get_coordinate_val(first, isl_dim_set, (int)index);
    unsigned long reach = index < 2 ? CORNER_SIDE - 1 : 0;
    points = isl_set_lower_bound_val(points, isl_dim_set, index,
                                     isl_val_sub_ui(isl_val_copy(start), reach));
    points = isl_set_upper_bound_val(points, isl_dim_set, index, isl_val_add_ui(start, reach));
  }
  isl_set_foreach_point(points, add_point, &corner);
  isl_point_free(first);
  isl_set_free(points);
  return json_pack("{siso}", "variable", (int)variable, "points", corner.points);
}

static json_t *corners_json(const System *system, const Mapping *mapping) {
  json_t *list = json_array();
  size_t most = mapping->timing_class > TIMING_SHIFTED ? MOST_CORNERS : 1;
  for (VariableId variable = 0; variable < system->variables.count; variable++)
    if (json_array_size(list) < most && variable_computes(system, variable) &&
        index_count(system, variable))
      json_array_append_new(list, corner_json(system, mapping, variable));
  return list;
}

static json_t *array_json(const SystolicArray *array) {
  if (!array->tasks)
    return json_null();
  double slots = (double)array->cells[0] * array->cells[1] * (double)array->steps;
  return json_pack("{sisis[II]s[ii]sIsIsf}", "rows", (int)array->cells[0], "columns",
                   (int)array->cells[1], "tiles", (json_int_t)array->tiles[0],
                   (json_int_t)array->tiles[1], "skews", (int)array->skews[0], (int)array->skews[1],
                   "steps", (json_int_t)array->steps, "points", (json_int_t)array->points,
                   "utilization", slots > 0 ? (double)array->points / slots : 0);
}

json_t *systolic_json(const Systolic *systolic) {
  static const char *const classes[] = {[TIMING_LINEAR] = "linear",
                                        [TIMING_SHIFTED] = "shifted linear",
                                        [TIMING_VARIABLE_DEPENDENT] = "variable-dependent",
                                        [TIMING_MULTIDIMENSIONAL] = "multidimensional"};
  Arena *arena = arena_create();
  const System *system = systolic->system;
  const Mapping *mapping = &systolic->mapping;
  const CellAllocation *allocation = &mapping->allocation;
  json_t *whole = json_pack(
      "{sssbsososososososososo}", "class", classes[mapping->timing_class], "given",
      mapping->is_given, "parameters", parameters_json(system), "steps",
      steps_json(system, mapping), "variables", variables_json(arena, systolic), "dependences",
      dependences_json(arena, system, mapping), "equations",
      equations_json(arena, &systolic->basis), "projection",
      mapping->place ? integers_json(allocation->projection, allocation->axis_count + 1)
                     : json_null(),
      "array", array_json(&systolic->array), "why_no_array",
      text_or_null(systolic->array.refusal ? systolic->array.refusal : mapping->why_no_array),
      "corners", corners_json(system, mapping));
  ASSERT(whole);
  arena_destroy(arena);
  return whole;
}
