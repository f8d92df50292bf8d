// An array that one task writes goes to each task that then reads it: through a queue where that
// one takes the words as they are written, or nearly so, and else through a buffer.
#include "analysis/access_order.h"
#include "analysis/stream_variables.h"
#include "opt/edit.h"
#include "split/buffer.h"
#include "split/course.h"
#include "split/window.h"
#include "support/number.h"
#include "support/text.h"

typedef enum {
  WAY_QUEUE,
  WAY_EVEN_QUEUE, // of unknown count, which is the same at both ends
  WAY_OPEN_QUEUE, // of which even that is unknown
  WAY_WINDOW,
  WAY_BUFFER,
} Way;

typedef struct {
  NodeVector loads;
  Way way;
  const Window *window;
  Buffer buffer;
} Reader;

struct ArrayRoute {
  MemoryId array;
  NodeVector writers; // all the accesses of the task that writes
  NodeVector stores;  // those whose words a queue would carry
  Trace writes;       // of those; whole only if each is sure, and no word is written twice
  bool skips_zeros;
  VECTOR(Reader) readers;
};

static bool join_over(Splitter *splitter, NodeId first, NodeId second, const char *before,
                      const char *after) {
  const Graph *graph = splitter->graph;
  const char *name = graph_memory(graph, graph_node(graph, first)->attribute)->name;
  join_tasks(splitter, task_of(splitter, first), task_of(splitter, second),
             text_format(splitter->arena, "%s'%s'%s", before, name, after));
  return false;
}

bool join_array_writers(Splitter *splitter, MemoryId array) {
  NodeVector accesses = splitter->accesses[array];
  NodeId write = NO_NODE;
  bool stays = true, is_before_write = false;
  FOR_EACH (access, accesses) {
    if (node_opcode(splitter->graph, *access) != OP_STORE)
      continue;
    write = write ? write : *access;
    if (task_of(splitter, *access) != task_of(splitter, write))
      stays = join_over(splitter, write, *access, "both write ", "");
  }
  write = write || !accesses.count ? write : LAST(accesses);
  FOR_EACH_REVERSE (access, accesses)
    if (task_of(splitter, *access) == task_of(splitter, write))
      is_before_write = true;
    else if (is_before_write)
      stays =
          join_over(splitter, write, *access, "one reads ", " before the other is done with it");
  return stays;
}

static void sort_accesses(const Splitter *splitter, ArrayRoute *route) {
  NodeVector accesses = splitter->accesses[route->array];
  uint32_t numbers[MOST_NESTS] = {0}; // of the readers, counting from 1
  FOR_EACH (access, accesses) {
    NestId task = task_of(splitter, *access);
    if (task == task_of(splitter, accesses.items[0])) {
      PUSH(splitter->scratch, &route->writers, *access);
      continue;
    }
    if (!numbers[task]) {
      PUSH(splitter->scratch, &route->readers, (Reader){.way = WAY_BUFFER});
      numbers[task] = route->readers.count;
    }
    PUSH(splitter->scratch, &route->readers.items[numbers[task] - 1].loads, *access);
  }
}

static BlockId reference_of(const Splitter *splitter, const ArrayRoute *route) {
  return anchor_of(&splitter->outline, route->writers.items[0]);
}

// Whether a nest or a block of glue does nothing to the array but clear it, as for a border.
static bool only_clears(const Splitter *splitter, const ArrayRoute *route, NodeId store) {
  const Graph *graph = splitter->graph;
  FOR_EACH (access, route->writers)
    if (anchor_of(&splitter->outline, *access) == anchor_of(&splitter->outline, store) &&
        (node_opcode(graph, *access) != OP_STORE ||
         !node_is_value(graph, node_operand(graph, *access, STORED_VALUE), 0)))
      return false;
  return true;
}

// A window supplies the zeros itself, so they need not go through its queue.
static void find_writes(Splitter *splitter, ArrayRoute *route, bool skips_zeros) {
  const Graph *graph = splitter->graph;
  uint64_t length = graph_memory(graph, route->array)->length;
  bool *is_carried = NEW_ARRAY(splitter->scratch, bool, graph->nodes.count);
  bool *is_written = NEW_ARRAY(splitter->scratch, bool, length);
  route->stores = (NodeVector){0};
  route->skips_zeros = skips_zeros;
  FOR_EACH (access, route->writers)
    if (node_opcode(graph, *access) == OP_STORE &&
        !(skips_zeros && only_clears(splitter, route, *access))) {
      PUSH(splitter->scratch, &route->stores, *access);
      is_carried[*access] = true;
    }
  Trace all = trace_of(splitter, route->writers, reference_of(splitter, route));
  route->writes = (Trace){.is_whole = false};
  FOR_EACH_EVENT (cursor, &all) {
    Event event = trace_event(&cursor);
    if (node_opcode(graph, event.access) != OP_STORE)
      continue;
    if (!event.is_sure || event.index >= length || is_written[event.index])
      return;
    is_written[event.index] = is_carried[event.access];
  }
  trace_add_wanted(splitter->scratch, &route->writes, &all, is_carried);
  route->writes.is_whole = route->writes.length;
}

static bool takes_as_written(const Trace *writes, const Trace *reads) {
  if (reads->length != writes->length || !trace_is_sure(reads))
    return false;
  TraceCursor write = trace_begin(writes);
  FOR_EACH_EVENT (read, reads) {
    if (trace_event(&read).index != trace_event(&write).index)
      return false;
    trace_advance(&write);
  }
  return true;
}

// For counts that only the call knows: both go through the words 0, 1, 2 and so on.
static bool is_provably_in_order(const Splitter *splitter, const ArrayRoute *route,
                                 NodeVector loads) {
  const Outline *outline = &splitter->outline;
  const Memory *array = graph_memory(splitter->graph, route->array);
  if (array->kind != MEMORY_LOCAL || array->width == MAXIMUM_WIDTH || route->skips_zeros)
    return false;
  FOR_EACH (access, splitter->accesses[route->array])
    if (outline->forest.innermost[anchor_of(outline, *access)])
      return false;
  Polynomials *polynomials = polynomials_begin(splitter->scratch, &outline->forest);
  return !find_access_out_of_order(polynomials, route->stores) &&
         !find_access_out_of_order(polynomials, loads);
}

static Way find_queue(Splitter *splitter, const ArrayRoute *route, Reader *reader) {
  Trace reads = route->writes.is_whole
                    ? trace_of(splitter, reader->loads, reference_of(splitter, route))
                    : route->writes;
  if (reads.is_whole && takes_as_written(&route->writes, &reads))
    return WAY_QUEUE;
  if (reads.is_whole) {
    reader->window = plan_window(splitter, route->array, &route->writes, reader->loads);
    if (reader->window)
      return WAY_WINDOW;
  }
  if (!route->skips_zeros && meet_word_for_word(&splitter->outline, route->stores, reader->loads))
    return WAY_EVEN_QUEUE;
  return is_provably_in_order(splitter, route, reader->loads) ? WAY_OPEN_QUEUE : WAY_BUFFER;
}

// Whether each word that is read was written in the same turn.
static bool is_written_afresh(Splitter *splitter, const ArrayRoute *route) {
  const Graph *graph = splitter->graph;
  uint64_t length = graph_memory(graph, route->array)->length, count = 0;
  Trace trace = trace_of(splitter, splitter->accesses[route->array], reference_of(splitter, route));
  bool *is_written = NEW_ARRAY(splitter->scratch, bool, length);
  FOR_EACH_EVENT (cursor, &trace) {
    Event event = trace_event(&cursor);
    if (node_opcode(graph, event.access) == OP_LOAD) {
      if (event.index == UNKNOWN_INDEX ? count < length
                                       : event.index < length && !is_written[event.index])
        return false;
    } else if (event.is_sure && event.index < length) {
      count += !is_written[event.index];
      is_written[event.index] = true;
    }
  }
  return trace.is_whole;
}

// Whether C ends the array's life before a loop of the glue comes round. Only the place of a
// declaration has no column.
static bool dies_each_turn(const Graph *graph, const Memory *array, const Loop *loop) {
  if (array->kind != MEMORY_LOCAL || !loop)
    return array->kind == MEMORY_LOCAL;
  FOR_EACH_DIRECTIVE (directive, graph->interface->directives, DIRECTIVE_DATAFLOW)
    if (!array->location.column && span_contains(directive->scope, array->location) &&
        !dataflow_encloses(graph, directive, loop))
      return true;
  return false;
}

static bool plan_buffer_for(Splitter *splitter, const ArrayRoute *route, Reader *reader) {
  enum { PING_PONG = 2, MOST_BANKS = 16 };
  const Graph *graph = splitter->graph;
  const Memory *array = graph_memory(graph, route->array);
  NodeId write = route->writers.items[0], read = reader->loads.items[0];
  if (!plan_buffer(splitter, route->writers, reader->loads, &reader->buffer))
    return join_over(splitter, write, read, "no one place lies between the writes and reads of ",
                     "");
  const Loop *loop = splitter->outline.forest.innermost[reader->buffer.handover];
  if (!splitter->is_asked && !loop)
    return join_over(splitter, write, read, "they could not overlap on ", "");
  bool is_fresh = dies_each_turn(graph, array, loop) || is_written_afresh(splitter, route);
  if (!is_fresh && (array->kind == MEMORY_STATIC || !splitter->is_asked))
    return join_over(splitter, write, read, "words of ", " may last from call to call");
  const Directive *wish = stream_wish(graph, route->array);
  uint32_t banks =
      wish && wish_is_for_buffer(wish) ? directive_number(wish, KEY_DEPTH, PING_PONG) : PING_PONG;
  if (is_fresh && buffer_is_reused(splitter, &reader->buffer))
    reader->buffer.banks = MIN(banks, (uint32_t)MOST_BANKS);
  return true;
}

static void find_queues(Splitter *splitter, ArrayRoute *route) {
  find_writes(splitter, route, false);
  bool has_zeros = false;
  FOR_EACH (store, route->stores)
    has_zeros |= only_clears(splitter, route, *store);
  if (has_zeros) {
    ArrayRoute whole = *route;
    find_writes(splitter, route, true);
    *route = route->writes.is_whole ? *route : whole;
  }
  FOR_EACH (reader, route->readers)
    reader->way = find_queue(splitter, route, reader);
}

bool plan_array(Splitter *splitter, MemoryId array, ArrayRoute **planned) {
  *planned = NULL;
  if (!join_array_writers(splitter, array))
    return false;
  ArrayRoute *route = NEW(splitter->scratch, ArrayRoute);
  route->array = array;
  sort_accesses(splitter, route);
  if (!route->readers.count)
    return true;
  const Directive *wish = stream_wish(splitter->graph, array);
  if (!wish || !wish_is_for_buffer(wish))
    find_queues(splitter, route);
  FOR_EACH (reader, route->readers)
    if (reader->way == WAY_BUFFER && !plan_buffer_for(splitter, route, reader))
      return false;
  *planned = route;
  return true;
}

static void build_queue(Splitter *splitter, const ArrayRoute *route, const Reader *reader) {
  bool is_open = reader->way == WAY_OPEN_QUEUE;
  uint32_t number = add_bulk_queue(splitter, route->array, route->stores, reader->loads,
                                   is_open || reader->way == WAY_EVEN_QUEUE
                                       ? graph_memory(splitter->graph, route->array)->length
                                       : route->writes.length,
                                   is_open ? splitter->outline.last : NO_BLOCK);
  Queue *queue = &splitter->queues.items[number];
  copy_stores_to(splitter, queue, route->stores);
  if (reader->way != WAY_WINDOW) {
    take_loads_from(splitter, queue, reader->loads);
    return;
  }
  queue->read_in = NO_BLOCK;
  splitter->system->links.items[queue->link].purpose = "read through a window";
  build_window(splitter, reader->window, queue, reader->loads);
}

static void judge_array(Splitter *splitter, const ArrayRoute *route, const Buffer *buffer) {
  const Directive *wish = stream_wish(splitter->graph, route->array);
  if (!wish)
    return;
  const char *built = !buffer ? "a FIFO"
                      : buffer->banks > 1
                          ? text_format(splitter->arena, "a buffer of %u banks", buffer->banks)
                          : "a buffer of one bank";
  const char *fault = NULL;
  if (buffer && !wish_is_for_buffer(wish))
    fault = "weft cannot show that its words are read in the order in which they are written";
  else if (buffer && buffer->banks == 1 && buffer_is_reused(splitter, buffer) &&
           directive_number(wish, KEY_DEPTH, 2) > 1)
    fault = "its words may last from one iteration to the next";
  else if (buffer && buffer->banks > 1 && buffer->banks < directive_number(wish, KEY_DEPTH, 0))
    fault = "that is more than the limit";
  judge_wish(splitter, route->array, !fault,
             fault ? text_format(splitter->arena, "STREAM is not met: %s; it is %s", fault, built)
                   : built);
}

void build_array(Splitter *splitter, const ArrayRoute *route) {
  Graph *graph = splitter->graph;
  const Buffer *buffer = NULL;
  FOR_EACH (reader, route->readers) {
    if (reader->way != WAY_BUFFER) {
      build_queue(splitter, route, reader);
      continue;
    }
    build_buffer(splitter, route->array, &reader->buffer, route->writers, reader->loads);
    buffer = &reader->buffer;
  }
  bool is_read_back = false; // then the writer keeps the array too, with all the ports it needs
  FOR_EACH (access, route->writers)
    is_read_back |= node_opcode(graph, *access) == OP_LOAD;
  FOR_EACH (access, route->writers)
    if (!is_read_back)
      cancel_effect(graph, *access);
  judge_array(splitter, route, buffer);
}
