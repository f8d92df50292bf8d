#include "opt/split_memories.h"

#include "analysis/index_division.h"
#include "ir/compose.h"
#include "opt/build_linear.h"
#include "support/number.h"

typedef struct {
  Arena *arena;
  Builder builder;
  Linearity *linearity;
  Map laps; // from a loop's header and a period to the parameter that counts its laps
} Splitter;

typedef struct {
  Linear quotient, remainder;
} Division;

// Where an access goes along one dimension.
typedef struct {
  Banks banks;
  NodeId chosen; // among those
  Linear place;  // within that one
} Coordinate;

typedef struct {
  Node access;
  Partition partition;
  MemoryId first_bank;
  Coordinate *coordinates;
} Route;

static MemoryId add_banks(Optimizer *optimizer, MemoryId id, Partition partition) {
  Graph *graph = optimizer->graph;
  Arena *arena = optimizer->arena;
  Memory whole = *graph_memory(graph, id), part = whole;
  void **contents = whole.contents
                        ? partition_deal(arena, partition, whole.contents, whole.length,
                                         words_for_width(whole.width) * sizeof *whole.contents)
                        : NULL;
  if (whole.wishes) {
    ArrayWishes *wishes = arena_copy(arena, whole.wishes, 1, sizeof *wishes);
    wishes->partition = (Partition){0};
    part.wishes = wishes;
  }
  MemoryId first = graph->memories.count;
  for (uint32_t bank = 0, count = partition_count(partition); bank < count; bank++) {
    part.name = part_name(arena, whole.name, partition, bank);
    part.length = part_length(partition, bank);
    part.contents = contents ? contents[bank] : NULL;
    part.argument = whole.kind == MEMORY_ARGUMENT ? whole.argument + bank : 0;
    graph_add_memory(graph, part);
  }
  return first;
}

static Linear scaled_value(NodeId value, uint32_t factor, int32_t constant) {
  return (Linear){constant, 1, {{value, NULL, (int32_t)factor}}};
}

// A loop's count over a period, as two parameters in a row: the laps, and the place within one.
static NodeId count_laps(Splitter *splitter, const Loop *loop, uint32_t period) {
  NodeId *laps = map_slot(splitter->arena, &splitter->laps, pair_key(loop->header, period));
  if (*laps)
    return *laps;
  Graph *graph = splitter->builder.graph;
  Builder builder = {graph, loop->header, splitter->builder.location};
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
static Division divide(Splitter *splitter, const Linear *index, uint32_t divisor, uint64_t limit) {
  Builder *builder = &splitter->builder;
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
    quotient = count_laps(splitter, reduced.items[0].loop, period);
    remainder = quotient + 1;
  } else {
    NodeId value = build_linear(builder, splitter->linearity->forest, is_exact ? &reduced : index);
    value = build_slice(builder, value, is_exact ? 0 : trailing_zeros(factor),
                        index_width(divide_up(limit, factor)));
    value = build_resize(builder, value, INDEX_WIDTH, false);
    quotient = build_immediate(builder, OP_DIVIDE, value, period);
    remainder = build_immediate(builder, OP_REMAINDER, value, period);
  }
  return (Division){scaled_value(quotient, 1, 0), scaled_value(remainder, factor, low.constant)};
}

static Coordinate find_coordinate(Splitter *splitter, const Linear *position, Dimension dimension) {
  Builder *builder = &splitter->builder;
  const LoopForest *forest = splitter->linearity->forest;
  Linear opened = linear_open_subscripts(splitter->linearity, position);
  if (linear_is_buildable(forest, &opened, builder->block))
    position = &opened;
  Coordinate coordinate = {
      .banks = banks_of(builder->graph, position, (Banking){dimension.run, dimension.count}),
      .place = *position};
  if (dimension.count == 1)
    return coordinate;
  uint64_t run_count = divide_up(dimension.extent, dimension.run);
  Division runs = divide(splitter, position, dimension.run, dimension.extent);
  Division laps = run_count <= dimension.count
                      ? (Division){.remainder = runs.quotient}
                      : divide(splitter, &runs.quotient, dimension.count, run_count);
  ASSERT(
      linear_combine(&runs.remainder, (int32_t)dimension.run, &laps.quotient, &coordinate.place));
  coordinate.chosen = build_slice(builder, build_linear(builder, forest, &laps.remainder), 0,
                                  index_width(dimension.count));
  return coordinate;
}

static void find_coordinates(Splitter *splitter, Route *route, Linear index) {
  uint64_t limit = graph_memory(splitter->builder.graph, route->access.attribute)->length;
  route->coordinates = NEW_ARRAY(splitter->arena, Coordinate, route->partition.count);
  for (uint32_t level = route->partition.count; level-- > 0;) {
    Dimension dimension = route->partition.items[level];
    Division rows = level ? divide(splitter, &index, (uint32_t)dimension.extent, limit)
                          : (Division){.remainder = index};
    route->coordinates[level] = find_coordinate(splitter, &rows.remainder, dimension);
    index = rows.quotient;
    limit /= dimension.extent;
  }
}

static NodeId build_word(Splitter *splitter, const Route *route, uint32_t bank) {
  Builder *builder = &splitter->builder;
  const LoopForest *forest = splitter->linearity->forest;
  Linear word = {0};
  NodeId rest = build_constant(builder, INDEX_WIDTH, 0); // of what has too many terms
  uint64_t stride = 1;
  for (uint32_t level = route->partition.count; level-- > 0;) {
    Dimension dimension = route->partition.items[level];
    uint64_t share = dimension_share(dimension, bank % dimension.count);
    const Linear *place = &route->coordinates[level].place;
    if (share > 1 && !linear_combine(&word, (int32_t)stride, place, &word))
      rest = build_binary(builder, OP_ADD, rest,
                          build_immediate(builder, OP_MULTIPLY,
                                          build_linear(builder, forest, place), (int64_t)stride));
    stride *= share;
    bank /= dimension.count;
  }
  NodeId sum = build_linear(builder, forest, &word);
  return node_is_value(builder->graph, rest, 0) ? sum : build_binary(builder, OP_ADD, sum, rest);
}

static NodeId access_bank(Splitter *splitter, const Route *route, uint32_t bank, NodeId predicate) {
  Builder *builder = &splitter->builder;
  const Node *access = &route->access;
  NodeId operands[] = {predicate, build_word(splitter, route, bank),
                       access->opcode == OP_STORE ? access->operands[STORED_VALUE] : NO_NODE};
  NodeId part = build_node(builder, access->opcode, access->width, route->first_bank + bank,
                           operands, access->operand_count);
  if (node_is_access(builder->graph, part))
    graph_node(builder->graph, part)->subscript = access->subscript;
  return part;
}

// Among many, the bits of a number choose more cheaply than a condition for each.
static NodeId choose_word(Splitter *splitter, ChoiceVector words, Dimension dimension,
                          NodeId chosen) {
  enum { MOST_CONDITIONS = 8 };
  if (words.count <= MOST_CONDITIONS || words.count < dimension.count)
    return build_choice(&splitter->builder, words);
  NodeVector values = {0};
  FOR_EACH (word, words)
    PUSH(splitter->arena, &values, word->value);
  return build_indexed(&splitter->builder, values.items, values.count, chosen);
}

// Goes to each bank that the dimensions from `level` in may lead to, and gives a load's word.
static NodeId access_banks(Splitter *splitter, const Route *route, uint32_t level, uint32_t outer,
                           NodeId predicate) {
  if (level == route->partition.count)
    return access_bank(splitter, route, outer, predicate);
  Builder *builder = &splitter->builder;
  Dimension dimension = route->partition.items[level];
  const Coordinate *coordinate = &route->coordinates[level];
  Banks banks = coordinate->banks;
  if (banks.step == dimension.count)
    return access_banks(splitter, route, level + 1, (outer * dimension.count) + banks.first,
                        predicate);
  bool is_store = route->access.opcode == OP_STORE;
  ChoiceVector words = {0};
  for (uint32_t bank = banks.first; bank < dimension.count; bank += banks.step) {
    NodeId is_chosen = build_immediate(builder, OP_EQUAL, coordinate->chosen, bank);
    NodeId word = access_banks(splitter, route, level + 1, (outer * dimension.count) + bank,
                               is_store ? build_and(builder, predicate, is_chosen) : predicate);
    PUSH(splitter->arena, &words, (Choice){is_chosen, word});
  }
  return is_store ? NO_NODE : choose_word(splitter, words, dimension, coordinate->chosen);
}

static void split_access(Splitter *splitter, NodeId id, Partition partition, MemoryId first_bank) {
  Graph *graph = splitter->builder.graph;
  Route route = {*graph_node(graph, id), partition, first_bank, NULL};
  Linear index = *access_form(splitter->linearity, id);
  if (!linear_is_buildable(splitter->linearity->forest, &index, route.access.block))
    index = scaled_value(route.access.operands[INDEX], 1, 0);
  splitter->builder.location = route.access.location;
  find_coordinates(splitter, &route, index);
  NodeId word = access_banks(splitter, &route, 0, 0, route.access.operands[PREDICATE]);
  if (route.access.opcode == OP_LOAD)
    graph_replace(graph, id, word);
  limit_growth(graph, route.access.location, "leading this access to each part of its array");
}

// The block's list is built anew, so that the new accesses stand where the old ones did.
static void split_accesses(Splitter *splitter, BlockId block, const Partition *partitions,
                           const MemoryId *first_banks) {
  Graph *graph = splitter->builder.graph;
  NodeVector old = graph_block(graph, block)->nodes;
  graph_block(graph, block)->nodes = (NodeVector){0};
  splitter->builder.block = block;
  FOR_EACH (id, old) {
    MemoryId memory = graph_node(graph, *id)->attribute;
    if (*id < splitter->linearity->count && node_is_access(graph, *id) && first_banks[memory])
      split_access(splitter, *id, partitions[memory], first_banks[memory]);
    else
      PUSH(graph->arena, &graph_block(graph, block)->nodes, *id);
  }
}

bool split_memories(Optimizer *optimizer, Linearity *linearity, const Partition *partitions) {
  Graph *graph = optimizer->graph;
  Splitter splitter = {optimizer->scratch, {.graph = graph}, linearity, {0}};
  uint32_t count = graph->memories.count;
  MemoryId *first_banks = NEW_ARRAY(optimizer->scratch, MemoryId, count);
  for (MemoryId id = 0; id < count; id++)
    if (partition_count(partitions[id]) > 1)
      first_banks[id] = add_banks(optimizer, id, partitions[id]);
  bool changed = graph->memories.count > count;
  for (BlockId block = 0; changed && block < graph->blocks.count; block++)
    split_accesses(&splitter, block, partitions, first_banks);
  return changed;
}
