#include "dynamic/traits.h"

#include <math.h>

uint32_t pin_number(Arena *arena, IndexVector *pins, uint32_t processor) {
  for (uint32_t index = 0; index < pins->count; index++)
    if (pins->items[index] == processor)
      return index;
  PUSH(arena, pins, processor);
  return pins->count - 1;
}

void add_pin(const Survey *survey, IndexVector *pins, ActorId id) {
  const Actor *actor = cast_actor(survey->firings->structure->cast, id);
  DotAttribute pin = dot_attribute(actor->attributes, "processor");
  uint32_t count = survey->processors, processor = dot_attribute_number(pin, 0, UINT32_MAX, 0);
  if (!pin.text || !count)
    return;
  if (processor >= count)
    fail_at(dot_attribute_location(pin),
            "'%s' is pinned to processor %u, but they are numbered from 0 to %u\n"
            "give --processors %llu or more",
            actor->name, processor, count - 1, processor + 1ULL);
  pin_number(survey->arena, pins, processor);
}

static void survey_border(Survey *survey, const Construct *construct, Traits *traits) {
  const Cast *cast = survey->firings->structure->cast;
  traits->border_interval = 1;
  FOR_EACH (id, construct->border) {
    const Actor *actor = cast_actor(cast, *id);
    ActorCost cost = survey->costs[*id];
    add_pin(survey, &traits->pins, *id);
    if (traits->pins.count > 1)
      fail_at(actor->location, "the actors that border the %s at '%s' must share a processor",
              construct_kind_name(construct->kind), construct->name);
    traits->border_has_state |= cost.has_state;
    traits->border_cycles += cost.cycles;
    traits->border_interval =
        cost.interval && traits->border_interval ? fmax(cost.interval, traits->border_interval) : 0;
    FOR_EACH (arc, actor->outputs)
      traits->crossing_cycles +=
          moving_cycles(end_words(cast_arc(cast, *arc), cast_arc(cast, *arc)->source));
  }
  traits->crossing_cycles += TRANSFER_CYCLES;
}

// Returns whether there is state within.
static bool survey_body(Survey *survey, BodyId id, IndexVector *pins) {
  const Structure *structure = survey->firings->structure;
  const Body *body = &structure->bodies.items[id];
  bool has_state = false;
  FOR_EACH (actor, body->actors) {
    add_pin(survey, pins, *actor);
    has_state |= survey->costs[*actor].has_state;
  }
  FOR_EACH (buffer, survey->firings->runs[id].buffers)
    has_state |= buffer->window > 0;
  FOR_EACH (inner, body->constructs) {
    Traits *traits = &survey->traits[*inner];
    survey_border(survey, &structure->constructs.items[*inner], traits);
    IndexVector within = {0};
    FOR_EACH (part, structure->constructs.items[*inner].bodies)
      traits->has_state |= survey_body(survey, *part, &within);
    traits->is_pinned_within = within.count;
    FOR_EACH (pin, within)
      pin_number(survey->arena, &traits->pins, *pin);
    FOR_EACH (pin, traits->pins)
      pin_number(survey->arena, pins, *pin);
    has_state |= traits->has_state || traits->border_has_state;
  }
  return has_state;
}

// A case around a self must have the recursion's processors in the recursion's order, and all the
// state that the self reaches.
static void widen_recurring_cases(Survey *survey) {
  const Structure *structure = survey->firings->structure;
  for (ConstructId id = 0; id < structure->constructs.count; id++) {
    if (!structure->constructs.items[id].recurs)
      continue;
    ConstructId outer = recursion_around(structure, id);
    survey->traits[id].pins = survey->traits[outer].pins;
    survey->traits[id].has_state = survey->traits[outer].has_state;
  }
}

Survey survey_constructs(Arena *arena, const Firings *firings, const ActorCost *costs,
                         uint32_t processors) {
  Survey survey = {arena, firings, costs, processors,
                   .traits = NEW_ARRAY(arena, Traits, firings->structure->constructs.count)};
  survey_body(&survey, 0, &survey.top_pins);
  widen_recurring_cases(&survey);
  return survey;
}
