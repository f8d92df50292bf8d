#include "elastic/buffers.h"

#include "elastic/placement.h"

// Returns the pipe that leaves it.
static PipeId insert_buffer(Circuit *circuit, PipeId pipe, Buffering buffering) {
  ComponentId id = circuit_insert(circuit, pipe, COMPONENT_BUFFER);
  circuit_component(circuit, id)->buffering = buffering;
  return circuit_component(circuit, id)->outputs.items[0];
}

Pace buffer_circuit(Circuit *circuit, const Allocation *allocation, const Target *target) {
  Arena *arena = arena_create();
  Placement placement = placement_begin(arena, circuit, allocation, target);
  cut_for_clock(&placement);
  Pace pace = match_slack(&placement, circuit->arena);
  size_buffers(&placement);
  bound_latency(&placement, &pace.latency);
  FOR_EACH (route, placement.routes) {
    if (!route->buffering.slots)
      continue;
    PipeId onward = insert_buffer(circuit, route->id, route->buffering);
    if (route->has_head)
      insert_buffer(circuit, onward, (Buffering){1, true, false, NO_NODE});
  }
  arena_destroy(arena);
  return pace;
}

void place_buffers(Circuit *circuit, const Target *target) {
  (void)target;
  uint32_t count = circuit->pipes.count;
  for (PipeId pipe = 0; pipe < count; pipe++)
    if (circuit_pipe(circuit, pipe)->goes_back) {
      ComponentId buffer = circuit_insert(circuit, pipe, COMPONENT_BUFFER);
      circuit_component(circuit, buffer)->buffering = (Buffering){2, true, true, NO_NODE};
    }
}
