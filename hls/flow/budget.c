#include "flow/budget.h"

#include "flow/flow.h"
#include "support/text.h"

static Area combine(Area left, Area right, double (*choose)(double, double)) {
  for (uint32_t resource = 0; resource < AREA_RESOURCES; resource++)
    *area_part(&left, resource) = choose(*area_part(&left, resource), *area_part(&right, resource));
  return left;
}

Area budget_limits(const Settings *settings) {
  Area limits = settings->has_budget ? settings->budget : UNLIMITED_AREA;
  return settings->names_device ? combine(limits, settings->library->device.capacity, fmin)
                                : limits;
}

Area budget_room(const Settings *settings) {
  const double routable = 0.6; // A design that fills the device does not route.
  Area room = settings->library->device.capacity;
  room.lut *= routable;
  room.ff *= routable;
  return combine(room, budget_limits(settings), fmin);
}

// Reports round an area, and a user may give those figures as a budget.
static double amount(Area area, uint32_t resource) { return round(*area_part(&area, resource)); }

double budget_excess(Area used, Area limits) {
  double excess = 0;
  for (uint32_t resource = 0; resource < AREA_RESOURCES; resource++)
    excess += log(fmax((amount(used, resource) + 1) / (amount(limits, resource) + 1), 1));
  return excess;
}

static const char *shortages(Arena *arena, Area used, Area limits) {
  StringVector parts = {0};
  for (uint32_t resource = 0; resource < AREA_RESOURCES; resource++)
    if (amount(used, resource) > amount(limits, resource))
      PUSH(arena, &parts,
           text_format(arena, "%.0f %s of %.0f", amount(used, resource), area_nouns[resource],
                       amount(limits, resource)));
  return text_join(arena, parts, ", ");
}

const char *budget_find_breach(Arena *arena, const Settings *settings, Area used) {
  Area limits = budget_limits(settings);
  if (budget_excess(used, limits) == 0)
    return NULL;
  const Device *device = &settings->library->device;
  if (settings->names_device && budget_excess(used, device->capacity) > 0)
    return text_format(arena,
                       "the design does not fit the %s\n"
                       "the nearest that can be met takes %s; choose a larger --device",
                       device->name, shortages(arena, used, device->capacity));
  StringVector pairs = {0};
  for (uint32_t resource = 0; resource < AREA_RESOURCES; resource++)
    if (isfinite(amount(settings->budget, resource)))
      PUSH(arena, &pairs,
           text_format(arena, "%s=%.0f", area_names[resource],
                       fmax(amount(used, resource), amount(settings->budget, resource))));
  return text_format(arena,
                     "the design needs %s that --budget allows\n"
                     "the nearest that can be met is --budget %s",
                     shortages(arena, used, limits), text_join(arena, pairs, ","));
}

// The search takes another path under other limits, so an area that it found may not be found
// again.
Area budget_nearest(Arena *arena, const Program *program, const Settings *settings, Area used) {
  enum { MOST_TRIALS = 8 };
  Settings relaxed = *settings;
  relaxed.verifies = false;
  relaxed.dump_after = NULL;
  for (uint32_t trial = 0; trial < MOST_TRIALS && settings->has_budget; trial++) {
    relaxed.budget = combine(settings->budget, used, fmax);
    Design design = synthesize_program(arena, program, &relaxed);
    Area found = design.cost.area;
    design_destroy(&design);
    if (budget_excess(found, relaxed.budget) == 0)
      break;
    used = combine(used, found, fmax);
  }
  return used;
}

void budget_warn_of_device(Arena *arena, const Settings *settings, Area used, Location location) {
  const Device *device = &settings->library->device;
  if (budget_excess(used, device->capacity) > 0)
    warn_at(location,
            "the design is estimated to take %s on the %s\n"
            "choose another part with --device",
            shortages(arena, used, device->capacity), device->name);
}
