#include "dynamic/laws.h"

#include "dynamic/sides.h"

#include <string.h>

// The depth of a recursion may be stated at the case that guards it.
static Construct *described_by(const Structure *structure, ActorId id, DotAttribute attribute) {
  Role role = role_of(structure->cast, id);
  if (!role_is_of_border(role) && role != ROLE_SELF)
    fail_at(dot_attribute_location(attribute),
            "'%s' borders no construct, so it has no distribution",
            cast_actor(structure->cast, id)->name);
  ConstructId own = structure->of_actor[id];
  return &structure->constructs
              .items[structure->constructs.items[own].is_guard ? recursion_around(structure, own)
                                                               : own];
}

static Distribution even_branches(Arena *arena, uint32_t count) {
  CountChance *outcomes = NEW_ARRAY(arena, CountChance, count);
  for (uint32_t branch = 0; branch < count; branch++)
    outcomes[branch] = (CountChance){branch, 1};
  return distribution_of_outcomes(outcomes, count);
}

static void read_distribution(Arena *arena, Construct *construct, DotAttribute attribute) {
  bool is_case = construct->kind == CONSTRUCT_CASE;
  Location location = attribute.text ? dot_attribute_location(attribute) : construct->location;
  Distribution *law = &construct->distribution;
  *law = is_case && !attribute.text
             ? even_branches(arena, construct->bodies.count)
             : distribution_parse(arena, attribute.text ? attribute.text : "geometric", is_case,
                                  location);
  if (is_case && law->outcomes.count != construct->bodies.count)
    fail_at(location, "this distribution is of %u branches, but the case at '%s' has %u",
            law->outcomes.count, construct->name, construct->bodies.count);
  if (construct->kind != CONSTRUCT_DO_WHILE || distribution_chance(law, 0) <= 0)
    return;
  if (law->kind != DISTRIBUTION_GEOMETRIC)
    fail_at(location, "a do-while runs at least once, but this distribution has a count of 0");
  law->least = 1;
}

void read_distributions(Arena *arena, Structure *structure) {
  DotAttribute *stated = NEW_ARRAY(arena, DotAttribute, structure->constructs.count);
  for (ActorId actor = 0; actor < structure->cast->parts.count; actor++) {
    DotAttribute attribute =
        dot_attribute(cast_actor(structure->cast, actor)->attributes, "distribution");
    if (!attribute.text)
      continue;
    const Construct *construct = described_by(structure, actor, attribute);
    DotAttribute *earlier = &stated[construct - structure->constructs.items];
    if (earlier->text && strcmp(earlier->text, attribute.text) != 0)
      fail_at(dot_attribute_location(attribute), "the %s at '%s' has the distribution %s already",
              construct_kind_name(construct->kind), construct->name, earlier->text);
    *earlier = attribute;
  }
  for (ConstructId id = 0; id < structure->constructs.count; id++)
    read_distribution(arena, &structure->constructs.items[id], stated[id]);
}

double branch_chance(const Structure *structure, const Construct *construct, uint32_t branch,
                     bool is_leaf) {
  double weight = 0, total = 0;
  for (uint32_t index = 0; index < construct->bodies.count; index++) {
    const Body *body = &structure->bodies.items[construct->bodies.items[index]];
    bool is_possible = !construct->recurs || (is_leaf ? body->can_end : body->recurs);
    double chance = is_possible ? construct->distribution.outcomes.items[index].chance : 0;
    total += chance;
    weight += index == branch ? chance : 0;
  }
  return total > 0 ? weight / total : 0;
}
