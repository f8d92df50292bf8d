#include "elastic/paths.h"

#include "support/heap.h"
#include "support/number.h"

enum {
  MOST_MOVES = 2000, // of points; a join that needs more is refused, which keeps the whole linear
  MERGED_TO_ONE = 4,
  GATES_OF_A_STAGE = 5, // on the way of `ready` through a register, with the fork and join round it
};

typedef enum { POINT_DATA, POINT_VALID, POINT_READY, POINTS } PointKind;

typedef struct {
  uint32_t target;
  Picoseconds delay;
} Arc;

typedef struct {
  Picoseconds arrival, limit;
  VECTOR(Arc) arcs;
} Point;

// What a point was before a change.
typedef struct {
  uint32_t point, arc_count;
  Picoseconds arrival;
} Change;

struct Paths {
  const Placement *placement;
  Point *points;
  uint32_t clock; // the point from which registers start
  VECTOR(Change) changes;
  Heap moved;
  Picoseconds gate, bypass; // of a buffer's handshake, and of the multiplexer round its slot
  bool *has_queue;          // for each memory
};

static uint32_t point_of(ComponentId component, PointKind kind) {
  return component * POINTS + kind;
}

static void note(Paths *paths, uint32_t id) {
  const Point *point = &paths->points[id];
  PUSH(paths->placement->arena, &paths->changes, (Change){id, point->arcs.count, point->arrival});
}

uint32_t paths_mark(const Paths *paths) { return paths->changes.count; }

void paths_undo(Paths *paths, uint32_t mark) {
  while (paths->changes.count > mark) {
    Change change = POP(&paths->changes);
    paths->points[change.point].arrival = change.arrival;
    paths->points[change.point].arcs.count = change.arc_count;
  }
}

// Returns whether the arc's target is still in time.
static bool follow(Paths *paths, uint32_t from, Arc arc) {
  Point *target = &paths->points[arc.target];
  Picoseconds arrival = paths->points[from].arrival + arc.delay;
  if (arrival <= target->arrival)
    return true;
  note(paths, arc.target);
  heap_push(paths->placement->arena, &paths->moved, target->arrival, arc.target);
  target->arrival = arrival;
  return arrival <= target->limit;
}

// Points move in the order of their old arrivals, which is that of the paths. An arc that closes a
// cycle comes round to move its own source, since `valid` takes some time on every arc.
static bool add_arc(Paths *paths, uint32_t from, uint32_t to, Picoseconds delay) {
  Arc added = {to, delay};
  note(paths, from);
  PUSH(paths->placement->arena, &paths->points[from].arcs, added);
  paths->moved.count = 0;
  bool fits = follow(paths, from, added);
  for (uint32_t moves = 0; fits && paths->moved.count;) {
    uint32_t point = heap_pop(&paths->moved).index;
    moves += paths->points[point].arcs.count + 1;
    fits = point != from && moves <= MOST_MOVES;
    FOR_EACH (arc, paths->points[point].arcs)
      fits = fits && follow(paths, point, *arc);
  }
  return fits;
}

// Most forks, joins and plain operators are merged into a few handshakes, so each counts for a part
// of its delay. The other components pay for the rest.
static Picoseconds handshake_delay(const Paths *paths, ComponentId id, Picoseconds alone) {
  ComponentKind kind = circuit_component(paths->placement->circuit, id)->kind;
  bool is_merged = kind == COMPONENT_OPERATOR
                       ? !paths->placement->sites[id].timing.latency
                       : kind == COMPONENT_FORK || kind == COMPONENT_JOIN ||
                             kind == COMPONENT_CONSTANT || kind == COMPONENT_SINK;
  return is_merged ? alone / MERGED_TO_ONE + 1 : alone + paths->gate;
}

static Picoseconds valid_delay(const Paths *paths, ComponentId id) {
  return handshake_delay(paths, id, paths->placement->sites[id].timing.valid_delay);
}

static Picoseconds ready_delay(const Paths *paths, ComponentId id) {
  return handshake_delay(paths, id, paths->placement->sites[id].timing.ready_delay);
}

// Whether the pipe's data decides if its target fires, or which way.
static bool decides(const Paths *paths, const Route *route) {
  const Circuit *circuit = paths->placement->circuit;
  const Component *target = circuit_component(circuit, route->to);
  uint32_t index = route->pipe->target.index;
  if (target->kind == COMPONENT_LOAD || target->kind == COMPONENT_STORE)
    return index == PREDICATE ||
           (index == INDEX &&
            paths->has_queue[graph_node(circuit->graph, target->node)->attribute]);
  return index == 0 && (target->kind == COMPONENT_STEER || target->kind == COMPONENT_MERGE ||
                        component_is_effect(target));
}

static bool feed_data(Paths *paths, const Route *route, uint32_t from, Picoseconds delay) {
  if (!route->pipe->width)
    return true;
  Picoseconds decided = delay + paths->placement->sites[route->to].decision_delay;
  return add_arc(paths, from, point_of(route->to, POINT_DATA), delay) &&
         (!decides(paths, route) ||
          add_arc(paths, from, point_of(route->to, POINT_VALID), decided));
}

// One carry chain may start before the last has ended.
static Picoseconds overlap(const Placement *placement, const Route *route) {
  const Component *target = circuit_component(placement->circuit, route->to);
  uint32_t index = route->pipe->target.index;
  if (target->kind != COMPONENT_OPERATOR ||
      index >= graph_node(placement->circuit->graph, target->node)->operand_count ||
      circuit_component(placement->circuit, route->from)->kind != COMPONENT_OPERATOR)
    return 0;
  return graph_costs_overlap(&placement->allocation->costs, target->node, index);
}

static bool join_forward(Paths *paths, const Route *route, bool through_buffer) {
  const ComponentTiming *source = &paths->placement->sites[route->from].timing;
  Picoseconds bypass = through_buffer ? paths->bypass : 0, gate = through_buffer ? paths->gate : 0;
  uint32_t valid = point_of(route->to, POINT_VALID);
  if (route->latency)
    return feed_data(paths, route, paths->clock, source->output_delay + bypass);
  Picoseconds saved = through_buffer ? 0 : overlap(paths->placement, route);
  return feed_data(paths, route, point_of(route->from, POINT_DATA),
                   MAX(source->input_delay - saved, 0) + bypass) &&
         add_arc(paths, point_of(route->from, POINT_VALID), valid,
                 valid_delay(paths, route->from) + gate);
}

static bool join_ready(Paths *paths, const Route *route, bool through_buffer) {
  return paths->placement->sites[route->to].timing.cuts_ready ||
         add_arc(paths, point_of(route->to, POINT_READY), point_of(route->from, POINT_READY),
                 ready_delay(paths, route->to) +
                     (through_buffer ? GATES_OF_A_STAGE * paths->gate : 0));
}

static bool keep_if(Paths *paths, uint32_t mark, bool fits) {
  if (!fits)
    paths_undo(paths, mark);
  return fits;
}

bool paths_join(Paths *paths, const Route *route, Passage passage, bool through_buffer) {
  uint32_t mark = paths_mark(paths);
  return keep_if(paths, mark,
                 (!(passage & PASS_FORWARD) || join_forward(paths, route, through_buffer)) &&
                     (!(passage & PASS_READY) || join_ready(paths, route, through_buffer)));
}

bool paths_start_late(Paths *paths, const Route *route, Picoseconds delay) {
  uint32_t mark = paths_mark(paths);
  return keep_if(paths, mark, feed_data(paths, route, paths->clock, delay));
}

// A component that is too slow by itself may still take what comes straight from a register.
static void add_points(Paths *paths, ComponentId id) {
  const Placement *placement = paths->placement;
  const Component *component = circuit_component(placement->circuit, id);
  const ComponentTiming *timing = &placement->sites[id].timing;
  Point *points = &paths->points[point_of(id, POINT_DATA)];
  Picoseconds budget = placement->budget, enable = 2 * paths->gate;
  points[POINT_DATA].limit = MAX(budget - timing->input_delay, 0);
  points[POINT_VALID].limit = budget - valid_delay(paths, id) - enable;
  points[POINT_READY].limit = budget - ready_delay(paths, id) - enable;
  PUSH(placement->arena, &points[POINT_VALID].arcs, (Arc){point_of(id, POINT_READY), 0});
  if (component_is_effect(component)) // Its turn enables the port, and chooses the address.
    points[POINT_VALID].limit =
        MIN(points[POINT_VALID].limit,
            budget - timing->input_delay + placement->sites[id].decision_delay);
  if (component->kind == COMPONENT_CONTROL_MERGE) // Its index follows from `valid`.
    PUSH(placement->arena, &points[POINT_VALID].arcs, (Arc){point_of(id, POINT_DATA), 0});
  if (component->kind == COMPONENT_STORE && placement->circuit->order->queue_slots[component->node])
    paths->has_queue[graph_node(placement->circuit->graph, component->node)->attribute] = true;
}

Paths *paths_create(const Placement *placement) {
  Arena *arena = placement->arena;
  uint32_t count = placement->circuit->components.count;
  ComponentTiming skid = buffer_timing((Buffering){1, false, true, NO_NODE}, 1, placement->library);
  Paths *paths = NEW(arena, Paths);
  *paths = (Paths){placement,
                   NEW_ARRAY(arena, Point, (size_t)count * POINTS + 1),
                   point_of(count, POINT_DATA),
                   .gate = skid.valid_delay,
                   .bypass = skid.input_delay,
                   .has_queue = NEW_ARRAY(arena, bool, placement->circuit->graph->memories.count)};
  for (ComponentId id = 0; id < count; id++)
    add_points(paths, id);
  return paths;
}
