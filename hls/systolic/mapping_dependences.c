// Builds the reduced dependence graph, and answers the small questions that its users share.
#include "systolic/mapping_dependences.h"

#include "support/number.h"

#include <isl/ilp.h>
#include <isl/space.h>
#include <isl/val.h>
#include <string.h>

int64_t whole_number(const System *system, isl_val *value) {
  const long limit = 1L << 48;
  if (isl_val_is_int(value) != isl_bool_true || isl_val_cmp_si(value, limit) > 0 ||
      isl_val_cmp_si(value, -limit) < 0)
    fail_at(system->location, "the system's domains or times are unbounded or beyond 2^48");
  int64_t number = isl_val_get_num_si(value);
  isl_val_free(value);
  return number;
}

isl_set *restricted(const System *system, isl_set *points, isl_set *parameters) {
  return isl_set_align_params(
      isl_set_intersect_params(isl_set_copy(points), isl_set_copy(parameters)),
      isl_set_get_space(system->context));
}

isl_space *variable_space(const System *system, VariableId variable) {
  return isl_space_align_params(isl_set_get_space(system->variables.items[variable].domain),
                                isl_set_get_space(system->context));
}

bool function_range(const System *system, isl_set *points, isl_aff *function, int64_t range[2]) {
  if (isl_set_is_empty(points))
    return false;
  range[0] = whole_number(system, isl_set_min_val(points, function));
  range[1] = whole_number(system, isl_set_max_val(points, function));
  return true;
}

bool equation_is_boundary(const System *system, const Equation *equation) {
  return !equation->reads.count ||
         (!equation->body &&
          system->variables.items[equation->reads.items[0].variable].kind == VARIABLE_INPUT);
}

bool variable_computes(const System *system, VariableId variable) {
  if (!variable_is_local(system, variable))
    return false;
  FOR_EACH (equation, system->equations)
    if (equation->variable == variable && !equation_is_boundary(system, equation))
      return true;
  return false;
}

bool variable_is_pipe(const System *system, VariableId variable) {
  FOR_EACH (equation, system->equations)
    if (equation->variable == variable && !equation_is_boundary(system, equation) &&
        (equation->body || equation->reads.items[0].variable != variable))
      return false;
  return true;
}

isl_set *computing_points(const System *system, VariableId variable, isl_set *parameters) {
  isl_set *points = isl_set_empty(variable_space(system, variable));
  FOR_EACH (equation, system->equations)
    if (equation->variable == variable && !equation_is_boundary(system, equation))
      points = isl_set_union(points, restricted(system, equation->domain, parameters));
  return isl_set_coalesce(points);
}

static int64_t *constant_distance(Arena *arena, const System *system, isl_map *pairs) {
  int count = isl_map_dim(pairs, isl_dim_in);
  if (count != isl_map_dim(pairs, isl_dim_out))
    return NULL;
  isl_map *unnamed =
      isl_map_reset_tuple_id(isl_map_reset_tuple_id(isl_map_copy(pairs), isl_dim_in), isl_dim_out);
  isl_set *distances = isl_set_detect_equalities(isl_map_deltas(isl_map_reverse(unnamed)));
  int64_t *distance = NEW_ARRAY(arena, int64_t, (size_t)count + 1);
  for (int index = 0; distance && index < count; index++) {
    isl_val *value = isl_set_plain_get_val_if_fixed(distances, isl_dim_set, (unsigned)index);
    if (isl_val_is_int(value))
      distance[index] = whole_number(system, isl_val_copy(value));
    else
      distance = NULL;
    isl_val_free(value);
  }
  isl_set_free(distances);
  return distance;
}

Dependences find_dependences(Arena *arena, const System *system, isl_set *parameters,
                             bool includes_inputs) {
  Dependences all = {0};
  FOR_EACH (equation, system->equations)
    FOR_EACH (read, equation->reads) {
      if (!includes_inputs && system->variables.items[read->variable].kind == VARIABLE_INPUT)
        continue;
      isl_map *pairs =
          isl_map_intersect_domain(isl_map_from_multi_aff(isl_multi_aff_copy(read->point)),
                                   restricted(system, equation->domain, parameters));
      pairs = isl_map_align_params(pairs, isl_set_get_space(system->context));
      if (isl_map_is_empty(pairs))
        isl_map_free(pairs);
      else
        PUSH(arena, &all,
             (Dependence){equation->variable, read->variable, equation, read->point, pairs,
                          constant_distance(arena, system, pairs)});
    }
  return all;
}

static bool are_alike(const System *system, const Dependence *one, const Dependence *other) {
  if (one->reader != other->reader || one->read != other->read)
    return false;
  if (one->distance && other->distance)
    return memcmp(one->distance, other->distance,
                  index_count(system, one->read) * sizeof *one->distance) == 0;
  return isl_multi_aff_plain_is_equal(one->point, other->point) == isl_bool_true;
}

Dependences merge_alike(Arena *arena, const System *system, Dependences all) {
  Dependences merged = {0};
  FOR_EACH (dependence, all) {
    uint32_t index = 0;
    while (index < merged.count && !are_alike(system, &merged.items[index], dependence))
      index++;
    if (index == merged.count)
      PUSH(arena, &merged, *dependence);
    else
      merged.items[index].pairs = isl_map_union(merged.items[index].pairs, dependence->pairs);
  }
  FOR_EACH (dependence, merged)
    dependence->pairs = isl_map_coalesce(dependence->pairs);
  return merged;
}

// Takes the pairs.
static void add_part(Arena *arena, Dependences *parts, Dependence whole, isl_map *pairs) {
  whole.pairs = pairs;
  if (isl_map_is_empty(pairs))
    isl_map_free(pairs);
  else
    PUSH(arena, parts, whole);
}

Dependences split_by_level(Arena *arena, Dependences all) {
  Dependences parts = {0};
  FOR_EACH (dependence, all) {
    isl_map *rest = dependence->pairs;
    int shared = MIN(isl_map_dim(rest, isl_dim_in), isl_map_dim(rest, isl_dim_out));
    for (int index = 0; index < shared; index++) {
      add_part(arena, &parts, *dependence,
               isl_map_order_gt(isl_map_copy(rest), isl_dim_in, index, isl_dim_out, index));
      add_part(arena, &parts, *dependence,
               isl_map_order_lt(isl_map_copy(rest), isl_dim_in, index, isl_dim_out, index));
      rest = isl_map_equate(rest, isl_dim_in, index, isl_dim_out, index);
    }
    add_part(arena, &parts, *dependence, rest);
  }
  return parts;
}

void dependences_free(Dependences dependences) {
  FOR_EACH (dependence, dependences)
    isl_map_free(dependence->pairs);
}
