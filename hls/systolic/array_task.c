#include "systolic/array_task.h"

#include "ir/compose.h"
#include "support/number.h"

#include <stdlib.h>

TaskMaker task_begin(Arena *arena, TaskSystem *system, const char *name, Location location) {
  Interface *interface = NEW(arena, Interface);
  *interface = (Interface){.name = name, .location = location};
  Graph *graph = graph_create_in(arena, interface, false);
  return (TaskMaker){arena,
                     system,
                     interface,
                     {name, graph, .location = location},
                     .builder = {graph, ENTRY_BLOCK, location}};
}

void task_end(TaskMaker *maker, NodeId result) {
  Builder *builder = &maker->builder;
  if (result)
    maker->interface->result = maker->system->interface->result;
  build_return(builder, build_bit(builder, true), (NodeVector){0}, result);
  interface_name_ports(maker->arena, maker->interface);
  PUSH(maker->arena, &maker->system->tasks, maker->task);
}

static Argument link_argument(const Link *link, bool is_written) {
  bool is_queue = link->kind == LINK_QUEUE;
  return (Argument){.name = link->name,
                    .kind = is_queue ? ARGUMENT_STREAM : ARGUMENT_ARRAY,
                    .type = {.width = link->width, .size = (link->width + 7) / 8},
                    .length = is_queue ? 0 : link->depth,
                    .is_read = !is_queue || !is_written,
                    .is_written = is_written,
                    .is_volatile = is_queue,
                    .is_shared = true,
                    .attachment.has_one_port = !is_queue,
                    .location = link->location};
}

static uint32_t own_argument(TaskMaker *maker, Tie tie, bool is_written) {
  uint32_t *number = map_slot(maker->arena, &maker->arguments, pair_key(tie.kind, tie.index));
  if (!*number) {
    PUSH(maker->arena, &maker->interface->arguments,
         tie.kind == TIE_LINK ? link_argument(&maker->system->links.items[tie.index], is_written)
                              : maker->system->interface->arguments.items[tie.index]);
    PUSH(maker->arena, &maker->task.ties, tie);
    *number = maker->task.ties.count;
  }
  return *number - 1;
}

NodeId task_input(TaskMaker *maker, uint32_t argument) {
  return build_input(&maker->builder, own_argument(maker, (Tie){TIE_ARGUMENT, argument}, false));
}

MemoryId task_memory(TaskMaker *maker, Tie tie, bool is_written) {
  uint32_t *number = map_slot(maker->arena, &maker->memories, pair_key(tie.kind, tie.index));
  if (!*number) {
    uint32_t index = own_argument(maker, tie, is_written);
    const Argument *argument = &maker->interface->arguments.items[index];
    bool is_queue = argument->kind == ARGUMENT_STREAM, is_one = argument->kind == ARGUMENT_POINTER;
    *number = 1 + graph_add_memory(maker->builder.graph,
                                   (Memory){.name = argument->name,
                                            .kind = MEMORY_ARGUMENT,
                                            .width = argument->type.width,
                                            .length = is_one ? 1 : argument->length,
                                            .argument = index,
                                            .is_read_only = true,
                                            .is_scalar = is_one,
                                            .is_volatile = is_queue,
                                            .channel = is_queue ? CHANNEL_STREAM : CHANNEL_NONE,
                                            .location = argument->location});
  }
  graph_memory(maker->builder.graph, *number - 1)->is_read_only &= !is_written;
  return *number - 1;
}

uint32_t tasks_add_link(Arena *arena, TaskSystem *system, Link link) {
  link.location = system->interface->location;
  PUSH(arena, &system->links, link);
  return system->links.count - 1;
}

uint32_t tasks_add_tokens(Arena *arena, TaskSystem *system, const char *name, uint64_t depth) {
  return tasks_add_link(arena, system,
                        (Link){LINK_QUEUE, name, .width = 1, .depth = depth, .purpose = "tokens"});
}

void task_put_token(TaskMaker *maker, uint32_t queue, NodeId predicate) {
  Builder *builder = &maker->builder;
  build_store(builder, task_memory(maker, (Tie){TIE_LINK, queue}, true), predicate,
              build_constant(builder, INDEX_WIDTH, STREAM_WORD), build_bit(builder, false));
}

NodeId task_take_token(TaskMaker *maker, uint32_t queue, NodeId predicate) {
  Builder *builder = &maker->builder;
  return build_and(builder, predicate,
                   build_load(builder, task_memory(maker, (Tie){TIE_LINK, queue}, false), predicate,
                              build_constant(builder, INDEX_WIDTH, STREAM_WORD)));
}

NodeId build_after_token(Builder *builder, NodeId address, NodeId token) {
  return build_or(builder, address,
                  build_resize(builder, token, node_width(builder->graph, address), false));
}

uint32_t loop_add_register(TaskMaker *maker, CountedLoop *loop, uint32_t width, const char *name) {
  graph_name_node(maker->builder.graph, build_parameter(&maker->builder, loop->body, width), name);
  PUSH(maker->arena, &loop->next, NO_NODE);
  return loop->next.count - 1;
}

CountedLoop loop_begin(TaskMaker *maker, const char *name, uint64_t trips) {
  Builder *builder = &maker->builder;
  CountedLoop loop = {builder->block, graph_add_block(builder->graph, builder->location), trips,
                      .wishes = NEW(maker->arena, LoopWishes)};
  loop.wishes->is_final = true;
  graph_block(builder->graph, loop.body)->name = name;
  graph_block(builder->graph, loop.body)->loop.wishes = loop.wishes;
  builder->block = loop.body;
  loop.count = loop_register(
      maker, &loop,
      loop_add_register(maker, &loop, index_width(trips + MOST_ADDED_TRIPS), "count"));
  return loop;
}

NodeId loop_delay(TaskMaker *maker, CountedLoop *loop, NodeId value, const char *name) {
  uint32_t place = loop_add_register(maker, loop, node_width(maker->builder.graph, value), name);
  loop->next.items[place] = value;
  return loop_register(maker, loop, place);
}

void loop_end(TaskMaker *maker, CountedLoop *loop) {
  Builder *builder = &maker->builder;
  ASSERT(index_width(loop->trips) <= node_width(builder->graph, loop->count));
  BlockId after = graph_add_block(builder->graph, builder->location);
  NodeId is_last = build_immediate(builder, OP_EQUAL, loop->count, (int64_t)loop->trips - 1);
  loop->next.items[0] = build_immediate(builder, OP_ADD, loop->count, 1);
  build_jump(builder, loop->body, build_not(builder, is_last), loop->next);
  build_jump(builder, after, is_last, (NodeVector){0});
  builder->block = loop->before;
  NodeVector zeros = {0};
  FOR_EACH (next, loop->next)
    PUSH(maker->arena, &zeros, build_constant(builder, node_width(builder->graph, *next), 0));
  build_jump(builder, loop->body, build_bit(builder, true), zeros);
  builder->block = after;
}

Odometer loop_add_odometer(TaskMaker *maker, CountedLoop *loop, const Span *span, NodeId moves) {
  static const Counter fastest_first[] = {COUNTER_STEP, COUNTER_COLUMN, COUNTER_TILE_COLUMN,
                                          COUNTER_ROW, COUNTER_TILE_ROW};
  static const char *const names[] = {"tile_row", "tile_column", "step", "row", "column"};
  Builder *builder = &maker->builder;
  Odometer odometer = {0};
  NodeId carry = moves;
  for (uint32_t rank = 0; rank < COUNTER_COUNT; rank++) {
    Counter counter = fastest_first[rank];
    uint64_t count = (uint64_t)span->count[counter];
    if (count > 1) {
      uint32_t place = loop_add_register(maker, loop, index_width(count), names[counter]);
      NodeId value = odometer.values[counter] = loop_register(maker, loop, place);
      loop->next.items[place] =
          build_select(builder, carry, build_next_in_cycle(builder, value, count), value);
      carry =
          build_and(builder, carry, build_immediate(builder, OP_EQUAL, value, (int64_t)count - 1));
    }
    odometer.carries[counter] = carry;
  }
  return odometer;
}

// The same form of the counters that move, as they count from zero.
static CounterForm from_first(CounterForm form, const Span *span) {
  for (uint32_t counter = 0; counter < COUNTER_COUNT; counter++) {
    form.constant += form.of[counter] * span->first[counter];
    form.of[counter] = span->count[counter] > 1 ? form.of[counter] : 0;
  }
  return form;
}

static NodeId build_terms(Builder *builder, CounterForm form, const NodeId *counters,
                          uint32_t width) {
  NodeId sum = build_constant(builder, width, 0);
  for (uint32_t counter = 0; counter < COUNTER_COUNT; counter++) {
    if (!form.of[counter])
      continue;
    NodeId term =
        build_multiply(builder, width, build_resize(builder, counters[counter], width, false),
                       build_signed_constant(builder, width, llabs(form.of[counter])), false);
    sum = build_binary(builder, form.of[counter] > 0 ? OP_ADD : OP_SUBTRACT, sum, term);
  }
  return sum;
}

NodeId build_form(Builder *builder, CounterForm form, const Span *span, const NodeId *counters,
                  uint32_t width) {
  form = from_first(form, span);
  return build_immediate(builder, OP_ADD, build_terms(builder, form, counters, width),
                         form.constant);
}

typedef struct {
  int64_t least, most;
  uint64_t stride;
} Reach;

// Of a form's terms, without its constant.
static Reach reach_of(CounterForm form, const Span *span) {
  Reach reach = {0};
  for (uint32_t counter = 0; counter < COUNTER_COUNT; counter++) {
    *(form.of[counter] < 0 ? &reach.least : &reach.most) +=
        form.of[counter] * (span->count[counter] - 1);
    reach.stride = greatest_common_divisor(reach.stride, (uint64_t)llabs(form.of[counter]));
  }
  return reach;
}

Verdict judge_test(CounterForm form, bool is_equality, const Span *span) {
  form = from_first(form, span);
  Reach reach = reach_of(form, span);
  if (reach.most + form.constant < 0)
    return VERDICT_NEVER;
  if (!is_equality)
    return reach.least + form.constant >= 0 ? VERDICT_ALWAYS : VERDICT_OPEN;
  if (reach.least + form.constant > 0 || (reach.stride && form.constant % (int64_t)reach.stride))
    return VERDICT_NEVER;
  return reach.stride ? VERDICT_OPEN : VERDICT_ALWAYS;
}

NodeId build_test(Builder *builder, CounterForm form, bool is_equality, const Span *span,
                  const NodeId *counters) {
  Verdict verdict = judge_test(form, is_equality, span);
  if (verdict != VERDICT_OPEN)
    return build_bit(builder, verdict == VERDICT_ALWAYS);
  form = from_first(form, span);
  Reach reach = reach_of(form, span);
  bool is_turned = !reach.most; // so that a falling form needs no negation
  for (uint32_t counter = 0; is_turned && counter < COUNTER_COUNT; counter++)
    form.of[counter] = -form.of[counter];
  uint32_t width = bit_length((uint64_t)MAX(reach.most, -reach.least)) + 1;
  NodeId sum = build_terms(builder, form, counters, width);
  NodeId limit = build_signed_constant(builder, width, is_turned ? form.constant : -form.constant);
  if (is_equality)
    return build_binary(builder, OP_EQUAL, sum, limit);
  return build_binary(builder, OP_SIGNED_LESS_EQUAL, is_turned ? sum : limit,
                      is_turned ? limit : sum);
}
