// When each component of a loop fires, counted from the start of its iteration, if iterations
// follow one another at a steady interval. Nothing enforces it: it only tells where tokens wait.
#pragma once

#include "support/vector.h"

// start(to) + distance * interval >= start(from) + latency. Without a distance, from < to.
typedef struct {
  uint32_t from, to, pipe;
  uint32_t latency, distance;
  uint32_t price;  // of a slot
  bool is_fixed;   // it is an inner loop's, which has its buffers
  bool is_aside;   // a recurrence is not to wait for it
  uint32_t excess; // the cycles by which it is therefore too late
} Link;

typedef struct {
  Arena *arena;
  uint32_t count, interval;
  VECTOR(Link) links;
  IndexVector *inputs, *outputs; // links
  int64_t *starts;
  uint32_t *group_of;         // those on a cycle together are a group
  VECTOR(IndexVector) groups; // no link leads to an earlier one
} Timetable;

Timetable timetable_create(Arena *arena, uint32_t count);
void timetable_link(Timetable *table, Link link);

typedef struct {
  uint32_t interval;
  IndexVector cycle; // that needs it
} TimetableBound;

TimetableBound timetable_bound(const Timetable *table);
// Starts each as soon as it can. An interval of zero is for what runs once.
void timetable_fill(Timetable *table, uint32_t interval);
// Starts some later, so that what waits is narrow.
void timetable_save_slots(Timetable *table);

uint32_t timetable_length(const Timetable *table);
// The cycles that the link's token comes early. One that `follows` is taken a cycle after the
// target has fired, at the soonest, and its distance only says how late it may be.
uint32_t timetable_slack(const Timetable *table, const Link *link, bool follows);
