#include "elastic/order_timing.h"

#include "elastic/order_queues.h"
#include "support/number.h"

typedef struct {
  Arena *arena;
  const Graph *graph;
  const Order *order;
  const Library *library;
  const Allocation *allocation;
  EffectTiming *timings;
  Map on_port;          // from a memory and a port to its accesses
  Map on_port_of_block; // the same, for the block at hand
} Timer;

static uint32_t users(const Map *map, MemoryId memory, uint32_t port) {
  return map_get(map, pair_key(memory, port));
}

// Read ports follow the write port. A RAM in LUTs has one for each load.
static uint32_t choose_port(const Timer *timer, const Node *access) {
  RamShape shape = timer->allocation->rams[access->attribute];
  uint32_t first = shape.write_ports, count = shape.shared_ports + shape.read_ports;
  if (access->opcode == OP_STORE && shape.write_ports)
    return 0;
  uint32_t best = first;
  uint64_t least = UINT64_MAX;
  for (uint32_t port = first; port < first + count && least; port++) {
    uint64_t crowd = pair_key(users(&timer->on_port_of_block, access->attribute, port),
                              users(&timer->on_port, access->attribute, port));
    best = crowd < least ? port : best;
    least = MIN(least, crowd);
  }
  return best;
}

static bool is_on_ram(const Graph *graph, NodeId node) {
  return node_is_access(graph, node) && !node_channel(graph, node);
}

static void share_ports(Timer *timer, const Block *block) {
  const Graph *graph = timer->graph;
  timer->on_port_of_block = (Map){0};
  FOR_EACH (id, block->nodes)
    if (is_on_ram(graph, *id)) {
      uint32_t port = timer->timings[*id].port = choose_port(timer, graph_node(graph, *id));
      uint64_t key = pair_key(graph_node(graph, *id)->attribute, port);
      ++*map_slot(timer->arena, &timer->on_port, key);
      ++*map_slot(timer->arena, &timer->on_port_of_block, key);
    }
  FOR_EACH (id, block->nodes)
    if (is_on_ram(graph, *id))
      timer->timings[*id].interval = users(
          &timer->on_port_of_block, graph_node(graph, *id)->attribute, timer->timings[*id].port);
}

// Of finding that no queue holds the access's index.
static Picoseconds search_delay(const Timer *timer, NodeId access, NodeVector queued) {
  uint32_t slots = 0;
  FOR_EACH (store, queued)
    if (*store != access && access_searches_queue(timer->order, access, *store))
      slots += timer->order->queue_slots[*store];
  return slots ? logic_cost(timer->library, 2 * COMPARED_BITS * slots, 1).input_delay : 0;
}

static void time_ram_access(const Timer *timer, NodeId id, NodeVector queued) {
  const Node *node = graph_node(timer->graph, id);
  EffectTiming *timing = &timer->timings[id];
  RamShape shape = timer->allocation->rams[node->attribute];
  Cost cost = ram_cost(timer->library, shape);
  uint32_t rivals = users(&timer->on_port, node->attribute, timing->port);
  Picoseconds gate = timer->allocation->gate_delay;
  Picoseconds arbiter = rivals > 1 ? logic_cost(timer->library, 3 * rivals, 1).input_delay : 0;
  timing->turn_delay = gate + search_delay(timer, id, queued) + arbiter;
  timing->input_delay = timing->turn_delay + cost.input_delay +
                        multiplexer_cost(timer->library, rivals, 1).input_delay;
  if (node->opcode == OP_STORE)
    return;
  if (shape.style == RAM_DISTRIBUTED) {
    // A store could change the word while some of its users still wait for it.
    timing->latency = shape.write_ports || node_is_volatile(timer->graph, id);
    timing->input_delay = MAX(timing->turn_delay, cost.input_delay + cost.output_delay);
  } else {
    timing->latency = memory_read_latency(timer->graph, node->attribute) + shape.output_registers;
    timing->output_delay = cost.output_delay;
  }
  if (rivals > 1 || timing->latency > 1 || timer->order->hands_on_early[id])
    timing->output_delay += gate; // past the slots in which its words may wait
}

static void time_effect(const Timer *timer, NodeId id, const NodeVector *queued) {
  const Node *node = graph_node(timer->graph, id);
  EffectTiming *timing = &timer->timings[id];
  timing->token_latency = !timer->order->hands_on_early[id];
  if (is_on_ram(timer->graph, id)) {
    time_ram_access(timer, id, queued[node->attribute]);
    return;
  }
  timing->latency = node->opcode == OP_LOAD;
  timing->interval = 1;
  timing->turn_delay = timer->allocation->gate_delay;
  timing->input_delay = 2 * timing->turn_delay;
}

const EffectTiming *time_effects(Arena *arena, const Graph *graph, const Order *order,
                                 const Target *target, const Allocation *allocation) {
  Timer timer = {arena,      graph,
                 order,      target->library,
                 allocation, .timings = NEW_ARRAY(arena, EffectTiming, graph->nodes.count)};
  NodeVector *queued = NEW_ARRAY(arena, NodeVector, graph->memories.count);
  FOR_EACH (block, graph->blocks) {
    share_ports(&timer, block);
    FOR_EACH (id, block->nodes)
      if (order->queue_slots[*id])
        PUSH(arena, &queued[graph_node(graph, *id)->attribute], *id);
  }
  FOR_EACH (block, graph->blocks)
    FOR_EACH (id, block->nodes)
      if (node_kind(graph, *id) == KIND_EFFECT)
        time_effect(&timer, *id, queued);
  return timer.timings;
}
