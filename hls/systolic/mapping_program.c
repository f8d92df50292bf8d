// Gathers an integer program's constraints, and has isl solve it.
#include "systolic/mapping_program.h"

#include "systolic/mapping_dependences.h"

#include <isl/ilp.h>
#include <isl/mat.h>
#include <isl/point.h>
#include <isl/space.h>
#include <isl/val.h>

// Each of isl's operations takes longer in a larger program, so their quota is not enough.
enum { MOST_UNKNOWNS = 500 };

uint32_t add_unknowns(IntegerProgram *program, uint32_t count) {
  if (program->last_unknown + count > MOST_UNKNOWNS)
    fail_at(program->system->location,
            "the search for a schedule is past the limit of %d unknowns\ngive one with --schedule, "
            "or use fewer variables",
            MOST_UNKNOWNS);
  program->last_unknown += count;
  return program->last_unknown - count + 1;
}

void require_zero(IntegerProgram *program, Terms sum) { PUSH(program->arena, &program->zero, sum); }

void require_not_negative(IntegerProgram *program, Terms sum) {
  PUSH(program->arena, &program->not_negative, sum);
}

// Each row constrains the function's columns.
static void require_rows(IntegerProgram *program, isl_mat *rows, Terms function,
                         void (*require)(IntegerProgram *, Terms)) {
  for (int row = 0; row < isl_mat_rows(rows); row++) {
    Terms sum = {0};
    FOR_EACH (term, function) {
      int64_t weight =
          whole_number(program->system, isl_mat_get_element_val(rows, row, (int)term->column));
      int64_t factor;
      if (__builtin_mul_overflow(weight, term->factor, &factor))
        fail_at(program->system->location, "the system's coefficients are too large to schedule");
      PUSH(program->arena, &sum, (Term){term->unknown, factor, 0});
    }
    require(program, sum);
  }
  isl_mat_free(rows);
}

void require_not_negative_on(IntegerProgram *program, isl_set *points, Terms function) {
  if (isl_set_is_empty(points)) {
    isl_set_free(points);
    return;
  }
  isl_basic_set *cone = isl_set_coefficients(isl_set_remove_divs(points));
  require_rows(
      program,
      isl_basic_set_equalities_matrix(cone, isl_dim_set, isl_dim_div, isl_dim_param, isl_dim_cst),
      function, require_zero);
  require_rows(
      program,
      isl_basic_set_inequalities_matrix(cone, isl_dim_set, isl_dim_div, isl_dim_param, isl_dim_cst),
      function, require_not_negative);
  isl_basic_set_free(cone);
}

static isl_mat *matrix_of(const IntegerProgram *program, const Terms *sums, uint32_t count) {
  isl_ctx *isl = program->system->isl;
  isl_mat *matrix = isl_mat_add_zero_rows(isl_mat_alloc(isl, 0, program->last_unknown + 1), count);
  for (int row = 0; row < (int)count; row++)
    FOR_EACH (term, sums[row]) {
      isl_val *sum = isl_val_add(isl_mat_get_element_val(matrix, row, (int)term->unknown),
                                 isl_val_int_from_si(isl, term->factor));
      matrix = isl_mat_set_element_val(matrix, row, (int)term->unknown, sum);
    }
  return matrix;
}

// One coordinate at a time, since the numbers in the cuts of isl's lexmin may grow without end.
// The first few mostly decide the rest, which dropping redundant constraints brings to light.
// Takes the set. The point is void if there is none.
static isl_point *least_point(isl_set *points) {
  int count = isl_set_is_empty(points) ? 0 : isl_set_dim(points, isl_dim_set);
  for (int index = 0; index < count; index++) {
    isl_val *value = isl_set_plain_get_val_if_fixed(points, isl_dim_set, (unsigned)index);
    if (isl_val_is_nan(value))
      points = isl_set_remove_redundancies(isl_set_fix_val(
          points, isl_dim_set, (unsigned)index, isl_set_dim_min_val(isl_set_copy(points), index)));
    isl_val_free(value);
  }
  return isl_set_sample_point(points);
}

int64_t *least_solution(const IntegerProgram *program) {
  isl_ctx *isl = program->system->isl;
  isl_basic_set *solutions = isl_basic_set_from_constraint_matrices(
      isl_space_set_alloc(isl, 0, program->last_unknown),
      matrix_of(program, program->zero.items, program->zero.count),
      matrix_of(program, program->not_negative.items, program->not_negative.count), isl_dim_cst,
      isl_dim_param, isl_dim_set, isl_dim_div);
  isl_point *least = least_point(isl_set_from_basic_set(solutions));
  int64_t *values = NULL;
  if (!isl_point_is_void(least)) {
    values = NEW_ARRAY(program->arena, int64_t, program->last_unknown + 1);
    values[UNKNOWN_ONE] = 1;
    for (uint32_t unknown = 1; unknown <= program->last_unknown; unknown++)
      values[unknown] = whole_number(
          program->system, isl_point_get_coordinate_val(least, isl_dim_set, (int)unknown - 1));
  }
  isl_point_free(least);
  return values;
}
