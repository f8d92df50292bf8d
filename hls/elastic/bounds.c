// The least and the most cycles of a call. Loops may run at the same time, and a call may find the
// last one's leftovers in its way, so little is certain unless the function is a single block.
#include "elastic/placement.h"
#include "support/number.h"

// The cycles that its longest path takes.
static uint32_t time_straight_call(const Placement *placement) {
  uint32_t *starts = NEW_ARRAY(placement->arena, uint32_t, placement->order.count), last = 0;
  FOR_EACH (id, placement->order) {
    const Component *component = circuit_component(placement->circuit, *id);
    FOR_EACH (output, component->outputs) {
      const Route *route = route_of(placement, *output);
      if (!route->pipe->goes_back)
        starts[route->to] = MAX(starts[route->to], starts[*id] + route_latency(route));
    }
    last = component->kind == COMPONENT_EXIT ? starts[*id] : last;
  }
  return last + 1;
}

// Each access that shares a port may hold up the call for a cycle, and a stream may for ever. The
// state that the last call left may still be on its way.
static uint64_t add_waits(const Placement *placement, uint64_t cycles) {
  uint32_t state_delay = 0;
  FOR_EACH (route, placement->routes)
    if (circuit_component(placement->circuit, route->to)->buffering.initial)
      state_delay = MAX(state_delay, route_latency(route) - route->latency);
  cycles += state_delay;
  FOR_EACH (id, placement->order) {
    const Component *component = circuit_component(placement->circuit, *id);
    if (!component_is_effect(component))
      continue;
    if (component->kind == COMPONENT_FAIL ||
        node_channel(placement->circuit->graph, component->node))
      return UNKNOWN_CYCLES;
    cycles += placement->sites[*id].timing.interval > 1;
  }
  return cycles;
}

// The iterations of one loop take a cycle each, so the loop that likely takes longest is counted.
static uint64_t count_least_iterations(const Placement *placement, const Latency *latency) {
  const Graph *graph = placement->circuit->graph;
  uint32_t *steps = NEW_ARRAY(placement->arena, uint32_t, graph->nodes.count);
  const Loop *longest = NULL;
  FOR_EACH (loop, placement->forest.loops)
    if (!(*loop)->children.count &&
        (!longest || latency->of_loop[(*loop)->header] > latency->of_loop[longest->header]))
      longest = *loop;
  FOR_EACH (exit, placement->forest.incoming[ENTRY_BLOCK])
    steps[*exit] = 1;
  if (longest)
    FOR_EACH (exit, longest->back_edges)
      steps[*exit] = 1;
  return latency_of_steps(placement->arena, graph, steps, false).minimum;
}

void bound_latency(const Placement *placement, Latency *latency) {
  bool is_straight = placement->circuit->graph->blocks.count == 1;
  latency->minimum =
      is_straight ? time_straight_call(placement) : count_least_iterations(placement, latency);
  latency->maximum = is_straight ? add_waits(placement, latency->minimum) : UNKNOWN_CYCLES;
  if (latency->minimum != UNKNOWN_CYCLES)
    latency->likely = fmax(latency->likely, (double)latency->minimum);
}
