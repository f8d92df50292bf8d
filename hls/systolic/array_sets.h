// Sets and functions of the points of cells. Unless it says so, no function here takes an isl
// object that it is given, and those that it returns belong to the pool.
#pragma once

#include "systolic/array_cell.h"

typedef VECTOR(isl_set *) SetVector;

typedef struct {
  Arena *arena;
  const System *system;
  SetVector sets;
  VECTOR(isl_multi_aff *) functions;
  const char *refusal; // the first reason why the system has no array, or NULL
} SetPool;

void pool_free(const SetPool *pool);
void pool_refuse(SetPool *pool, const char *reason);
// These two take their argument.
isl_set *keep_set(SetPool *pool, isl_set *set);
isl_multi_aff *keep_function(SetPool *pool, isl_multi_aff *function);

isl_set *set_meet(SetPool *pool, isl_set *left, isl_set *right);
isl_set *set_preimage(SetPool *pool, isl_set *set, isl_multi_aff *function);
SetVector convex_parts(SetPool *pool, isl_set *set);
// For the caller to free.
isl_map *function_graph(isl_multi_aff *function);
isl_set *set_image(SetPool *pool, isl_set *set, isl_multi_aff *function);
isl_multi_aff *compose_functions(SetPool *pool, isl_multi_aff *outer, isl_multi_aff *inner);

// Takes over the map. Where that is no affine function, refuses and gives zero.
isl_multi_aff *as_function(SetPool *pool, isl_map *map, const char *reason);
// These two give the parameters their values, and drop the names of tuples.
isl_set *bound_set(SetPool *pool, isl_set *set);
isl_multi_aff *bound_function(SetPool *pool, isl_multi_aff *function);

// In plain integers. These refuse what has no such form.
PointForm form_of(SetPool *pool, isl_multi_aff *function, uint32_t row);
PointRegion region_of(SetPool *pool, isl_set *set);
Polytope convex_polytope(SetPool *pool, isl_set *set);
void find_bounds(SetPool *pool, isl_set *set, int64_t *low, int64_t *high);
// In time that does not grow with the steps.
uint64_t count_points(SetPool *pool, isl_set *set);
