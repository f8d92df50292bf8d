// A distribution graph is kept as its second differences, where a frame is four entries, and read
// through its second sums, where a frame's mean is four more. So no work is in a frame's width.
#include "schedule/forces.h"

#include "schedule/bounds.h"
#include "support/number.h"

// Probabilities are fixed-point, so that taking a frame out leaves no residue.
#define CERTAIN (INT64_C(1) << 40)

typedef struct {
  int64_t bend; // the second difference
  double units, second_sum;
} LoadStep;

typedef struct Load {
  VECTOR(LoadStep) steps; // empty if no operation uses the resource
  double weight;
  bool is_stale; // in all but its bends
} Load;

// An ancestor or descendant that is on a resource, and the least steps between the two starts.
typedef struct {
  uint32_t operation;
  int32_t gap;
} Link;

typedef struct Links {
  VECTOR(Link) all;
} Links;

static const Operation *operation_at(const Forces *forces, uint32_t index) {
  return &forces->problem->operations.items[index];
}

static int32_t frame_width(Frame frame) { return frame.last - frame.first + 1; }

// All of them in a small problem; in a large one, as many as keep the total in bounds.
static uint32_t most_links(const Problem *problem) {
  enum { ALL_LINKS = 160000, FEWEST = 4 };
  return MAX(ALL_LINKS / problem->operations.count, (uint32_t)FEWEST);
}

static void add_link(Forces *forces, Links *links, Link link) {
  FOR_EACH (known, links->all)
    if (known->operation == link.operation) {
      known->gap = MAX(known->gap, link.gap);
      return;
    }
  if (links->all.count < most_links(forces->problem))
    PUSH(forces->arena, &links->all, link);
}

// Neighbours are linked first, so that it is the far relatives that a large problem does without.
static Links *find_links(Forces *forces, bool looks_back) {
  const Problem *problem = forces->problem;
  uint32_t count = problem->operations.count;
  Links *links = NEW_ARRAY(forces->arena, Links, count);
  Solution at_once = solution_create(forces->arena, problem, 0);
  VECTOR(Link) neighbours = {0};
  for (uint32_t position = 0; position < count; position++, neighbours.count = 0) {
    uint32_t index = looks_back ? position : count - 1 - position;
    EdgeVector edges = (looks_back ? edges_into : edges_out_of)(problem, index);
    FOR_EACH (edge, edges)
      if (!edge->distance)
        PUSH(forces->arena, &neighbours,
             (Link){
                 looks_back ? edge->from : edge->to,
                 moment_that_fits(problem, edge->to, edge_release(problem, &at_once, edge)).step});
    FOR_EACH (near, neighbours)
      if (operation_at(forces, near->operation)->resource != NO_RESOURCE)
        add_link(forces, &links[index], *near);
    FOR_EACH (near, neighbours)
      FOR_EACH (far, links[near->operation].all)
        add_link(forces, &links[index], (Link){far->operation, near->gap + far->gap});
  }
  return links;
}

// `sign` is 1 to put an operation's frame into its graph, and -1 to take it out.
static void spread(Forces *forces, uint32_t index, int64_t sign) {
  const Operation *operation = operation_at(forces, index);
  if (operation->resource == NO_RESOURCE)
    return;
  Load *load = &forces->loads[operation->resource];
  while (load->steps.count <= forces->latest.length + operation->occupancy)
    PUSH(forces->arena, &load->steps, (LoadStep){0});
  Frame frame = frame_of(forces, index);
  int64_t share = sign * (CERTAIN / frame_width(frame));
  LoadStep *starts = load->steps.items, *ends = starts + operation->occupancy;
  starts[frame.first].bend += share;
  starts[frame.last + 1].bend -= share;
  ends[frame.first].bend -= share;
  ends[frame.last + 1].bend += share;
  load->is_stale = true;
}

static void refresh(Forces *forces, Load *load) {
  int64_t slope = 0, height = 0;
  double sum = 0, second_sum = 0;
  FOR_EACH (step, load->steps) {
    slope += step->bend;
    height += slope;
    step->units = (double)height / CERTAIN;
    step->second_sum = second_sum;
    second_sum += sum;
    sum += step->units;
  }
  load->is_stale = false;
  forces->work += load->steps.count / 4;
}

// How crowded an operation can expect its steps to be, with the paper's look-ahead: a third of what
// it adds to them itself.
static double crowding(const Load *load, uint32_t occupancy, Frame frame) {
  const LoadStep *starts = load->steps.items, *ends = starts + occupancy;
  double total = ends[frame.last + 1].second_sum - ends[frame.first].second_sum -
                 starts[frame.last + 1].second_sum + starts[frame.first].second_sum;
  return (total + occupancy / 3.0) / frame_width(frame);
}

static double self_force(Forces *forces, uint32_t index, Frame bounds) {
  Frame whole = frame_of(forces, index),
        part = {MAX(whole.first, bounds.first), MIN(whole.last, bounds.last)};
  forces->work++;
  if (frame_width(part) == frame_width(whole))
    return 0;
  const Operation *operation = operation_at(forces, index);
  Load *load = &forces->loads[operation->resource];
  if (load->is_stale)
    refresh(forces, load);
  return load->weight *
         (crowding(load, operation->occupancy, part) - crowding(load, operation->occupancy, whole));
}

double force_of(Forces *forces, uint32_t index, Frame part) {
  double force = self_force(forces, index, part);
  FOR_EACH (link, forces->before[index].all)
    force += self_force(forces, link->operation, (Frame){0, part.last - link->gap});
  FOR_EACH (link, forces->after[index].all)
    force += self_force(forces, link->operation, (Frame){part.first + link->gap, INT32_MAX});
  return force;
}

static Moment find_soonest(const Forces *forces, uint32_t index) {
  return earliest_start(forces->problem, &forces->soonest, index,
                        (Moment){forces->choices[index].first, 0});
}

static Moment find_latest(const Forces *forces, uint32_t index) {
  uint32_t end = (uint32_t)forces->choices[index].last + operation_at(forces, index)->latency + 1;
  return latest_start(forces->problem, &forces->latest, index, MIN(end, forces->latest.length));
}

static void enqueue(Forces *forces, uint32_t index, bool is_forward) {
  if (!forces->is_pending[index])
    heap_push(forces->arena, &forces->pending, is_forward ? index : -(int64_t)index, index);
  forces->is_pending[index] = true;
}

// In the order of the edges, so that each frame moves once.
static void propagate(Forces *forces, uint32_t origin, bool is_forward) {
  enum { WORK_OF_A_MOVE = 8 };
  Moment *bounds = is_forward ? forces->soonest.starts : forces->latest.starts;
  for (enqueue(forces, origin, is_forward); forces->pending.count; forces->work += WORK_OF_A_MOVE) {
    uint32_t index = heap_pop(&forces->pending).index;
    forces->is_pending[index] = false;
    Moment bound = (is_forward ? find_soonest : find_latest)(forces, index);
    if (bound.step == bounds[index].step && bound.time == bounds[index].time)
      continue;
    spread(forces, index, -1);
    bounds[index] = bound;
    spread(forces, index, 1);
    EdgeVector edges = (is_forward ? edges_out_of : edges_into)(forces->problem, index);
    FOR_EACH (edge, edges)
      if (!edge->distance)
        enqueue(forces, is_forward ? edge->to : edge->from, is_forward);
  }
}

void forces_narrow(Forces *forces, uint32_t index, Frame choice) {
  forces->choices[index] = choice;
  propagate(forces, index, true);
  propagate(forces, index, false);
}

void forces_extend_horizon(Forces *forces) {
  forces->latest.length++;
  for (uint32_t index = forces->problem->operations.count; index--; forces->work += 4) {
    spread(forces, index, -1);
    forces->latest.starts[index] = find_latest(forces, index);
    spread(forces, index, 1);
  }
}

// Units weigh by their cost, and ports as much as the dearest.
static Load *weigh_loads(Arena *arena, uint32_t count, const double *unit_costs) {
  Load *loads = NEW_ARRAY(arena, Load, count);
  double dearest = 0;
  for (uint32_t resource = 0; resource < count; resource++)
    dearest = MAX(dearest, unit_costs[resource]);
  for (uint32_t resource = 0; resource < count; resource++)
    loads[resource].weight = unit_costs[resource] > 0 ? unit_costs[resource] / dearest : 1;
  return loads;
}

Forces forces_begin(Arena *arena, const Problem *problem, const double *unit_costs,
                    uint32_t horizon) {
  uint32_t count = problem->operations.count;
  Forces forces = {arena,
                   problem,
                   schedule_asap(arena, problem),
                   .choices = NEW_ARRAY(arena, Frame, count),
                   .loads = weigh_loads(arena, problem->limits.count, unit_costs),
                   .is_pending = NEW_ARRAY(arena, bool, count)};
  forces.latest = schedule_alap(arena, problem, MAX(horizon, forces.soonest.length));
  forces.before = find_links(&forces, true);
  forces.after = find_links(&forces, false);
  for (uint32_t index = 0; index < count; index++) {
    forces.choices[index].last = INT32_MAX;
    spread(&forces, index, 1);
  }
  return forces;
}

void forces_report(Arena *arena, Forces *forces, Outcome *outcome) {
  for (uint32_t resource = 0; resource < forces->problem->limits.count; resource++) {
    Load *load = &forces->loads[resource];
    if (!load->steps.count)
      continue;
    refresh(forces, load);
    DistributionGraph graph = {resource, forces->latest.length,
                               NEW_ARRAY(arena, double, forces->latest.length)};
    for (uint32_t step = 0; step < graph.length; step++)
      graph.units[step] = load->steps.items[step].units;
    PUSH(arena, &outcome->distributions, graph);
  }
}
