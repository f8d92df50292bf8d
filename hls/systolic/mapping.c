// Maps a system: takes the user's choices, and finds the rest.
#include "systolic/mapping.h"

#include "support/printable.h"
#include "systolic/effort.h"
#include "systolic/mapping_allocation.h"
#include "systolic/mapping_storage.h"

#include <isl/space.h>
#include <string.h>

// The list ends where the text does, or at one of `ends`.
static Forms read_option(Arena *arena, const System *system, VariableId variable,
                         const char *option, const char *text, const char *ends) {
  Forms forms = read_forms(arena, system, variable, &text);
  const Variable *named = &system->variables.items[variable];
  if (!forms.count || !strchr(ends, *text))
    fail_at(named->location,
            "%s is not understood %s%s%s\nwrite sums of whole multiples of the parameters and of "
            "the indices of '%s', with commas between them",
            option, *text ? "from '" : "at its end", text_printable(arena, text), *text ? "'" : "",
            named->name);
  return forms;
}

static void set_time(Arena *arena, const System *system, Timing *timing, VariableId variable,
                     const char *text) {
  Forms forms = read_option(arena, system, variable, "--schedule", text, ";");
  if (timing->count && timing->count != forms.count)
    fail_at(system->variables.items[variable].location,
            "--schedule gives the times different numbers of dimensions");
  while (timing->count < forms.count)
    PUSH(arena, timing, NEW_ARRAY(arena, Form, system->variables.count));
  for (uint32_t dimension = 0; dimension < forms.count; dimension++)
    timing->items[dimension][variable] = forms.items[dimension];
}

// The text of each variable's time, and after them that for the ones not named.
static const char **split_schedule(Arena *arena, const System *system, const char *text) {
  uint32_t count = system->variables.count;
  const char **parts = NEW_ARRAY(arena, const char *, count + 1);
  for (; *(text += strspn(text, "; \t\r\n")); text += strcspn(text, ";")) {
    size_t length = name_length(text);
    const char *colon = text + length + strspn(text + length, " \t\r\n");
    VariableId variable = count;
    if (*colon == ':') {
      variable = variable_named(system, text, length);
      if (variable == count || !variable_is_local(system, variable))
        fail_at(system->location, "--schedule names '%.*s', which is not a local variable",
                (int)length, text);
      text = colon + 1;
    }
    if (parts[variable])
      fail_at(system->location, "--schedule gives a variable two times");
    parts[variable] = text;
  }
  return parts;
}

static Timing given_timing(Arena *arena, const System *system, const char *text) {
  const char **parts = split_schedule(arena, system, text);
  bool has_only_pipes = true;
  for (VariableId variable = 0; variable < system->variables.count; variable++)
    has_only_pipes &= !variable_computes(system, variable) || variable_is_pipe(system, variable);
  Timing timing = {0};
  for (VariableId variable = 0; variable < system->variables.count; variable++) {
    const char *part = parts[variable];
    bool follows = !variable_computes(system, variable) ||
                   (!has_only_pipes && variable_is_pipe(system, variable));
    if (!part && follows)
      continue;
    if (!part)
      part = parts[system->variables.count];
    const Variable *named = &system->variables.items[variable];
    if (!part)
      fail_at(named->location, "--schedule gives '%s' no time\nadd \"; %s: TIME\"", named->name,
              named->name);
    set_time(arena, system, &timing, variable, part);
  }
  if (!timing.count)
    fail_at(system->location, "the system has no recurrence to schedule\nleave out --schedule");
  check_timing(arena, system, timing, "--schedule");
  return timing;
}

// An entry for each index of the variables that compute.
static Forms read_square(Arena *arena, const System *system, const char *option, const char *text) {
  Forms forms = {0};
  for (VariableId variable = 0; variable < system->variables.count; variable++) {
    if (!variable_computes(system, variable))
      continue;
    if (!forms.count)
      forms = read_option(arena, system, variable, option, text, "");
    const Variable *named = &system->variables.items[variable];
    if (forms.count != index_count(system, variable))
      fail_at(named->location, "%s needs an entry for each index of '%s': %u, not %u", option,
              named->name, index_count(system, variable), forms.count);
  }
  if (!forms.count)
    fail_at(system->location, "the system has no recurrence to map\nleave out %s", option);
  return forms;
}

static const int64_t *given_projection(Arena *arena, const System *system, const char *text) {
  Forms forms = read_square(arena, system, "--projection", text);
  int64_t *projection = NEW_ARRAY(arena, int64_t, forms.count);
  bool is_zero = true, is_constant = true;
  for (uint32_t index = 0; index < forms.count; index++) {
    projection[index] = forms.items[index][0];
    is_zero &= !projection[index];
    for (uint32_t column = 1; column < first_index_column(system) + forms.count; column++)
      is_constant &= !forms.items[index][column];
  }
  if (is_zero || !is_constant)
    fail_at(system->location, "--projection must be a direction: whole numbers, not all zero");
  return projection;
}

static Timing timing_of_basis(Arena *arena, const System *system, Form time) {
  Timing timing = find_shifts(arena, system, time + first_index_column(system));
  if (timing.count)
    return timing;
  PUSH(arena, &timing, NEW_ARRAY(arena, Form, system->variables.count));
  for (VariableId variable = 0; variable < system->variables.count; variable++)
    if (variable_computes(system, variable))
      timing.items[0][variable] = time;
  check_timing(arena, system, timing, "--basis");
  return timing;
}

static isl_multi_aff *place_function(Arena *arena, const System *system,
                                     const CellAllocation *allocation, VariableId variable) {
  isl_multi_aff *place =
      isl_multi_aff_zero(isl_space_from_domain(variable_space(system, variable)));
  for (uint32_t axis = 0; axis < allocation->axis_count; axis++)
    place = isl_multi_aff_flat_range_product(
        place,
        isl_multi_aff_from_aff(linear_function(arena, system, variable, allocation->axes[axis])));
  return place;
}

static void fill_functions(Arena *arena, const System *system, Timing timing, Mapping *mapping) {
  mapping->time = NEW_ARRAY(arena, isl_multi_aff *, system->variables.count);
  if (!mapping->why_no_array)
    mapping->place = NEW_ARRAY(arena, isl_multi_aff *, system->variables.count);
  for (VariableId variable = 0; variable < system->variables.count; variable++) {
    VariableKind kind = system->variables.items[variable].kind;
    if (kind != VARIABLE_INPUT)
      mapping->time[variable] = time_function(system, timing, variable);
    if (kind == VARIABLE_LOCAL && mapping->place)
      mapping->place[variable] = place_function(arena, system, &mapping->allocation, variable);
  }
}

Mapping map_system(Arena *arena, const System *system, const MappingRequest *request) {
  if (request->basis && (request->schedule || request->projection))
    fail_usage("--basis gives both the schedule and the projection\nleave out --%s",
               request->schedule ? "schedule" : "projection");
  CellRequest cells = {.rows = request->rows, .columns = request->columns};
  effort_begin(EFFORT_SCHEDULING, system->location);
  Timing timing;
  if (request->basis) {
    Forms basis = read_square(arena, system, "--basis", request->basis);
    timing = timing_of_basis(arena, system, basis.items[0]);
    cells.axes = basis.items + 1;
  } else {
    timing = request->schedule ? given_timing(arena, system, request->schedule)
                               : find_timing(arena, system);
  }
  effort_begin(EFFORT_MAPPING, system->location);
  complete_timing(arena, system, timing);
  check_timing(arena, system, timing, NULL);
  if (request->projection)
    cells.projection = given_projection(arena, system, request->projection);
  Mapping mapping = {.timing_class = classify_timing(system, timing),
                     .is_given = request->schedule || request->basis};
  mapping.why_no_array = allocate_cells(arena, system, timing, &cells, &mapping.allocation);
  const char *option = request->basis ? "--basis" : "--projection";
  if (mapping.why_no_array && (request->basis || request->projection))
    fail_at(system->location, "%s gives the system no array: %s\nleave out %s", option,
            mapping.why_no_array, option);
  fill_functions(arena, system, timing, &mapping);
  mapping.dependences =
      merge_alike(arena, system, find_dependences(arena, system, system->binding, true));
  mapping.moduli = fold_storage(arena, system, &mapping);
  return mapping;
}
