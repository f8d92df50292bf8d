#include "network/rate_graph.h"

#include "support/number.h"

void rate_graph_add(Arena *arena, RateGraph *graph, RateQueue queue) {
  PUSH(arena, &graph->nodes.items[queue.source].outputs, graph->queues.count);
  PUSH(arena, &graph->nodes.items[queue.target].inputs, graph->queues.count);
  PUSH(arena, &graph->queues, queue);
}

RateQueue queue_of_arc(const Network *network, const Arc *arc) {
  return (RateQueue){arc->source.actor, arc->target.actor,   arc->source.rate,
                     arc->target.rate,  arc->initial_tokens, .arc = arc - network->arcs.items};
}

RateGraph rate_graph_of(Arena *arena, const Network *network, const uint64_t *repetitions) {
  RateGraph graph = {.runs = 1};
  for (ActorId actor = 0; actor < network->actors.count; actor++)
    PUSH(arena, &graph.nodes,
         (RateNode){.actor = actor, .repetitions = repetitions ? repetitions[actor] : 0});
  FOR_EACH (arc, network->arcs)
    if (arc->source.actor != arc->target.actor)
      rate_graph_add(arena, &graph, queue_of_arc(network, arc));
  return graph;
}

RateGraph rate_graph_nodes(Arena *arena, const RateGraph *graph) {
  RateGraph bare = {.runs = graph->runs};
  FOR_EACH (node, graph->nodes)
    PUSH(arena, &bare.nodes, (RateNode){.actor = node->actor, .repetitions = node->repetitions});
  return bare;
}

RateGraph rate_graph_bounded(Arena *arena, const RateGraph *graph, const uint64_t *capacities) {
  RateGraph bounded = rate_graph_nodes(arena, graph);
  FOR_EACH (queue, graph->queues)
    rate_graph_add(arena, &bounded, *queue);
  FOR_EACH (queue, graph->queues)
    rate_graph_add(arena, &bounded,
                   (RateQueue){queue->target, queue->source, queue->consumed, queue->produced,
                               capacities[queue->arc] - queue->initial, queue->arc,
                               .is_room = true});
  return bounded;
}

uint64_t queue_least_capacity(const RateQueue *queue) {
  uint64_t step = greatest_common_divisor(queue->produced, queue->consumed);
  return MAX(queue->initial, queue->produced + queue->consumed - step + queue->initial % step);
}

static Components components_of(Arena *arena, const RateGraph *graph, bool goes_both_ways) {
  IndexVector *successors = NEW_ARRAY(arena, IndexVector, graph->nodes.count);
  FOR_EACH (queue, graph->queues) {
    PUSH(arena, &successors[queue->source], queue->target);
    if (goes_both_ways)
      PUSH(arena, &successors[queue->target], queue->source);
  }
  return strong_components(arena, graph->nodes.count, successors);
}

Components rate_graph_cycles(Arena *arena, const RateGraph *graph) {
  return components_of(arena, graph, false);
}

Components rate_graph_connections(Arena *arena, const RateGraph *graph) {
  return components_of(arena, graph, true);
}

// With each queue pointing the way that a depth-first walk first takes it, only bridges lie on no
// cycle.
Components rate_graph_meshes(Arena *arena, const RateGraph *graph) {
  IndexVector *successors = NEW_ARRAY(arena, IndexVector, graph->nodes.count), path = {0};
  uint32_t *tried = NEW_ARRAY(arena, uint32_t, graph->nodes.count);
  bool *is_taken = NEW_ARRAY(arena, bool, graph->queues.count);
  for (uint32_t root = 0; root < graph->nodes.count; root++) {
    PUSH(arena, &path, root);
    while (path.count) {
      uint32_t here = LAST(path);
      const RateNode *node = &graph->nodes.items[here];
      if (tried[here] == node->inputs.count + node->outputs.count) {
        path.count--;
        continue;
      }
      uint32_t next = tried[here]++;
      uint32_t queue = next < node->inputs.count ? node->inputs.items[next]
                                                 : node->outputs.items[next - node->inputs.count];
      if (is_taken[queue])
        continue;
      is_taken[queue] = true;
      uint32_t there = queue_other_end(&graph->queues.items[queue], here);
      PUSH(arena, &successors[here], there);
      if (!tried[there])
        PUSH(arena, &path, there);
    }
  }
  return strong_components(arena, graph->nodes.count, successors);
}

RateGraph *rate_graph_split(Arena *arena, const RateGraph *graph, Components components) {
  RateGraph *parts = NEW_ARRAY(arena, RateGraph, components.roots.count);
  uint32_t *places = NEW_ARRAY(arena, uint32_t, graph->nodes.count);
  for (uint32_t index = 0; index < graph->nodes.count; index++) {
    RateGraph *part = &parts[components.component_of[index]];
    part->runs = greatest_common_divisor(part->runs, graph->nodes.items[index].repetitions);
  }
  for (uint32_t index = 0; index < graph->nodes.count; index++) {
    const RateNode *node = &graph->nodes.items[index];
    RateGraph *part = &parts[components.component_of[index]];
    places[index] = part->nodes.count;
    PUSH(arena, &part->nodes,
         (RateNode){.actor = node->actor, .repetitions = node->repetitions / part->runs});
  }
  FOR_EACH (queue, graph->queues) {
    uint32_t component = components.component_of[queue->source];
    if (component != components.component_of[queue->target])
      continue;
    RateQueue inner = *queue;
    inner.source = places[queue->source];
    inner.target = places[queue->target];
    rate_graph_add(arena, &parts[component], inner);
  }
  return parts;
}

RateGraph rate_graph_contract(Arena *arena, const RateGraph *graph, Components components,
                              const RateGraph *parts) {
  RateGraph outer = {.runs = graph->runs};
  for (uint32_t part = 0; part < components.roots.count; part++)
    PUSH(arena, &outer.nodes, (RateNode){.actor = NO_ACTOR, .repetitions = parts[part].runs});
  FOR_EACH (queue, graph->queues) {
    uint32_t source = components.component_of[queue->source];
    uint32_t target = components.component_of[queue->target];
    uint64_t tokens = queue_tokens(graph, queue);
    if (source != target)
      rate_graph_add(arena, &outer,
                     (RateQueue){source, target, tokens / parts[source].runs,
                                 tokens / parts[target].runs, queue->initial, .arc = queue->arc});
  }
  return outer;
}
