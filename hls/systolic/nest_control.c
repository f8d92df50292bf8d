#include "systolic/nest_control.h"

#include "opt/passes.h"

Graph *with_plain_control(Arena *arena, const Graph *source) {
  Optimizer optimizer = {graph_rewrite(source, rewrite_unchanged, NULL), &(Target){.budget = 0},
                         &(Plan){0}, arena, NULL};
  LoopWishes *whole = NEW(arena, LoopWishes);
  whole->unrolled_by = NEW(arena, Directive);
  for (int round = 0; round < 2; round++) {
    run_pass(&optimizer, shape_loops);
    FOR_EACH (block, optimizer.graph->blocks)
      block->loop.wishes = whole;
    do
      run_pass(&optimizer, convert_branches);
    while (run_pass(&optimizer, join_false_nests));
  }
  // Numbers the nodes with operands first.
  return graph_tidy(optimizer.graph);
}
