#include "schedule/path_lengths.h"

#include "support/number.h"

static void add_paths(ControlPaths *sum, const ControlPaths *more, uint64_t cycles_before) {
  uint64_t least = cycles_before + more->least_cycles;
  sum->least_cycles = sum->count ? MIN(sum->least_cycles, least) : least;
  sum->most_cycles = MAX(sum->most_cycles, cycles_before + more->most_cycles);
  sum->count += MIN(more->count, UINT64_MAX - sum->count);
}

bool block_starts_paths(const LoopForest *forest, BlockId block) {
  FOR_EACH (exit, forest->incoming[block])
    if (exit_retreats(forest, *exit))
      return true;
  return block == ENTRY_BLOCK;
}

// The paths onwards from each block are numbered in the order of its exits.
static ControlPath numbered_path(Arena *arena, const Schedule *schedule, const LoopForest *forest,
                                 const ControlPaths *onwards, BlockId block, uint64_t number) {
  const Graph *graph = schedule->graph;
  ControlPath path = {0};
  for (const NodeId *exit = graph_block(graph, block)->exits.items;;) {
    BlockId target = graph_node(graph, *exit)->attribute;
    uint64_t count = exit_retreats(forest, *exit) ? 1 : onwards[target].count;
    if (number >= count) {
      number -= count;
      exit++;
      continue;
    }
    PUSH(arena, &path.exits, *exit);
    path.cycles += schedule->nodes[*exit].start + 1;
    if (exit_retreats(forest, *exit))
      return path;
    exit = graph_block(graph, target)->exits.items;
  }
}

ControlPaths control_paths_find(Arena *arena, const Schedule *schedule) {
  const Graph *graph = schedule->graph;
  LoopForest forest = loops_find(arena, graph);
  ControlPaths *onwards = NEW_ARRAY(arena, ControlPaths, graph->blocks.count), all = {0};
  FOR_EACH_REVERSE (block, forest.dominators.order) {
    FOR_EACH (exit, graph_block(graph, *block)->exits)
      add_paths(&onwards[*block],
                exit_retreats(&forest, *exit) ? &(ControlPaths){.count = 1}
                                              : &onwards[graph_node(graph, *exit)->attribute],
                schedule->nodes[*exit].start + 1);
    if (block_starts_paths(&forest, *block))
      add_paths(&all, &onwards[*block], 0);
  }
  FOR_EACH (block, forest.dominators.order)
    if (all.count <= MOST_PATHS_LISTED && block_starts_paths(&forest, *block))
      for (uint64_t number = 0; number < onwards[*block].count; number++)
        PUSH(arena, &all.listed, numbered_path(arena, schedule, &forest, onwards, *block, number));
  return all;
}
