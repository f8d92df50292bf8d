#include "elastic/circuit.h"

#include "ir/printer.h"

ComponentId circuit_add(Circuit *circuit, ComponentKind kind, NodeId node, BlockId block) {
  Location location = node ? graph_node(circuit->graph, node)->location : NOWHERE;
  if (!location.line)
    location = graph_block(circuit->graph, block)->location;
  PUSH(circuit->arena, &circuit->components,
       (Component){.kind = kind, .node = node, .block = block, .location = location});
  return circuit->components.count - 1;
}

PipeId circuit_add_output(Circuit *circuit, ComponentId source, uint32_t width) {
  IndexVector *outputs = &circuit_component(circuit, source)->outputs;
  PUSH(circuit->arena, &circuit->pipes, (Pipe){.source = {source, outputs->count}, .width = width});
  PUSH(circuit->arena, outputs, circuit->pipes.count - 1);
  return LAST(*outputs);
}

void circuit_set_input(Circuit *circuit, ComponentId target, uint32_t index, PipeId pipe) {
  circuit_component(circuit, target)->inputs.items[index] = pipe;
  if (pipe != NO_PIPE)
    circuit_pipe(circuit, pipe)->target = (PipeEnd){target, index};
}

void circuit_add_input(Circuit *circuit, ComponentId target, PipeId pipe) {
  IndexVector *inputs = &circuit_component(circuit, target)->inputs;
  PUSH(circuit->arena, inputs, NO_PIPE);
  circuit_set_input(circuit, target, inputs->count - 1, pipe);
}

// An output that carries what a pipe does.
static PipeId add_copy(Circuit *circuit, ComponentId source, PipeId original) {
  PipeId copy = circuit_add_output(circuit, source, circuit_pipe(circuit, original)->width);
  circuit_pipe(circuit, copy)->name = circuit_pipe(circuit, original)->name;
  return copy;
}

// A component that takes the pipe, and fires as often as its source.
static ComponentId add_reader(Circuit *circuit, PipeId pipe, ComponentKind kind) {
  Component source = *circuit_component(circuit, circuit_pipe(circuit, pipe)->source.component);
  ComponentId reader = circuit_add(circuit, kind, NO_NODE, source.block);
  circuit_component(circuit, reader)->location = source.location;
  circuit_add_input(circuit, reader, pipe);
  return reader;
}

void circuit_add_forks(Circuit *circuit) {
  Arena *scratch = arena_create();
  uint32_t pipe_count = circuit->pipes.count;
  typedef VECTOR(PipeEnd) Ends;
  Ends *targets = NEW_ARRAY(scratch, Ends, pipe_count);
  for (ComponentId id = 0; id < circuit->components.count; id++) {
    IndexVector inputs = circuit_component(circuit, id)->inputs;
    for (uint32_t index = 0; index < inputs.count; index++)
      if (inputs.items[index] != NO_PIPE)
        PUSH(scratch, &targets[inputs.items[index]], (PipeEnd){id, index});
  }
  for (PipeId pipe = 0; pipe < pipe_count; pipe++) {
    if (targets[pipe].count == 1) {
      circuit_pipe(circuit, pipe)->target = targets[pipe].items[0];
      continue;
    }
    ComponentId fork =
        add_reader(circuit, pipe, targets[pipe].count ? COMPONENT_FORK : COMPONENT_SINK);
    FOR_EACH (end, targets[pipe])
      circuit_set_input(circuit, end->component, end->index, add_copy(circuit, fork, pipe));
  }
  arena_destroy(scratch);
}

ComponentId circuit_insert(Circuit *circuit, PipeId pipe, ComponentKind kind) {
  Pipe old = *circuit_pipe(circuit, pipe);
  ComponentId inserted = add_reader(circuit, pipe, kind);
  PipeId onward = add_copy(circuit, inserted, pipe);
  circuit_set_input(circuit, old.target.component, old.target.index, onward);
  circuit_pipe(circuit, onward)->goes_back = old.goes_back;
  circuit_pipe(circuit, pipe)->goes_back = false;
  return inserted;
}

const char *component_kind_name(ComponentKind kind) {
  static const char *const names[] = {
      [COMPONENT_ENTRY] = "entry",
      [COMPONENT_EXIT] = "exit",
      [COMPONENT_CONSTANT] = "constant",
      [COMPONENT_OPERATOR] = "operator",
      [COMPONENT_FORK] = "fork",
      [COMPONENT_JOIN] = "join",
      [COMPONENT_STEER] = "steer",
      [COMPONENT_MERGE] = "merge",
      [COMPONENT_CONTROL_MERGE] = "control_merge",
      [COMPONENT_SINK] = "sink",
      [COMPONENT_BUFFER] = "buffer",
      [COMPONENT_LOAD] = "load",
      [COMPONENT_STORE] = "store",
      [COMPONENT_OUTPUT] = "output",
      [COMPONENT_FAIL] = "fail",
  };
  ASSERT(kind < COUNT_OF(names));
  return names[kind];
}

IndexVector circuit_order(Arena *arena, const Circuit *circuit) {
  uint32_t *awaited = NEW_ARRAY(arena, uint32_t, circuit->components.count);
  FOR_EACH (pipe, circuit->pipes)
    awaited[pipe->target.component] += !pipe->goes_back;
  IndexVector order = {0};
  for (ComponentId id = 0; id < circuit->components.count; id++)
    if (!awaited[id])
      PUSH(arena, &order, id);
  for (uint32_t next = 0; next < order.count; next++)
    FOR_EACH (id, circuit_component(circuit, order.items[next])->outputs) {
      const Pipe *pipe = circuit_pipe(circuit, *id);
      if (!pipe->goes_back && !--awaited[pipe->target.component])
        PUSH(arena, &order, pipe->target.component);
    }
  ASSERT(order.count == circuit->components.count);
  return order;
}

void circuit_verify(const Circuit *circuit) {
  for (PipeId id = 0; id < circuit->pipes.count; id++) {
    const Pipe *pipe = circuit_pipe(circuit, id);
    IndexVector outputs = circuit_component(circuit, pipe->source.component)->outputs;
    IndexVector inputs = circuit_component(circuit, pipe->target.component)->inputs;
    ASSERT(pipe->source.index < outputs.count && outputs.items[pipe->source.index] == id);
    ASSERT(pipe->target.index < inputs.count && inputs.items[pipe->target.index] == id);
  }
  for (ComponentId id = 0; id < circuit->components.count; id++)
    FOR_EACH (input, circuit_component(circuit, id)->inputs)
      ASSERT(*input == NO_PIPE || circuit_pipe(circuit, *input)->target.component == id);
}

static void print_inputs(FILE *stream, const Circuit *circuit, const Component *component) {
  FOR_EACH (id, component->inputs)
    if (*id == NO_PIPE)
      fputs(" -", stream);
    else
      fprintf(stream, " p%u%s", *id, circuit_pipe(circuit, *id)->goes_back ? "'" : "");
}

void circuit_print(FILE *stream, const Circuit *circuit) {
  for (ComponentId id = 0; id < circuit->components.count; id++) {
    const Component *component = circuit_component(circuit, id);
    fprintf(stream, "c%u ^%u %s", id, component->block, component_kind_name(component->kind));
    print_inputs(stream, circuit, component);
    fputs(" ->", stream);
    FOR_EACH (output, component->outputs)
      fprintf(stream, " p%u:%u", *output, circuit_pipe(circuit, *output)->width);
    const Buffering *buffering = &component->buffering;
    if (buffering->slots)
      fprintf(stream, " slots %u%s%s%s", buffering->slots,
              buffering->cuts_forward ? " cuts_forward" : "",
              buffering->cuts_ready ? " cuts_ready" : "", buffering->initial ? " full" : "");
    if (component->node && !node_is_floating(circuit->graph, component->node)) {
      fputs(" ;", stream);
      graph_print_node(stream, circuit->graph, component->node);
    } else if (component->node && node_is_constant(circuit->graph, component->node)) {
      fprintf(stream, " ; %s\n",
              bits_to_text(circuit->arena, constant_bits(circuit->graph, component->node), 10));
    } else {
      fputc('\n', stream);
    }
  }
}
