// Asks an AXI master for the words that loads will take. A run of loads of consecutive words makes
// one request, and if the loops around it carry the run on, that is made before them for all of it.
#include "analysis/induction.h"

#include "analysis/predicates.h"
#include "opt/build_linear.h"
#include "opt/passes.h"
#include "support/text.h"

typedef struct {
  NodeId first; // load
  uint32_t length;
} Run;

typedef VECTOR(Run) RunVector;

typedef struct {
  Arena *arena;
  Graph *graph;
  LoopForest forest;
  Linearity linearity;
  MemoryId bus, requests;
  Map request_of; // from the first load of a run, where the request stays in its block
} Requester;

static bool is_on_bus(const Requester *requester, NodeId node) {
  return node_is_access(requester->graph, node) &&
         graph_node(requester->graph, node)->attribute == requester->bus;
}

// Whether an access is a constant number of words from a run's first, and how many.
static bool offset_from(Requester *requester, Run run, NodeId access, int64_t *offset) {
  const Linear *first = access_form(&requester->linearity, run.first),
               *form = access_form(&requester->linearity, access);
  *offset = (int32_t)((uint32_t)form->constant - (uint32_t)first->constant);
  return linear_same_terms(first, form);
}

// A run goes on past a store only if that writes a word which is already read.
static RunVector find_runs(Requester *requester, BlockId block) {
  const Graph *graph = requester->graph;
  RunVector runs = {0};
  bool is_open = false;
  FOR_EACH (node, graph_block(graph, block)->nodes) {
    if (!is_on_bus(requester, *node))
      continue;
    int64_t offset = 0;
    is_open = is_open && offset_from(requester, LAST(runs), *node, &offset);
    if (node_opcode(graph, *node) == OP_STORE) {
      is_open = is_open && offset < LAST(runs).length;
    } else if (is_open && offset == LAST(runs).length &&
               node_operand(graph, *node, PREDICATE) ==
                   node_operand(graph, LAST(runs).first, PREDICATE)) {
      LAST(runs).length++;
    } else {
      PUSH(requester->arena, &runs, (Run){*node, 1});
      is_open = true;
    }
  }
  return runs;
}

// Whether the loop has no loads but the run's, and no store of a word that the run has yet to read.
static bool is_alone_in(Requester *requester, Run run, const Loop *loop) {
  const Graph *graph = requester->graph;
  BlockId home = graph_node(graph, run.first)->block;
  int64_t loaded = 0, offset;
  FOR_EACH (block, loop->blocks)
    FOR_EACH (node, graph_block(graph, *block)->nodes) {
      if (!is_on_bus(requester, *node))
        continue;
      if (*block != home || !offset_from(requester, run, *node, &offset))
        return false;
      if (node_opcode(graph, *node) == OP_LOAD)
        loaded++;
      else if (offset >= loaded)
        return false;
    }
  return loaded == run.length;
}

// Whether every iteration passes through a block, and the loop is left only at the end of one.
static bool always_reaches(const LoopForest *forest, const Loop *loop, BlockId block) {
  if (!loop_is_simple(loop) || forest->innermost[block] != loop || !forest->is_reducible)
    return false;
  BlockId latch = loop_latch(forest->graph, loop);
  return loop_leaves_at_latch(forest->graph, loop) && forest->innermost[latch] == loop &&
         dominates(&forest->dominators, block, latch) &&
         graph_block(forest->graph, latch)->exits.count == loop->exits.count + 1;
}

// How often a loop goes round while a counter, which is `first` at the first test and gains or
// loses one each time, compares so with a limit.
static NodeId build_rounds(Builder *builder, Literal literal, uint32_t side, NodeId first,
                           int64_t step) {
  Node test = *graph_node(builder->graph, literal.node);
  NodeId limit = test.operands[1 - side], operands[2];
  operands[side] = first;
  operands[1 - side] = limit;
  NodeId rounds =
      build_binary(builder, OP_SUBTRACT, step > 0 ? limit : first, step > 0 ? first : limit);
  rounds = build_resize(builder, rounds, INDEX_WIDTH, false);
  if (test.opcode == OP_EQUAL)
    return literal.is_set ? NO_NODE : rounds;
  if (((side == 0) == literal.is_set) != (step > 0))
    return NO_NODE;
  NodeId goes_round = build_binary(builder, test.opcode, operands[0], operands[1]);
  return build_select(builder, literal.is_set ? goes_round : build_not(builder, goes_round),
                      build_immediate(builder, OP_ADD, rounds, !literal.is_set),
                      build_constant(builder, INDEX_WIDTH, 0));
}

// The runs of a loop's header, worked out before the loop; NO_NODE where they cannot be.
static NodeId build_trips(const Requester *requester, Builder *builder, const Loop *loop) {
  const Graph *graph = requester->graph;
  if (loop_facts(graph, loop)->trip_count)
    return build_constant(builder, INDEX_WIDTH, loop_facts(graph, loop)->trip_count);
  Literals literals = condition_literals(graph, loop_repeat_condition(graph, loop), true);
  Node test = *graph_node(graph, literals.items[0].node);
  if (literals.count != 1 ||
      (test.opcode != OP_EQUAL && test.opcode != OP_LESS && test.opcode != OP_SIGNED_LESS))
    return NO_NODE;
  for (uint32_t side = 0; side < 2; side++) {
    int64_t offset;
    uint32_t position;
    if (loop_defines(&requester->forest, loop, test.operands[1 - side]) ||
        !loop_find_parameter(graph, loop, strip_offset(graph, test.operands[side], &offset),
                             &position))
      continue;
    int64_t step = induction_step(graph, loop, position);
    NodeId first =
        build_immediate(builder, OP_ADD, loop_first_value(graph, loop, position), offset);
    NodeId rounds = step == 1 || step == -1
                        ? build_rounds(builder, literals.items[0], side, first, step)
                        : NO_NODE;
    return rounds ? build_immediate(builder, OP_ADD, rounds, 1) : NO_NODE;
  }
  return NO_NODE;
}

// Where a request is made, and for what.
typedef struct {
  Builder builder;
  NodeId predicate, count;
  Linear start;
} Request;

// Moves a request out of the loop that it is in, if each iteration asks for the next words.
static bool widen(Requester *requester, Run run, Request *request) {
  Graph *graph = requester->graph;
  const LoopForest *forest = &requester->forest;
  const Loop *loop = forest->innermost[request->builder.block];
  uint64_t count;
  if (!loop || !node_is_value(graph, request->predicate, 1) ||
      !always_reaches(forest, loop, request->builder.block) ||
      !node_as_unsigned(graph, request->count, &count) ||
      linear_stride(&request->start, loop) != (int64_t)count ||
      !linear_is_affine_in(forest, &request->start, loop) || !is_alone_in(requester, run, loop))
    return false;
  Builder before = {graph, loop_preheader(graph, loop), request->builder.location};
  NodeId trips = build_trips(requester, &before, loop);
  if (!trips)
    return false;
  Linear counter = linear_count(loop);
  ASSERT(linear_combine(&request->start, -(int32_t)count, &counter, &request->start));
  request->count = build_immediate(&before, OP_MULTIPLY, trips, (int64_t)count);
  request->predicate = node_operand(graph, loop->entries.items[0], PREDICATE);
  request->builder = before;
  return true;
}

static void request_run(Requester *requester, Run run) {
  Graph *graph = requester->graph;
  Node load = *graph_node(graph, run.first);
  Request request = {.builder = {graph, load.block, load.location},
                     .predicate = load.operands[PREDICATE],
                     .start = *access_form(&requester->linearity, run.first)};
  request.count = build_constant(&request.builder, INDEX_WIDTH, run.length);
  if (linear_is_buildable(&requester->forest, &request.start, load.block))
    while (widen(requester, run, &request))
      continue;
  bool stays = request.builder.block == load.block;
  build_store(&request.builder, requester->requests, request.predicate,
              stays ? load.operands[INDEX]
                    : build_linear(&request.builder, &requester->forest, &request.start),
              request.count);
  NodeVector *nodes = &graph_block(graph, load.block)->nodes;
  if (stays) // it is put before its first load once the block is done
    *map_slot(requester->arena, &requester->request_of, run.first) = POP(nodes);
}

static void place_requests(Requester *requester, BlockId block) {
  NodeVector old = graph_block(requester->graph, block)->nodes, placed = {0};
  FOR_EACH (node, old) {
    if (map_get(&requester->request_of, *node))
      PUSH(requester->graph->arena, &placed, map_get(&requester->request_of, *node));
    PUSH(requester->graph->arena, &placed, *node);
  }
  graph_block(requester->graph, block)->nodes = placed;
}

static void request_bus(Requester *requester, Arena *names, MemoryId id) {
  Graph *graph = requester->graph;
  graph_memory(graph, id)->is_volatile = true;
  Memory requests = *graph_memory(graph, id);
  requests.name = text_format(names, "%s_requests", requests.name);
  requests.channel = CHANNEL_REQUESTS;
  requests.width = INDEX_WIDTH;
  requests.is_read_only = false;
  requester->bus = id;
  requester->requests = graph_add_memory(graph, requests);
  FOR_EACH (block, requester->forest.dominators.order) {
    RunVector runs = find_runs(requester, *block);
    FOR_EACH (run, runs)
      request_run(requester, *run);
    if (runs.count)
      place_requests(requester, *block);
    requester->request_of = (Map){0};
  }
}

bool request_bursts(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  Requester requester = {.arena = optimizer->scratch};
  for (MemoryId memory = 0; memory < graph->memories.count; memory++) {
    if (graph_memory(graph, memory)->channel != CHANNEL_BUS)
      continue;
    if (!requester.graph) {
      requester.graph = graph;
      requester.forest = loops_find(requester.arena, graph);
      requester.linearity = linearity_begin(requester.arena, &requester.forest);
    }
    request_bus(&requester, optimizer->arena, memory);
  }
  return requester.graph;
}
