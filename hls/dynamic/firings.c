// Each body becomes a small static network, which the analyses of synchronous dataflow solve.
#include "dynamic/firings.h"

#include "dynamic/sides.h"
#include "network/execution.h"
#include "network/schedules.h"
#include "support/map.h"
#include "support/number.h"

#include <inttypes.h>

enum { MOST_WORDS = 1 << 20, EFFORT = 1 << 24 };
enum { MOST_BATCHES = 4096 }; // in one body

typedef struct {
  Arena *arena;
  const Structure *structure;
  const Cast *cast;
  Firings firings;
  uint32_t *member_of_actor; // in the body that holds it or its outer side
} Solver;

static void add_members(Solver *solver, const Body *body, Run *run) {
  if (body->owner != UINT32_MAX) {
    const Construct *owner = &solver->structure->constructs.items[body->owner];
    for (MemberKind kind = MEMBER_START; kind <= MEMBER_END; kind++)
      PUSH(solver->arena, &run->members,
           (Performer){.kind = kind, .name = owner->name, .location = owner->location});
  }
  FOR_EACH (id, body->actors) {
    const Actor *actor = cast_actor(solver->cast, *id);
    solver->member_of_actor[*id] = run->members.count;
    PUSH(solver->arena, &run->members,
         (Performer){role_of(solver->cast, *id) == ROLE_SELF ? MEMBER_SELF : MEMBER_ACTOR, *id,
                     actor->name, actor->location, .repetitions = 0});
  }
  FOR_EACH (id, body->constructs) {
    const Construct *construct = &solver->structure->constructs.items[*id];
    FOR_EACH (actor, construct->border)
      solver->member_of_actor[*actor] = run->members.count;
    PUSH(
        solver->arena, &run->members,
        (Performer){MEMBER_CONSTRUCT, *id, construct->name, construct->location, .repetitions = 0});
  }
}

// Its actors are the members, and its first arcs the body's.
static Network static_network(const Solver *solver, const Body *body, const Run *run) {
  const Structure *structure = solver->structure;
  Network network = {.name = solver->cast->network->name,
                     .location = solver->cast->network->location};
  FOR_EACH (member, run->members)
    PUSH(solver->arena, &network.actors,
         (Actor){.name = member->name, .location = member->location});
  FOR_EACH (id, body->arcs) {
    Arc arc = *cast_arc(solver->cast, *id);
    arc.source.actor = structure->source_sides[*id] == OUTSIDE
                           ? solver->member_of_actor[arc.source.actor]
                           : START_MEMBER;
    arc.target.actor = structure->target_sides[*id] == OUTSIDE
                           ? solver->member_of_actor[arc.target.actor]
                           : END_MEMBER;
    PUSH(solver->arena, &network.arcs, arc);
  }
  if (body->owner != UINT32_MAX)
    PUSH(solver->arena, &network.arcs,
         (Arc){.source = {.actor = START_MEMBER, .rate = 1},
               .target = {.actor = END_MEMBER, .rate = 1},
               .location = run->members.items[START_MEMBER].location});
  network_list_arcs(solver->arena, &network);
  return network;
}

static void add_buffer(const Solver *solver, Run *run, ArcId id, const Arc *arc) {
  uint64_t made = arc->source.rate * run->members.items[arc->source.actor].repetitions;
  uint64_t window = MIN(made, arc->initial_tokens);
  if (made + arc->initial_tokens > MOST_WORDS / arc->type.words)
    fail_at(arc->location, "this arc holds more than %d words in one iteration", MOST_WORDS);
  uint32_t buffer = run->buffers.count;
  PUSH(solver->arena, &run->buffers, (Buffer){id, made + window, window});
  PUSH(solver->arena, &run->members.items[arc->source.actor].writes,
       (Movement){buffer, window, arc->source.rate});
  if (!window)
    return;
  Performer restore = {MEMBER_RESTORE, buffer, "delay", arc->location, .repetitions = 1};
  Performer save = restore;
  save.kind = MEMBER_SAVE;
  PUSH(solver->arena, &restore.writes, (Movement){buffer, 0, window});
  PUSH(solver->arena, &save.reads, (Movement){buffer, made, window});
  PUSH(solver->arena, &run->members, restore);
  PUSH(solver->arena, &run->members, save);
}

static void add_buffers(const Solver *solver, const Body *body, const Network *network, Run *run) {
  Map of_port = {0}; // plus one
  for (uint32_t index = 0; index < body->arcs.count; index++) {
    ArcId id = body->arcs.items[index];
    const Arc *arc = &network->arcs.items[index];
    uint32_t own = 0, *number = &own;
    if (!arc->initial_tokens)
      number = map_slot(solver->arena, &of_port,
                        source_port_key(solver->cast, solver->structure->source_sides, id));
    if (!*number) {
      add_buffer(solver, run, id, arc);
      *number = run->buffers.count;
    }
    solver->firings.buffer_of_arc[id] = *number - 1;
    PUSH(solver->arena, &run->members.items[arc->target.actor].reads,
         (Movement){*number - 1, 0, arc->target.rate});
  }
}

static void add_batch(const Solver *solver, Run *run, uint64_t *fired, Burst burst) {
  if (run->batches.count && LAST(run->batches).member == burst.actor)
    LAST(run->batches).count += burst.count;
  else
    PUSH(solver->arena, &run->batches, (Batch){burst.actor, fired[burst.actor], burst.count});
  fired[burst.actor] += burst.count;
  if (run->batches.count > MOST_BATCHES)
    fail_at(run->members.items[burst.actor].location,
            "an iteration changes actors more than %d times, the most that weft schedules on "
            "processors\nmore initial tokens on a cycle let its actors fire in longer batches",
            MOST_BATCHES);
}

static void add_delay_batches(const Solver *solver, Run *run, uint64_t *fired, MemberKind kind) {
  for (uint32_t member = 0; member < run->members.count; member++)
    if (run->members.items[member].kind == kind)
      add_batch(solver, run, fired, (Burst){member, 1});
}

// Only the actors of a cycle need to take turns.
static void add_batches(const Solver *solver, const Network *network, const uint64_t *repetitions,
                        Run *run) {
  Arena *arena = solver->arena;
  uint64_t *fired = NEW_ARRAY(arena, uint64_t, run->members.count);
  RateGraph graph = rate_graph_of(arena, network, repetitions);
  Components cycles = rate_graph_cycles(arena, &graph);
  RateGraph *parts = rate_graph_split(arena, &graph, cycles);
  add_delay_batches(solver, run, fired, MEMBER_RESTORE);
  for (RateGraph *part = parts; part < parts + cycles.roots.count; part++) {
    FOR_EACH (node, part->nodes)
      node->repetitions = repetitions[node->actor];
    Execution execution = execution_begin(arena, part);
    BurstVector bursts = {0};
    ExecutionEnd end = execution_run(&execution, &(int64_t){EFFORT}, &bursts);
    FOR_EACH (burst, bursts)
      add_batch(solver, run, fired, *burst);
    if (end != EXECUTION_DONE)
      fail_at(network->location, "this network is too large to schedule on processors");
  }
  add_delay_batches(solver, run, fired, MEMBER_SAVE);
}

static void solve_body(Solver *solver, const Body *body, Run *run) {
  add_members(solver, body, run);
  Network network = static_network(solver, body, run);
  const uint64_t *repetitions = live_repetitions(solver->arena, &network);
  if (body->owner != UINT32_MAX && repetitions[START_MEMBER] > 1)
    fail_at(run->members.items[START_MEMBER].location,
            "one run of the actors within '%s' needs %" PRIu64 " firings of it, but may have one\n"
            "let it move that many tokens at once, with produce= or consume= on one of its arcs",
            run->members.items[START_MEMBER].name, repetitions[START_MEMBER]);
  for (uint32_t member = 0; member < run->members.count; member++)
    run->members.items[member].repetitions = repetitions[member];
  add_buffers(solver, body, &network, run);
  add_batches(solver, &network, repetitions, run);
}

// The most calls that one run of the body makes.
static uint64_t recursion_width(const Firings *firings, BodyId id) {
  uint64_t width = 0;
  FOR_EACH (member, firings->runs[id].members) {
    uint64_t calls = member->kind == MEMBER_SELF;
    if (!calls && member_recurs(firings->structure, member))
      FOR_EACH (branch, firings->structure->constructs.items[member->index].bodies) {
        uint64_t within = recursion_width(firings, *branch);
        calls = MAX(calls, within);
      }
    width = MIN(width + (calls * MIN(member->repetitions, (uint64_t)MOST_BATCHES)),
                (uint64_t)MOST_BATCHES);
  }
  return width;
}

Firings find_firings(Arena *arena, const Structure *structure) {
  const Cast *cast = structure->cast;
  Solver solver = {arena, structure, cast,
                   (Firings){structure, NEW_ARRAY(arena, Run, structure->bodies.count),
                             NEW_ARRAY(arena, uint32_t, cast->network->arcs.count)},
                   NEW_ARRAY(arena, uint32_t, cast->parts.count)};
  for (BodyId body = 0; body < structure->bodies.count; body++)
    solve_body(&solver, &structure->bodies.items[body], &solver.firings.runs[body]);
  FOR_EACH (construct, structure->constructs)
    if (construct->kind == CONSTRUCT_RECURSION)
      construct->width = (uint32_t)recursion_width(&solver.firings, construct->bodies.items[0]);
  return solver.firings;
}
