// The loops that weft writes stand at places in the DOT files, and so are told from the actors'.
// Those around an actor's loop get the wishes that pragmas with `off` would give them.
#include "dynamic/single_firings.h"

#include "analysis/loops.h"
#include "front/front.h"

static const Directive no_pipeline = {.kind = DIRECTIVE_PIPELINE, .values[KEY_OFF].is_given = true};
static const Directive no_unrolling = {.kind = DIRECTIVE_UNROLL, .values[KEY_OFF].is_given = true};
static const Directive no_merging = {.kind = DIRECTIVE_LOOP_FLATTEN,
                                     .values[KEY_OFF].is_given = true};
static const LoopWishes over_firings = {&no_pipeline, &no_unrolling, .flatten = &no_merging};

static bool is_of_actor(const Graph *graph, const Loop *loop) {
  const char *file = graph_block(graph, loop->header)->location.file;
  return file && !is_dot_file(file);
}

bool has_actor_loops(const Graph *graph) {
  Arena *arena = arena_create();
  bool has_loops = false;
  LoopForest forest = loops_find(arena, graph);
  FOR_EACH (loop, forest.loops)
    has_loops |= is_of_actor(graph, *loop);
  arena_destroy(arena);
  return has_loops;
}

void keep_firings_apart(Arena *arena, Graph *graph) {
  Arena *scratch = arena_create();
  LoopForest forest = loops_find(scratch, graph);
  FOR_EACH (loop, forest.loops) {
    if (!is_of_actor(graph, *loop))
      continue;
    LoopFacts *facts = loop_facts(graph, *loop);
    LoopWishes *wishes = arena_copy(arena, loop_wishes(facts), 1, sizeof *wishes);
    wishes->is_fixed = true;
    facts->wishes = wishes;
    for (const Loop *around = (*loop)->parent; around; around = around->parent)
      if (!is_of_actor(graph, around))
        loop_facts(graph, around)->wishes = &over_firings;
  }
  arena_destroy(scratch);
}
