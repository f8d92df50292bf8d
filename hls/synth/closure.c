// Each attempt cuts the logic budget by the ratio in which the last one overran.
#include "synth/closure.h"

#include "flow/constraints.h"
#include "support/number.h"
#include "support/text.h"

#include <stdio.h>

enum { MOST_ATTEMPTS = 8, MOST_SETBACKS = 3, LEAST_BUDGET = 100 };

// Routing varies from one netlist to the next, so aiming at the clock itself would often miss.
#define MARGIN 0.97

// The cut starts from the longest path that was scheduled, since a budget above it changes nothing.
static Picoseconds tighter_budget(const Design *design, Picoseconds budget, Picoseconds clock,
                                  Picoseconds period) {
  return (Picoseconds)(MIN(budget, design->cost.longest_path) * MARGIN * clock / period);
}

void close_timing(Arena *arena, const Program *program, const Settings *settings,
                  const char *directory, Design *design, Measurement *measurement) {
  const Library *library = settings->library;
  if (measurement->excess || measurement_meets(measurement, settings->clock))
    return;
  Picoseconds period = measurement->period;
  Picoseconds budget = tighter_budget(design, library_logic_budget(library, settings->clock),
                                      settings->clock, period);
  uint32_t attempts = 1, setbacks = 0;
  while (attempts < MOST_ATTEMPTS && setbacks < MOST_SETBACKS && budget >= LEAST_BUDGET) {
    Settings tighter = *settings;
    tighter.clock = library_clock_for_budget(library, budget);
    tighter.dump_after = NULL;
    fprintf(stderr, "%.2f ns is too slow; scheduling again as for %g ns\n", period / 1000.0,
            tighter.clock / 1000.0);
    Design next = synthesize_program(arena, program, &tighter);
    if (design_find_breach(arena, &next, &tighter)) {
      PUSH(arena, &measurement->notes, "a tighter schedule would break a constraint");
      design_destroy(&next);
      break;
    }
    attempts++;
    Measurement result = measure_design(arena, &next, settings,
                                        text_format(arena, "%s/attempt%u", directory, attempts));
    if (result.excess) {
      PUSH(arena, &measurement->notes,
           text_format(arena, "a tighter schedule would need %s", result.excess));
      design_destroy(&next);
      break;
    }
    result.scheduled_clock = tighter.clock;
    period = result.period;
    budget = tighter_budget(&next, budget, settings->clock, MAX(period, settings->clock));
    bool is_faster = period < measurement->period;
    setbacks = is_faster ? 0 : setbacks + 1;
    design_destroy(is_faster ? design : &next);
    if (is_faster) {
      *design = next;
      *measurement = result;
    }
    if (measurement_meets(measurement, settings->clock))
      break;
  }
  measurement->attempts = attempts;
}
