// Finds out, for each component and pipe, how long it takes and how often it is used.
#include "elastic/placement.h"

#include "analysis/chances.h"
#include "elastic/order_timing.h"
#include "support/components.h"
#include "support/number.h"

enum { SELDOM_RATIO = 8 }; // a choice is seldom taken if another is so many times as likely

static const Loop *common_loop(const Loop *left, const Loop *right) {
  while (left != right)
    if (loop_depth(left) > loop_depth(right))
      left = left->parent;
    else
      right = right->parent;
  return left;
}

// Most of a turn's delay is for its operands, and does not add up along a chain of order tokens.
static Site effect_site(const EffectTiming *effect, Picoseconds gate) {
  Picoseconds handshake = effect->interval > 1 ? gate : gate / 2;
  return (Site){{.latency = effect->latency,
                 .interval = MAX(effect->interval, 1U),
                 .input_delay = effect->input_delay,
                 .output_delay = effect->output_delay,
                 .valid_delay = handshake,
                 .ready_delay = handshake},
                .decision_delay = MAX(effect->turn_delay - gate, 0)};
}

static Route plain_route(const Placement *placement, const EffectTiming *effects, PipeId id) {
  const Circuit *circuit = placement->circuit;
  const Pipe *pipe = circuit_pipe(circuit, id);
  const Component *source = circuit_component(circuit, pipe->source.component),
                  *target = circuit_component(circuit, pipe->target.component);
  bool is_token =
      component_is_effect(source) && (source->kind != COMPONENT_LOAD || pipe->source.index);
  return (Route){.id = id,
                 .pipe = pipe,
                 .from = pipe->source.component,
                 .to = pipe->target.component,
                 .latency = is_token ? effects[source->node].token_latency
                                     : placement->sites[pipe->source.component].timing.latency,
                 .closes_cycle = pipe->goes_back && source->kind != COMPONENT_BUFFER,
                 .is_late = target->kind == COMPONENT_STORE && pipe->target.index == STORED_VALUE &&
                            circuit->order->queue_slots[target->node]};
}

// What a loop leaves behind is forked and passed on in the name of its block, but only once.
static void find_loops(Placement *placement) {
  const Circuit *circuit = placement->circuit;
  FOR_EACH_REVERSE (id, placement->order) {
    const Component *component = circuit_component(circuit, *id);
    const Loop *own = placement->forest.innermost[component->block], *deepest = NULL;
    FOR_EACH (output, component->outputs) {
      const Route *route = route_of(placement, *output);
      const Loop *shared = common_loop(
          own, route->pipe->goes_back
                   ? placement->forest.innermost[circuit_component(circuit, route->to)->block]
                   : placement->sites[route->to].loop);
      deepest = loop_depth(shared) > loop_depth(deepest) ? shared : deepest;
    }
    bool only_passes = component->kind == COMPONENT_FORK || component->kind == COMPONENT_JOIN ||
                       component->kind == COMPONENT_CONSTANT;
    placement->sites[*id].loop = only_passes ? deepest : own;
  }
  // A fork of what each iteration makes stays in the loop, whoever takes the copies.
  FOR_EACH (id, placement->order) {
    const Component *component = circuit_component(circuit, *id);
    FOR_EACH (input, component->inputs) {
      if (*input == NO_PIPE)
        continue;
      Route *route = route_of(placement, *input);
      const Loop *own = placement->forest.innermost[component->block];
      if (circuit_component(circuit, route->from)->kind != COMPONENT_STEER &&
          placement->sites[route->from].loop == own)
        placement->sites[*id].loop = own;
    }
  }
  FOR_EACH (route, placement->routes)
    route->loop = common_loop(placement->sites[route->from].loop, placement->sites[route->to].loop);
}

// The part of the iterations of `level` that take an exit.
static double exit_share(const Placement *placement, const double *chances, NodeId exit,
                         const Loop *level) {
  BlockId block = graph_node(placement->forest.graph, exit)->block;
  const Loop *left = placement->forest.innermost[block];
  if (loop_depth(left) <= loop_depth(level))
    return placement->shares[block] * chances[exit];
  while (loop_depth(left->parent) > loop_depth(level))
    left = left->parent;
  return placement->entry_shares[left->header] / MAX(left->exits.count, 1U);
}

// Returns the share of each exit, or zero if it goes back.
static const double *find_shares(Placement *placement) {
  const LoopForest *forest = &placement->forest;
  double *chances = exit_chances(placement->arena, forest),
         *of_exit = NEW_ARRAY(placement->arena, double, forest->graph->nodes.count);
  FOR_EACH (block, forest->dominators.order) {
    const Loop *loop = forest->innermost[*block];
    bool is_header = loop && loop->header == *block;
    double share = *block == ENTRY_BLOCK;
    FOR_EACH (exit, forest->incoming[*block])
      if (!exit_retreats(forest, *exit))
        share += of_exit[*exit] =
            exit_share(placement, chances, *exit, is_header ? loop->parent : loop);
    placement->entry_shares[*block] = share;
    placement->shares[*block] = is_header ? 1 : share;
  }
  return of_exit;
}

// Sets aside the choices of a merge that nothing should be tuned for.
static void rank_choices(Placement *placement, const Component *merge, const double *exit_shares,
                         const int64_t *arrivals) {
  uint32_t first = merge->kind == COMPONENT_MERGE ? MERGE_FIRST_CHOICE : 0;
  IndexVector choices = {merge->inputs.items + first, merge->inputs.count - first, 0};
  double most = 0;
  for (uint32_t index = 0; index < choices.count; index++) {
    Route *route = route_of(placement, choices.items[index]);
    route->share = exit_shares[merge->choice_exits.items[index]];
    most = fmax(most, route->share);
  }
  int64_t soonest = INT64_MAX;
  FOR_EACH (choice, choices) {
    Route *route = route_of(placement, *choice);
    route->is_aside = route->share > 0 && route->share * SELDOM_RATIO < most;
    if (!route->pipe->goes_back && !route->is_aside)
      soonest = MIN(soonest, arrivals[*choice]);
  }
  FOR_EACH (choice, choices)
    route_of(placement, *choice)->is_aside |=
        !route_of(placement, *choice)->pipe->goes_back && arrivals[*choice] > soonest;
}

// Tokens are timed as if the clock cut nowhere, and a loop took many cycles.
static void rank_all_choices(Placement *placement, const double *exit_shares) {
  enum { CYCLES_OF_A_LOOP = 16 };
  int64_t *arrivals = NEW_ARRAY(placement->arena, int64_t, placement->routes.count);
  FOR_EACH (id, placement->order) {
    const Component *component = circuit_component(placement->circuit, *id);
    const Site *site = &placement->sites[*id];
    if (component->kind == COMPONENT_MERGE || component->kind == COMPONENT_CONTROL_MERGE)
      rank_choices(placement, component, exit_shares, arrivals);
    int64_t start = 0;
    FOR_EACH (input, component->inputs)
      if (*input != NO_PIPE && !route_of(placement, *input)->is_aside &&
          !route_of(placement, *input)->is_late)
        start = MAX(start, arrivals[*input]);
    FOR_EACH (output, component->outputs) {
      const Route *route = route_of(placement, *output);
      int64_t cycles = route->latency + (route->loop != site->loop ? CYCLES_OF_A_LOOP : 0);
      arrivals[*output] = start + site->timing.input_delay + cycles * placement->budget;
    }
  }
}

Placement placement_begin(Arena *arena, const Circuit *circuit, const Allocation *allocation,
                          const Target *target) {
  const Graph *graph = circuit->graph;
  const EffectTiming *effects = time_effects(arena, graph, circuit->order, target, allocation);
  Placement placement = {arena,
                         circuit,
                         allocation,
                         target->library,
                         target->budget,
                         circuit->order->forest,
                         .sites = NEW_ARRAY(arena, Site, circuit->components.count),
                         .order = circuit_order(arena, circuit),
                         .shares = NEW_ARRAY(arena, double, graph->blocks.count),
                         .entry_shares = NEW_ARRAY(arena, double, graph->blocks.count)};
  for (ComponentId id = 0; id < circuit->components.count; id++) {
    const Component *component = circuit_component(circuit, id);
    placement.sites[id] =
        component_is_effect(component)
            ? effect_site(&effects[component->node], allocation->gate_delay)
            : (Site){.timing = component_timing(circuit, component, allocation, target)};
  }
  for (PipeId id = 0; id < circuit->pipes.count; id++)
    PUSH(arena, &placement.routes, plain_route(&placement, effects, id));
  find_loops(&placement);
  rank_all_choices(&placement, find_shares(&placement));
  return placement;
}

const uint32_t *placement_cycles(const Placement *placement, RouteTest *counts, uint32_t context) {
  uint32_t count = placement->circuit->components.count;
  IndexVector *successors = NEW_ARRAY(placement->arena, IndexVector, count);
  FOR_EACH (route, placement->routes)
    if (counts(placement, route, context))
      PUSH(placement->arena, &successors[route->from], route->to);
  return strong_components(placement->arena, count, successors).component_of;
}
