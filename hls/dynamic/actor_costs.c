// A probe reads an actor's inputs from streams, fires it, and writes its outputs to streams. Its
// cycles, less those that the streams take, are the actor's.
#include "dynamic/actor_costs.h"

#include "dynamic/single_firings.h"
#include "dynamic/steps.h"
#include "dynamic/tokens.h"
#include "flow/flow.h"
#include "network/actor_code.h"
#include "support/map.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>

static const Signature *signature_of(CSession *session, const Actor *actor) {
  return c_session_signature(session, actor->function, actor->location);
}

static void write_probe(Arena *arena, Glue *glue, const Signature *signature, const Actor *actor) {
  StringVector places = {0}, results = {0};
  glue_function(glue, actor->function, actor->location);
  FOR_EACH (parameter, signature->parameters) {
    TokenType type = parameter->type;
    const ActorPort *port = parameter_port(actor, parameter);
    uint64_t words = port ? port_words(port) : 1;
    const char *array = glue_array(glue, actor->location, parameter->name, type, words, false);
    const char *stream = glue_stream(glue, array, type, parameter->is_output, actor->location);
    const char *move = move_words(arena, glue, stream, parameter->is_output,
                                  text_format(arena, "%s[0]", array), words);
    if (parameter->is_output)
      PUSH(arena, &results, move);
    else
      glue_line(glue, actor->location, "%s", move);
    PUSH(arena, &places, array);
  }
  glue_line(glue, actor->location, "%s %s", glue_firing(glue, actor, places),
            text_join(arena, results, " "));
}

static ActorCost measure_probe(Arena *arena, Graph *graph, const Actor *actor, bool has_state,
                               const Settings *settings) {
  keep_firings_apart(arena, graph);
  Design design = synthesize_core(arena, graph, settings);
  double moving = 0;
  FOR_EACH (port, actor->ports)
    moving += moving_cycles(port_words(port));
  double cycles = design.latency.expected > 0 ? design.latency.expected : design.latency.likely;
  ActorCost cost = {fmax(1, cycles - moving), .has_state = has_state};
  if (design.graph->blocks.count == 1 && !has_actor_loops(graph))
    cost.interval = cost.has_state ? cost.cycles : 1;
  design_destroy(&design);
  return cost;
}

static ActorCost built_in_cost(const Cast *cast, const Actor *actor) {
  IndexVector arcs = actor->outputs.count ? actor->outputs : actor->inputs;
  uint64_t words = 0;
  if (arcs.count) {
    const Arc *arc = cast_arc(cast, arcs.items[0]);
    words = end_words(arc, actor->outputs.count ? arc->source : arc->target);
  }
  bool is_stream = actor_is_boundary(actor);
  return (ActorCost){is_stream ? (double)words : moving_cycles(words), words <= 1, is_stream};
}

// Actors with the same text take the same time.
static const char *probe_key(Arena *arena, const Actor *actor) {
  const char *key = actor->function;
  FOR_EACH (port, actor->ports)
    key = text_format(arena, "%s %" PRIu64, key, port->rate);
  return key;
}

ActorCost *measure_actors(Arena *arena, CSession *session, const Cast *cast,
                          const Settings *settings) {
  uint32_t count = cast->parts.count, *models = NEW_ARRAY(arena, uint32_t, count);
  StringMap probed = {0}; // the first actor with each key, plus one
  Glue *glue = glue_begin(arena, session);
  for (ActorId id = 0; id < count; id++) {
    const Actor *actor = cast_actor(cast, id);
    if (!actor->function)
      continue;
    uint32_t *first = string_map_slot(arena, &probed, probe_key(arena, actor));
    if (!*first) {
      *first = id + 1;
      write_probe(arena, glue, signature_of(session, actor), actor);
    }
    models[id] = *first - 1;
  }
  Graph **graphs = probed.map.count ? glue_build(glue) : NULL;
  Settings quiet = *settings;
  quiet.dump_after = NULL;
  quiet.verifies = false;
  ActorCost *costs = NEW_ARRAY(arena, ActorCost, count);
  for (ActorId id = 0; id < count; id++) {
    const Actor *actor = cast_actor(cast, id);
    if (!actor->function) {
      costs[id] = built_in_cost(cast, actor);
    } else if (models[id] < id) {
      costs[id] = costs[models[id]];
    } else {
      ASSERT(graphs);
      costs[id] =
          measure_probe(arena, *graphs, actor, signature_of(session, actor)->has_state, &quiet);
      graph_destroy(*graphs++);
    }
  }
  return costs;
}
