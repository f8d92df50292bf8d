#include "split/buffer.h"

#include "support/number.h"
#include "support/text.h"

static bool lies_before_all(const Splitter *splitter, BlockId block, NodeVector accesses) {
  FOR_EACH (access, accesses)
    if (!dominates(&splitter->outline.forest.dominators, block,
                   graph_node(splitter->graph, *access)->block))
      return false;
  return true;
}

static bool lies_after_all(const Splitter *splitter, BlockId block, NodeVector accesses) {
  const uint32_t *positions = splitter->outline.forest.dominators.position;
  FOR_EACH (access, accesses) {
    BlockId own = graph_node(splitter->graph, *access)->block;
    if (!post_dominates(&splitter->outline.after, block, own) || positions[own] > positions[block])
      return false;
  }
  return true;
}

static bool all_lie_in(const Splitter *splitter, const Loop *loop, NodeVector accesses) {
  FOR_EACH (access, accesses)
    if (loop && !loop_contains(&splitter->outline.forest, loop,
                               graph_node(splitter->graph, *access)->block))
      return false;
  return true;
}

// The innermost loop around both; NULL for none.
static const Loop *loop_around(const Splitter *splitter, NodeVector writers, NodeVector readers) {
  const LoopForest *forest = &splitter->outline.forest;
  const Loop *loop = forest->innermost[anchor_of(&splitter->outline, writers.items[0])];
  while (loop && !(all_lie_in(splitter, loop, writers) && all_lie_in(splitter, loop, readers)))
    loop = loop->parent;
  return loop;
}

static BlockId first_after(const Splitter *splitter, const Loop *loop, NodeVector accesses) {
  const Outline *outline = &splitter->outline;
  BlockId block = anchor_of(outline, LAST(accesses));
  while (block != NO_BLOCK &&
         (outline->forest.innermost[block] != loop || !lies_after_all(splitter, block, accesses)))
    block = post_dominator(&outline->after, block);
  return block;
}

bool plan_buffer(const Splitter *splitter, NodeVector writers, NodeVector readers, Buffer *buffer) {
  const Outline *outline = &splitter->outline;
  const Loop *loop = loop_around(splitter, writers, readers);
  *buffer = (Buffer){.begin = graph_node(splitter->graph, writers.items[0])->block,
                     .handover = first_after(splitter, loop, writers),
                     .end = first_after(splitter, loop, readers),
                     .banks = 1};
  while (buffer->begin != NO_BLOCK && (outline->forest.innermost[buffer->begin] != loop ||
                                       !lies_before_all(splitter, buffer->begin, writers)))
    buffer->begin = outline->forest.dominators.parent[buffer->begin];
  if (buffer->begin == NO_BLOCK || buffer->handover == NO_BLOCK || buffer->end == NO_BLOCK)
    return false;
  while (buffer->end != NO_BLOCK && !run_by_turns(outline, buffer->handover, buffer->end))
    buffer->end = post_dominator(&outline->after, buffer->end);
  while (buffer->begin != NO_BLOCK && !run_by_turns(outline, buffer->begin, buffer->handover))
    buffer->begin = outline->forest.dominators.parent[buffer->begin];
  if (graph_node(splitter->graph, LAST(writers))->block == buffer->handover)
    buffer->last_write = LAST(writers);
  return buffer->begin != NO_BLOCK && buffer->end != NO_BLOCK &&
         lies_before_all(splitter, buffer->handover, readers);
}

bool buffer_is_reused(const Splitter *splitter, const Buffer *buffer) {
  return splitter->outline.forest.innermost[buffer->handover] ||
         splitter->graph->interface->control != CONTROL_HANDSHAKE;
}

// The banks become an outermost dimension that is not split.
static const ArrayWishes *banked_wishes(Arena *arena, const ArrayWishes *wishes, uint32_t banks) {
  if (!wishes_split(wishes))
    return NULL;
  ArrayWishes *banked = NEW(arena, ArrayWishes);
  banked->directives = wishes->directives;
  PUSH(arena, &banked->partition, (Dimension){banks, 1, 1});
  FOR_EACH (dimension, wishes->partition)
    PUSH(arena, &banked->partition, *dimension);
  return banked;
}

// Returns the writer's memory. The reader's is the next.
static MemoryId add_rams(Splitter *splitter, Memory array, uint32_t banks) {
  Memory ram = {.name = array.name,
                .width = array.width,
                .length = array.length * banks,
                .wishes = banked_wishes(splitter->arena, array.wishes, banks),
                .location = array.location};
  uint32_t first = splitter->system->links.count;
  Partition parts = ram.wishes ? ram.wishes->partition : (Partition){0};
  for (uint32_t part = 0; part < partition_count(parts); part++)
    add_link(
        splitter,
        (Link){.kind = LINK_MEMORY,
               .name = parts.count ? part_name(splitter->arena, ram.name, parts, part) : ram.name,
               .width = ram.width,
               .depth = parts.count ? part_length(parts, part) : ram.length,
               .purpose = banks > 1 ? "ping-pong" : NULL,
               .location = ram.location});
  for (uint32_t side = 0; side < 2; side++) {
    ram.is_read_only = side;
    *map_slot(splitter->scratch, &splitter->links, graph_add_memory(splitter->graph, ram)) =
        first + 1;
  }
  return splitter->graph->memories.count - 2;
}

static Queue add_tokens(Splitter *splitter, const Memory *array, Queue queue, uint32_t banks,
                        bool are_free) {
  uint64_t *numbers = NEW_ARRAY(splitter->arena, uint64_t, banks);
  for (uint32_t bank = 0; bank < banks; bank++)
    numbers[bank] = bank;
  queue.least = queue.safe = banks;
  queue.end = NO_BLOCK;
  queue.is_token = true;
  link_by_queue(
      splitter, queue,
      (Link){.name = text_format(splitter->arena, are_free ? "%s_free" : "%s_full", array->name),
             .width = index_width(banks),
             .initial_count = are_free ? banks : 0,
             .initial_words = numbers,
             .purpose = "tokens",
             .location = array->location});
  return LAST(splitter->queues);
}

// Every index is made from the token, so no pass can take an access for one of another turn, nor
// move it before the token has come. That holds for a single bank too, whose token is zero.
static NodeId bank_offset(Builder *builder, NodeId token, uint64_t stride) {
  return build_immediate(builder, OP_MULTIPLY, build_resize(builder, token, INDEX_WIDTH, false),
                         (int64_t)stride);
}

static void move_access(Splitter *splitter, NodeId access, MemoryId ram, NodeId offset) {
  Graph *graph = splitter->graph;
  Insertion moved = insert_after(graph, access);
  Builder *builder = &moved.builder;
  NodeId predicate = node_operand(graph, access, PREDICATE);
  NodeId index =
      build_binary(builder, OP_ADD, offset,
                   build_resize(builder, node_operand(graph, access, INDEX), INDEX_WIDTH, false));
  if (node_opcode(graph, access) == OP_LOAD)
    graph_replace(graph, access, build_load(builder, ram, predicate, index));
  else
    build_store(builder, ram, predicate, index, node_operand(graph, access, STORED_VALUE));
  insertion_end(splitter, moved, task_of(splitter, access));
}

static NodeId take_free_bank(Splitter *splitter, const Buffer *buffer, const Queue *free_banks) {
  Insertion begin = insert_at(splitter->graph, buffer->begin, 0);
  NodeId token = build_queue_read(&begin.builder, free_banks, build_bit(&begin.builder, true));
  insertion_end(splitter, begin, free_banks->to);
  return token;
}

static void give_bank(Splitter *splitter, Insertion place, const Queue *queue, NodeId token) {
  build_queue_write(&place.builder, queue, build_bit(&place.builder, true), token);
  insertion_end(splitter, place, queue->from);
}

// Returns the reader's token.
static NodeId hand_over(Splitter *splitter, const Buffer *buffer, const Queue *full, NodeId token) {
  Graph *graph = splitter->graph;
  Insertion place = buffer->last_write ? insert_after(graph, buffer->last_write)
                                       : insert_at(graph, buffer->handover, 0);
  give_bank(splitter, place, full, token);
  place = insert_at(graph, buffer->handover, place.place + 1);
  NodeId received = build_queue_read(&place.builder, full, build_bit(&place.builder, true));
  insertion_end(splitter, place, full->to);
  return received;
}

void build_buffer(Splitter *splitter, MemoryId id, const Buffer *buffer, NodeVector writers,
                  NodeVector readers) {
  Graph *graph = splitter->graph;
  Memory array = *graph_memory(graph, id);
  NestId writer = task_of(splitter, writers.items[0]), reader = task_of(splitter, readers.items[0]);
  // The token must not seem to change which part an index lies in.
  uint32_t banks = wishes_split(array.wishes) ? MAX(buffer->banks, 2U) : buffer->banks;
  uint64_t stride = banks > 1 ? array.length : 1;
  MemoryId ram = add_rams(splitter, array, banks);
  Queue full = add_tokens(splitter, &array,
                          (Queue){.from = writer,
                                  .to = reader,
                                  .written_in = buffer->handover,
                                  .read_in = buffer->handover},
                          buffer->banks, false);
  Builder builder = {graph, buffer->begin, array.location};
  NodeId token = build_constant(&builder, index_width(buffer->banks), 0);
  Queue free_banks = {.from = reader, .to = writer, .written_in = NO_BLOCK, .read_in = NO_BLOCK};
  if (buffer_is_reused(splitter, buffer)) {
    free_banks = add_tokens(splitter, &array, free_banks, buffer->banks, true);
    token = take_free_bank(splitter, buffer, &free_banks);
  }
  NodeId offset = bank_offset(&builder, token, stride);
  token = hand_over(splitter, buffer, &full, token);
  FOR_EACH (access, writers) // each copy goes right after it, and so before the handover
    if (node_opcode(graph, *access) == OP_STORE)
      move_access(splitter, *access, ram, offset);
  builder.block = buffer->handover;
  offset = bank_offset(&builder, token, stride);
  FOR_EACH (load, readers)
    move_access(splitter, *load, ram + 1, offset);
  if (buffer_is_reused(splitter, buffer))
    give_bank(splitter, insert_at(graph, buffer->end, graph_block(graph, buffer->end)->nodes.count),
              &free_banks, token);
}
