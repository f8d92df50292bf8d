#include "systolic/mapping_storage.h"

#include <isl/ilp.h>
#include <isl/val.h>

static isl_map *time_map(const Mapping *mapping, VariableId variable) {
  return isl_map_from_multi_aff(isl_multi_aff_copy(mapping->time[variable]));
}

// The differences between points of which one is written while the other's value is still needed.
static isl_set *clashes(const System *system, const Mapping *mapping, VariableId variable) {
  isl_map *written = isl_map_intersect_domain(
      time_map(mapping, variable),
      restricted(system, system->variables.items[variable].domain, system->binding));
  isl_map *overlap = isl_map_lex_ge_map(isl_map_copy(written), isl_map_copy(written));
  FOR_EACH (dependence, mapping->dependences) {
    if (dependence->read != variable)
      continue;
    isl_map *no_later =
        isl_map_lex_ge_map(time_map(mapping, dependence->reader), isl_map_copy(written));
    if (dependence->reader == variable) { // a point may replace what it has just read
      isl_map *itself = isl_map_identity(isl_map_get_space(no_later));
      no_later = isl_map_subtract(no_later, itself);
    }
    overlap = isl_map_union(
        overlap, isl_map_apply_range(isl_map_reverse(isl_map_copy(dependence->pairs)), no_later));
  }
  overlap = isl_map_intersect(overlap, isl_map_lex_le_map(isl_map_copy(written), written));
  return isl_map_deltas(overlap);
}

// Each modulus parts the points that clash and agree in the indices taken before it. Returns the
// words that they make.
static double successive_moduli(const System *system, isl_set *differences, bool is_reversed,
                                int64_t *moduli) {
  int count = isl_set_dim(differences, isl_dim_set);
  double words = 1;
  isl_set *left = isl_set_copy(differences);
  for (int taken = 0; taken < count; taken++) {
    int index = is_reversed ? count - 1 - taken : taken;
    moduli[index] = 1;
    if (!isl_set_is_empty(left))
      moduli[index] += whole_number(
          system, isl_val_max(isl_set_dim_max_val(isl_set_copy(left), index),
                              isl_val_neg(isl_set_dim_min_val(isl_set_copy(left), index))));
    words *= (double)moduli[index];
    left = isl_set_fix_si(left, isl_dim_set, (unsigned)index, 0);
  }
  isl_set_free(left);
  return words;
}

static int64_t *storage_moduli(Arena *arena, const System *system, const Mapping *mapping,
                               VariableId variable) {
  isl_set *differences = clashes(system, mapping, variable);
  int64_t *forward = NEW_ARRAY(arena, int64_t, index_count(system, variable) + 1);
  int64_t *backward = NEW_ARRAY(arena, int64_t, index_count(system, variable) + 1);
  bool is_forward = successive_moduli(system, differences, false, forward) <=
                    successive_moduli(system, differences, true, backward);
  isl_set_free(differences);
  return is_forward ? forward : backward;
}

int64_t **fold_storage(Arena *arena, const System *system, const Mapping *mapping) {
  int64_t **moduli = NEW_ARRAY(arena, int64_t *, system->variables.count);
  for (VariableId variable = 0; variable < system->variables.count; variable++)
    if (variable_is_local(system, variable))
      moduli[variable] = storage_moduli(arena, system, mapping, variable);
  return moduli;
}
