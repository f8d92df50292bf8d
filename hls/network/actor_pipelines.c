#include "network/actor_pipelines.h"

#include "analysis/loops.h"
#include "flow/stages.h"
#include "network/actor_bodies.h"

#include <math.h>
#include <string.h>

bool actor_may_be_pipelined(const Actor *actor, const Settings *settings) {
  return actor_is_boundary(actor) ||
         steps_in_firing(actor) <= (settings->goal == GOAL_SPEED ? 256 : 32);
}

// The nodes in loops once those are unrolled; infinite where they cannot or must not be.
static double unrolled_size(Arena *arena, const Graph *graph) {
  LoopForest forest = loops_find(arena, graph);
  double size = forest.is_reducible ? 0 : INFINITY;
  for (BlockId block = 0; block < graph->blocks.count; block++) {
    double copies = forest.innermost[block] != NULL;
    for (const Loop *loop = forest.innermost[block]; loop; loop = loop->parent) {
      const LoopFacts *facts = loop_facts(graph, loop);
      const LoopWishes *wishes = loop_wishes(facts);
      uint32_t unrolling = wished_unrolling(facts);
      if (!facts->trip_count || wishes->pipeline || (unrolling && unrolling < facts->trip_count))
        return INFINITY;
      copies *= unrolling ? 1 : (double)facts->trip_count;
    }
    size += copies * graph_block(graph, block)->nodes.count;
  }
  return size;
}

static bool is_small(Arena *arena, const Graph *step, const Settings *settings) {
  Graph *prepared =
      flow_prepare(arena, &(Flow){.settings = settings, .target = settings_target(settings)}, step);
  double size = unrolled_size(arena, prepared);
  graph_destroy(prepared);
  return size <= (settings->goal == GOAL_SPEED ? 4000 : 400);
}

static const Directive *own_pipeline(const Actor *actor, const Interface *interface) {
  FOR_EACH_DIRECTIVE (directive, interface->directives, DIRECTIVE_PIPELINE)
    if (actor->function && directive->function && !directive->loop.file &&
        !strcmp(directive->function, actor->function))
      return directive;
  return NULL;
}

bool pipeline_actor(Arena *arena, const Actor *actor, Graph *step, Interface *interface,
                    const Settings *settings) {
  const Directive *pragma = own_pipeline(actor, interface);
  if (pragma) { // the front end has marked its loops
    interface->call_interval = directive_is_on(pragma) ? directive_interval(pragma) : 0;
    return interface->call_interval;
  }
  LoopForest forest = loops_find(arena, step);
  if ((forest.loops.count || !forest.is_reducible) && !is_small(arena, step, settings))
    return false;
  Directive *unasked = NEW(arena, Directive);
  *unasked =
      (Directive){.kind = DIRECTIVE_PIPELINE, .text = "HLS PIPELINE", .location = actor->location};
  FOR_EACH (loop, forest.loops) {
    LoopFacts *facts = loop_facts(step, *loop);
    LoopWishes *wishes = arena_copy(arena, loop_wishes(facts), 1, sizeof *wishes);
    wishes->unrolled_by = unasked;
    facts->wishes = wishes;
  }
  interface->call_interval = 1;
  return true;
}
