#include "systolic/sure_bodies.h"

#include "front/generated_code.h"
#include "ir/rewriter.h"
#include "support/text.h"
#include "systolic/body.h"
#include "systolic/sure_terms.h"

#include <string.h>

static void add_input(Arena *arena, Interface *interface, StringVector *parameters, ValueType type,
                      const char *name) {
  PUSH(arena, &interface->arguments,
       (Argument){.name = name, .kind = ARGUMENT_SCALAR, .type = type, .is_read = true});
  PUSH(arena, parameters, text_format(arena, "%s %s", c_type(arena, type), name));
}

// The number of the function that computes the value, or zero for a plain copy.
static uint32_t add_function(SureBodies *bodies, const Equation *equation, const char *value) {
  Arena *arena = bodies->arena;
  const Variable *variables = bodies->system->variables.items,
                 *variable = &variables[equation->variable];
  if (!strcmp(value, "r0") && equation->reads.count == 1 &&
      is_same_type(variables[equation->reads.items[0].variable].type, variable->type))
    return 0;
  Interface *interface = NEW(arena, Interface);
  *interface =
      (Interface){.name = variable->name, .result = variable->type, .location = equation->location};
  StringVector parameters = {0};
  FOR_EACH (read, equation->reads)
    add_input(arena, interface, &parameters, variables[read->variable].type,
              text_format(arena, "r%u", parameters.count));
  for (uint32_t index = 0; index < variable->indices.count; index++)
    add_input(arena, interface, &parameters, INT_TYPE, text_format(arena, "i%u", index));
  const char *result = c_type(arena, variable->type);
  const char *text =
      text_format(arena, "(%s) { return %s; }\n",
                  parameters.count ? text_join(arena, parameters, ", ") : "void", value);
  uint32_t *number =
      string_map_slot(arena, &bodies->top_numbers, text_format(arena, "%s%s", result, text));
  if (!*number) {
    const char *symbol = text_format(arena, "weft_body%u", bodies->tops.count);
    PUSH(arena, &bodies->functions,
         text_format(arena, "%s%s %s%s", line_marker(arena, equation->location), result, symbol,
                     text));
    PUSH(arena, &bodies->tops, (GeneratedTop){symbol, interface});
    *number = bodies->tops.count;
  }
  return *number;
}

void sure_add_body(SureBodies *bodies, const Equation *equation, const char *value) {
  PUSH(bodies->arena, &bodies->numbers, add_function(bodies, equation, value));
}

// Takes the graph, whose branches become selections.
static const Graph *as_one_block(Arena *arena, Graph *graph) {
  graph = graph_tidy(graph);
  const Interface *interface = graph->interface;
  if (!graph_is_expression(graph))
    fail_at(interface->location,
            "an operation of this equation takes a loop, which a cell cannot hold");
  Builder builder = {graph_create_in(arena, interface, false), ENTRY_BLOCK, interface->location};
  NodeVector inputs = {0};
  while (inputs.count < interface->arguments.count)
    PUSH(arena, &inputs, build_input(&builder, inputs.count));
  const Graph *body = body_end(&builder, build_body(&builder, graph, inputs.items));
  graph_destroy(graph);
  return body;
}

void sure_compile_bodies(const SureBodies *bodies, const Source *source) {
  Arena *arena = bodies->arena;
  uint32_t count = bodies->tops.count;
  if (!count)
    return;
  const char *text =
      text_format(arena, "%s%s", c_preamble(), text_join(arena, bodies->functions, ""));
  Graph **graphs =
      c_text_build(arena, &(Source){.files = source->files}, text, bodies->tops.items, count);
  const Graph **compiled = NEW_ARRAY(arena, const Graph *, count + 1);
  for (uint32_t index = 0; index < count; index++)
    compiled[index + 1] = as_one_block(arena, graphs[index]);
  for (uint32_t index = 0; index < bodies->numbers.count; index++)
    bodies->system->equations.items[index].body = compiled[bodies->numbers.items[index]];
}
