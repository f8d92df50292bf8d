// From checked trees to a system. An equation is cut into cases in each of which every `else` and
// every reduction reads one thing, and a reduction becomes a variable with one more index.
#include "support/text.h"
#include "systolic/edit.h"
#include "systolic/sure_terms.h"

#include <ctype.h>
#include <isl/space.h>
#include <isl/val.h>
#include <string.h>

enum { MOST_CASES = 1024, MOST_READS = 1024 };

// The partial results of a reduction.
typedef struct {
  VariableId variable;
  isl_pw_aff *end; // the index at which it is complete, from the indices around it
} Accumulator;

typedef struct {
  Arena *arena;
  const SureFile *file;
  System *system;
  StringMap names;
  VECTOR(Accumulator) accumulators;
  Map accumulator_numbers; // from a term's address, counting from 1
  SureBodies bodies;
} Lowering;

// What is to be cut into cases.
typedef struct {
  VariableId variable;
  const Term *value;
  const Term *reduction; // to combine the value with the point at `previous`, or NULL
  isl_multi_aff *previous;
  const char *source;
  Location location;
} Rule;

typedef struct {
  Lowering *lowering;
  Equation equation;      // whose domain shrinks as choices are made
  VECTOR(isl_set *) rest; // of the rule's domain
} Case;

static Variable *variable_at(const Lowering *lowering, VariableId id) {
  return &lowering->system->variables.items[id];
}

static const char *unused_name(Lowering *lowering, const char *stem, const char *suffix) {
  const char *name = text_format(lowering->arena, "%s_%s", stem, suffix);
  for (uint32_t number = 2; (*string_map_slot(lowering->arena, &lowering->names, name))++; number++)
    name = text_format(lowering->arena, "%s_%s%u", stem, suffix, number);
  return name;
}

static VariableId add_variable(Lowering *lowering, Variable variable) {
  variable.domain = isl_set_copy(variable.domain);
  return system_add_variable(lowering->arena, lowering->system, variable);
}

// Takes the point.
static const char *add_read(Case *current, VariableId variable, isl_multi_aff *point) {
  Lowering *lowering = current->lowering;
  Equation *equation = &current->equation;
  FOR_EACH (read, equation->reads)
    if (read->variable == variable && isl_multi_aff_plain_is_equal(read->point, point)) {
      isl_multi_aff_free(point);
      return text_format(lowering->arena, "r%td", read - equation->reads.items);
    }
  if (equation->reads.count == MOST_READS)
    fail_at(equation->location,
            "this equation is past the limit of %d different reads\nuse a reduction, as in sum(k : "
            "0 <= k < N; x[k])",
            MOST_READS);
  PUSH(lowering->arena, &equation->reads, (Read){variable, point});
  return text_format(lowering->arena, "r%u", equation->reads.count - 1);
}

// Narrows the case to the set, if some of it lies there, and leaves the rest for later.
static bool choose(Case *current, isl_set *set) {
  isl_set **domain = &current->equation.domain;
  isl_set *inside = isl_set_intersect(isl_set_copy(*domain), isl_set_copy(set));
  if (sure_rule_out(current->lowering->system, inside)) {
    isl_set_free(inside);
    return false;
  }
  PUSH(current->lowering->arena, &current->rest, isl_set_subtract(*domain, isl_set_copy(set)));
  *domain = inside;
  return true;
}

typedef struct {
  Case *current;
  isl_aff *chosen;
} PieceChoice;

static isl_stat choose_piece(isl_set *set, isl_aff *value, void *context) {
  PieceChoice *choice = context;
  if (!choice->chosen && choose(choice->current, set))
    choice->chosen = isl_aff_copy(value);
  isl_set_free(set);
  isl_aff_free(value);
  return isl_stat_ok;
}

static const char *spell_reduction(Case *current, const Term *term) {
  Lowering *lowering = current->lowering;
  uint32_t number = map_get(&lowering->accumulator_numbers, (uintptr_t)term);
  PieceChoice choice = {current, NULL};
  if (number)
    isl_pw_aff_foreach_piece(lowering->accumulators.items[number - 1].end, choose_piece, &choice);
  if (!choice.chosen)
    return reduction_c_identity(lowering->arena, term);
  if (isl_aff_involves_locals(choice.chosen))
    fail_at(
        term->location,
        "the range of '%s' ends at a quotient\nbound it by affine values, with no factor on '%s'",
        term->index, term->index);
  isl_multi_aff *around =
      isl_multi_aff_identity_on_domain_space(isl_aff_get_domain_space(choice.chosen));
  return add_read(current, lowering->accumulators.items[number - 1].variable,
                  isl_multi_aff_flat_range_product(around, isl_multi_aff_from_aff(choice.chosen)));
}

// So that reports show what the case reads.
static void show_choice(Case *current, const Term *term, const Term *chosen) {
  const char *text = current->equation.text, *at = strstr(text, term->source);
  if (!at)
    return;
  const char *rest = at + strlen(term->source);
  bool drops_parentheses = at > text && at[-1] == '(' && *rest == ')' &&
                           !isalnum((unsigned char)at[at - text > 1 ? -2 : -1]) &&
                           chosen->kind <= TERM_READ;
  current->equation.text =
      text_format(current->lowering->arena, "%.*s%s%s", (int)(at - text) - drops_parentheses, text,
                  chosen->source, rest + drops_parentheses);
}

static const char *spell(void *context, const Term *term) {
  Case *current = context;
  Arena *arena = current->lowering->arena;
  if (term->kind == TERM_READ)
    return add_read(current, term->number, isl_multi_aff_copy(term->point));
  if (term->kind == TERM_REDUCTION)
    return spell_reduction(current, term);
  const Term *read = term->operands.items[0];
  const Term *chosen = choose(current, read->points) ? read : LAST(term->operands);
  show_choice(current, term, chosen);
  const char *text = term_c_text(arena, chosen, spell, context);
  return is_same_type(chosen->type, term->type)
             ? text
             : text_format(arena, "(%s)%s", c_type(arena, term->type), text);
}

static void add_case(Case *current, const char *value) {
  Lowering *lowering = current->lowering;
  Equation *equation = &current->equation;
  if (lowering->system->equations.count == MOST_CASES)
    fail_at(equation->location, "with this equation the system is past the limit of %d cases",
            MOST_CASES);
  equation->domain = isl_set_coalesce(equation->domain);
  sure_add_body(&lowering->bodies, equation, value);
  system_add_equation(lowering->arena, lowering->system, *equation);
}

// Takes the domain.
static void lower_rule(Lowering *lowering, Rule rule, isl_set *domain) {
  Case current = {.lowering = lowering};
  PUSH(lowering->arena, &current.rest, domain);
  while (current.rest.count) {
    current.equation = (Equation){.variable = rule.variable,
                                  .domain = POP(&current.rest),
                                  .text = rule.source,
                                  .location = rule.location};
    if (sure_rule_out(lowering->system, current.equation.domain)) {
      isl_set_free(current.equation.domain);
      continue;
    }
    const char *so_far = rule.reduction
                             ? add_read(&current, rule.variable, isl_multi_aff_copy(rule.previous))
                             : NULL;
    const char *value = term_c_text(lowering->arena, rule.value, spell, &current);
    add_case(&current,
             so_far ? reduction_c_step(lowering->arena, rule.reduction, so_far, value) : value);
  }
}

// From the indices around a reduction to its own. It takes the set.
static isl_map *own_index(const Term *reduction, isl_set *terms) {
  return isl_map_move_dims(isl_map_from_range(terms), isl_dim_in, 0, isl_dim_out, 0,
                           reduction->number);
}

static isl_pw_aff *range_end(const Term *reduction, bool is_upper) {
  isl_map *range = own_index(reduction, isl_set_copy(reduction->points));
  isl_pw_multi_aff *end =
      is_upper ? isl_map_lexmax_pw_multi_aff(range) : isl_map_lexmin_pw_multi_aff(range);
  isl_pw_aff *index = isl_pw_multi_aff_get_at(end, 0);
  isl_pw_multi_aff_free(end);
  return isl_pw_aff_coalesce(index);
}

static bool end_is_fixed(const Term *reduction, bool is_upper) {
  isl_pw_aff *end = range_end(reduction, is_upper);
  end = isl_pw_aff_gist(end, isl_pw_aff_domain(isl_pw_aff_copy(end)));
  bool is_fixed = !isl_pw_aff_involves_dims(end, isl_dim_in, 0, reduction->number);
  isl_pw_aff_free(end);
  return is_fixed;
}

static void refuse_gaps(Lowering *lowering, const Term *reduction, isl_set *starts) {
  isl_map *start = own_index(reduction, isl_set_copy(starts));
  isl_map *before = isl_map_lex_lt_map(isl_map_copy(start), start);
  isl_set *twice =
      isl_map_wrap(isl_map_intersect(before, isl_map_identity(isl_map_get_space(before))));
  if (!sure_rule_out(lowering->system, twice))
    fail_at(reduction->location, "the range of '%s' has a gap\nmake it two reductions",
            reduction->index);
  isl_set_free(twice);
}

static const char *step_text(Arena *arena, const Term *reduction, const Variable *partial,
                             bool descends) {
  const Term *value = LAST(reduction->operands);
  const char *so_far = text_format(arena, "%s[%s %c 1]", partial->name,
                                   text_join(arena, partial->indices, ", "), descends ? '+' : '-');
  if (!strcmp(reduction->text, "min") || !strcmp(reduction->text, "max"))
    return text_format(arena, "%s(%s, %s)", reduction->text, so_far, value->source);
  bool is_sum = !strcmp(reduction->text, "sum");
  bool is_bare = value->kind <= TERM_READ || (is_sum && term_is(value, "*"));
  return text_format(arena, is_bare ? "%s %c %s" : "%s %c (%s)", so_far, is_sum ? '+' : '*',
                     value->source);
}

static void serialise(Lowering *lowering, const Term *term, VariableId id) {
  Arena *arena = lowering->arena;
  // Towards the end that moves, since that term is the last to be known, as in back substitution.
  bool descends = !term->type.is_float && end_is_fixed(term, true) && !end_is_fixed(term, false);
  isl_multi_aff *previous = isl_multi_aff_identity_on_domain_space(isl_set_get_space(term->points));
  isl_aff *index = isl_multi_aff_get_at(previous, (int)term->number);
  previous = isl_multi_aff_set_at(previous, (int)term->number,
                                  isl_aff_add_constant_si(index, descends ? 1 : -1));
  isl_set *follows =
      isl_set_preimage_multi_aff(isl_set_copy(term->points), isl_multi_aff_copy(previous));
  isl_set *starts = isl_set_subtract(isl_set_copy(term->points), isl_set_copy(follows));
  refuse_gaps(lowering, term, starts);
  Rule rule = {id, LAST(term->operands), .source = LAST(term->operands)->source,
               .location = term->location};
  lower_rule(lowering, rule, starts);
  rule.reduction = term;
  rule.previous = previous;
  rule.source = step_text(arena, term, variable_at(lowering, id), descends);
  lower_rule(lowering, rule, isl_set_intersect(follows, isl_set_copy(term->points)));
  isl_multi_aff_free(previous);
  PUSH(arena, &lowering->accumulators, (Accumulator){id, range_end(term, !descends)});
  *map_slot(arena, &lowering->accumulator_numbers, (uintptr_t)term) = lowering->accumulators.count;
}

static void lower_reductions(Lowering *lowering, const Term *term, const char *stem,
                             StringVector indices) {
  if (term->kind != TERM_REDUCTION) {
    FOR_EACH (operand, term->operands)
      lower_reductions(lowering, *operand, stem, indices);
    return;
  }
  if (sure_rule_out(lowering->system, term->points))
    return;
  indices.capacity = indices.count;
  PUSH(lowering->arena, &indices, term->index);
  lower_reductions(lowering, LAST(term->operands), stem, indices);
  Variable partial = {unused_name(lowering, stem, term->text),
                      VARIABLE_LOCAL,
                      term->type,
                      term->points,
                      indices,
                      .location = term->location};
  serialise(lowering, term, add_variable(lowering, partial));
}

static bool has_name(StringVector names, const char *name) {
  FOR_EACH (other, names)
    if (!strcmp(*other, name))
      return true;
  return false;
}

// Gives each index that has no name the first free letter from i on.
static StringVector name_indices(const Lowering *lowering, StringVector indices) {
  indices.items = arena_copy(lowering->arena, indices.items, indices.count, sizeof *indices.items);
  indices.capacity = indices.count;
  FOR_EACH (index, indices)
    for (uint32_t number = 0; !**index; number++) {
      const char *name = number <= 'z' - 'i' ? text_format(lowering->arena, "%c", 'i' + number)
                                             : text_format(lowering->arena, "i%u", number);
      if (!has_name(indices, name) && !string_map_get(&lowering->names, name))
        *index = name;
    }
  return indices;
}

// Those of its declaration, or else of an equation that names them all.
static StringVector index_names(const Lowering *lowering, uint32_t number) {
  StringVector indices = lowering->file->declarations.items[number].indices;
  FOR_EACH (definition, lowering->file->definitions)
    if (definition->declaration == number && has_name(indices, "") &&
        !has_name(definition->indices, ""))
      indices = definition->indices;
  return name_indices(lowering, indices);
}

static void attach_to_port(const Lowering *lowering, Variable *variable, uint32_t argument) {
  Hull hull = system_hull(lowering->arena, lowering->system, variable->domain);
  isl_ctx *isl = lowering->system->isl;
  isl_aff *element = isl_aff_zero_on_domain_space(isl_set_get_space(variable->domain));
  for (uint32_t index = 0; index < hull.dimensions; index++) {
    element = isl_aff_scale_val(element, isl_val_int_from_si(isl, hull.extent[index]));
    element = isl_aff_set_coefficient_si(element, isl_dim_in, (int)index, 1);
    element = isl_aff_add_constant_val(element, isl_val_int_from_si(isl, -hull.least[index]));
  }
  variable->element = element;
  variable->argument = argument;
}

// Nothing reads an output of a system, so one that equations read is a copy of a local variable.
static void add_output_copy(Lowering *lowering, VariableId local) {
  const SureVariable *declaration = &lowering->file->declarations.items[local];
  Variable output = *variable_at(lowering, local);
  output.name = unused_name(lowering, output.name, "out");
  output.kind = VARIABLE_OUTPUT;
  VariableId id = add_variable(lowering, output);
  attach_to_port(lowering, variable_at(lowering, id), declaration->argument);
  Case copy = {lowering,
               .equation = {id, isl_set_copy(declaration->domain), .text = declaration->name,
                            .location = declaration->location}};
  add_case(&copy, add_read(&copy, local,
                           isl_multi_aff_identity_on_domain_space(
                               isl_set_get_space(declaration->domain))));
}

static void declare_variables(Lowering *lowering) {
  const SureFile *file = lowering->file;
  FOR_EACH (parameter, file->parameters)
    *string_map_slot(lowering->arena, &lowering->names, parameter->name) = true;
  FOR_EACH (declaration, file->declarations)
    *string_map_slot(lowering->arena, &lowering->names, declaration->name) = true;
  FOR_EACH (declaration, file->declarations) {
    VariableKind kind = declaration->kind == VARIABLE_OUTPUT && declaration->is_read
                            ? VARIABLE_LOCAL
                            : declaration->kind;
    VariableId id = lowering->system->variables.count;
    add_variable(lowering,
                 (Variable){declaration->name, kind, declaration->type, declaration->domain,
                            index_names(lowering, id), .location = declaration->location});
    if (kind != VARIABLE_LOCAL)
      attach_to_port(lowering, variable_at(lowering, id), declaration->argument);
  }
}

SureBodies sure_lower(Arena *arena, const SureFile *file, System *system) {
  Lowering lowering = {
      .arena = arena, .file = file, .system = system, .bodies = {.arena = arena, .system = system}};
  declare_variables(&lowering);
  FOR_EACH (definition, file->definitions) {
    lower_reductions(&lowering, definition->value,
                     variable_at(&lowering, definition->declaration)->name,
                     name_indices(&lowering, definition->indices));
    lower_rule(&lowering,
               (Rule){definition->declaration, definition->value, .source = definition->source,
                      .location = definition->location},
               isl_set_copy(definition->domain));
  }
  for (VariableId id = 0; id < file->declarations.count; id++)
    if (file->declarations.items[id].kind != variable_at(&lowering, id)->kind)
      add_output_copy(&lowering, id);
  return lowering.bodies;
}
