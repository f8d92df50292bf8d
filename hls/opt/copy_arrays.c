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
  uint32_t run; // of the banking that the copy is likely to get
} Transfer;

typedef VECTOR(Transfer) TransferVector;

typedef struct {
  BlockId header;
  NodeId count;
  uint64_t trips;
} CountedLoop;

// Both leave the builder in a new block.
static CountedLoop begin_loop(Builder *builder, uint64_t trips, const char *name) {
  NodeId zero = build_constant(builder, INDEX_WIDTH, 0);
  if (trips == 1)
    return (CountedLoop){NO_BLOCK, zero, 1};
  BlockId header = graph_add_block(builder->graph, builder->location);
  graph_block(builder->graph, header)->name = name;
  NodeId count = build_parameter(builder, header, INDEX_WIDTH);
  build_jump(builder, header, build_bit(builder, true), (NodeVector){&zero, 1, 1});
  builder->block = header;
  return (CountedLoop){header, count, trips};
}

static void end_loop(Builder *builder, CountedLoop loop) {
  if (loop.trips == 1)
    return;
  BlockId after = graph_add_block(builder->graph, builder->location);
  NodeId is_last = build_immediate(builder, OP_EQUAL, loop.count, (int64_t)loop.trips - 1);
  NodeId next = build_immediate(builder, OP_ADD, loop.count, 1);
  build_jump(builder, loop.header, build_not(builder, is_last), (NodeVector){&next, 1, 1});
  build_jump(builder, after, is_last, (NodeVector){0});
  builder->block = after;
}

static void move_word(Builder *builder, Transfer transfer, NodeId index, uint64_t covered) {
  uint64_t length = graph_memory(builder->graph, transfer.from)->length;
  NodeId always = build_bit(builder, true);
  NodeId is_inside =
      length == covered ? always : build_immediate(builder, OP_LESS, index, (int64_t)length);
  build_store(builder, transfer.to, is_inside, index,
              build_load(builder, transfer.from, always, index));
}

// Each cycle moves two words of each array. They are a run apart, so that they go to two banks.
static void build_transfers(Builder *builder, TransferVector transfers, const char *name) {
  uint64_t longest = 0, run = 1;
  FOR_EACH (transfer, transfers) {
    longest = MAX(longest, graph_memory(builder->graph, transfer->from)->length);
    run = MAX(run, transfer->run);
  }
  builder->location = graph_memory(builder->graph, transfers.items[0].from)->location;
  CountedLoop outer = begin_loop(builder, divide_up(longest, ARRAY_PORTS * run), name);
  NodeId start = build_immediate(builder, OP_MULTIPLY, outer.count, (int64_t)(ARRAY_PORTS * run));
  CountedLoop inner = begin_loop(builder, run, name);
  FOR_EACH (transfer, transfers) {
    bool has_run = transfer->run == run;
    NodeId first =
        build_binary(builder, OP_ADD, start,
                     build_immediate(builder, OP_MULTIPLY, inner.count, has_run ? 1 : ARRAY_PORTS));
    for (uint64_t port = 0; port < ARRAY_PORTS; port++)
      move_word(builder, *transfer,
                build_immediate(builder, OP_ADD, first, (int64_t)(port * (has_run ? run : 1))),
                outer.trips * ARRAY_PORTS * run);
  }
  end_loop(builder, inner);
  end_loop(builder, outer);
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
  build_transfers(&builder, transfers, "copy_in");
  build_jump(&builder, rest, build_bit(&builder, true), (NodeVector){0});
}

static void copy_out(Graph *graph, TransferVector transfers, NodeId exit) {
  Node leave = *graph_node(graph, exit);
  Builder builder = {graph, graph_add_block(graph, leave.location), leave.location};
  graph_node(graph, exit)->opcode = OP_JUMP;
  retarget_jump(graph, exit, builder.block, (NodeVector){0});
  build_transfers(&builder, transfers, "copy_out");
  leave.operands[PREDICATE] = build_bit(&builder, true);
  build_node(&builder, OP_RETURN, 0, ENTRY_BLOCK, leave.operands, leave.operand_count);
}

static bool can_copy(const Optimizer *optimizer, const LoopForest *forest, const Memory *memory) {
  enum { BLOCK_BITS = 16384 };
  return memory_allows_speculation(memory) && !wishes_split(memory->wishes) &&
         (double)memory->length * memory->width <= optimizer->target->room.bram * BLOCK_BITS &&
         (memory->is_read_only || forest->incoming[ENTRY_BLOCK].count == 1);
}

// The cycles that copying it takes, beyond those that are spent on others in any case.
static double copying_cycles(const Memory *memory, uint64_t longest) {
  uint64_t words = memory->length * (memory->is_read_only ? 1 : 2) - MIN(memory->length, longest);
  return fmax((double)words, (double)memory->length / 8) / ARRAY_PORTS;
}

// Gives a run to each array whose copying costs much less than it saves, and returns the greatest
// length among them. One that fails is known to stay whole, which may leave others with nothing to
// gain.
static uint64_t choose_arrays(const Optimizer *optimizer, Linearity *linearity,
                              TrafficVector traffic, uint64_t longest, uint32_t *runs) {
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
      bool is_own = !graph->interface->arguments.items[memory->argument].is_shared;
      BankingChoice choice = is_own && can_copy(optimizer, linearity->forest, memory)
                                 ? choose_banking(linearity, traffic, id, stay_whole)
                                 : (BankingChoice){0};
      has_changed |= stay_whole[id] =
          choice.saved_cycles <= LEAST_RETURN * copying_cycles(memory, longest);
      runs[id] = stay_whole[id] ? 0 : choice.banking.run;
      greatest = MAX(greatest, runs[id] ? memory->length : 0);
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
  uint32_t *runs = NEW_ARRAY(optimizer->scratch, uint32_t, graph->memories.count);
  uint64_t longest = choose_arrays(optimizer, &linearity, traffic, 0, runs);
  if (longest) // others may now ride along
    choose_arrays(optimizer, &linearity, traffic, longest, runs);
  TransferVector inward = {0}, outward = {0};
  for (MemoryId id = 0, count = graph->memories.count; id < count; id++) {
    if (!runs[id])
      continue;
    MemoryId copy = add_copy(optimizer, id);
    PUSH(optimizer->scratch, &inward, (Transfer){id, copy, runs[id]});
    if (!graph_memory(graph, id)->is_read_only)
      PUSH(optimizer->scratch, &outward, (Transfer){copy, id, runs[id]});
  }
  if (outward.count)
    copy_out(graph, outward, forest.incoming[ENTRY_BLOCK].items[0]);
  if (inward.count)
    copy_in(graph, inward);
  return inward.count;
}
