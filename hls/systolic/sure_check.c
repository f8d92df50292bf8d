// Turns conditions and subscripts into isl's sets and functions. Each check is made under the
// binding, and the context becomes a polyhedron round it in which all of them hold.
#include "support/text.h"
#include "systolic/sure_terms.h"

#include <inttypes.h>
#include <isl/local_space.h>
#include <isl/point.h>
#include <isl/space.h>
#include <isl/val.h>
#include <stdlib.h>

enum { MOST_PIECES = 64 };

typedef struct {
  Arena *arena;
  SureFile *file;
  System *system;
} Checker;

static isl_space *space_of(const Checker *checker, uint32_t dimensions) {
  return isl_space_add_unnamed_tuple_ui(isl_set_get_space(checker->system->binding), dimensions);
}

static _Noreturn void refuse_non_affine(const Term *term) {
  fail_at(term->location, "this is not affine\nsubscripts and conditions are sums of indices and "
                          "parameters, each times an integer");
}

// Takes the value.
static bool is_too_large(isl_val *value) {
  value = isl_val_abs(value);
  bool answer = isl_val_cmp_si(value, LARGEST_PARAMETER) > 0;
  isl_val_free(value);
  return answer;
}

static isl_aff *within_limit(const Term *term, isl_aff *function) {
  bool is_past = is_too_large(isl_aff_get_constant_val(function));
  for (enum isl_dim_type type = isl_dim_param; type <= isl_dim_in; type++)
    for (int index = 0; index < isl_aff_dim(function, type); index++)
      is_past |= is_too_large(isl_aff_get_coefficient_val(function, type, index));
  if (is_past)
    fail_at(term->location, "this is past the limit of %d for a number in a subscript or condition",
            LARGEST_PARAMETER);
  return function;
}

static isl_aff *affine(const Checker *checker, Term *term, uint32_t dimensions) {
  if (term->kind == TERM_INDEX || term->kind == TERM_PARAMETER)
    return isl_aff_var_on_domain(isl_local_space_from_space(space_of(checker, dimensions)),
                                 term->kind == TERM_INDEX ? isl_dim_set : isl_dim_param,
                                 term->number);
  isl_aff *left;
  if (term->kind == TERM_NUMBER && !term->type.is_float) {
    term->text = text_format(checker->arena, "%" PRId64 "L", term->value); // never unsigned in C
    left = isl_aff_zero_on_domain_space(space_of(checker, dimensions));
    return within_limit(term, isl_aff_set_constant_val(
                                  left, isl_val_int_from_si(checker->system->isl, term->value)));
  }
  if (!term_is(term, "+") && !term_is(term, "-") && !term_is(term, "*"))
    refuse_non_affine(term);
  left = term->operands.count > 1 ? affine(checker, term->operands.items[0], dimensions)
                                  : isl_aff_zero_on_domain_space(space_of(checker, dimensions));
  isl_aff *right = affine(checker, LAST(term->operands), dimensions);
  if (!term_is(term, "*"))
    return term_is(term, "+") ? isl_aff_add(left, right) : isl_aff_sub(left, right);
  if (!isl_aff_is_cst(left) && !isl_aff_is_cst(right))
    refuse_non_affine(term);
  return within_limit(term, isl_aff_mul(left, right));
}

static isl_set *comparison_set(const Checker *checker, Term *term, uint32_t dimensions) {
  static const struct {
    const char *symbol;
    isl_set *(*make)(isl_aff *left, isl_aff *right);
  } comparisons[] = {{"<", isl_aff_lt_set},  {"<=", isl_aff_le_set}, {">", isl_aff_gt_set},
                     {">=", isl_aff_ge_set}, {"==", isl_aff_eq_set}, {"!=", isl_aff_ne_set}};
  for (size_t index = 0; index < COUNT_OF(comparisons); index++)
    if (term_is(term, comparisons[index].symbol)) {
      isl_aff *left = affine(checker, term->operands.items[0], dimensions);
      return comparisons[index].make(left, affine(checker, LAST(term->operands), dimensions));
    }
  fail_at(term->location,
          "this is no comparison\na condition is made of comparisons, with &&, || and !");
}

static isl_set *condition_set(const Checker *checker, Term *term, uint32_t dimensions) {
  if (!term)
    return isl_set_universe(space_of(checker, dimensions));
  if (!term_is(term, "&&") && !term_is(term, "||") && !term_is(term, "!"))
    return comparison_set(checker, term, dimensions);
  isl_set *set = condition_set(checker, term->operands.items[0], dimensions);
  if (term_is(term, "!"))
    set = isl_set_complement(set);
  else
    set = (term_is(term, "&&") ? isl_set_intersect : isl_set_union)(
        set, condition_set(checker, LAST(term->operands), dimensions));
  if (isl_set_n_basic_set(set) > MOST_PIECES)
    fail_at(term->location, "this condition is past the limit of %d convex pieces", MOST_PIECES);
  return isl_set_coalesce(set);
}

// Keeps the piece that holds the binding. It takes the set.
static void narrow_context(System *system, isl_set *allowed) {
  allowed = isl_set_coalesce(isl_set_intersect(allowed, system->context));
  isl_basic_set_list *pieces = isl_set_get_basic_set_list(allowed);
  system->context = NULL;
  for (int index = 0; index < isl_basic_set_list_size(pieces) && !system->context; index++) {
    isl_basic_set *piece = isl_basic_set_list_get_at(pieces, index);
    bool has_strides = isl_basic_set_dim(piece, isl_dim_div) > 0;
    system->context = isl_set_from_basic_set(piece);
    if (has_strides || !isl_set_is_subset(system->binding, system->context))
      system->context = isl_set_free(system->context);
  }
  if (!system->context)
    system->context = isl_set_copy(system->binding);
  isl_basic_set_list_free(pieces);
  isl_set_free(allowed);
}

bool sure_rule_out(System *system, isl_set *set) {
  isl_set *where = isl_set_params(isl_set_copy(set));
  bool is_empty = isl_set_is_disjoint(where, system->binding);
  if (is_empty)
    narrow_context(system, isl_set_subtract(isl_set_copy(system->context), isl_set_copy(where)));
  isl_set_free(where);
  return is_empty;
}

// Such as "X[0, 3]", or NULL if the set is ruled out. It takes the set.
static const char *find_point(const Checker *checker, const char *name, isl_set *set) {
  if (sure_rule_out(checker->system, set)) {
    isl_set_free(set);
    return NULL;
  }
  int count = isl_set_dim(set, isl_dim_set);
  isl_point *point = isl_set_sample_point(isl_set_lexmin(system_bind_set(checker->system, set)));
  StringVector coordinates = {0};
  for (int index = 0; index < count; index++) {
    isl_val *value = isl_point_get_coordinate_val(point, isl_dim_set, index);
    PUSH(checker->arena, &coordinates, text_format(checker->arena, "%.0f", isl_val_get_d(value)));
    isl_val_free(value);
  }
  isl_point_free(point);
  return count ? text_format(checker->arena, "%s[%s]", name,
                             text_join(checker->arena, coordinates, ", "))
               : name;
}

static bool is_bounded(const Checker *checker, isl_set *set) {
  isl_set *bound = system_bind_set(checker->system, isl_set_copy(set));
  bool answer = isl_set_is_bounded(bound);
  isl_set_free(bound);
  return answer;
}

static isl_set *both(isl_set *first, isl_set *second) {
  return isl_set_intersect(isl_set_copy(first), isl_set_copy(second));
}

static isl_set *without(isl_set *first, isl_set *second) {
  return isl_set_subtract(isl_set_copy(first), isl_set_copy(second));
}

static void place_read(const Checker *checker, Term *read, uint32_t dimensions) {
  isl_aff_list *subscripts = isl_aff_list_alloc(checker->system->isl, 0);
  FOR_EACH (operand, read->operands)
    subscripts = isl_aff_list_add(subscripts, affine(checker, *operand, dimensions));
  read->point = isl_multi_aff_from_aff_list(
      isl_space_add_unnamed_tuple_ui(space_of(checker, dimensions), read->operands.count),
      subscripts);
  read->points = isl_set_preimage_multi_aff(
      isl_set_copy(checker->file->declarations.items[read->number].domain),
      isl_multi_aff_copy(read->point));
}

static void check_read(const Checker *checker, Term *read, isl_set *domain) {
  const char *point =
      find_point(checker, read->text,
                 isl_set_apply(without(domain, read->points),
                               isl_map_from_multi_aff(isl_multi_aff_copy(read->point))));
  if (point)
    fail_at(read->location,
            "this reads %s, which is outside the domain of '%s'\n"
            "give the boundary an equation of its own, or a value as in (%s[...] else 0)",
            point, read->text, read->text);
}

static void check_term(const Checker *checker, Term *term, isl_set *domain);

static void check_reduction(const Checker *checker, Term *term, isl_set *domain) {
  term->points =
      isl_set_intersect(isl_set_add_dims(isl_set_copy(domain), isl_dim_set, 1),
                        condition_set(checker, term->operands.items[0], term->number + 1));
  if (!is_bounded(checker, term->points))
    fail_at(term->location, "'%s' has no lower or no upper bound", term->index);
  check_term(checker, LAST(term->operands), term->points);
}

static void check_term(const Checker *checker, Term *term, isl_set *domain) {
  uint32_t dimensions = (uint32_t)isl_set_dim(domain, isl_dim_set);
  if (term->kind == TERM_READ) {
    place_read(checker, term, dimensions);
    check_read(checker, term, domain);
  } else if (term->kind == TERM_ELSE) {
    place_read(checker, term->operands.items[0], dimensions);
    isl_set *outside = without(domain, term->operands.items[0]->points);
    check_term(checker, LAST(term->operands), outside);
    isl_set_free(outside);
  } else if (term->kind == TERM_REDUCTION) {
    check_reduction(checker, term, domain);
  } else {
    FOR_EACH (operand, term->operands)
      check_term(checker, *operand, domain);
  }
}

static void check_declaration(const Checker *checker, SureVariable *declaration) {
  declaration->domain = condition_set(checker, declaration->condition, declaration->indices.count);
  if (sure_rule_out(checker->system, declaration->domain))
    fail_at(declaration->location, "'%s' has no points with these values of the parameters",
            declaration->name);
  if (!is_bounded(checker, declaration->domain))
    fail_at(declaration->location,
            "the domain of '%s' has no end\nbound each index below and above", declaration->name);
  narrow_context(checker->system, isl_set_params(isl_set_copy(declaration->domain)));
}

static void refuse_overlap(const Checker *checker, const Definition *later, const char *name) {
  for (const Definition *earlier = checker->file->definitions.items; earlier < later; earlier++) {
    const char *point = earlier->declaration == later->declaration
                            ? find_point(checker, name, both(earlier->domain, later->domain))
                            : NULL;
    if (point)
      fail_at(later->location,
              "%s is also defined on line %u\nkeep the equations apart with a condition, as in "
              "%s[i : i > 0]",
              point, earlier->location.line, name);
  }
}

static void check_definitions(const Checker *checker, uint32_t number) {
  const SureVariable *declaration = &checker->file->declarations.items[number];
  isl_set *left = isl_set_copy(declaration->domain);
  FOR_EACH (definition, checker->file->definitions) {
    if (definition->declaration != number)
      continue;
    definition->domain =
        isl_set_intersect(condition_set(checker, definition->condition, declaration->indices.count),
                          isl_set_copy(declaration->domain));
    if (find_point(checker, declaration->name, without(definition->domain, left)))
      refuse_overlap(checker, definition, declaration->name);
    left = isl_set_coalesce(isl_set_subtract(left, isl_set_copy(definition->domain)));
    check_term(checker, definition->value, definition->domain);
  }
  const char *point = find_point(checker, declaration->name, left);
  if (point)
    fail_at(declaration->location,
            "no equation defines %s\nadd one, or leave the point out of the domain", point);
}

static void bind_parameters(const SureFile *file, System *system) {
  isl_space *space = isl_space_params_alloc(system->isl, file->parameters.count);
  for (uint32_t index = 0; index < file->parameters.count; index++)
    space = isl_space_set_dim_name(space, isl_dim_param, index, file->parameters.items[index].name);
  system->context = isl_set_universe(space);
  system->binding = isl_set_copy(system->context);
  for (uint32_t index = 0; index < file->parameters.count; index++)
    system->binding = isl_set_fix_si(system->binding, isl_dim_param, index,
                                     (int)file->parameters.items[index].value);
}

void sure_check(Arena *arena, SureFile *file, System *system) {
  bind_parameters(file, system);
  Checker checker = {arena, file, system};
  FOR_EACH (declaration, file->declarations)
    check_declaration(&checker, declaration);
  for (uint32_t number = 0; number < file->declarations.count; number++)
    if (file->declarations.items[number].kind != VARIABLE_INPUT)
      check_definitions(&checker, number);
}
