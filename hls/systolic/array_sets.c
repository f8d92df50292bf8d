#include "systolic/array_sets.h"

#include "support/number.h"

#include <isl/constraint.h>
#include <isl/ilp.h>
#include <isl/val.h>

void pool_free(const SetPool *pool) {
  FOR_EACH (set, pool->sets)
    isl_set_free(*set);
  FOR_EACH (function, pool->functions)
    isl_multi_aff_free(*function);
}

void pool_refuse(SetPool *pool, const char *reason) {
  pool->refusal = pool->refusal ? pool->refusal : reason;
}

isl_set *keep_set(SetPool *pool, isl_set *set) {
  ASSERT(set);
  PUSH(pool->arena, &pool->sets, set);
  return set;
}

isl_multi_aff *keep_function(SetPool *pool, isl_multi_aff *function) {
  ASSERT(function);
  PUSH(pool->arena, &pool->functions, function);
  return function;
}

static int64_t take_index(SetPool *pool, isl_val *value) {
  bool fits = isl_val_is_int(value) && isl_val_cmp_si(value, INT32_MAX) <= 0 &&
              isl_val_cmp_si(value, -INT32_MAX) >= 0;
  int64_t integer = fits ? isl_val_get_num_si(value) : 0;
  if (!fits)
    pool_refuse(pool, "an index is a fraction, or has more than 32 bits");
  isl_val_free(value);
  return integer;
}

isl_set *set_meet(SetPool *pool, isl_set *left, isl_set *right) {
  return keep_set(pool, isl_set_intersect(isl_set_copy(left), isl_set_copy(right)));
}

isl_set *set_preimage(SetPool *pool, isl_set *set, isl_multi_aff *function) {
  return keep_set(pool,
                  isl_set_preimage_multi_aff(isl_set_copy(set), isl_multi_aff_copy(function)));
}

isl_map *function_graph(isl_multi_aff *function) {
  return isl_map_from_multi_aff(isl_multi_aff_copy(function));
}

isl_set *set_image(SetPool *pool, isl_set *set, isl_multi_aff *function) {
  return keep_set(pool, isl_set_apply(isl_set_copy(set), function_graph(function)));
}

isl_multi_aff *compose_functions(SetPool *pool, isl_multi_aff *outer, isl_multi_aff *inner) {
  return keep_function(
      pool, isl_multi_aff_pullback_multi_aff(isl_multi_aff_copy(outer), isl_multi_aff_copy(inner)));
}

static isl_stat take_piece(isl_set *domain, isl_multi_aff *function, void *result) {
  isl_set_free(domain);
  *(isl_multi_aff **)result = function;
  return isl_stat_ok;
}

isl_multi_aff *as_function(SetPool *pool, isl_map *map, const char *reason) {
  isl_multi_aff *function = NULL;
  if (isl_map_is_single_valued(map)) {
    isl_pw_multi_aff *pieces = isl_pw_multi_aff_from_map(isl_map_copy(map));
    if (isl_pw_multi_aff_n_piece(pieces) == 1)
      isl_pw_multi_aff_foreach_piece(pieces, take_piece, (void *)&function);
    isl_pw_multi_aff_free(pieces);
  }
  if (!function || isl_multi_aff_involves_locals(function)) {
    pool_refuse(pool, reason);
    isl_multi_aff_free(function);
    function = isl_multi_aff_zero(isl_map_get_space(map));
  }
  isl_map_free(map);
  return keep_function(pool, function);
}

isl_set *bound_set(SetPool *pool, isl_set *set) {
  return keep_set(pool, isl_set_reset_tuple_id(system_bind_set(pool->system, isl_set_copy(set))));
}

isl_multi_aff *bound_function(SetPool *pool, isl_multi_aff *function) {
  isl_map *map = system_bind_map(pool->system, function_graph(function));
  map = isl_map_reset_tuple_id(isl_map_reset_tuple_id(map, isl_dim_in), isl_dim_out);
  return as_function(pool, map, "a subscript divides an index");
}

PointForm form_of(SetPool *pool, isl_multi_aff *function, uint32_t row) {
  isl_aff *value = isl_multi_aff_get_at(function, (int)row);
  PointForm form = {.constant = take_index(pool, isl_aff_get_constant_val(value))};
  for (int axis = 0; axis < AXIS_COUNT; axis++)
    form.of[axis] = take_index(pool, isl_aff_get_coefficient_val(value, isl_dim_in, axis));
  isl_aff_free(value);
  return form;
}

static Polytope polytope_of(SetPool *pool, isl_basic_set *set) {
  Polytope polytope = {0};
  if (isl_basic_set_dim(set, isl_dim_div)) {
    pool_refuse(pool, "a domain has gaps between its points");
    return polytope;
  }
  isl_constraint_list *list = isl_basic_set_get_constraint_list(set);
  for (int index = 0; index < isl_constraint_list_size(list); index++) {
    isl_constraint *constraint = isl_constraint_list_get_at(list, index);
    isl_multi_aff *value = isl_multi_aff_from_aff(isl_constraint_get_aff(constraint));
    PUSH(pool->arena, &polytope,
         (PointTest){form_of(pool, keep_function(pool, value), 0),
                     isl_constraint_is_equality(constraint)});
    isl_constraint_free(constraint);
  }
  isl_constraint_list_free(list);
  return polytope;
}

SetVector convex_parts(SetPool *pool, isl_set *set) {
  SetVector parts = {0};
  isl_set *simple = isl_set_coalesce(isl_set_detect_equalities(isl_set_copy(set)));
  isl_basic_set_list *list = isl_set_get_basic_set_list(keep_set(pool, simple));
  for (int index = 0; index < isl_basic_set_list_size(list); index++) {
    isl_set *part = keep_set(pool, isl_set_from_basic_set(isl_basic_set_list_get_at(list, index)));
    if (!isl_set_is_empty(part))
      PUSH(pool->arena, &parts, part);
  }
  isl_basic_set_list_free(list);
  return parts;
}

PointRegion region_of(SetPool *pool, isl_set *set) {
  PointRegion region = {0};
  isl_basic_set_list *list = isl_set_get_basic_set_list(set);
  for (int index = 0; index < isl_basic_set_list_size(list); index++) {
    isl_basic_set *part = isl_basic_set_list_get_at(list, index);
    PUSH(pool->arena, &region, polytope_of(pool, part));
    isl_basic_set_free(part);
  }
  isl_basic_set_list_free(list);
  return region;
}

Polytope convex_polytope(SetPool *pool, isl_set *set) {
  PointRegion region = region_of(pool, set);
  ASSERT(region.count == 1);
  return region.items[0];
}

void find_bounds(SetPool *pool, isl_set *set, int64_t *low, int64_t *high) {
  for (int axis = 0; axis < AXIS_COUNT; axis++) {
    low[axis] = take_index(pool, isl_set_dim_min_val(isl_set_copy(set), axis));
    high[axis] = take_index(pool, isl_set_dim_max_val(isl_set_copy(set), axis));
  }
}

static int64_t divide_down(int64_t dividend, int64_t divisor) {
  return (dividend / divisor) - (dividend % divisor < 0);
}

// Of those from `first` to `last`, at which a place lies in the polytope.
static int64_t count_steps(Polytope polytope, int64_t row, int64_t column, int64_t first,
                           int64_t last) {
  FOR_EACH (test, polytope) {
    const PointForm *form = &test->form;
    int64_t rest = (form->of[AXIS_ROW] * row) + (form->of[AXIS_COLUMN] * column) + form->constant;
    for (int sign = 1; sign >= (test->is_equality ? -1 : 1); sign -= 2) {
      int64_t factor = sign * form->of[AXIS_STEP];
      if (factor > 0)
        first = MAX(first, -divide_down(sign * rest, factor));
      else if (factor < 0)
        last = MIN(last, divide_down(sign * rest, -factor));
      else if (sign * rest < 0)
        return 0;
    }
  }
  return MAX(last - first + 1, 0);
}

uint64_t count_points(SetPool *pool, isl_set *set) {
  int64_t low[AXIS_COUNT], high[AXIS_COUNT];
  uint64_t count = 0;
  if (isl_set_is_empty(set))
    return 0;
  find_bounds(pool, set, low, high);
  PointRegion parts = region_of(pool, keep_set(pool, isl_set_make_disjoint(isl_set_copy(set))));
  FOR_EACH (part, parts)
    for (int64_t row = low[AXIS_ROW]; row <= high[AXIS_ROW]; row++)
      for (int64_t column = low[AXIS_COLUMN]; column <= high[AXIS_COLUMN]; column++)
        count += (uint64_t)count_steps(*part, row, column, low[AXIS_STEP], high[AXIS_STEP]);
  return count;
}
