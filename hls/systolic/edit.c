#include "systolic/edit.h"

#include "support/text.h"

#include <string.h>

static bool name_is_taken(const System *system, const char *name) {
  FOR_EACH (variable, system->variables)
    if (!strcmp(variable->name, name))
      return true;
  return false;
}

VariableId system_add_variable(Arena *arena, System *system, Variable variable) {
  const char *stem = variable.name;
  for (uint32_t number = 2; name_is_taken(system, variable.name); number++)
    variable.name = text_format(arena, "%s_%u", stem, number);
  variable.domain = isl_set_set_tuple_name(variable.domain, variable.name);
  if (variable.element)
    variable.element =
        isl_aff_set_tuple_id(variable.element, isl_dim_in, isl_set_get_tuple_id(variable.domain));
  PUSH(arena, &system->variables, variable);
  return system->variables.count - 1;
}

void system_name_tuples(const System *system, Equation *equation) {
  const char *name = system->variables.items[equation->variable].name;
  equation->domain = isl_set_set_tuple_name(equation->domain, name);
  FOR_EACH (read, equation->reads) {
    read->point = isl_multi_aff_set_tuple_name(read->point, isl_dim_in, name);
    read->point = isl_multi_aff_set_tuple_name(read->point, isl_dim_out,
                                               system->variables.items[read->variable].name);
  }
}

void system_add_equation(Arena *arena, System *system, Equation equation) {
  system_name_tuples(system, &equation);
  PUSH(arena, &system->equations, equation);
}

void system_add_copy(Arena *arena, System *system, VariableId variable, isl_set *domain,
                     VariableId source, isl_multi_aff *point) {
  Equation copy = {.variable = variable,
                   .domain = domain,
                   .location = system->variables.items[variable].location};
  PUSH(arena, &copy.reads, (Read){source, point});
  system_add_equation(arena, system, copy);
}
