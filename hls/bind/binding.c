#include "bind/binder.h"

Operator bound_operator(const Graph *graph, const Binding *binding, NodeId node) {
  Operator shape = operator_of(graph, node);
  return binding->is_swapped[node]
             ? (Operator){shape.opcode, shape.width, shape.right_width, shape.left_width, false}
             : shape;
}

// Even where a library says that multiplexers are free, fewer are better.
static double area_of_input(const Library *library) {
  enum { INPUTS = 5, WIDTH = 32 };
  double area = library_weigh(library, multiplexer_cost(library, INPUTS, WIDTH).area) /
                ((INPUTS - 1) * WIDTH);
  return area > 0 ? area : 1e-6;
}

static void list_operations(Binder *binder) {
  FOR_EACH (block, binder->graph->blocks)
    FOR_EACH (node, block->nodes)
      if (binder->binding->unit_of[*node])
        PUSH(binder->arena,
             &binder->binding->units.items[binder->binding->unit_of[*node] - 1].operations, *node);
}

Binding *bind_schedule(Arena *arena, const Schedule *schedule, const Library *library) {
  uint32_t count = schedule->graph->nodes.count;
  Binding *binding = NEW(arena, Binding);
  *binding = (Binding){.unit_of = NEW_ARRAY(arena, uint32_t, count),
                       .is_swapped = NEW_ARRAY(arena, bool, count),
                       .parameter_register = NEW_ARRAY(arena, uint32_t, count),
                       .value_register = NEW_ARRAY(arena, uint32_t, count),
                       .capture_step = NEW_ARRAY(arena, uint32_t, count),
                       .carrier = NEW_ARRAY(arena, NodeId, count),
                       .last_use = NEW_ARRAY(arena, uint32_t, count),
                       .outlasts_block = NEW_ARRAY(arena, bool, count)};
  Binder binder = {arena,
                   arena_create(),
                   schedule->graph,
                   schedule,
                   library,
                   binding,
                   .input_area = area_of_input(library)};
  bind_units(&binder);
  bind_registers(&binder);
  refine_units(&binder);
  list_operations(&binder);
  arena_destroy(binder.scratch);
  return binding;
}
