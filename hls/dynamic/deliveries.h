// The tokens that must pass between the processors of a timetable.
#pragma once

#include "dynamic/timetable.h"

// Tokens on their way to the first job on another processor that needs them.
typedef struct {
  Need need;
  uint32_t receiver; // one of the timetable's processors
  uint32_t taker;    // the place in its order before which they are received
} Delivery;

typedef VECTOR(Delivery) Deliveries;

// By the job that sends them. A procedure's recursive call uses the same queues again, so there all
// that is sent before a call is received before it too.
Deliveries *plan_deliveries(Arena *arena, const Firings *firings, const Timetable *timetable,
                            bool is_in_procedure);
