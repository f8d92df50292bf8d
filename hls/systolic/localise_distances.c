// Uniform dependences, and what they cost a schedule.
#include "systolic/localise_steps.h"

#include <isl/constraint.h>
#include <isl/ilp.h>
#include <isl/space.h>
#include <isl/val.h>

isl_map *nameless_reads(isl_set *domain, isl_multi_aff *point) {
  isl_map *reads = isl_map_from_multi_aff(isl_multi_aff_copy(point));
  reads = isl_map_reset_tuple_id(isl_map_reset_tuple_id(reads, isl_dim_in), isl_dim_out);
  return isl_map_intersect_domain(reads, isl_set_reset_tuple_id(isl_set_copy(domain)));
}

isl_set *uniform_distance(const System *system, isl_set *domain, isl_multi_aff *point) {
  if (isl_multi_aff_dim(point, isl_dim_in) != isl_multi_aff_dim(point, isl_dim_out))
    return NULL;
  isl_map *reads =
      isl_map_intersect_params(nameless_reads(domain, point), isl_set_copy(system->context));
  isl_set *distances = isl_set_project_out_all_params(isl_map_deltas(isl_map_reverse(reads)));
  if (!isl_set_is_empty(distances) && isl_set_is_singleton(distances))
    return distances;
  return isl_set_free(distances);
}

static int component(isl_set *distance, int index) {
  return (int)take_integer(isl_set_dim_max_val(isl_set_copy(distance), index));
}

isl_multi_aff *step_back(isl_set *domain, isl_set *distance) {
  isl_multi_aff *step = isl_multi_aff_identity_on_domain_space(isl_set_get_space(domain));
  for (int index = 0; index < isl_set_dim(domain, isl_dim_set); index++) {
    isl_aff *moved =
        isl_aff_add_constant_si(isl_multi_aff_get_at(step, index), -component(distance, index));
    step = isl_multi_aff_set_at(step, index, moved);
  }
  return step;
}

// The unknowns of the integer program: a slope for each index, its magnitude, and then a shift for
// each variable.
static isl_aff *no_unknowns(isl_set *program) {
  return isl_aff_zero_on_domain_space(isl_set_get_space(program));
}

static isl_set *require_not_negative(isl_set *program, isl_aff *value) {
  return isl_set_add_constraint(program, isl_inequality_from_aff(value));
}

static isl_set *require_order(isl_set *program, isl_set *distance, VariableId reader,
                              VariableId source) {
  int rank = isl_set_dim(distance, isl_dim_set);
  isl_aff *slack = isl_aff_add_constant_si(no_unknowns(program), -1);
  for (int index = 0; index < rank; index++)
    slack = isl_aff_add_coefficient_si(slack, isl_dim_in, index, component(distance, index));
  slack = isl_aff_add_coefficient_si(slack, isl_dim_in, 2 * rank + (int)reader, 1);
  slack = isl_aff_add_coefficient_si(slack, isl_dim_in, 2 * rank + (int)source, -1);
  return require_not_negative(program, slack);
}

static isl_set *require_dependences(const System *system, isl_set *program) {
  FOR_EACH (equation, system->equations)
    FOR_EACH (read, equation->reads) {
      if (!variable_is_local(system, equation->variable) ||
          !variable_is_local(system, read->variable))
        continue;
      isl_set *distance = uniform_distance(system, equation->domain, read->point);
      if (distance)
        program = require_order(program, distance, equation->variable, read->variable);
      isl_set_free(distance);
    }
  return program;
}

static int extent(const System *system, VariableId variable, int index) {
  enum { LONGEST = 1 << 20 };
  isl_set *domain = system_bind_set(system, isl_set_copy(system->variables.items[variable].domain));
  isl_val *most = isl_set_dim_max_val(isl_set_copy(domain), index);
  isl_val *length = isl_val_sub(most, isl_set_dim_min_val(domain, index));
  int result = isl_val_is_int(length) && isl_val_cmp_si(length, LONGEST) < 0
                   ? (int)isl_val_get_num_si(length) + 1
                   : LONGEST;
  isl_val_free(length);
  return result;
}

int64_t least_span(const System *system, VariableId main, isl_set *distance) {
  int rank = (int)index_count(system, main);
  isl_set *program = isl_set_universe(
      isl_space_set_alloc(system->isl, 0, 2 * (unsigned)rank + system->variables.count));
  program = require_dependences(system, program);
  if (distance)
    program = require_order(program, distance, main, main);
  isl_aff *span = no_unknowns(program);
  for (int index = 0; index < rank; index++) {
    span = isl_aff_add_coefficient_si(span, isl_dim_in, rank + index, extent(system, main, index));
    for (int sign = -1; sign <= 1; sign += 2) {
      isl_aff *room = isl_aff_add_coefficient_si(no_unknowns(program), isl_dim_in, rank + index, 1);
      program =
          require_not_negative(program, isl_aff_add_coefficient_si(room, isl_dim_in, index, sign));
    }
  }
  int64_t least = isl_set_is_empty(program) ? -1 : take_integer(isl_set_min_val(program, span));
  isl_set_free(program);
  isl_aff_free(span);
  return least;
}
