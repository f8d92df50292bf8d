// What the steps of buffer placement share. They plan a buffer for each pipe, and the circuit
// stays as it is until all have had their say.
#pragma once

#include "analysis/loops.h"
#include "elastic/buffers.h"
#include "elastic/order.h"
#include "elastic/timing.h"

typedef struct {
  ComponentTiming timing;
  Picoseconds decision_delay; // of an effect: from a predicate or an index to its handshake
  const Loop *loop;           // the innermost whose every iteration may fire it, or NULL
} Site;

typedef struct {
  PipeId id;
  const Pipe *pipe;
  ComponentId from, to;
  const Loop *loop;  // the innermost that holds both ends
  uint32_t latency;  // of its source, on this output
  bool closes_cycle; // it goes back, and not from a buffer that starts with a token
  bool is_late;      // the word of a store that has a queue, for which no output waits
  bool is_aside;     // a choice of a merge that is slower than another, or seldom taken
  double share;      // of a choice, the part of its loop's iterations that take it
  Buffering buffering;
  bool has_head; // a plain register follows that buffer, whose own output would come too late
  // From slack matching, in cycles: by how much a token comes early, how long it is in the buffer,
  // and the time between tokens. Zero outside loops.
  uint32_t slack, wait, interval;
} Route;

typedef struct {
  Arena *arena;
  const Circuit *circuit;
  const Allocation *allocation;
  const Library *library;
  Picoseconds budget;
  LoopForest forest;
  Site *sites;          // for each component
  VECTOR(Route) routes; // for each pipe
  IndexVector order;    // of the components, in which only a pipe that goes back leads back
  double *shares;       // for each block, the part of its loop's iterations that run it
  double *entry_shares; // for each header, the same for entering its loop from the one around
} Placement;

Placement placement_begin(Arena *arena, const Circuit *circuit, const Allocation *allocation,
                          const Target *target);

static inline Route *route_of(const Placement *placement, PipeId pipe) {
  return &placement->routes.items[pipe];
}
static inline uint32_t loop_depth(const Loop *loop) { return loop ? loop->depth : 0; }
// The cycles from the firing of its source to the coming of its token.
static inline uint32_t route_latency(const Route *route) {
  return route->latency + route->buffering.cuts_forward + route->has_head;
}
// For each component, a number that it shares with those on a cycle with it, of the pipes that
// `counts` accepts.
typedef bool RouteTest(const Placement *placement, const Route *route, uint32_t context);
const uint32_t *placement_cycles(const Placement *placement, RouteTest *counts, uint32_t context);

// The steps, in their order.

// Cuts each cycle, and each path that is too long for the clock.
void cut_for_clock(Placement *placement);
// Buffers each pipe on which a token would wait for longer than its loop's interval allows.
Pace match_slack(Placement *placement, Arena *lasting);
// Gives each buffer its slots, and cuts `ready` there where that is free or the clock needs it.
void size_buffers(Placement *placement);
// Sets the least and the most cycles of a call.
void bound_latency(const Placement *placement, Latency *latency);
