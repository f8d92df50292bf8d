// What all routes need: traces of accesses, new links, and code in the middle of a block.
#include "analysis/stream_variables.h"
#include "opt/edit.h"
#include "split/splitter.h"
#include "support/number.h"
#include "support/text.h"

#include <string.h>

// The loops that may sweep an array are marked: a nest's outermost one, and those right inside it.
const Trace *trace_of_nest(Splitter *splitter, NestId id) {
  if (splitter->traces[id])
    return splitter->traces[id];
  const Graph *graph = splitter->graph;
  const Nest *nest = &splitter->outline.nests.items[id];
  bool *is_watched = NEW_ARRAY(splitter->scratch, bool, graph->memories.count);
  bool *is_marked = NEW_ARRAY(splitter->scratch, bool, graph->blocks.count);
  for (MemoryId memory = 0; memory < graph->memories.count; memory++)
    if (memory_may_link(graph_memory(graph, memory)))
      FOR_EACH (access, splitter->accesses[memory])
        is_watched[memory] |= task_of(splitter, *access) != leader_of(splitter, id);
  is_marked[nest->loop->header] = true;
  FOR_EACH (child, nest->loop->children)
    is_marked[(*child)->header] = true;
  Trace *trace = splitter->traces[id] = NEW(splitter->scratch, Trace);
  if (nest->loop->entries.count == 1)
    *trace = trace_accesses(splitter->scratch,
                            (TraceRequest){graph, &splitter->outline.after, is_watched, is_marked},
                            nest->loop->entries.items[0], nest->landing);
  return trace;
}

Trace trace_of(Splitter *splitter, NodeVector accesses, BlockId reference) {
  const Graph *graph = splitter->graph;
  Trace trace = {.is_whole = true};
  bool *is_wanted = NEW_ARRAY(splitter->scratch, bool, graph->nodes.count);
  FOR_EACH (access, accesses)
    is_wanted[*access] = true;
  NestId last = NO_NEST;
  FOR_EACH (access, accesses) {
    NestId nest = splitter->outline.nest_of[graph_node(graph, *access)->block];
    if (nest != NO_NEST && nest == last)
      continue;
    last = nest;
    if (!run_by_turns(&splitter->outline, reference, anchor_of(&splitter->outline, *access)) ||
        (nest != NO_NEST && !trace_of_nest(splitter, nest)->is_whole))
      return (Trace){.is_whole = false};
    if (nest == NO_NEST)
      trace_add(splitter->scratch, &trace, event_of_access(graph, *access));
    else
      trace_add_wanted(splitter->scratch, &trace, splitter->traces[nest], is_wanted);
  }
  return trace;
}

Insertion insert_at(Graph *graph, BlockId id, uint32_t place) {
  const Block *block = graph_block(graph, id);
  return (Insertion){{graph, id, block->location}, block->nodes.count, place};
}

Insertion insert_after(Graph *graph, NodeId node) {
  Insertion insertion = insert_at(graph, graph_node(graph, node)->block, 0);
  insertion.builder.location = graph_node(graph, node)->location;
  while (graph_block(graph, insertion.builder.block)->nodes.items[insertion.place++] != node)
    continue;
  return insertion;
}

void insertion_end(Splitter *splitter, Insertion insertion, NestId task) {
  NodeVector nodes = graph_block(splitter->graph, insertion.builder.block)->nodes;
  uint32_t count = nodes.count - insertion.start;
  if (!count)
    return;
  NodeId *place = nodes.items + insertion.place;
  const NodeId *added =
      arena_copy(splitter->scratch, nodes.items + insertion.start, count, sizeof *added);
  memmove(place + count, place, (insertion.start - insertion.place) * sizeof *place);
  memcpy(place, added, count * sizeof *place);
  for (uint32_t index = 0; index < count; index++)
    if (node_kind(splitter->graph, added[index]) == KIND_EFFECT)
      set_owner(splitter, added[index], task);
}

const char *unique_name(Splitter *splitter, const char *name) {
  const char *unique = name;
  while (string_map_get(&splitter->names, unique))
    unique = text_format(splitter->arena, "%s_%u", name,
                         ++*string_map_slot(splitter->scratch, &splitter->names, name));
  *string_map_slot(splitter->scratch, &splitter->names, unique) = 1;
  return unique;
}

uint32_t add_link(Splitter *splitter, Link link) {
  link.name = unique_name(splitter, link.name);
  PUSH(splitter->arena, &splitter->system->links, link);
  return splitter->system->links.count - 1;
}

static MemoryId add_queue_end(Splitter *splitter, uint32_t number, bool is_head) {
  const Link *link = &splitter->system->links.items[number];
  MemoryId memory = graph_add_memory(splitter->graph, (Memory){.name = link->name,
                                                               .width = link->width,
                                                               .is_read_only = is_head,
                                                               .is_volatile = true,
                                                               .channel = CHANNEL_STREAM,
                                                               .location = link->location});
  *map_slot(splitter->scratch, &splitter->links, memory) = number + 1;
  return memory;
}

static void send_end(Splitter *splitter, const Queue *queue, uint32_t width) {
  Graph *graph = splitter->graph;
  Insertion last = insert_at(graph, queue->end, graph_block(graph, queue->end)->nodes.count);
  Builder *builder = &last.builder;
  build_store(builder, queue->tail, build_bit(builder, true),
              build_constant(builder, INDEX_WIDTH, STREAM_WORD),
              build_concat(builder, build_bit(builder, true), build_constant(builder, width, 0)));
  insertion_end(splitter, last, queue->from);
}

uint32_t link_by_queue(Splitter *splitter, Queue queue, Link link) {
  link.kind = LINK_QUEUE;
  link.width += queue.end != NO_BLOCK;
  link.depth = queue.wish
                   ? directive_number(queue.wish, KEY_DEPTH, 0) + (uint64_t)(queue.end != NO_BLOCK)
                   : queue.least;
  queue.link = add_link(splitter, link);
  queue.tail = add_queue_end(splitter, queue.link, false);
  queue.head = add_queue_end(splitter, queue.link, true);
  if (queue.end != NO_BLOCK) {
    queue.has_ended = add_scalar_variable(
        splitter->graph, text_format(splitter->arena, "%s_ended", link.name), 1, link.location);
    send_end(splitter, &queue, link.width - 1);
  }
  PUSH(splitter->arena, &splitter->queues, queue);
  return splitter->queues.count - 1;
}

static BlockId only_block(const Graph *graph, NodeVector accesses) {
  return accesses.count == 1 &&
                 node_is_value(graph, node_operand(graph, accesses.items[0], PREDICATE), 1)
             ? graph_node(graph, accesses.items[0])->block
             : NO_BLOCK;
}

// Whether the task has other nests to run, in the same loop of the glue, between these accesses.
static bool works_in_phases(const Splitter *splitter, NodeId access) {
  const Outline *outline = &splitter->outline;
  const Loop *around = outline->forest.innermost[anchor_of(outline, access)];
  uint32_t count = 0;
  for (NestId nest = 0; around && nest < outline->nests.count; nest++)
    count += leader_of(splitter, nest) == task_of(splitter, access) &&
             outline->nests.items[nest].loop->parent == around;
  return count > 1;
}

uint32_t add_bulk_queue(Splitter *splitter, MemoryId id, NodeVector writes, NodeVector reads,
                        uint64_t words, BlockId end) {
  enum { STEADY_DEPTH = 2, LONGEST_BURST = 1 << 14 };
  const Graph *graph = splitter->graph;
  const Memory *variable = graph_memory(graph, id);
  const Directive *wish = stream_wish(graph, id);
  bool has_bursts = words <= LONGEST_BURST && (works_in_phases(splitter, writes.items[0]) ||
                                               works_in_phases(splitter, reads.items[0]));
  return link_by_queue(
      splitter,
      (Queue){.from = task_of(splitter, writes.items[0]),
              .to = task_of(splitter, reads.items[0]),
              .least = has_bursts ? MAX(words, STEADY_DEPTH) : STEADY_DEPTH,
              .safe = words ? words + (end != NO_BLOCK) : 0,
              .wish = wish && directive_has(wish, KEY_DEPTH) ? wish : NULL,
              .written_in = only_block(graph, writes),
              .read_in = only_block(graph, reads),
              .is_bulk = true,
              .end = end},
      (Link){.name = variable->name, .width = variable->width, .location = variable->location});
}

NodeId build_queue_read(Builder *builder, const Queue *queue, NodeId predicate) {
  NodeId index = build_constant(builder, INDEX_WIDTH, STREAM_WORD);
  if (queue->end == NO_BLOCK)
    return build_load(builder, queue->head, predicate, index);
  predicate = build_and(builder, predicate,
                        build_not(builder, build_scalar_load(builder, queue->has_ended)));
  NodeId word = build_load(builder, queue->head, predicate, index);
  build_scalar_store(builder, queue->has_ended, predicate, build_sign_bit(builder, word));
  return build_slice(builder, word, 0, node_width(builder->graph, word) - 1);
}

void build_queue_write(Builder *builder, const Queue *queue, NodeId predicate, NodeId word) {
  build_store(builder, queue->tail, predicate, build_constant(builder, INDEX_WIDTH, STREAM_WORD),
              build_resize(builder, word, graph_memory(builder->graph, queue->tail)->width, false));
}

void copy_stores_to(Splitter *splitter, const Queue *queue, NodeVector stores) {
  Graph *graph = splitter->graph;
  FOR_EACH (store, stores) {
    Insertion copy = insert_after(graph, *store);
    build_queue_write(&copy.builder, queue, node_operand(graph, *store, PREDICATE),
                      node_operand(graph, *store, STORED_VALUE));
    insertion_end(splitter, copy, queue->from);
  }
}

void take_loads_from(Splitter *splitter, const Queue *queue, NodeVector loads) {
  Graph *graph = splitter->graph;
  FOR_EACH (load, loads) {
    Insertion read = insert_after(graph, *load);
    graph_replace(graph, *load,
                  build_queue_read(&read.builder, queue, node_operand(graph, *load, PREDICATE)));
    insertion_end(splitter, read, queue->to);
  }
}

bool wish_is_for_buffer(const Directive *wish) {
  return directive_has(wish, KEY_OFF) ||
         (directive_has(wish, KEY_TYPE) && !directive_says(wish, KEY_TYPE, "fifo"));
}

void judge_wish(Splitter *splitter, MemoryId variable, bool is_met, const char *note) {
  const Directive *wish = stream_wish(splitter->graph, variable);
  if (wish)
    splitter->outcomes[wish - splitter->graph->interface->directives.items] =
        (DirectiveOutcome){is_met, note};
}
