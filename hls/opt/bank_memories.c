// Splits a memory whose ports hold a loop back into banks. An access keeps its subscript, which
// tells the words of one bank apart as it did those of the whole.
#include "analysis/banking.h"
#include "ir/compose.h"
#include "opt/build_linear.h"
#include "opt/edit.h"
#include "opt/passes.h"
#include "support/number.h"
#include "support/text.h"

#include <string.h>

typedef struct {
  Banking banking;
  MemoryId first_bank;
} Split;

typedef struct {
  Arena *arena;
  Builder builder;
  LoopForest forest;
  Linearity linearity;
  Map laps; // from a loop's header and a period to the parameter that counts its laps
} Banker;

typedef struct {
  Linear quotient, remainder;
} Division;

static const uint64_t *bank_contents(Arena *arena, const Memory *whole, Banking banking,
                                     uint32_t bank, uint64_t length) {
  size_t limbs = words_for_width(whole->width);
  uint64_t *contents = NEW_ARRAY(arena, uint64_t, length *limbs);
  for (uint64_t word = 0; word < length; word++) {
    uint64_t index = (word / banking.run * banking.count + bank) * banking.run + word % banking.run;
    if (index < whole->length)
      memcpy(contents + word * limbs, whole->contents + index * limbs, limbs * sizeof *contents);
  }
  return contents;
}

static MemoryId add_banks(Optimizer *optimizer, MemoryId id, Banking banking) {
  Graph *graph = optimizer->graph;
  Memory whole = *graph_memory(graph, id), part = whole;
  part.length = divide_up(whole.length, (uint64_t)banking.run * banking.count) * banking.run;
  for (uint32_t bank = 0; bank < banking.count; bank++) {
    part.name = whole.name ? text_format(optimizer->arena, "%s_%u", whole.name, bank) : NULL;
    if (whole.contents)
      part.contents = bank_contents(optimizer->arena, &whole, banking, bank, part.length);
    graph_add_memory(graph, part);
  }
  return graph->memories.count - banking.count;
}

static Linear scaled_value(NodeId value, uint32_t factor, int32_t constant) {
  return (Linear){constant, 1, {{value, NULL, (int32_t)factor}}};
}

// A loop's count over a period, as two parameters in a row: the laps, and the place within one.
static NodeId count_laps(Banker *banker, const Loop *loop, uint32_t period) {
  NodeId *laps = map_slot(banker->arena, &banker->laps, pair_key(loop->header, period));
  if (*laps)
    return *laps;
  Graph *graph = banker->builder.graph;
  Builder builder = {graph, loop->header, banker->builder.location};
  uint32_t width = index_width(period);
  *laps = build_parameter(&builder, loop->header, INDEX_WIDTH);
  NodeId place = build_parameter(&builder, loop->header, width);
  NodeId wraps = build_immediate(&builder, OP_EQUAL, place, period - 1);
  NodeId zero = build_constant(&builder, width, 0), again = loop->back_edges.items[0];
  graph_add_argument(graph, loop->entries.items[0], build_constant(&builder, INDEX_WIDTH, 0));
  graph_add_argument(graph, loop->entries.items[0], zero);
  graph_add_argument(
      graph, again,
      build_binary(&builder, OP_ADD, *laps, build_resize(&builder, wraps, INDEX_WIDTH, false)));
  graph_add_argument(
      graph, again,
      build_select(&builder, wraps, zero, build_immediate(&builder, OP_ADD, place, 1)));
  return *laps;
}

// Of an index below `limit`. Only what its form does not settle is left to the hardware.
static Division divide(Banker *banker, const Linear *index, uint32_t divisor, uint64_t limit) {
  Builder *builder = &banker->builder;
  const Graph *graph = builder->graph;
  Division division;
  if (linear_divide(graph, index, divisor, &division.quotient, &division.remainder))
    return division;
  uint32_t factor = linear_common_factor(graph, index, divisor), period = divisor / factor;
  Linear reduced, low;
  bool is_exact = linear_divide(graph, index, factor, &reduced, &low);
  NodeId quotient, remainder;
  if (is_exact && !is_power_of_two(period) && reduced.count == 1 && !reduced.constant &&
      reduced.items[0].loop && reduced.items[0].coefficient == 1) {
    quotient = count_laps(banker, reduced.items[0].loop, period);
    remainder = quotient + 1;
  } else {
    NodeId value = build_linear(builder, &banker->forest, is_exact ? &reduced : index);
    value = build_slice(builder, value, is_exact ? 0 : trailing_zeros(factor),
                        index_width(divide_up(limit, factor)));
    value = build_resize(builder, value, INDEX_WIDTH, false);
    quotient = build_immediate(builder, OP_DIVIDE, value, period);
    remainder = build_immediate(builder, OP_REMAINDER, value, period);
  }
  return (Division){scaled_value(quotient, 1, 0), scaled_value(remainder, factor, low.constant)};
}

static void split_access(Banker *banker, NodeId id, Split split) {
  Builder *builder = &banker->builder;
  Graph *graph = builder->graph;
  Node access = *graph_node(graph, id);
  Banking banking = split.banking;
  uint64_t length = graph_memory(graph, access.attribute)->length;
  Linear index = *access_form(&banker->linearity, id);
  Banks banks = banks_of(graph, &index, banking);
  if (!linear_is_buildable(&banker->forest, &index, access.block))
    index = scaled_value(access.operands[INDEX], 1, 0);
  builder->location = access.location;
  Division runs = divide(banker, &index, banking.run, length);
  Division laps = divide(banker, &runs.quotient, banking.count, divide_up(length, banking.run));
  Linear within;
  ASSERT(linear_combine(&runs.remainder, (int32_t)banking.run, &laps.quotient, &within));
  NodeId word = build_linear(builder, &banker->forest, &within);
  NodeId chosen = build_linear(builder, &banker->forest, &laps.remainder);
  ChoiceVector words = {0};
  for (uint32_t bank = banks.first; bank < banking.count; bank += banks.step) {
    NodeId is_chosen = build_immediate(builder, OP_EQUAL, chosen, bank);
    NodeId operands[] = {access.operands[PREDICATE], word, NO_NODE};
    if (access.opcode == OP_STORE) {
      operands[PREDICATE] = build_and(builder, operands[PREDICATE], is_chosen);
      operands[STORED_VALUE] = access.operands[STORED_VALUE];
    }
    NodeId part = build_node(builder, access.opcode, access.width, split.first_bank + bank,
                             operands, access.operand_count);
    if (node_is_access(graph, part))
      graph_node(graph, part)->subscript = access.subscript;
    PUSH(banker->arena, &words, (Choice){is_chosen, part});
  }
  if (access.opcode == OP_LOAD)
    graph_replace(graph, id, build_choice(builder, words));
}

// The block's list is built anew, so that the new accesses stand where the old ones did.
static void split_accesses(Banker *banker, BlockId block, const Split *splits) {
  Graph *graph = banker->builder.graph;
  NodeVector old = graph_block(graph, block)->nodes;
  graph_block(graph, block)->nodes = (NodeVector){0};
  banker->builder.block = block;
  FOR_EACH (id, old) {
    bool is_split = *id < banker->linearity.count && node_is_access(graph, *id) &&
                    splits[graph_node(graph, *id)->attribute].banking.count > 1;
    if (is_split)
      split_access(banker, *id, splits[graph_node(graph, *id)->attribute]);
    else
      PUSH(graph->arena, &graph_block(graph, block)->nodes, *id);
  }
}

bool bank_memories(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  Arena *arena = optimizer->scratch;
  if (optimizer->plan->spending > SPEND_ON_MEMORIES)
    return false;
  Banker banker = {.arena = arena, .builder = {.graph = graph}, .forest = loops_find(arena, graph)};
  banker.linearity = linearity_begin(arena, &banker.forest);
  TrafficVector traffic = find_traffic(arena, &banker.forest);
  uint32_t count = graph->memories.count;
  bool *stay_whole = NEW_ARRAY(arena, bool, count), changed = false;
  Split *splits = NEW_ARRAY(arena, Split, count);
  for (MemoryId id = 0; id < count; id++)
    stay_whole[id] = graph_memory(graph, id)->kind == MEMORY_ARGUMENT;
  for (MemoryId id = 0; id < count; id++)
    if (!stay_whole[id] && memory_has_few_ports(graph_memory(graph, id))) {
      BankingChoice choice = choose_banking(&banker.linearity, traffic, id, stay_whole);
      if (choice.saved_cycles > traffic_cycles(traffic, count) / 50)
        splits[id].banking = choice.banking;
    }
  for (MemoryId id = 0; id < count; id++)
    if (splits[id].banking.count > 1) {
      splits[id].first_bank = add_banks(optimizer, id, splits[id].banking);
      changed = true;
    }
  for (BlockId block = 0; changed && block < graph->blocks.count; block++)
    split_accesses(&banker, block, splits);
  return changed;
}
