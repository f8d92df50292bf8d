// What the user asks of the hardware.
#pragma once

#include "schedule/scheduler.h"
#include "tech/cost.h"

typedef enum { GOAL_BALANCED, GOAL_SPEED, GOAL_AREA } Goal;

// NULL after the last.
static inline const char *goal_name(uint32_t index) {
  return (const char *[]){
      [GOAL_BALANCED] = "balanced", [GOAL_SPEED] = "speed", [GOAL_AREA] = "area", NULL}[index];
}

typedef enum { STYLE_STATIC, STYLE_ELASTIC, STYLE_SYSTOLIC } Style;

// NULL after the last.
static inline const char *style_name(uint32_t index) {
  return (const char *[]){
      [STYLE_STATIC] = "static", [STYLE_ELASTIC] = "elastic", [STYLE_SYSTOLIC] = "systolic", NULL}
      [index];
}

typedef struct {
  const Library *library;
  Picoseconds clock;
  Goal goal;
  Style style;
  uint32_t unit_limits[UNIT_CLASS_COUNT]; // zero for no limit
  uint32_t unroll; // copies of each hot loop body; zero leaves that to the search
  Area budget;     // INFINITY for no limit
  bool has_budget, names_device;
  double enough_cycles; // of a call: others set the pace, so fewer are no gain
  Scheduling scheduling;
  const char *dump_after; // a stage after which to print the graph, or NULL
  bool verifies; // checks each stage with the verifier, the interpreter and the schedule checker
  uint64_t plan_seed; // builds a random plan in place of the best, unless zero
} Settings;

static inline bool settings_limit_units(const Settings *settings) {
  for (UnitClass kind = UNIT_NONE; kind < UNIT_CLASS_COUNT; kind++)
    if (settings->unit_limits[kind])
      return true;
  return false;
}
