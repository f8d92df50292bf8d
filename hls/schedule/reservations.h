// Which steps the units of each limited resource are taken in. With an interval, steps that are a
// multiple of it apart are the same.
#pragma once

#include "schedule/problem.h"

typedef struct {
  Arena *arena;
  const Problem *problem;
  Solution *solution;
  struct Table *tables;
} Reservations;

Reservations reservations_begin(Arena *arena, const Problem *problem, Solution *solution);

bool reservation_fits(Reservations *reservations, uint32_t index, int32_t step);
// The first step from `step` on that fits; negative if none ever does. Steps freed by a release may
// be passed over.
int32_t reservation_find(Reservations *reservations, uint32_t index, int32_t step);
// Each reads the step from the solution. Taking picks the unit; restoring reads that too.
void reservation_take(Reservations *reservations, uint32_t index);
void reservation_restore(Reservations *reservations, uint32_t index);
void reservation_release(Reservations *reservations, uint32_t index);

// Starts each operation, in an order that respects the edges, as soon as its floor (if there are
// any), its operands and a unit allow. False if one finds no unit.
bool place_in_order(Arena *arena, const Problem *problem, const uint32_t *order,
                    const Moment *floors, Solution *solution);
// Starts an operation as late as its successors, that length and a unit allow. The reservations
// count steps backwards from `end`, so that their first fit is the last.
void place_latest(Reservations *mirror, int32_t end, uint32_t length, uint32_t index,
                  Solution *latest);
