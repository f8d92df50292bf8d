#include "split/trace.h"

void trace_add(Arena *arena, Trace *trace, Event event) {
  PUSH(arena, &trace->stored, event);
  trace->length++;
}

void trace_repeat(Arena *arena, Trace *trace, IndexVector strides, uint32_t rounds) {
  if (!strides.count)
    return;
  PUSH(arena, &trace->repeats,
       (Repeat){trace->stored.count - strides.count, trace->stored.count, rounds,
                arena_copy(arena, strides.items, strides.count, sizeof(uint32_t))});
  trace->length += (uint64_t)strides.count * (rounds - 1);
}

void trace_add_wanted(Arena *arena, Trace *trace, const Trace *other, const bool *is_wanted) {
  IndexVector strides = {0};
  uint32_t next = 0;
  for (uint32_t place = 0; place < other->stored.count; place++) {
    const Repeat *repeat = next < other->repeats.count ? &other->repeats.items[next] : NULL;
    if (is_wanted[other->stored.items[place].access]) {
      trace_add(arena, trace, other->stored.items[place]);
      if (repeat && place >= repeat->first)
        PUSH(arena, &strides, repeat->strides[place - repeat->first]);
    }
    if (repeat && place + 1 == repeat->end) {
      trace_repeat(arena, trace, strides, repeat->rounds);
      strides.count = 0;
      next++;
    }
  }
}

bool trace_is_sure(const Trace *trace) {
  FOR_EACH (event, trace->stored)
    if (!event->is_sure)
      return false;
  return true;
}
