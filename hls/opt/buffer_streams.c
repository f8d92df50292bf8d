// A stream variable that links no tasks becomes a ring of words in a RAM. The ring has room for all
// that can be written. Where that is unknown it has the user's depth, and a call that overfills it
// never ends, as if its write waited for room.
#include "analysis/stream_variables.h"
#include "opt/edit.h"
#include "opt/passes.h"
#include "support/number.h"
#include "support/text.h"

typedef struct {
  MemoryId words, head, tail; // the last two count the words read and written
  bool may_overflow;
} Ring;

typedef struct {
  Ring *rings; // by memory
  MemoryId overflow;
  bool may_overflow;
} Rings;

static MemoryId add_counter_of(Optimizer *optimizer, Memory stream, const char *suffix) {
  return graph_add_memory(optimizer->graph, (Memory){.name = text_format(optimizer->arena, "%s_%s",
                                                                         stream.name, suffix),
                                                     .kind = stream.kind,
                                                     .width = index_width(stream.length) + 1,
                                                     .length = 1,
                                                     .is_scalar = true,
                                                     .location = stream.location});
}

static Ring add_ring(Optimizer *optimizer, const LoopForest *forest, MemoryId id,
                     NodeVector accesses) {
  Graph *graph = optimizer->graph;
  Memory stream = *graph_memory(graph, id);
  const Directive *wish = stream_wish(graph, id);
  uint64_t bound = stream_word_bound(forest, id, accesses);
  uint64_t room = bound || !wish ? bound : directive_number(wish, KEY_DEPTH, 0);
  if (!room)
    fail_at(stream.location,
            "the stream '%s' links no two tasks, and no bound is known on the words that wait in "
            "it\nstate the most with `#pragma HLS STREAM variable=%s depth=N`",
            stream.name, stream.name);
  stream.length = UINT64_C(1) << index_width(room);
  stream.channel = CHANNEL_NONE;
  stream.is_volatile = false;
  stream.contents = NULL;
  return (Ring){graph_add_memory(graph, stream), add_counter_of(optimizer, stream, "head"),
                add_counter_of(optimizer, stream, "tail"), !bound};
}

static NodeId access_ring(Rewriter *rewriter, NodeId old, Ring ring) {
  Builder *builder = &rewriter->builder;
  const Rings *rings = rewriter->context;
  bool is_load = node_opcode(rewriter->from, old) == OP_LOAD;
  NodeId is_on = rewriter_operand(rewriter, old, PREDICATE);
  NodeId head = build_scalar_load(builder, ring.head), tail = build_scalar_load(builder, ring.tail);
  if (node_empties_stream(rewriter->from, old)) {
    build_scalar_store(builder, ring.head, is_on, tail);
    return NO_NODE;
  }
  if (node_is_probe(rewriter->from, old))
    return build_resize(builder, build_binary(builder, OP_NOT_EQUAL, head, tail),
                        node_width(rewriter->from, old), false);
  uint32_t width = node_width(builder->graph, head) - 1;
  NodeId count = is_load ? head : tail;
  NodeId index = build_resize(builder, build_slice(builder, count, 0, width), INDEX_WIDTH, false);
  build_scalar_store(builder, is_load ? ring.head : ring.tail, is_on,
                     build_immediate(builder, OP_ADD, count, 1));
  if (is_load)
    return build_load(builder, ring.words, is_on, index);
  build_store(builder, ring.words, is_on, index, rewriter_operand(rewriter, old, STORED_VALUE));
  NodeId is_full = build_sign_bit(builder, build_binary(builder, OP_SUBTRACT, tail, head));
  if (ring.may_overflow)
    build_scalar_store(builder, rings->overflow, build_and(builder, is_on, is_full),
                       build_bit(builder, true));
  return NO_NODE;
}

static NodeId return_unless_overfilled(Rewriter *rewriter, NodeId old) {
  Builder *builder = &rewriter->builder;
  NodeId is_stuck = build_scalar_load(builder, ((const Rings *)rewriter->context)->overflow);
  Builder stuck = {builder->graph, graph_add_block(builder->graph, builder->location),
                   builder->location};
  graph_block(stuck.graph, stuck.block)->name = "overfilled";
  build_jump(&stuck, stuck.block, build_bit(builder, true), (NodeVector){0});
  build_jump(builder, stuck.block,
             build_and(builder, is_stuck, rewriter_operand(rewriter, old, PREDICATE)),
             (NodeVector){0});
  return rewriter_copy(rewriter, old, build_not(builder, is_stuck));
}

static NodeId rewrite_streams(Rewriter *rewriter, NodeId old) {
  const Rings *rings = rewriter->context;
  const Node *node = graph_node(rewriter->from, old);
  if (node_is_access(rewriter->from, old) && rings->rings[node->attribute].words)
    return access_ring(rewriter, old, rings->rings[node->attribute]);
  return node->opcode == OP_RETURN && rings->may_overflow ? return_unless_overfilled(rewriter, old)
                                                          : rewrite_unchanged(rewriter, old);
}

bool buffer_streams(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  bool has_any = false;
  FOR_EACH (memory, graph->memories)
    has_any |= memory_is_stream_variable(memory);
  if (!has_any)
    return false;
  LoopForest forest = loops_find(optimizer->scratch, graph);
  const NodeVector *accesses = accesses_by_memory(optimizer->scratch, &forest);
  uint32_t count = graph->memories.count;
  Rings rings = {.rings = NEW_ARRAY(optimizer->scratch, Ring, count)};
  for (MemoryId id = 0; id < count; id++)
    if (memory_is_stream_variable(graph_memory(graph, id)) && accesses[id].count) {
      rings.rings[id] = add_ring(optimizer, &forest, id, accesses[id]);
      rings.may_overflow |= rings.rings[id].may_overflow;
    }
  rings.overflow = add_scalar_variable(graph, "overfilled", 1, graph->interface->location);
  optimizer_rewrite(optimizer, rewrite_streams, &rings);
  FOR_EACH (memory, optimizer->graph->memories)
    if (memory_is_stream_variable(memory))
      *memory = (Memory){.name = memory->name, .width = memory->width, .length = 1};
  return true;
}
