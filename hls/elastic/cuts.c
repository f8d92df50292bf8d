// Decides which pipes are wires. Those on the recurrences of the innermost loops choose first,
// then those of the loops around them, and last the pipes on no cycle, where a cut costs only
// latency. In each tier, what a component waits for longest is joined before what comes early.
#include "elastic/paths.h"
#include "support/number.h"

typedef struct {
  Placement *placement;
  Paths *paths;
  uint32_t *tiers;  // for each pipe, the depth of the innermost loop on whose cycles it lies
  uint32_t *cycles; // for each component, when it fires in the pass over this tier
  IndexVector postponed;
} Cutter;

static bool counts_at_depth(const Placement *placement, const Route *route, uint32_t depth) {
  (void)placement;
  return !route->is_late && loop_depth(route->loop) >= depth;
}

// Returns the highest.
static uint32_t find_tiers(Cutter *cutter) {
  const Placement *placement = cutter->placement;
  uint32_t deepest = 0;
  FOR_EACH (loop, placement->forest.loops)
    deepest = MAX(deepest, (*loop)->depth);
  for (uint32_t depth = 1; depth <= deepest; depth++) {
    const uint32_t *cycles = placement_cycles(placement, counts_at_depth, depth);
    FOR_EACH (route, placement->routes)
      if (counts_at_depth(placement, route, depth) && cycles[route->from] == cycles[route->to])
        cutter->tiers[route->id] = depth;
  }
  return deepest;
}

// Whether a cycle of latency here would be lost in each iteration of an innermost loop.
static bool is_precious(const Cutter *cutter, const Route *route) {
  return route->loop && !route->loop->children.count && !route->is_aside &&
         cutter->tiers[route->id] == route->loop->depth;
}

static const Buffering register_slot = {1, true, true, NO_NODE},
                       bypassed_slot = {1, false, true, NO_NODE};

// Where only `ready` would be late, a slot with a bypass is dearer than a register but saves its
// cycle.
static bool join(Cutter *cutter, Route *route) {
  route->buffering = (Buffering){0};
  if (paths_join(cutter->paths, route, PASS_BOTH, false))
    return true;
  bool is_bypassed =
      is_precious(cutter, route) && paths_join(cutter->paths, route, PASS_FORWARD, true);
  route->buffering = is_bypassed ? bypassed_slot : register_slot;
  return is_bypassed;
}

static uint32_t arrival(const Cutter *cutter, const Route *route) {
  return cutter->cycles[route->from] + route_latency(route);
}

static bool is_awaited(const Cutter *cutter, PipeId pipe, uint32_t tier) {
  if (pipe == NO_PIPE)
    return false;
  const Route *route = route_of(cutter->placement, pipe);
  return !route->pipe->goes_back && !route->is_aside && !route->is_late &&
         cutter->tiers[pipe] >= tier;
}

static uint32_t last_arrival(const Cutter *cutter, IndexVector inputs, uint32_t tier) {
  uint32_t last = 0;
  FOR_EACH (input, inputs)
    if (is_awaited(cutter, *input, tier))
      last = MAX(last, arrival(cutter, route_of(cutter->placement, *input)));
  return last;
}

// If one of the last inputs must be cut, the others have become early ones.
static void join_inputs(Cutter *cutter, ComponentId id, uint32_t tier) {
  Placement *placement = cutter->placement;
  IndexVector inputs = circuit_component(placement->circuit, id)->inputs, joined = {0};
  uint32_t last = last_arrival(cutter, inputs, tier), mark = paths_mark(cutter->paths);
  bool has_cut = false;
  FOR_EACH (input, inputs) {
    if (*input == NO_PIPE || cutter->tiers[*input] != tier)
      continue;
    Route *route = route_of(placement, *input);
    if (route->pipe->goes_back)
      continue;
    if (!is_awaited(cutter, *input, tier) || arrival(cutter, route) < last)
      PUSH(placement->arena, &cutter->postponed, *input);
    else if (join(cutter, route))
      PUSH(placement->arena, &joined, *input);
    else
      has_cut = true;
  }
  cutter->cycles[id] = last + has_cut;
  if (!has_cut)
    return;
  paths_undo(cutter->paths, mark);
  FOR_EACH (input, joined)
    PUSH(placement->arena, &cutter->postponed, *input);
}

// A recurrence that has a register of its own needs none on the way back.
static void bypass_ways_back(Cutter *cutter, uint32_t tier) {
  FOR_EACH (route, cutter->placement->routes)
    if (route->closes_cycle && cutter->tiers[route->id] == tier && is_precious(cutter, route) &&
        cutter->cycles[route->from] + route->latency > 0 &&
        paths_join(cutter->paths, route, PASS_FORWARD, true))
      route->buffering = bypassed_slot;
}

static void cut_tier(Cutter *cutter, uint32_t tier) {
  cutter->postponed.count = 0;
  FOR_EACH (id, cutter->placement->order)
    join_inputs(cutter, *id, tier);
  bypass_ways_back(cutter, tier);
  FOR_EACH (pipe, cutter->postponed)
    join(cutter, route_of(cutter->placement, *pipe));
}

void cut_for_clock(Placement *placement) {
  Arena *arena = placement->arena;
  Cutter cutter = {placement,
                   paths_create(placement),
                   NEW_ARRAY(arena, uint32_t, placement->routes.count),
                   NEW_ARRAY(arena, uint32_t, placement->circuit->components.count),
                   {0}};
  FOR_EACH (route, placement->routes)
    if (route->pipe->goes_back && !route->closes_cycle) {
      join(&cutter, route);
    } else if (route->closes_cycle) { // It may well get a second slot.
      route->buffering = register_slot;
      paths_start_late(
          cutter.paths, route,
          buffer_timing((Buffering){2, true, true, NO_NODE}, route->pipe->width, placement->library)
              .output_delay);
    }
  for (uint32_t tier = find_tiers(&cutter) + 1; tier-- > 0;)
    cut_tier(&cutter, tier);
}
