// The accesses of a run, in order. Iterations of a loop that differ only by steady steps of their
// indices are stored once, so an image costs memory by its rows and not by its pixels.
#pragma once

#include "ir/graph.h"

#define UNKNOWN_INDEX UINT32_MAX

// An access or, where that is NO_NODE, a run of the marked block `index`.
typedef struct {
  uint32_t access : 31;
  uint32_t is_sure : 1; // that it happens, and once. Without an index, it may happen many times.
  uint32_t index;
} Event;

// The stored events from `first` to before `end` come `rounds` times.
typedef struct {
  uint32_t first, end, rounds;
  const uint32_t *strides; // for each of them: what a round adds to its index, modulo 2^32
} Repeat;

typedef struct {
  VECTOR(Event) stored;
  VECTOR(Repeat) repeats; // in order
  uint64_t length;        // in events, with every round
  bool is_whole;          // false if the run was too long
} Trace;

void trace_add(Arena *arena, Trace *trace, Event event);
// Has the events that were added last, one for each stride, come `rounds` times in all.
void trace_repeat(Arena *arena, Trace *trace, IndexVector strides, uint32_t rounds);
// Adds those of another trace's events whose accesses are wanted.
void trace_add_wanted(Arena *arena, Trace *trace, const Trace *other, const bool *is_wanted);
bool trace_is_sure(const Trace *trace);

typedef struct {
  const Trace *trace;
  uint64_t passed; // events
  uint32_t place, repeat, round;
} TraceCursor;

static inline TraceCursor trace_begin(const Trace *trace) { return (TraceCursor){.trace = trace}; }

static inline bool trace_is_over(const TraceCursor *cursor) {
  return cursor->passed == cursor->trace->length;
}

static inline Event trace_event(const TraceCursor *cursor) {
  Event event = cursor->trace->stored.items[cursor->place];
  if (cursor->round) {
    const Repeat *repeat = &cursor->trace->repeats.items[cursor->repeat];
    event.index += cursor->round * repeat->strides[cursor->place - repeat->first];
  }
  return event;
}

static inline void trace_advance(TraceCursor *cursor) {
  cursor->passed++;
  cursor->place++;
  if (cursor->repeat == cursor->trace->repeats.count)
    return;
  const Repeat *repeat = &cursor->trace->repeats.items[cursor->repeat];
  if (cursor->place != repeat->end)
    return;
  if (++cursor->round < repeat->rounds) {
    cursor->place = repeat->first;
  } else {
    cursor->round = 0;
    cursor->repeat++;
  }
}

#define FOR_EACH_EVENT(cursor, trace)                                                              \
  for (TraceCursor cursor = trace_begin(trace); !trace_is_over(&(cursor)); trace_advance(&(cursor)))
