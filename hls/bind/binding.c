#include "bind/binding.h"

Binding *bind_schedule(Arena *arena, const Schedule *schedule, const Library *library) {
  uint32_t count = schedule->graph->nodes.count;
  Binding *binding = NEW(arena, Binding);
  *binding = (Binding){.unit_of = NEW_ARRAY(arena, uint32_t, count),
                       .parameter_register = NEW_ARRAY(arena, uint32_t, count),
                       .value_register = NEW_ARRAY(arena, uint32_t, count),
                       .capture_step = NEW_ARRAY(arena, uint32_t, count),
                       .carrier = NEW_ARRAY(arena, NodeId, count)};
  bind_units(arena, schedule, binding);
  bind_registers(arena, schedule, library, binding);
  return binding;
}
