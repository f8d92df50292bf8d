#include "elastic/buffers.h"

#include "elastic/placement.h"
#include "support/number.h"

// Returns the pipe that leaves it.
static PipeId insert_buffer(Circuit *circuit, PipeId pipe, Buffering buffering) {
  ComponentId id = circuit_insert(circuit, pipe, COMPONENT_BUFFER);
  circuit_component(circuit, id)->buffering = buffering;
  return circuit_component(circuit, id)->outputs.items[0];
}

// Returns the pipe that leaves the last of its buffers.
static PipeId insert_planned(Circuit *circuit, const Route *route) {
  PipeId onward = insert_buffer(circuit, route->id, route->buffering);
  return route->has_head ? insert_buffer(circuit, onward, (Buffering){1, true, false, NO_NODE})
                         : onward;
}

// Equal for the copies of a value that are buffered alike, and taken in the same cycle and block.
static uint64_t likeness(const Placement *placement, const Route *route) {
  const Buffering *buffering = &route->buffering;
  uint64_t shape = buffering->slots << 3U | (uint32_t)buffering->cuts_forward << 2U |
                   (uint32_t)buffering->cuts_ready << 1U | route->has_head;
  return pair_key(circuit_component(placement->circuit, route->to)->block,
                  (uint32_t)(shape | MIN(route->slack, UINT16_MAX) << 16U));
}

static void add_to_outputs(Circuit *circuit, ComponentId fork, PipeId pipe) {
  IndexVector *outputs = &circuit_component(circuit, fork)->outputs;
  circuit_pipe(circuit, pipe)->source = (PipeEnd){fork, outputs->count};
  PUSH(circuit->arena, outputs, pipe);
}

// Copies that are buffered alike share one buffer, and are forked behind it.
static void buffer_copies(const Placement *placement, Circuit *circuit, ComponentId fork) {
  IndexVector copies = circuit_component(circuit, fork)->outputs;
  circuit_component(circuit, fork)->outputs = (IndexVector){0};
  Map buffered = {0}; // by likeness, one more than the pipe that leaves the buffer
  FOR_EACH (copy, copies) {
    const Route *route = route_of(placement, *copy);
    uint32_t *known = route->buffering.slots && !route->closes_cycle
                          ? map_slot(placement->arena, &buffered, likeness(placement, route))
                          : &(uint32_t){0};
    if (!*known) {
      add_to_outputs(circuit, fork, *copy);
      *known = route->buffering.slots ? insert_planned(circuit, route) + 1 : 0;
      continue;
    }
    ComponentId reader = circuit_pipe(circuit, *known - 1)->target.component;
    if (reader < placement->order.count)
      reader = circuit_insert(circuit, *known - 1, COMPONENT_FORK);
    add_to_outputs(circuit, reader, *copy);
  }
}

Pace buffer_circuit(Circuit *circuit, const Allocation *allocation, const Target *target) {
  Arena *arena = arena_create();
  Placement placement = placement_begin(arena, circuit, allocation, target);
  cut_for_clock(&placement);
  Pace pace = match_slack(&placement, circuit->arena);
  size_buffers(&placement);
  bound_latency(&placement, &pace.latency);
  FOR_EACH (route, placement.routes)
    if (route->buffering.slots && circuit_component(circuit, route->from)->kind != COMPONENT_FORK)
      insert_planned(circuit, route);
  for (ComponentId id = 0; id < placement.order.count; id++)
    if (circuit_component(circuit, id)->kind == COMPONENT_FORK)
      buffer_copies(&placement, circuit, id);
  arena_destroy(arena);
  return pace;
}
