// The first word stands in `head`. Behind it come the initial words that are left, from a ROM, and
// then those in the store. A word that finds nothing ahead of it goes straight to the head.
#include "rtl/queue.h"

#include "ir/compose.h"
#include "support/number.h"
#include "support/text.h"
#include "tech/table.h"

typedef struct {
  Generator *generator;
  Builder *builder;
  QueueShape shape;
  Queue queue;
} Maker;

// Where the head's next word may come from.
typedef struct {
  Net has_word, word;
} Supply;

QueueStorage queue_choose_storage(const Target *target, uint32_t width, uint64_t depth,
                                  bool allows_block_ram) {
  const Library *library = target->library;
  if (depth <= LEAST_QUEUE_DEPTH || !width)
    return QUEUE_IN_REGISTERS;
  RamShape shape = {RAM_DISTRIBUTED, width, depth - 1, .read_ports = 1, .write_ports = 1};
  double in_luts = library_weigh(library, ram_cost(library, shape).area);
  shape.style = RAM_BLOCK;
  shape.length = depth;
  Area block = ram_cost(library, shape).area;
  if (allows_block_ram && block.bram <= target->room.bram &&
      library_weigh(library, block) < in_luts)
    return QUEUE_IN_BLOCK_RAM;
  return table_exists(library, TABLE_LUT_RAM) ? QUEUE_IN_LUT_RAM : QUEUE_IN_REGISTERS;
}

const char *queue_storage_name(QueueStorage storage) {
  return (const char *[]){"registers", "LUT RAM", "block RAM"}[storage];
}

static Net add_part(const Maker *maker, SignalKind kind, uint32_t width, const char *role) {
  return add_signal_of(maker->generator, maker->shape.name, kind, PART_MEMORY, width, role);
}

static Net add_wire(const Maker *maker, const char *role, Net value) {
  Net wire = add_part(maker, SIGNAL_WIRE, node_width(maker->builder->graph, value), role);
  drive(maker->generator, wire, value);
  return wire;
}

static Net add_register(const Maker *maker, uint32_t width, const char *role, uint64_t reset) {
  Net net = add_part(maker, SIGNAL_REGISTER, width, role);
  return netlist_set_reset(maker->generator->netlist, net,
                           build_constant(maker->builder, width, reset));
}

static void assign(const Maker *maker, Net signal, Net condition, Net value) {
  netlist_assign(maker->generator->netlist, signal, condition, value);
}

static Net and_not(const Maker *maker, Net left, Net right) {
  return build_and(maker->builder, left, build_not(maker->builder, right));
}

static Net count_is(const Maker *maker, uint64_t count) {
  return build_immediate(maker->builder, OP_EQUAL, maker->queue.count, (int64_t)count);
}

static Net add_pointer(const Maker *maker, const char *role, uint64_t length, Net moves) {
  if (length == 1)
    return build_bit(maker->builder, false);
  Net pointer = add_register(maker, index_width(length), role, 0);
  assign(maker, pointer, moves, build_next_in_cycle(maker->builder, pointer, length));
  return pointer;
}

static void add_ram(const Maker *maker, Memory memory, RamStyle style, const RamPort *ports,
                    uint32_t port_count) {
  Netlist *netlist = maker->generator->netlist;
  memory.width = maker->shape.width;
  memory.location = maker->builder->location;
  Ram ram = {.memory = memory, .style = style};
  for (uint32_t index = 0; index < port_count; index++)
    PUSH(netlist->arena, &ram.ports, ports[index]);
  PUSH(netlist->arena, &netlist->rams, ram);
}

static void count_words(const Maker *maker) {
  Builder *builder = maker->builder;
  const Queue *queue = &maker->queue;
  Net changes = build_binary(builder, OP_XOR, queue->put, queue->take);
  Net step = build_concat(
      builder,
      build_resize(builder, queue->take, node_width(builder->graph, queue->count) - 1, true),
      build_bit(builder, true));
  assign(maker, queue->count, changes, build_binary(builder, OP_ADD, queue->count, step));
  assign(
      maker, queue->has_room, changes,
      build_or(builder, queue->take, build_not(builder, count_is(maker, maker->shape.depth - 1))));
  if (maker->shape.storage != QUEUE_IN_BLOCK_RAM)
    assign(maker, queue->has_word, changes,
           build_or(builder, queue->put, build_not(builder, count_is(maker, 1))));
}

// The initial words after the first, which reset puts in the head.
static Supply add_initial_words(const Maker *maker) {
  Builder *builder = maker->builder;
  QueueShape shape = maker->shape;
  Supply supply = {build_bit(builder, false), build_constant(builder, shape.width, 0)};
  if (shape.initial_count <= 1)
    return supply;
  uint64_t length = shape.initial_count - 1;
  supply.has_word = add_register(maker, 1, "has_initial_word", true);
  Net moves = build_and(builder, supply.has_word, maker->queue.take);
  Net index = add_pointer(maker, "initial_index", length, moves);
  assign(maker, supply.has_word, moves,
         build_not(builder, build_immediate(builder, OP_EQUAL, index, (int64_t)length - 1)));
  if (!shape.initial_words)
    return supply;
  const uint64_t *words = shape.initial_words + words_for_width(shape.width);
  if (length == 1)
    return (Supply){supply.has_word, build_bits(builder, bits_from_words(shape.width, words))};
  supply.word = add_part(maker, SIGNAL_DRIVEN, shape.width, "initial_word");
  Memory memory = {.name = text_format(builder->graph->arena, "%s_initial_words", shape.name),
                   .kind = MEMORY_STATIC,
                   .length = length,
                   .contents = words,
                   .is_read_only = true};
  add_ram(maker, memory, RAM_DISTRIBUTED, &(RamPort){.address = index, .read_data = supply.word},
          1);
  return supply;
}

static Net store_in_registers(const Maker *maker, Net stores, Net loads) {
  Builder *builder = maker->builder;
  uint32_t length = (uint32_t)maker->shape.depth - 1;
  Net back = add_pointer(maker, "back", length, stores);
  Net *slots = NEW_ARRAY(maker->generator->arena, Net, length);
  for (uint32_t slot = 0; slot < length; slot++) {
    slots[slot] = add_part(maker, SIGNAL_REGISTER, maker->shape.width,
                           text_format(maker->generator->arena, "slot%u", slot));
    // The slot at the back is free while there is room, so it need not wait for `put`.
    assign(
        maker, slots[slot],
        build_and(builder, maker->queue.has_room, build_immediate(builder, OP_EQUAL, back, slot)),
        maker->queue.tail);
  }
  return build_indexed(builder, slots, length, add_pointer(maker, "front", length, loads));
}

static RamPort writing_port(const Maker *maker, uint64_t length, Net stores) {
  return (RamPort){.enable = add_wire(maker, "stores", stores),
                   .address = add_pointer(maker, "back", length, stores),
                   .write_enable = build_bit(maker->builder, true),
                   .write_data = maker->queue.tail};
}

static Net store_in_lut_ram(const Maker *maker, Net stores, Net loads) {
  uint64_t length = maker->shape.depth - 1;
  RamPort ports[2] = {writing_port(maker, length, stores)};
  ports[1].address = add_pointer(maker, "front", length, loads);
  ports[1].read_data = add_part(maker, SIGNAL_DRIVEN, maker->shape.width, "next");
  add_ram(maker, (Memory){.name = maker->shape.name, .length = length}, RAM_DISTRIBUTED, ports, 2);
  return ports[1].read_data;
}

// The RAM's output is one more place in the line. The RAM is never full, so equal pointers mean
// that it is empty.
static Supply store_in_block_ram(const Maker *maker, Net stores, Net may_load) {
  Builder *builder = maker->builder;
  uint64_t length = maker->shape.depth;
  RamPort ports[2] = {writing_port(maker, length, stores)};
  Net fetches = ports[1].enable = add_part(maker, SIGNAL_WIRE, 1, "fetches");
  ports[1].address = add_pointer(maker, "front", length, fetches);
  ports[1].read_data = add_part(maker, SIGNAL_DRIVEN, maker->shape.width, "next");
  add_ram(maker, (Memory){.name = maker->shape.name, .length = length}, RAM_BLOCK, ports, 2);
  Net has_next = add_register(maker, 1, "has_next", false);
  Net is_free = build_or(builder, build_not(builder, has_next), may_load);
  Net has_more = build_binary(builder, OP_NOT_EQUAL, ports[0].address, ports[1].address);
  drive(maker->generator, fetches, build_and(builder, is_free, has_more));
  assign(maker, has_next, is_free, has_more);
  return (Supply){has_next, ports[1].read_data};
}

static void move_words(const Maker *maker) {
  Builder *builder = maker->builder;
  const Queue *queue = &maker->queue;
  Supply initial = add_initial_words(maker);
  Net is_free = build_or(builder, build_not(builder, queue->has_word), queue->take);
  Net has_none_behind =
      add_wire(maker, "has_none_behind",
               build_binary(builder, OP_EQUAL, queue->count,
                            build_resize(builder, queue->has_word,
                                         node_width(builder->graph, queue->count), false)));
  Net stores = and_not(maker, queue->put, build_and(builder, is_free, has_none_behind));
  Net may_load = and_not(maker, is_free, initial.has_word), stored;
  if (maker->shape.storage == QUEUE_IN_BLOCK_RAM) {
    Supply supply = store_in_block_ram(maker, stores, may_load);
    stored = supply.word;
    assign(maker, queue->has_word, is_free,
           build_select(builder, has_none_behind, queue->put,
                        build_or(builder, initial.has_word, supply.has_word)));
  } else {
    stored = (maker->shape.storage == QUEUE_IN_LUT_RAM ? store_in_lut_ram : store_in_registers)(
        maker, stores, and_not(maker, may_load, has_none_behind));
  }
  assign(maker, queue->head, is_free,
         build_select(builder, has_none_behind, queue->tail,
                      build_select(builder, initial.has_word, initial.word, stored)));
}

static Net add_head(const Maker *maker) {
  QueueShape shape = maker->shape;
  Net head = add_part(maker, SIGNAL_REGISTER, shape.width, "dout");
  if (shape.initial_count) {
    Net first = shape.initial_words
                    ? build_bits(maker->builder, bits_from_words(shape.width, shape.initial_words))
                    : build_constant(maker->builder, shape.width, 0);
    netlist_set_reset(maker->generator->netlist, head, first);
  }
  return head;
}

Queue add_queue(Generator *generator, QueueShape shape) {
  ASSERT(shape.depth >= LEAST_QUEUE_DEPTH && shape.depth >= shape.initial_count);
  Maker maker = {generator, &generator->builder, shape, {0}};
  Queue *queue = &maker.queue;
  queue->count = add_register(&maker, bit_length(shape.depth), "count", shape.initial_count);
  netlist_signal(generator->netlist, queue->count)->comment =
      text_format(generator->netlist->arena, "of at most %llu", (unsigned long long)shape.depth);
  queue->has_room = add_register(&maker, 1, "full_n", shape.initial_count < shape.depth);
  queue->has_word = add_register(&maker, 1, "empty_n", shape.initial_count != 0);
  queue->put = add_part(&maker, SIGNAL_WIRE, 1, "write");
  queue->take = add_part(&maker, SIGNAL_WIRE, 1, "read");
  count_words(&maker);
  if (shape.width) {
    queue->tail = add_part(&maker, SIGNAL_WIRE, shape.width, "din");
    queue->head = add_head(&maker);
    move_words(&maker);
  }
  return *queue;
}
