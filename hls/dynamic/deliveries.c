#include "dynamic/deliveries.h"

#include "support/number.h"

static bool covers(const Delivery *delivery, const Need *need, uint32_t receiver) {
  return delivery->receiver == receiver && delivery->need.buffer == need->buffer &&
         delivery->need.first <= need->first &&
         need->first + need->count <= delivery->need.first + delivery->need.count;
}

Deliveries *plan_deliveries(Arena *arena, const Firings *firings, const Timetable *timetable,
                            bool is_in_procedure) {
  const Performer *members = firings->runs[timetable->body].members.items;
  const Job *jobs = timetable->jobs.items;
  uint32_t count = timetable->jobs.count;
  Deliveries *deliveries = NEW_ARRAY(arena, Deliveries, count);
  uint32_t *next_calls = NEW_ARRAY(arena, uint32_t, count), next_call = count;
  for (uint32_t place = count; place--;) {
    uint32_t job = timetable->order.items[place];
    next_calls[job] = next_call;
    if (member_recurs(firings->structure, &members[jobs[job].batch.member]))
      next_call = place;
  }
  for (uint32_t place = 0; place < count; place++) {
    const Job *job = &jobs[timetable->order.items[place]];
    uint32_t receiver = job->processors[0];
    FOR_EACH (need, job->needs) {
      bool is_there = !need->count || jobs[need->job].processors[0] == receiver;
      FOR_EACH (earlier, deliveries[need->job])
        is_there |= covers(earlier, need, receiver);
      uint32_t taker = is_in_procedure ? MIN(place, next_calls[need->job]) : place;
      if (!is_there)
        PUSH(arena, &deliveries[need->job], (Delivery){*need, receiver, taker});
    }
  }
  return deliveries;
}
