// An array argument has two ports. If the loops go over it many times and want more, they work on a
// local copy, which can be banked. One loop fills all such copies as the call starts, and one
// writes them back as it ends.
#include "analysis/banking.h"
#include "opt/edit.h"
#include "opt/passes.h"
#include "support/number.h"
#include "support/text.h"

#include <math.h>

typedef struct {
  MemoryId from, to;
} Transfer;

typedef VECTOR(Transfer) TransferVector;

static void move_word(Builder *builder, Transfer transfer, NodeId index, uint64_t longest) {
  uint64_t length = graph_memory(builder->graph, transfer.from)->length;
  NodeId always = build_bit(builder, true);
  NodeId is_inside =
      length == longest ? always : build_immediate(builder, OP_LESS, index, (int64_t)length);
  build_store(builder, transfer.to, is_inside, index,
              build_load(builder, transfer.from, always, index));
}

// Returns its header. It takes one parameter, which starts at zero.
static BlockId build_copy_loop(Graph *graph, TransferVector transfers, BlockId sequel,
                               const char *name) {
  Location location = graph_memory(graph, transfers.items[0].from)->location;
  Builder builder = {graph, graph_add_block(graph, location), location};
  graph_block(graph, builder.block)->name = name;
  uint64_t trips = 0;
  FOR_EACH (transfer, transfers)
    trips = MAX(trips, divide_up(graph_memory(graph, transfer->from)->length, ARRAY_PORTS));
  NodeId count = build_parameter(&builder, builder.block, INDEX_WIDTH);
  NodeId first = build_immediate(&builder, OP_MULTIPLY, count, ARRAY_PORTS);
  FOR_EACH (transfer, transfers)
    for (uint32_t port = 0; port < ARRAY_PORTS; port++)
      move_word(&builder, *transfer, build_immediate(&builder, OP_ADD, first, port),
                trips * ARRAY_PORTS);
  NodeId is_last = build_immediate(&builder, OP_EQUAL, count, (int64_t)trips - 1);
  NodeId next = build_immediate(&builder, OP_ADD, count, 1);
  build_jump(&builder, builder.block, build_not(&builder, is_last), (NodeVector){&next, 1, 1});
  build_jump(&builder, sequel, is_last, (NodeVector){0});
  return builder.block;
}

static void enter_loop(Builder *builder, BlockId header, NodeId predicate) {
  NodeId zero = build_constant(builder, INDEX_WIDTH, 0);
  build_jump(builder, header, predicate, (NodeVector){&zero, 1, 1});
}

static void move_nodes(Graph *graph, NodeVector nodes, BlockId block) {
  FOR_EACH (node, nodes)
    graph_node(graph, *node)->block = block;
}

static void copy_in(Graph *graph, TransferVector transfers) {
  BlockId rest = graph_add_block(graph, graph_block(graph, ENTRY_BLOCK)->location);
  Block *entry = graph_block(graph, ENTRY_BLOCK);
  move_nodes(graph, graph_block(graph, rest)->nodes = entry->nodes, rest);
  move_nodes(graph, graph_block(graph, rest)->exits = entry->exits, rest);
  entry->nodes = entry->exits = (NodeVector){0};
  Builder builder = {graph, ENTRY_BLOCK, entry->location};
  enter_loop(&builder, build_copy_loop(graph, transfers, rest, "copy_in"),
             build_bit(&builder, true));
}

static void copy_out(Graph *graph, TransferVector transfers, NodeId exit) {
  Node leave = *graph_node(graph, exit);
  Builder builder = {graph, graph_add_block(graph, leave.location), leave.location};
  NodeId last =
      build_node(&builder, OP_RETURN, 0, ENTRY_BLOCK, leave.operands, leave.operand_count);
  NodeId always = build_bit(&builder, true), zero = build_constant(&builder, INDEX_WIDTH, 0);
  graph_node(graph, last)->operands[PREDICATE] = always;
  BlockId header = build_copy_loop(graph, transfers, builder.block, "copy_out");
  graph_node(graph, exit)->opcode = OP_JUMP;
  retarget_jump(graph, exit, header, (NodeVector){&zero, 1, 1});
}

static bool can_copy(const Optimizer *optimizer, const LoopForest *forest, const Memory *memory) {
  enum { BLOCK_BITS = 16384 };
  return memory_allows_speculation(memory) &&
         (double)memory->length * memory->width <= optimizer->target->room.bram * BLOCK_BITS &&
         (memory->is_read_only || forest->incoming[ENTRY_BLOCK].count == 1);
}

// The cycles that copying it takes, beyond those that are spent on others in any case.
static double copying_cycles(const Memory *memory, uint64_t longest) {
  uint64_t words = memory->length * (memory->is_read_only ? 1 : 2) - MIN(memory->length, longest);
  return fmax((double)words, (double)memory->length / 8) / ARRAY_PORTS;
}

// Marks the arrays whose copying costs much less than it saves, and returns the greatest length
// among them. One that fails is known to stay whole, which may leave others with nothing to gain.
static uint64_t choose_arrays(const Optimizer *optimizer, Linearity *linearity,
                              TrafficVector traffic, uint64_t longest, bool *is_chosen) {
  enum { LEAST_RETURN = 2 };
  const Graph *graph = optimizer->graph;
  bool *stay_whole = NEW_ARRAY(optimizer->scratch, bool, graph->memories.count);
  uint64_t greatest = 0;
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    greatest = 0;
    for (MemoryId id = 0; id < graph->memories.count; id++) {
      const Memory *memory = graph_memory(graph, id);
      if (memory->kind != MEMORY_ARGUMENT || stay_whole[id])
        continue;
      is_chosen[id] = can_copy(optimizer, linearity->forest, memory) &&
                      choose_banking(linearity, traffic, id, stay_whole).saved_cycles >
                          LEAST_RETURN * copying_cycles(memory, longest);
      has_changed |= stay_whole[id] = !is_chosen[id];
      greatest = MAX(greatest, is_chosen[id] ? memory->length : 0);
    }
  }
  return greatest;
}

static MemoryId add_copy(Optimizer *optimizer, MemoryId id) {
  Graph *graph = optimizer->graph;
  const Memory *array = graph_memory(graph, id);
  MemoryId copy = graph_add_memory(
      graph, (Memory){.name = text_format(optimizer->arena, "%s_copy", array->name),
                      .kind = MEMORY_LOCAL,
                      .width = array->width,
                      .length = array->length,
                      .location = array->location});
  FOR_EACH (block, graph->blocks)
    FOR_EACH (node, block->nodes)
      if (node_is_access(graph, *node) && graph_node(graph, *node)->attribute == id)
        graph_node(graph, *node)->attribute = copy;
  return copy;
}

bool copy_arrays(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  if (optimizer->plan->spending > SPEND_ON_COPIES)
    return false;
  LoopForest forest = loops_find(optimizer->scratch, graph);
  Linearity linearity = linearity_begin(optimizer->scratch, &forest);
  TrafficVector traffic = find_traffic(optimizer->scratch, &forest);
  bool *is_chosen = NEW_ARRAY(optimizer->scratch, bool, graph->memories.count);
  uint64_t longest = choose_arrays(optimizer, &linearity, traffic, 0, is_chosen);
  if (longest) // others may now ride along
    choose_arrays(optimizer, &linearity, traffic, longest, is_chosen);
  TransferVector inward = {0}, outward = {0};
  for (MemoryId id = 0, count = graph->memories.count; id < count; id++) {
    if (!is_chosen[id])
      continue;
    MemoryId copy = add_copy(optimizer, id);
    PUSH(optimizer->scratch, &inward, (Transfer){id, copy});
    if (!graph_memory(graph, id)->is_read_only)
      PUSH(optimizer->scratch, &outward, (Transfer){copy, id});
  }
  if (outward.count)
    copy_out(graph, outward, forest.incoming[ENTRY_BLOCK].items[0]);
  if (inward.count)
    copy_in(graph, inward);
  return inward.count;
}
