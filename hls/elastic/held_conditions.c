#include "elastic/held_conditions.h"

static bool reads_argument(const Graph *graph, const Component *component) {
  if (!component->node)
    return false;
  const Node *node = graph_node(graph, component->node);
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (node_opcode(graph, node->operands[index]) == OP_INPUT)
      return true;
  return node->opcode == OP_INPUT;
}

// For each pipe, whether its data may follow a scalar argument with no register between. A pipe
// that goes back always gets one.
static bool *find_unsteady_pipes(Arena *arena, const Circuit *circuit) {
  bool *is_unsteady = NEW_ARRAY(arena, bool, circuit->pipes.count);
  IndexVector pending = {0};
  for (ComponentId id = 0; id < circuit->components.count; id++)
    if (reads_argument(circuit->graph, circuit_component(circuit, id)))
      PUSH(arena, &pending, id);
  while (pending.count) {
    const Component *component = circuit_component(circuit, POP(&pending));
    FOR_EACH (id, component->outputs) {
      const Pipe *pipe = circuit_pipe(circuit, *id);
      if (is_unsteady[*id] || pipe->goes_back)
        continue;
      is_unsteady[*id] = true;
      if (circuit_component(circuit, pipe->target.component)->kind != COMPONENT_STEER ||
          pipe->target.index == STEER_VALUE)
        PUSH(arena, &pending, pipe->target.component);
    }
  }
  return is_unsteady;
}

void circuit_hold_conditions(Circuit *circuit) {
  Arena *scratch = arena_create();
  bool *is_unsteady = find_unsteady_pipes(scratch, circuit);
  IndexVector held = {0};
  FOR_EACH (component, circuit->components) {
    if (component->kind != COMPONENT_STEER && component->kind != COMPONENT_MERGE)
      continue;
    PipeId pipe = component->inputs.items[0];
    const Component *source =
        circuit_component(circuit, circuit_pipe(circuit, pipe)->source.component);
    pipe = source->kind == COMPONENT_FORK ? source->inputs.items[0] : pipe;
    if (is_unsteady[pipe])
      PUSH(scratch, &held, pipe);
    is_unsteady[pipe] = false;
  }
  FOR_EACH (pipe, held) {
    ComponentId slot = circuit_insert(circuit, *pipe, COMPONENT_BUFFER);
    circuit_component(circuit, slot)->buffering = (Buffering){.slots = 1, .cuts_ready = true};
  }
  arena_destroy(scratch);
}
