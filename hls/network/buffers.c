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

// A self-loop is among the inputs, and gives back what it takes.
static void add_firings(Walk *walk, Effects *effects, const LoopedSchedule *firings) {
  const Actor *actor = &walk->network->actors.items[firings->actor];
  const Arc *arcs = walk->network->arcs.items;
  FOR_EACH (id, actor->inputs) {
    int64_t taken = (int64_t)arcs[*id].target.rate;
    int64_t change = arcs[*id].source.actor == firings->actor ? 0 : -taken;
    add_effect(walk, effects, *id, (Effect){change, 0, -taken}, firings->count);
  }
  FOR_EACH (id, actor->outputs) {
    int64_t given = (int64_t)arcs[*id].source.rate;
    if (arcs[*id].target.actor != firings->actor)
      add_effect(walk, effects, *id, (Effect){given, given, 0}, firings->count);
  }
}

static void walk_part(Walk *walk, const LoopedSchedule *part, uint32_t depth) {
  ASSERT(depth <= MAXIMUM_SCHEDULE_DEPTH);
  Effects *effects = &walk->by_depth[depth], *inner = effects + 1;
  if (!effects->of_arc)
    effects->of_arc = NEW_ARRAY(walk->arena, Effect, walk->network->arcs.count);
  if (part->actor != NO_ACTOR) {
    add_firings(walk, effects, part);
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
  Walk walk = {.arena = arena, .network = network};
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
