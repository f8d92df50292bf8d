#include "flow/clock.h"

#include "support/number.h"

#define TOLERATED_MISS 1.25

Picoseconds design_period(const Design *design, const Library *library) {
  return library_clock_for_budget(library, design->cost.longest_path);
}

// A longer period gives another design, which has to be held to it in turn.
static Picoseconds nearest_clock(Arena *arena, const Program *program, Settings settings,
                                 Picoseconds period) {
  enum { MOST_TRIES = 8, GRAIN = 100 };
  settings.verifies = false;
  settings.dump_after = NULL;
  for (uint32_t tries = 0; tries < MOST_TRIES && period > settings.clock; tries++) {
    settings.clock = (Picoseconds)divide_up((uint64_t)period, GRAIN) * GRAIN;
    Design design = synthesize_program(arena, program, &settings);
    period = design_period(&design, settings.library);
    design_destroy(&design);
  }
  return MAX(period, settings.clock);
}

void require_clock(Arena *arena, const Program *program, const Settings *settings,
                   const Design *design) {
  Picoseconds period = design_period(design, settings->library);
  Location place =
      design->cost.slowest.line ? design->cost.slowest : design->graph->interface->location;
  if (design->cost.longest_path <= library_logic_budget(settings->library, settings->clock))
    return;
  if (period > TOLERATED_MISS * settings->clock)
    fail_at(place,
            "no %s was found that meets a clock of %g ns\nthe nearest that can be met is "
            "--clock %g",
            design->circuit ? "elastic circuit" : "schedule", settings->clock / 1000.0,
            nearest_clock(arena, program, *settings, period) / 1000.0);
  warn_at(place,
          "a path that ends here is estimated to need %.2f ns, and the clock is %g ns\n`weft "
          "synth` measures it",
          period / 1000.0, settings->clock / 1000.0);
}
