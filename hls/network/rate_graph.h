// A network or a part of one as the analyses see it: rates and tokens.
#pragma once

#include "network/network.h"
#include "support/components.h"

typedef struct {
  uint32_t source, target; // nodes
  uint64_t produced, consumed, initial;
  ArcId arc;
  bool is_room; // runs against its arc, and its tokens are the arc's free places
} RateQueue;

typedef struct {
  ActorId actor;
  uint64_t repetitions;
  IndexVector inputs, outputs; // queues
} RateNode;

typedef struct {
  VECTOR(RateNode) nodes;
  VECTOR(RateQueue) queues;
  uint64_t runs; // its iterations in one of the graph that it is a part of
} RateGraph;

RateQueue queue_of_arc(const Network *network, const Arc *arc);
// Its nodes are numbered as the actors, and self-loops are left out. `repetitions` may be NULL.
RateGraph rate_graph_of(Arena *arena, const Network *network, const uint64_t *repetitions);
// The same nodes, and no queues yet.
RateGraph rate_graph_nodes(Arena *arena, const RateGraph *graph);
void rate_graph_add(Arena *arena, RateGraph *graph, RateQueue queue);
// The queues, then the room of each in the same order. Capacities go by arc.
RateGraph rate_graph_bounded(Arena *arena, const RateGraph *graph, const uint64_t *capacities);

// That pass in one iteration.
static inline uint64_t queue_tokens(const RateGraph *graph, const RateQueue *queue) {
  return queue->produced * graph->nodes.items[queue->source].repetitions;
}
static inline uint32_t queue_other_end(const RateQueue *queue, uint32_t node) {
  return queue->source == node ? queue->target : queue->source;
}
// With less, it deadlocks whatever else there is.
uint64_t queue_least_capacity(const RateQueue *queue);

// Nodes belong together if they share a cycle; if any queues join them; or if they stay joined
// without any one queue.
Components rate_graph_cycles(Arena *arena, const RateGraph *graph);
Components rate_graph_connections(Arena *arena, const RateGraph *graph);
Components rate_graph_meshes(Arena *arena, const RateGraph *graph);
// A graph for each component, with the queues inside it and the least repetitions.
RateGraph *rate_graph_split(Arena *arena, const RateGraph *graph, Components components);
// A node for each of those parts, of which a firing is an iteration, and the queues between them.
RateGraph rate_graph_contract(Arena *arena, const RateGraph *graph, Components components,
                              const RateGraph *parts);
