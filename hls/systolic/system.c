#include "systolic/system.h"

#include <isl/ilp.h>
#include <isl/val.h>

isl_set *system_bind_set(const System *system, isl_set *set) {
  return isl_set_project_out_all_params(
      isl_set_intersect_params(set, isl_set_copy(system->binding)));
}

isl_map *system_bind_map(const System *system, isl_map *map) {
  return isl_map_project_out_all_params(
      isl_map_intersect_params(map, isl_set_copy(system->binding)));
}

int64_t take_integer(isl_val *value) {
  int64_t integer = isl_val_get_num_si(value);
  isl_val_free(value);
  return integer;
}

static int64_t take_coordinate(isl_val *value) {
  const double limit = 0x1p60;
  double rough = isl_val_get_d(value);
  int64_t number = rough > limit    ? (int64_t)limit
                   : rough < -limit ? (int64_t)-limit
                                    : isl_val_get_num_si(value);
  isl_val_free(value);
  return number;
}

Hull system_hull(Arena *arena, const System *system, isl_set *set) {
  isl_set *bound = system_bind_set(system, isl_set_copy(set));
  uint32_t count = (uint32_t)isl_set_dim(bound, isl_dim_set);
  Hull hull = {count, NEW_ARRAY(arena, int64_t, count), NEW_ARRAY(arena, int64_t, count),
               !isl_set_is_empty(bound)};
  for (uint32_t index = 0; index < count && hull.size; index++) {
    hull.least[index] = take_coordinate(isl_set_dim_min_val(isl_set_copy(bound), (int)index));
    hull.extent[index] = take_coordinate(isl_set_dim_max_val(isl_set_copy(bound), (int)index)) -
                         hull.least[index] + 1;
    if (__builtin_mul_overflow(hull.size, hull.extent[index], &hull.size))
      hull.size = UINT64_MAX;
  }
  isl_set_free(bound);
  return hull;
}
