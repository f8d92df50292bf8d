// What holds of each construct however it is scheduled: its pins, its state and its border.
#pragma once

#include "dynamic/timetable.h"

enum { TRANSFER_CYCLES = 1 + QUEUE_CYCLES };

typedef struct {
  IndexVector pins; // the user's numbers for its first processors
  bool has_state;   // within its bodies; a sampler's does not keep iterations apart
  bool border_has_state, is_pinned_within;
  double border_cycles, border_interval; // of one pass in and out
  double crossing_cycles;                // to send that to another group and fetch the results
} Traits;

typedef struct {
  Arena *arena;
  const Firings *firings;
  const ActorCost *costs;
  uint32_t processors; // as the user gave them; with none, pins are passed over
  Traits *traits;      // by construct
  IndexVector top_pins;
} Survey;

Survey survey_constructs(Arena *arena, const Firings *firings, const ActorCost *costs,
                         uint32_t processors);

// A processor's place among the pins, which it joins if it is new.
uint32_t pin_number(Arena *arena, IndexVector *pins, uint32_t processor);
// Adds the actor's pin, if it has one.
void add_pin(const Survey *survey, IndexVector *pins, ActorId id);
