// Sizes the buffers that are planned.
//
// A circuit cannot deadlock if each iteration can end while the next has not begun. That holds
// if, on every cycle, a token finds a slot other than the one that the last token is leaving.
#include "elastic/paths.h"
#include "support/heap.h"
#include "support/number.h"

enum { MOST_SLOTS = 32 };

// Unless `ready` is cut, a slot takes a token in the cycle in which it gives one.
static uint32_t slots_needed(const Route *route, bool cuts_ready) {
  uint64_t slots = route->interval ? divide_up(route->wait + cuts_ready, route->interval) : 1;
  return (uint32_t)MIN(MAX(slots, 1U), (uint64_t)MOST_SLOTS);
}

static bool has_no_spare_slot(const Placement *placement, const Route *route, uint32_t unused) {
  (void)unused;
  const Buffering *own = &circuit_component(placement->circuit, route->from)->buffering;
  bool source_has_one = own->slots ? own->slots > (own->initial != NO_NODE) : route->latency > 0;
  return !source_has_one && route->buffering.slots <= route->closes_cycle;
}

static void leave_spare_slots(Placement *placement) {
  const uint32_t *cycles = placement_cycles(placement, has_no_spare_slot, 0);
  FOR_EACH (route, placement->routes)
    if (route->buffering.cuts_forward && cycles[route->from] == cycles[route->to] &&
        has_no_spare_slot(placement, route, 0))
      route->buffering.slots = 2;
}

// A buffer of several slots gives its data late. If need be, its last slot is a register behind it.
static void time_output(Paths *paths, Route *route, const Library *library) {
  Buffering *buffering = &route->buffering;
  if (paths_start_late(paths, route,
                       buffer_timing(*buffering, route->pipe->width, library).output_delay))
    return;
  route->has_head = true;
  buffering->slots--;
  buffering->cuts_forward = route->slack > 0;
}

// Returns the buffers that cut forward, the widest first.
static Heap join_wires(Placement *placement, Paths *paths) {
  Heap buffers = {0};
  FOR_EACH (id, placement->order)
    FOR_EACH (output, circuit_component(placement->circuit, *id)->outputs) {
      Route *route = route_of(placement, *output);
      bool is_buffered = route->buffering.slots;
      if (route->buffering.cuts_forward)
        heap_push(placement->arena, &buffers, -(int64_t)route->pipe->width, route->id);
      else
        paths_join(paths, route, is_buffered ? PASS_FORWARD : PASS_BOTH, is_buffered);
    }
  return buffers;
}

void size_buffers(Placement *placement) {
  FOR_EACH (route, placement->routes)
    if (route->buffering.slots)
      route->buffering.slots = slots_needed(route, true);
  leave_spare_slots(placement);
  Paths *paths = paths_create(placement);
  for (Heap buffers = join_wires(placement, paths); buffers.count;) {
    Route *route = route_of(placement, heap_pop(&buffers).index);
    Buffering *buffering = &route->buffering;
    if (!route->closes_cycle && buffering->slots > 1 && slots_needed(route, false) == 1 &&
        paths_join(paths, route, PASS_READY, true))
      *buffering = (Buffering){1, true, false, NO_NODE};
    if (buffering->slots > 1)
      time_output(paths, route, placement->library);
  }
}
