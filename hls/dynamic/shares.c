// Every size of group, number of groups and number of spread levels is tried for each construct,
// and the profile that costs least is kept. A body is scheduled once for each number of processors.
#include "dynamic/shares.h"

#include "dynamic/laws.h"
#include "dynamic/traits.h"
#include "support/number.h"

#include <math.h>

enum { CONTROL_CYCLES = 1 };

#define LEAST_GAIN 1.01     // for which a body takes more processors
#define PROBING_CYCLES 1e12 // a call so long that all else vanishes beside it

// How the selves are scheduled in the bodies of a recursion.
typedef struct {
  const Share *share;
  bool is_same_call; // they run on these very processors, and not on a share of them
  bool is_leaf;
} Calls;

typedef struct {
  Arena *arena;
  const Firings *firings;
  const Structure *structure;
  const ActorCost *costs;
  Assumption assumption;
  Survey survey;
  const Share **lone_shares;     // by construct, on the fewest processors; once asked for
  const Timetable ***timetables; // by body and processors
} Planner;

static const Timetable *schedule_body(Planner *planner, BodyId id, uint32_t processors,
                                      const Calls *calls);
static const Share *share_construct(Planner *planner, ConstructId id, Surroundings surroundings,
                                    const Calls *calls);

static uint32_t least_processors(IndexVector pins) { return MAX(pins.count, 1U); }

static Share *new_share(const Planner *planner, uint32_t processors, Profile profile) {
  Share *share = NEW(planner->arena, Share);
  *share = (Share){.processors = processors,
                   .ends = NEW_ARRAY(planner->arena, double, processors),
                   .profile = profile,
                   .group_size = processors,
                   .groups = 1};
  for (uint32_t processor = 0; processor < processors; processor++)
    share->ends[processor] = profile.length;
  return share;
}

static Share *fixed_share(const Planner *planner, uint32_t processors, double cycles) {
  return new_share(planner, processors, (Profile){.length = cycles});
}

static double expected_length(const Timetable *timetable) {
  return timetable->length + timetable->overrun;
}

static const Timetable **schedule_bodies(Planner *planner, const Construct *construct,
                                         uint32_t processors, const Calls *calls) {
  const Timetable **bodies = NEW_ARRAY(planner->arena, const Timetable *, construct->bodies.count);
  for (uint32_t index = 0; index < construct->bodies.count; index++)
    bodies[index] = schedule_body(planner, construct->bodies.items[index], processors, calls);
  return bodies;
}

static uint32_t processors_used(const Construct *construct, const Timetable **bodies) {
  uint32_t used = 1;
  for (uint32_t index = 0; index < construct->bodies.count; index++)
    used = MAX(used, bodies[index]->processors);
  return used;
}

static void keep_cheaper(const Share **best, const Share *share) {
  if (!*best || share->profile.cost < (*best)->profile.cost)
    *best = share;
}

static Share *share_case(Planner *planner, ConstructId id, const Timetable **bodies, uint32_t size,
                         Surroundings surroundings, const Calls *calls) {
  const Construct *construct = &planner->structure->constructs.items[id];
  const Traits *traits = &planner->survey.traits[id];
  uint32_t branches = construct->bodies.count;
  double *chances = NEW_ARRAY(planner->arena, double, branches);
  double **finishes = NEW_ARRAY(planner->arena, double *, branches);
  Share *share = fixed_share(planner, size, 0);
  share->interval = size == 1 ? traits->border_interval : 0;
  for (uint32_t branch = 0; branch < branches; branch++) {
    const Timetable *body = bodies[branch];
    chances[branch] = branch_chance(planner->structure, construct, branch, calls && calls->is_leaf);
    finishes[branch] = NEW_ARRAY(planner->arena, double, size);
    for (uint32_t processor = 0; processor < size; processor++)
      finishes[branch][processor] =
          traits->border_cycles + (size > 1 ? TRANSFER_CYCLES : 0) +
          (processor < body->processors ? body->ends[processor] + body->overrun : 0);
    share->interval = share->interval && body->interval ? fmax(share->interval, body->interval) : 0;
  }
  // The branch of a guard is no matter of chance: the recursion's own profile settles it.
  if (construct->recurs)
    surroundings.assumption = ASSUME_MEAN;
  share->profile = case_profile(planner->arena, (CaseShape){branches, size, chances, finishes},
                                surroundings, share->ends);
  share->bodies = bodies;
  return share;
}

// The lead deals out the iterations and collects their results, one after another.
static double round_cycles(const Construct *construct, const Traits *traits,
                           const Timetable **bodies, LoopShape shape) {
  double cycles = expected_length(bodies[0]) + (traits->border_cycles * shape.groups);
  if (construct->kind == CONSTRUCT_DO_WHILE)
    return fmax(CONTROL_CYCLES, cycles + expected_length(bodies[1])) +
           (shape.group_size > 1 ? TRANSFER_CYCLES : 0);
  if (shape.groups > 1)
    return cycles + (traits->crossing_cycles * (shape.groups - 1)) + (2 * QUEUE_CYCLES);
  if (bodies[0]->interval && traits->border_interval && shape.group_size == 1)
    return fmax(bodies[0]->interval, traits->border_interval);
  return fmax(CONTROL_CYCLES, cycles);
}

static const Share *share_loop(Planner *planner, ConstructId id, const Timetable **bodies,
                               uint32_t size, Surroundings surroundings) {
  const Construct *construct = &planner->structure->constructs.items[id];
  const Traits *traits = &planner->survey.traits[id];
  uint64_t most_groups =
      construct->kind == CONSTRUCT_FOR && !traits->has_state && !traits->is_pinned_within
          ? MIN(surroundings.processors / size, construct->distribution.most)
          : 1;
  const Share *best = NULL;
  for (uint32_t groups = 1; groups <= MAX(most_groups, 1U); groups++) {
    LoopShape shape = {.group_size = size, .groups = groups};
    shape.cycles = round_cycles(construct, traits, bodies, shape);
    Profile profile = loop_profile(&construct->distribution, shape, surroundings);
    Share *share = new_share(planner, size * groups, profile);
    share->group_size = size;
    share->groups = groups;
    share->bodies = bodies;
    share->round_cycles = shape.cycles;
    for (uint32_t processor = 0; processor < share->processors; processor++) {
      uint64_t turns = (profile.assumed + groups - 1 - (processor / size)) / groups;
      share->ends[processor] = CONTROL_CYCLES + (shape.cycles * (double)turns);
    }
    keep_cheaper(&best, share);
  }
  return best;
}

// Calls that wait for one another gain nothing from processors of their own.
static bool calls_may_spread(Planner *planner, ConstructId id, uint32_t width,
                             uint32_t processors) {
  const Traits *traits = &planner->survey.traits[id];
  if (width < 2 || width > processors || traits->has_state || traits->pins.count)
    return false;
  BodyId body = planner->structure->constructs.items[id].bodies.items[0];
  Calls calls = {.share = fixed_share(planner, 1, PROBING_CYCLES)};
  return expected_length(schedule_body(planner, body, width, &calls)) < 1.5 * PROBING_CYCLES;
}

// Each spread level is a copy of the body, whose calls each get a part of its processors.
static Share *spread_levels(Planner *planner, const Construct *construct, RecursionShape shape,
                            Profile profile, const Timetable **serial_bodies) {
  Share *share = fixed_share(planner, shape.group_size,
                             recursion_cycles(shape, profile.assumed - shape.levels));
  share->bodies = serial_bodies;
  for (uint32_t level = 0; level < shape.levels; level++) {
    // Calls must look long enough to be worth sending away, however shallow they are assumed to be.
    for (uint32_t processor = 0; processor < share->processors; processor++)
      share->ends[processor] += profile.overrun;
    Share *outer = fixed_share(planner, share->processors * shape.width,
                               share->profile.length + shape.inner_cycles);
    outer->bodies =
        schedule_bodies(planner, construct, outer->processors, &(Calls){.share = share});
    outer->group_size = shape.group_size;
    outer->groups = share->groups * shape.width;
    outer->is_spread = true;
    share = outer;
  }
  share->profile = profile;
  share->round_cycles = shape.inner_cycles + shape.leaf_cycles;
  return share;
}

static const Share *share_recursion(Planner *planner, ConstructId id, uint32_t size,
                                    Surroundings surroundings) {
  const Construct *construct = &planner->structure->constructs.items[id];
  Calls inner = {.share = fixed_share(planner, size, CALL_CYCLES), .is_same_call = true};
  Calls leaf = inner;
  leaf.is_leaf = true;
  const Timetable **bodies = schedule_bodies(planner, construct, size, &inner);
  double border = planner->survey.traits[id].border_cycles + CONTROL_CYCLES;
  RecursionShape shape = {
      .group_size = size,
      .width = construct->width,
      .inner_cycles = expected_length(bodies[0]) + border,
      .leaf_cycles = expected_length(schedule_bodies(planner, construct, size, &leaf)[0]) + border};
  Profile best = recursion_profile(&construct->distribution, shape, surroundings);
  RecursionShape trial = shape;
  if (calls_may_spread(planner, id, shape.width, surroundings.processors / size))
    for (uint64_t used = (uint64_t)size * shape.width; used <= surroundings.processors;
         used *= shape.width) {
      trial.levels++;
      Profile profile = recursion_profile(&construct->distribution, trial, surroundings);
      profile.cost += 2 * planner->survey.traits[id].crossing_cycles * (double)used;
      if (profile.cost < best.cost) {
        best = profile;
        shape = trial;
      }
    }
  return spread_levels(planner, construct, shape, best, bodies);
}

static const Share *share_construct(Planner *planner, ConstructId id, Surroundings surroundings,
                                    const Calls *calls) {
  const Construct *construct = &planner->structure->constructs.items[id];
  uint32_t least = construct->recurs ? surroundings.processors
                                     : least_processors(planner->survey.traits[id].pins);
  const Share *best = NULL;
  double last_call_cycles = INFINITY;
  for (uint32_t size = least; size <= surroundings.processors; size++) {
    if (construct->kind == CONSTRUCT_RECURSION) {
      const Share *share = share_recursion(planner, id, size, surroundings);
      keep_cheaper(&best, share);
      if (share->round_cycles >= last_call_cycles)
        break;
      last_call_cycles = share->round_cycles;
      continue;
    }
    const Timetable **bodies = schedule_bodies(planner, construct, size, calls);
    if (size > least && processors_used(construct, bodies) < size)
      continue;
    keep_cheaper(&best, construct->kind == CONSTRUCT_CASE
                            ? share_case(planner, id, bodies, size, surroundings, calls)
                            : share_loop(planner, id, bodies, size, surroundings));
  }
  return best;
}

static double construct_work(Planner *planner, ConstructId id) {
  Surroundings alone = {least_processors(planner->survey.traits[id].pins), INFINITY,
                        planner->assumption};
  if (!planner->lone_shares[id])
    planner->lone_shares[id] = share_construct(planner, id, alone, NULL);
  return planner->lone_shares[id]->profile.cost;
}

static const Share *plain_share(const Planner *planner, const Run *run, const Performer *member) {
  ActorCost cost = {.interval = 1};
  if (member->kind == MEMBER_ACTOR)
    cost = planner->costs[member->index];
  if (member->kind == MEMBER_RESTORE || member->kind == MEMBER_SAVE) {
    const Buffer *buffer = &run->buffers.items[member->index];
    cost.cycles =
        moving_cycles(buffer->window * cast_arc(planner->structure->cast, buffer->arc)->type.words);
    cost.interval = !cost.cycles;
  }
  Share *share = fixed_share(planner, 1, cost.cycles);
  share->interval = cost.interval;
  return share;
}

// All but the share of a construct. The pins are still the user's numbers.
static Demand find_demand(Planner *planner, const Run *run, const Performer *member,
                          const Calls *calls) {
  if (member->kind == MEMBER_SELF)
    return (Demand){
        .has_state = planner->survey.traits[planner->structure->of_actor[member->index]].has_state,
        .work = calls->share->ends[0],
        .share = calls->share};
  if (member->kind == MEMBER_CONSTRUCT) {
    const Traits *traits = &planner->survey.traits[member->index];
    return (Demand){.pins = traits->pins,
                    .has_state = traits->has_state || traits->border_has_state,
                    .work = planner->structure->constructs.items[member->index].recurs
                                ? calls->share->ends[0]
                                : construct_work(planner, member->index)};
  }
  Demand demand = {.has_state = member->kind >= MEMBER_RESTORE,
                   .share = plain_share(planner, run, member)};
  demand.work = demand.share->interval ? demand.share->interval : demand.share->profile.length;
  if (member->kind == MEMBER_ACTOR) {
    demand.has_state = planner->costs[member->index].has_state;
    add_pin(&planner->survey, &demand.pins, member->index);
  }
  return demand;
}

static Demand *find_demands(Planner *planner, BodyId id, uint32_t processors, const Calls *calls) {
  const Body *body = &planner->structure->bodies.items[id];
  const Run *run = &planner->firings->runs[id];
  IndexVector *pins = id ? &planner->survey.traits[body->owner].pins : &planner->survey.top_pins;
  Demand *demands = NEW_ARRAY(planner->arena, Demand, run->members.count);
  for (uint32_t index = 0; index < run->members.count; index++) {
    const Performer *member = &run->members.items[index];
    Demand demand = find_demand(planner, run, member, calls);
    IndexVector own = {0};
    if (member_recurs(planner->structure, member) && calls->is_same_call)
      while (own.count < processors)
        PUSH(planner->arena, &own, own.count);
    else if (member->kind == MEMBER_START || member->kind == MEMBER_END)
      PUSH(planner->arena, &own, 0);
    else
      FOR_EACH (pin, demand.pins)
        PUSH(planner->arena, &own, pin_number(planner->arena, pins, *pin));
    demand.pins = own;
    // Otherwise the order of state and calls would depend on the processors.
    demand.is_in_order = body->recurs && demand.has_state;
    demands[index] = demand;
  }
  return demands;
}

static const Timetable *list_schedule(Planner *planner, BodyId id, uint32_t processors,
                                      const Calls *calls) {
  const Run *run = &planner->firings->runs[id];
  Demand *demands = find_demands(planner, id, processors, calls);
  Timetable *timetable = timetable_begin(planner->arena, planner->firings, id, demands, processors);
  for (uint32_t index = 0; index < run->members.count; index++) {
    if (demands[index].share)
      continue;
    Surroundings surroundings = {processors,
                                 timetable_spare_work(planner->arena, timetable, demands, index),
                                 planner->assumption};
    demands[index].share =
        share_construct(planner, run->members.items[index].index, surroundings, calls);
  }
  if (planner->structure->bodies.items[id].constructs.count) // their shares decide their jobs
    timetable = timetable_begin(planner->arena, planner->firings, id, demands, processors);
  timetable_place(planner->arena, planner->firings, timetable, demands);
  return timetable;
}

// Processors that hardly shorten it are left out.
static const Timetable *schedule_body(Planner *planner, BodyId id, uint32_t processors,
                                      const Calls *calls) {
  const Body *body = &planner->structure->bodies.items[id];
  if (body->recurs)
    return list_schedule(planner, id, processors, calls);
  const Timetable **known = planner->timetables[id];
  uint32_t least =
      least_processors(id ? planner->survey.traits[body->owner].pins : planner->survey.top_pins);
  for (uint32_t count = least; count <= processors; count++) {
    if (known[count])
      continue;
    known[count] = list_schedule(planner, id, count, NULL);
    if (count > least && expected_length(known[count - 1]) <=
                             (expected_length(known[count]) * LEAST_GAIN) + TRANSFER_CYCLES)
      known[count] = known[count - 1];
  }
  return known[processors];
}

QuasiStatic share_processors(Arena *arena, const Firings *firings, const ActorCost *costs,
                             NetworkWishes wishes) {
  const Structure *structure = firings->structure;
  uint32_t processors = MAX(wishes.processors, 1U);
  Planner planner = {arena,
                     firings,
                     structure,
                     costs,
                     wishes.assumption,
                     survey_constructs(arena, firings, costs, wishes.processors),
                     .lone_shares = NEW_ARRAY(arena, const Share *, structure->constructs.count),
                     .timetables = NEW_ARRAY(arena, const Timetable **, structure->bodies.count)};
  for (BodyId body = 0; body < structure->bodies.count; body++)
    planner.timetables[body] = NEW_ARRAY(arena, const Timetable *, processors + 1);
  const Timetable *top = schedule_body(&planner, 0, processors, NULL);
  for (uint32_t processor = 0; processor < processors; processor++)
    pin_number(arena, &planner.survey.top_pins, processor);
  return (QuasiStatic){top, planner.survey.top_pins.items};
}
