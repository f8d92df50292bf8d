#include "schedule/auto.h"

#include "schedule/bounds.h"
#include "schedule/reservations.h"

Outcome schedule_auto(Arena *arena, const Problem *problem, const Aim *aim) {
  (void)aim;
  Outcome outcome = {.solution = solution_create(arena, problem, 0)};
  place_in_order(arena, problem, order_by_urgency(arena, problem), NULL, &outcome.solution);
  return outcome;
}
