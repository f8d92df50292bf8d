// A loop's effect on an arc follows from that of one run of its body, so each is walked once.
#include "network/buffers.h"

#include "support/number.h"

// The tokens on an arc, against those at the start: at the end, at most and at least.
typedef struct {
  int64_t change, highest, lowest;
} Effect;

// Of the part of a loop's body that has been walked.
typedef struct {
  Effect *of_arc;
  IndexVector touched;
} Effects;

typedef struct {
  Arena *arena;
  const Network *network;
  IndexVector *arcs_of; // by actor
  Effects by_depth[MAXIMUM_SCHEDULE_DEPTH + 2];
} Walk;

static void add_effect(Walk *walk, Effects *effects, ArcId arc, Effect once, uint64_t count) {
  Effect *sum = &effects->of_arc[arc];
  if (!sum->highest && !sum->lowest)
    PUSH(walk->arena, &effects->touched, arc);
  int64_t before_last = once.change * (int64_t)(count - 1);
  sum->highest = MAX(sum->highest, sum->change + MAX(before_last, 0) + once.highest);
  sum->lowest = MIN(sum->lowest, sum->change + MIN(before_last, 0) + once.lowest);
  sum->change += before_last + once.change;
}

static Effect firing_effect(const Arc *arc, ActorId actor) {
  int64_t taken = arc->target.actor == actor ? (int64_t)arc->target.rate : 0;
  int64_t given = arc->source.actor == actor ? (int64_t)arc->source.rate : 0;
  return (Effect){given - taken, MAX(given - taken, 0), -taken};
}

static void walk_part(Walk *walk, const LoopedSchedule *part, uint32_t depth) {
  ASSERT(depth <= MAXIMUM_SCHEDULE_DEPTH);
  Effects *effects = &walk->by_depth[depth], *inner = effects + 1;
  if (!effects->of_arc)
    effects->of_arc = NEW_ARRAY(walk->arena, Effect, walk->network->arcs.count);
  if (part->actor != NO_ACTOR) {
    FOR_EACH (arc, walk->arcs_of[part->actor])
      add_effect(walk, effects, *arc, firing_effect(&walk->network->arcs.items[*arc], part->actor),
                 part->count);
    return;
  }
  FOR_EACH (member, part->body)
    walk_part(walk, member, depth + 1);
  while (inner->touched.count) {
    ArcId arc = POP(&inner->touched);
    add_effect(walk, effects, arc, inner->of_arc[arc], part->count);
    inner->of_arc[arc] = (Effect){0};
  }
}

static Effect *find_effects(Arena *arena, const Network *network, const LoopedSchedule *schedule) {
  Walk walk = {.arena = arena,
               .network = network,
               .arcs_of = NEW_ARRAY(arena, IndexVector, network->actors.count)};
  FOR_EACH (arc, network->arcs) {
    PUSH(arena, &walk.arcs_of[arc->source.actor], arc - network->arcs.items);
    if (arc->target.actor != arc->source.actor)
      PUSH(arena, &walk.arcs_of[arc->target.actor], arc - network->arcs.items);
  }
  walk_part(&walk, schedule, 0);
  return walk.by_depth[0].of_arc;
}

static bool starves(const Arc *arc, Effect effect) {
  return (uint64_t)-effect.lowest > arc->initial_tokens;
}

Buffers schedule_buffers(Arena *arena, const Network *network, const LoopedSchedule *schedule) {
  Effect *effects = find_effects(arena, network, schedule);
  Buffers buffers = {.of_arc = NEW_ARRAY(arena, uint64_t, network->arcs.count)};
  for (ArcId index = 0; index < network->arcs.count; index++) {
    const Arc *arc = &network->arcs.items[index];
    ASSERT(!effects[index].change && !starves(arc, effects[index]));
    buffers.of_arc[index] = arc->initial_tokens + (uint64_t)effects[index].highest;
    if (arc->source.actor != arc->target.actor)
      buffers.total += buffers.of_arc[index];
  }
  return buffers;
}

ArcId schedule_starved_arc(Arena *arena, const Network *network, const LoopedSchedule *schedule) {
  Effect *effects = find_effects(arena, network, schedule);
  ArcId arc = 0;
  while (arc < network->arcs.count && !starves(&network->arcs.items[arc], effects[arc]))
    arc++;
  return arc;
}
