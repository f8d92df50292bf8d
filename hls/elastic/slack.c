// Slack matching. Each loop, innermost first, gets the timetable that it would keep at its best
// interval. A token that comes early is held by the register that it comes from, for as long as
// that is not needed for the next; where it would wait longer, the pipe gets a buffer.
#include "elastic/placement.h"
#include "elastic/timetable.h"
#include "support/number.h"

enum {
  LONGEST_STAY = 1024,    // in an inner loop, as far as the timetable of another loop knows
  LONGEST_CALL = 1 << 26, // the same for the timetable of a call
  FEW_TRIPS = 3,
  TOLERANCE = 16, // no slot is spent to save less than one part in so many of an interval
};

#define NEARLY_ALWAYS 0.8

typedef struct {
  Placement *placement;
  Arena *lasting;
  LoopPace *paces;
  uint32_t *places; // for each component, its number in the timetable at hand
  // The rest is of the loop at hand, which is NULL for the whole call.
  const Loop *loop;
  IndexVector members;
  Timetable table;
} Matcher;

static double likely_trips(const Placement *placement, const Loop *loop) {
  return fmax(loop_facts(placement->forest.graph, loop)->likely_trips, 1);
}

// From the start of a loop's first iteration to that of its last.
static double likely_stay(const Matcher *matcher, const Loop *loop) {
  return (likely_trips(matcher->placement, loop) - 1) *
         matcher->paces[loop->header].likely_interval;
}

// The part of that which a timetable shows. Slots matter most round a short loop, so where the
// trips are a guess they are taken to be few.
static double known_stay(const Matcher *matcher, const Loop *loop) {
  const LoopFacts *facts = loop_facts(matcher->placement->forest.graph, loop);
  double most = !matcher->loop ? LONGEST_CALL
                : facts->trip_count || facts->is_foreseen || facts->hinted_most > 0
                    ? LONGEST_STAY
                    : (FEW_TRIPS - 1.0) * matcher->paces[loop->header].interval;
  return fmin(likely_stay(matcher, loop), most);
}

// The same for all the loops that a pipe leaves.
static uint32_t stay_before(const Matcher *matcher, const Route *route) {
  double cycles = 0;
  for (const Loop *left = matcher->placement->sites[route->from].loop; left != route->loop;
       left = left->parent)
    cycles += known_stay(matcher, left);
  return (uint32_t)cycles;
}

// The pipes of inner loops count as far as they lead on.
static void add_link(Matcher *matcher, const Route *route) {
  const Circuit *circuit = matcher->placement->circuit;
  const Component *target = circuit_component(circuit, route->to);
  if (loop_depth(route->loop) < loop_depth(matcher->loop) || target->kind == COMPONENT_SINK ||
      (route->pipe->goes_back && (route->loop != matcher->loop || !route->loop)))
    return;
  bool is_own = route->loop == matcher->loop;
  if (route->is_late && !is_own)
    return;
  uint32_t width = route->pipe->width;
  timetable_link(&matcher->table,
                 (Link){.from = matcher->places[route->from],
                        .to = matcher->places[route->to],
                        .pipe = route->id,
                        .latency = route_latency(route) + stay_before(matcher, route),
                        .distance = route->is_late ? circuit->order->queue_slots[target->node]
                                                   : route->pipe->goes_back,
                        .price = width + 1,
                        .is_fixed = !is_own,
                        .is_aside = route->is_aside});
}

static void build_table(Matcher *matcher) {
  const Placement *placement = matcher->placement;
  matcher->table = timetable_create(placement->arena, matcher->members.count);
  for (uint32_t place = 0; place < matcher->members.count; place++)
    matcher->places[matcher->members.items[place]] = place;
  FOR_EACH (member, matcher->members)
    FOR_EACH (output, circuit_component(placement->circuit, *member)->outputs)
      add_link(matcher, route_of(placement, *output));
}

// A port or an iterative unit. Only those that nearly every iteration uses limit the best interval.
static void find_busiest(const Matcher *matcher, LoopPace *pace) {
  const Placement *placement = matcher->placement;
  FOR_EACH (member, matcher->members) {
    const Component *component = circuit_component(placement->circuit, *member);
    uint32_t interval = placement->sites[*member].timing.interval;
    double share = placement->shares[component->block];
    if (placement->sites[*member].loop != matcher->loop || !component->node)
      continue;
    pace->likely_interval = fmax(pace->likely_interval, share * interval);
    if (share >= NEARLY_ALWAYS && interval > pace->interval) {
      pace->interval = interval;
      pace->busiest = component->node;
    }
  }
}

// An inner loop is busy for all its iterations, though nothing may wait for the last.
static void allow_for_inner_loops(const Matcher *matcher, LoopPace *pace) {
  FOR_EACH (inner, matcher->loop->children) {
    double share = matcher->placement->entry_shares[(*inner)->header];
    double cycles = known_stay(matcher, *inner) + matcher->paces[(*inner)->header].interval;
    pace->likely_interval = fmax(pace->likely_interval, share * cycles);
    if (share >= NEARLY_ALWAYS)
      pace->interval = MAX(pace->interval, (uint32_t)cycles);
  }
}

// A register is cheaper than a slot with a bypass, so those go unless the interval needs them.
static void drop_needless_bypasses(Matcher *matcher, uint32_t interval) {
  VECTOR(Link *) bypassed = {0};
  FOR_EACH (link, matcher->table.links) {
    const Buffering *buffering = &route_of(matcher->placement, link->pipe)->buffering;
    if (!link->is_fixed && buffering->slots && !buffering->cuts_forward) {
      PUSH(matcher->placement->arena, &bypassed, link);
      link->latency++;
    }
  }
  bool are_needed = bypassed.count && timetable_bound(&matcher->table).interval > interval;
  FOR_EACH (link, bypassed) {
    (*link)->latency -= are_needed;
    route_of(matcher->placement, (*link)->pipe)->buffering.cuts_forward = !are_needed;
  }
}

static LoopPace find_interval(Matcher *matcher) {
  LoopPace pace = {.interval = 1};
  find_busiest(matcher, &pace);
  allow_for_inner_loops(matcher, &pace);
  TimetableBound bound = timetable_bound(&matcher->table);
  if (bound.interval > pace.interval) {
    pace.interval = bound.interval;
    pace.busiest = NO_NODE;
    FOR_EACH (place, bound.cycle) {
      const Component *component =
          circuit_component(matcher->placement->circuit, matcher->members.items[*place]);
      if (component->kind == COMPONENT_OPERATOR || component_is_effect(component))
        PUSH(matcher->lasting, &pace.recurrence, component->node);
    }
  }
  drop_needless_bypasses(matcher, pace.interval);
  return pace;
}

// What the timetable leaves out: slow choices, and the rest of long inner loops.
static double likely_delays(const Matcher *matcher) {
  const Placement *placement = matcher->placement;
  Map slowest = {0}; // by block and choice, since the merges of a block wait at the same time
  double cycles = 0;
  FOR_EACH (link, matcher->table.links) {
    if (!link->excess || link->is_fixed)
      continue;
    const Route *route = route_of(placement, link->pipe);
    const Component *merge = circuit_component(placement->circuit, route->to);
    uint32_t *known =
        map_slot(placement->arena, &slowest,
                 pair_key(merge->block, merge->inputs.count - route->pipe->target.index));
    cycles += route->share * (MAX(link->excess, *known) - *known);
    *known = MAX(link->excess, *known);
  }
  LoopVector inner = matcher->loop ? matcher->loop->children : placement->forest.loops;
  FOR_EACH (loop, inner)
    if ((*loop)->parent == matcher->loop)
      cycles += placement->entry_shares[(*loop)->header] *
                (likely_stay(matcher, *loop) - known_stay(matcher, *loop));
  return cycles;
}

// Plans a buffer where the source cannot hold a token for long enough, and returns how much longer
// it can then be held. `spare` is the same for the source's own inputs.
static int64_t cover_slack(Matcher *matcher, const Link *link, int64_t spare, int64_t interval) {
  Route *route = route_of(matcher->placement, link->pipe);
  Buffering *buffering = &route->buffering;
  int64_t slack = timetable_slack(&matcher->table, link, route->is_late);
  int64_t busy = route->latency + stay_before(matcher, route);
  if (busy)
    spare = MIN(route->latency ? interval : spare, MAX(interval - busy, 0));
  if (!buffering->slots && slack <= spare) {
    route->slack = (uint32_t)slack;
    return spare - slack;
  }
  if (!buffering->cuts_forward && slack > 0) {
    *buffering = (Buffering){1, true, true, NO_NODE};
    slack--;
  }
  route->slack = (uint32_t)slack;
  int64_t wait = slack + buffering->cuts_forward;
  // `ready` may be cut for nothing if a cycle is left over.
  return MAX((int64_t)divide_up((uint64_t)MAX(wait, 1), (uint64_t)interval) * interval - wait - 1,
             0);
}

// A token also waits while the component that takes it waits for its own to be taken.
static void find_waits(Matcher *matcher, uint32_t interval) {
  Placement *placement = matcher->placement;
  const Timetable *table = &matcher->table;
  uint32_t *holds = NEW_ARRAY(placement->arena, uint32_t, table->count);
  for (uint32_t place = table->count; place-- > 0;)
    FOR_EACH (index, table->outputs[place]) {
      const Link *link = &table->links.items[*index];
      const Route *route = route_of(placement, link->pipe);
      if (!link->is_fixed && !route->buffering.slots && !route->latency)
        holds[place] = MAX(holds[place], route->slack + holds[link->to]);
    }
  FOR_EACH (link, table->links) {
    Route *route = route_of(placement, link->pipe);
    if (!link->is_fixed) {
      route->wait = route->buffering.cuts_forward + route->slack + holds[link->to];
      route->interval = interval;
    }
  }
}

static void cover_all_slack(Matcher *matcher, uint32_t interval) {
  const Timetable *table = &matcher->table;
  int64_t *spares = NEW_ARRAY(matcher->placement->arena, int64_t, table->count);
  for (uint32_t place = 0; place < table->count; place++) {
    spares[place] = interval - 1;
    FOR_EACH (index, table->inputs[place]) {
      const Link *link = &table->links.items[*index];
      int64_t left =
          link->is_fixed ? interval : cover_slack(matcher, link, spares[link->from], interval);
      spares[place] = MIN(spares[place], left);
    }
  }
  find_waits(matcher, interval);
}

static void match_loop(Matcher *matcher) {
  build_table(matcher);
  LoopPace pace = find_interval(matcher);
  timetable_fill(&matcher->table, pace.interval);
  pace.depth = timetable_length(&matcher->table);
  pace.likely_interval = fmax(pace.likely_interval, pace.interval + likely_delays(matcher));
  matcher->paces[matcher->loop->header] = pace;
  timetable_save_slots(&matcher->table);
  cover_all_slack(matcher, pace.interval + pace.interval / TOLERANCE);
}

static Latency time_call(Matcher *matcher) {
  const Placement *placement = matcher->placement;
  build_table(matcher);
  timetable_fill(&matcher->table, 0);
  uint32_t count = placement->forest.block_count;
  Latency latency = {.likely = timetable_length(&matcher->table) + likely_delays(matcher),
                     .of_loop = NEW_ARRAY(matcher->lasting, double, count)};
  double *runs = NEW_ARRAY(placement->arena, double, count);
  FOR_EACH (each, placement->forest.loops) {
    const Loop *loop = *each;
    runs[loop->header] = (loop->parent ? runs[loop->parent->header] : 1) *
                         placement->entry_shares[loop->header] * likely_trips(placement, loop);
    latency.of_loop[loop->header] =
        runs[loop->header] * matcher->paces[loop->header].likely_interval;
  }
  return latency;
}

Pace match_slack(Placement *placement, Arena *lasting) {
  Arena *arena = placement->arena;
  uint32_t count = placement->forest.block_count;
  IndexVector *members = NEW_ARRAY(arena, IndexVector, count);
  FOR_EACH (id, placement->order)
    for (const Loop *loop = placement->sites[*id].loop; loop; loop = loop->parent)
      PUSH(arena, &members[loop->header], *id);
  Matcher matcher = {placement, lasting, NEW_ARRAY(lasting, LoopPace, count),
                     .places = NEW_ARRAY(arena, uint32_t, placement->order.count)};
  FOR_EACH_REVERSE (loop, placement->forest.loops) {
    matcher.loop = *loop;
    matcher.members = members[(*loop)->header];
    match_loop(&matcher);
  }
  matcher.loop = NULL;
  matcher.members = placement->order;
  return (Pace){time_call(&matcher), matcher.paces};
}
