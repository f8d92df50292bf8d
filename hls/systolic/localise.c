#include "systolic/localise.h"

#include "support/number.h"
#include "support/text.h"
#include "systolic/localise_steps.h"

enum { MOST_READS = 400 }; // beyond which a system is left as it is

static System copy_system(Arena *arena, const System *system) {
  System copy = *system;
  copy.variables.count = copy.variables.capacity = 0;
  copy.equations.count = copy.equations.capacity = 0;
  FOR_EACH (variable, system->variables) {
    PUSH(arena, &copy.variables, *variable);
    LAST(copy.variables).domain = isl_set_copy(variable->domain);
  }
  FOR_EACH (equation, system->equations) {
    Equation own = *equation;
    own.domain = isl_set_copy(equation->domain);
    own.reads.count = own.reads.capacity = 0;
    FOR_EACH (read, equation->reads)
      PUSH(arena, &own.reads, (Read){read->variable, isl_multi_aff_copy(read->point)});
    PUSH(arena, &copy.equations, own);
  }
  return copy;
}

// What a copy does not share with its original.
static void free_copy(System *system) {
  FOR_EACH (variable, system->variables)
    isl_set_free(variable->domain);
  FOR_EACH (equation, system->equations) {
    isl_set_free(equation->domain);
    FOR_EACH (read, equation->reads)
      isl_multi_aff_free(read->point);
  }
}

static uint32_t highest_rank(const System *system, VariableKind kind) {
  uint32_t highest = 0;
  for (VariableId variable = 0; variable < system->variables.count; variable++)
    if (system->variables.items[variable].kind == kind)
      highest = MAX(highest, index_count(system, variable));
  return highest;
}

static void compute_in_local(Arena *arena, System *system, VariableId output) {
  Variable value = system->variables.items[output];
  isl_set *domain = value.domain;
  value.name = text_format(arena, "%s_value", value.name);
  value.kind = VARIABLE_LOCAL;
  value.domain = isl_set_copy(domain);
  value.element = NULL;
  VariableId local = system_add_variable(arena, system, value);
  FOR_EACH (equation, system->equations)
    if (equation->variable == output) {
      equation->variable = local;
      system_name_tuples(system, equation);
    }
  system_add_copy(arena, system, output, isl_set_copy(domain), local,
                  isl_multi_aff_identity_on_domain_space(isl_set_get_space(domain)));
}

// Only local variables get cells, so the main domain must be one's.
static void localise_widest_outputs(Arena *arena, System *system) {
  uint32_t rank = highest_rank(system, VARIABLE_OUTPUT);
  if (rank < 2 || rank <= highest_rank(system, VARIABLE_LOCAL))
    return;
  for (VariableId variable = 0; variable < system->variables.count; variable++)
    if (system->variables.items[variable].kind == VARIABLE_OUTPUT &&
        index_count(system, variable) == rank)
      compute_in_local(arena, system, variable);
}

// Writes each dependence as `z - d`. False if one is not uniform.
static bool make_distances_plain(System *system) {
  FOR_EACH (equation, system->equations) {
    if (!variable_is_local(system, equation->variable))
      continue;
    isl_set *domain =
        isl_set_intersect_params(isl_set_copy(equation->domain), isl_set_copy(system->context));
    bool is_empty = isl_set_is_empty(domain);
    isl_set_free(domain);
    FOR_EACH (read, equation->reads) {
      if (is_empty || !variable_is_local(system, read->variable))
        continue;
      isl_set *distance = uniform_distance(system, equation->domain, read->point);
      if (!distance)
        return false;
      isl_multi_aff_free(read->point);
      read->point = step_back(equation->domain, distance);
      isl_set_free(distance);
    }
    system_name_tuples(system, equation);
  }
  return true;
}

static bool make_uniform(Arena *arena, System *system) {
  localise_widest_outputs(arena, system);
  uint32_t rank = highest_rank(system, VARIABLE_LOCAL);
  if (rank < 2)
    return false;
  VariableId main = 0;
  while (!variable_is_local(system, main) || index_count(system, main) != rank)
    main++;
  align_variables(arena, system, main);
  if (least_span(system, main, NULL) < 0)
    return false;
  pipe_broadcasts(arena, system, main);
  return make_distances_plain(system) && least_span(system, main, NULL) >= 0;
}

static bool is_small_and_bounded(const System *system) {
  uint32_t reads = 0;
  FOR_EACH (equation, system->equations) {
    reads += equation->reads.count;
    if (!isl_set_is_bounded(equation->domain))
      return false;
  }
  return reads <= MOST_READS;
}

void system_localise(Arena *arena, System *system) {
  if (!is_small_and_bounded(system))
    return;
  System trial = copy_system(arena, system);
  if (make_uniform(arena, &trial)) {
    free_copy(system);
    *system = trial;
  } else {
    free_copy(&trial);
  }
}
