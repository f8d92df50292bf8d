#include "systolic/edit.h"

#include "support/text.h"

#include <isl/val.h>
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

Builder body_begin(Arena *arena, const System *system, const Equation *equation, uint32_t indices) {
  const Variable *variable = &system->variables.items[equation->variable];
  Interface *interface = NEW(arena, Interface);
  *interface = (Interface){.name = variable->name, .result = variable->type};
  ValueType index_type = {.width = INDEX_WIDTH, .is_signed = true, .size = INDEX_WIDTH / 8};
  for (uint32_t input = 0; input < equation->reads.count + indices; input++) {
    ValueType type = input < equation->reads.count
                         ? system->variables.items[equation->reads.items[input].variable].type
                         : index_type;
    PUSH(arena, &interface->arguments,
         (Argument){.name = text_format(arena, "input%u", input), .type = type, .is_read = true});
  }
  return (Builder){graph_create_in(arena, interface, false), ENTRY_BLOCK, equation->location};
}

const Graph *body_end(Builder *builder, NodeId result) {
  build_return(builder, build_bit(builder, true), (NodeVector){0}, result);
  return builder->graph;
}

int64_t take_integer(isl_val *value) {
  int64_t integer = isl_val_get_num_si(value);
  isl_val_free(value);
  return integer;
}

bool function_is_plain(isl_aff *function) {
  return !isl_aff_involves_locals(function) &&
         take_integer(isl_aff_get_denominator_val(function)) == 1;
}

static NodeId build_wrapped(Builder *builder, uint32_t width, isl_val *value) {
  isl_val *modulus = isl_val_2exp(isl_val_int_from_ui(isl_val_get_ctx(value), width));
  value = isl_val_mod(value, modulus);
  uint64_t words[BITS_WORDS] = {0};
  isl_val_get_abs_num_chunks(value, sizeof *words, words);
  isl_val_free(value);
  return build_bits(builder, bits_from_words(width, words));
}

NodeId build_plain_function(Builder *builder, isl_aff *function, uint32_t first_input,
                            uint32_t width) {
  NodeId sum = build_wrapped(builder, width, isl_aff_get_constant_val(function));
  for (int index = 0; index < isl_aff_dim(function, isl_dim_in); index++) {
    NodeId factor =
        build_wrapped(builder, width, isl_aff_get_coefficient_val(function, isl_dim_in, index));
    if (node_is_value(builder->graph, factor, 0))
      continue;
    NodeId input = build_input(builder, first_input + (uint32_t)index);
    input = build_resize(builder, input, width, true);
    sum = build_binary(builder, OP_ADD, sum, build_multiply(builder, width, input, factor, false));
  }
  return sum;
}
