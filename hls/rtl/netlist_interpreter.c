// The live logic is sorted once, and a cycle evaluates in that order whatever reads a value that
// has changed. A clock edge works out every next value before it changes any.
#include "rtl/netlist_interpreter.h"

#include "ir/interpreter.h"
#include "ir/node_values.h"
#include "rtl/agenda.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>

typedef struct {
  bool is_valid;
  Bits dividend, divisor;
} Division;

typedef struct {
  NodeId start; // NO_NODE for one that is pipelined
  NodeId enable, dividend, divisor, quotient, remainder;
  uint32_t latency;
  uint64_t cycle;      // of those in which it was enabled
  Division *under_way; // by the cycle in which each began, modulo the latency
  bool gives_noise;
} Divider;

// Of a distributed RAM, which answers in the same cycle.
typedef struct {
  const RamState *state;
  NodeId address;
} DirectRead;

struct NetlistInterpreter {
  Arena *arena;
  const Netlist *netlist;
  NodeValues now, next; // for what the clock does not set, `next` is what its readers last saw
  NodeVector order;     // all that changes within a cycle, each after what it reads
  NodeVector inputs;
  NodeVector driven; // what RAMs and dividers change at the clock edge
  NodeVector loaded; // the registers that this clock edge may change
  Agenda agenda;     // a task for each node of `order`, then for each register
  VECTOR(const Signal *) registers;
  VECTOR(RamState *) rams;
  VECTOR(Divider) dividers;
  DirectRead *direct_reads; // for each node
  uint64_t noise;
  const char *fault;
};

static void note_fault(NetlistInterpreter *interpreter, const char *fault) {
  if (!interpreter->fault)
    interpreter->fault = fault;
}

static uint32_t width_of(const NetlistInterpreter *interpreter, NodeId id) {
  return node_width(interpreter->netlist->logic, id);
}

static bool is_set(const NetlistInterpreter *interpreter, NodeId bit) {
  return bit && *interpreter->now.of[bit];
}

static void scramble(NetlistInterpreter *interpreter, const NodeValues *values, NodeId id) {
  random_word(&interpreter->noise, width_of(interpreter, id), values->of[id]);
}

static bool is_same_word(const uint64_t *left, const uint64_t *right, uint32_t width) {
  return width <= 64 ? *left == *right
                     : memcmp(left, right, words_for_width(width) * sizeof *left) == 0;
}

// Copies the node's value from one set of values to the other.
static void publish(const NetlistInterpreter *interpreter, NodeId id, const NodeValues *to,
                    const NodeValues *from) {
  uint32_t width = width_of(interpreter, id);
  if (is_same_word(to->of[id], from->of[id], width))
    return;
  copy_word(to->of[id], from->of[id], width);
  agenda_wake_readers(&interpreter->agenda, id);
}

// Signals

// The value of the assignment whose condition is set, or NO_NODE.
static NodeId chosen_value(NetlistInterpreter *interpreter, const Signal *signal) {
  uint64_t *const *value = interpreter->now.of;
  NodeId chosen = NO_NODE;
  FOR_EACH (assignment, signal->assignments) {
    if (!*value[assignment->condition])
      continue;
    if (chosen &&
        !is_same_word(value[chosen], value[assignment->value], width_of(interpreter, chosen)))
      note_fault(interpreter,
                 text_format(interpreter->arena, "%s gets two values at once", signal->name));
    chosen = assignment->value;
  }
  return chosen;
}

static void settle_wire(NetlistInterpreter *interpreter, const Signal *wire) {
  NodeId value = wire->assignments.count == 1 ? wire->assignments.items[0].value
                                              : chosen_value(interpreter, wire);
  if (value)
    copy_word(interpreter->now.of[wire->node], interpreter->now.of[value],
              width_of(interpreter, value));
  else if (wire->assignments.count)
    scramble(interpreter, &interpreter->now, wire->node);
}

static void clock_register(NetlistInterpreter *interpreter, const Signal *signal) {
  NodeId value = chosen_value(interpreter, signal);
  copy_word(interpreter->next.of[signal->node], interpreter->now.of[value ? value : signal->node],
            width_of(interpreter, signal->node));
  PUSH(interpreter->arena, &interpreter->loaded, signal->node);
}

// RAMs

static uint64_t *word_at(const RamState *state, uint64_t address) {
  return state->words + (address * words_for_width(state->ram.memory.width));
}

static void read_word(NetlistInterpreter *interpreter, const RamState *state, NodeId address,
                      uint64_t *data) {
  uint64_t index = *interpreter->now.of[address];
  if (index < state->length)
    copy_word(data, word_at(state, index), state->ram.memory.width);
  else
    random_word(&interpreter->noise, state->ram.memory.width, data);
}

static bool port_writes(const NetlistInterpreter *interpreter, const RamPort *port) {
  return is_set(interpreter, port->enable) && is_set(interpreter, port->write_enable);
}

static uint32_t count_writers(const NetlistInterpreter *interpreter, const Ram *ram,
                              uint64_t address) {
  uint32_t count = 0;
  FOR_EACH (port, ram->ports)
    count += port_writes(interpreter, port) && *interpreter->now.of[port->address] == address;
  return count;
}

static void note_ram_fault(NetlistInterpreter *interpreter, const Ram *ram, uint64_t address,
                           const char *what) {
  note_fault(interpreter, text_format(interpreter->arena, "%s[%" PRIu64 "] is %s",
                                      ram->memory.name ? ram->memory.name : "ram", address, what));
}

// Swaps the word that was just read for the one that comes out.
static void pass_output_registers(const RamState *state, const RamPort *port, uint64_t *word) {
  size_t limbs = words_for_width(state->ram.memory.width);
  size_t count = state->ram.output_registers * limbs;
  uint64_t *stages = state->stages + ((size_t)(port - state->ram.ports.items) * count);
  for (size_t index = 0; index < count; index++) {
    uint64_t older = stages[index];
    stages[index] = word[index % limbs];
    word[index % limbs] = older;
  }
}

static void clock_read(NetlistInterpreter *interpreter, const RamState *state,
                       const RamPort *port) {
  uint64_t address = *interpreter->now.of[port->address];
  if (!memory_allows_speculation(&state->ram.memory) && address >= state->length &&
      !state->ram.output_registers)
    note_ram_fault(interpreter, &state->ram, address, "read, which the source does not touch");
  if (count_writers(interpreter, &state->ram, address))
    scramble(interpreter, &interpreter->next, port->read_data);
  else
    read_word(interpreter, state, port->address, interpreter->next.of[port->read_data]);
  pass_output_registers(state, port, interpreter->next.of[port->read_data]);
}

static void clock_write(NetlistInterpreter *interpreter, RamState *state, const RamPort *port) {
  uint64_t address = *interpreter->now.of[port->address];
  state->is_written = true;
  FOR_EACH (reader, state->ram.ports)
    if (state->ram.style == RAM_DISTRIBUTED && reader->read_data)
      agenda_wake_readers(&interpreter->agenda, reader->address);
  if (address >= state->length)
    note_ram_fault(interpreter, &state->ram, address, "written, out of bounds");
  else if (count_writers(interpreter, &state->ram, address) > 1)
    note_ram_fault(interpreter, &state->ram, address, "written twice in a cycle");
  else
    copy_word(word_at(state, address), interpreter->now.of[port->write_data],
              state->ram.memory.width);
}

static void clock_ram(NetlistInterpreter *interpreter, RamState *state) {
  FOR_EACH (port, state->ram.ports) {
    if (state->ram.style != RAM_DISTRIBUTED && port->read_data && is_set(interpreter, port->enable))
      clock_read(interpreter, state, port);
    if (port_writes(interpreter, port))
      clock_write(interpreter, state, port);
  }
}

RamState *netlist_interpreter_attach(NetlistInterpreter *interpreter, Ram ram) {
  RamState *state = NEW(interpreter->arena, RamState);
  state->ram = ram;
  state->stages = NEW_ARRAY(
      interpreter->arena, uint64_t,
      ((size_t)ram.ports.count * ram.output_registers * words_for_width(ram.memory.width)));
  PUSH(interpreter->arena, &interpreter->rams, state);
  FOR_EACH (port, ram.ports)
    if (port->read_data && ram.style == RAM_DISTRIBUTED) {
      interpreter->direct_reads[port->read_data] = (DirectRead){state, port->address};
    } else if (port->read_data) {
      PUSH(interpreter->arena, &interpreter->driven, port->read_data);
      scramble(interpreter, &interpreter->now, port->read_data);
      scramble(interpreter, &interpreter->next, port->read_data);
    }
  return state;
}

static void add_own_ram(NetlistInterpreter *interpreter, const Ram *ram) {
  const Memory *memory = &ram->memory;
  RamState *state = netlist_interpreter_attach(interpreter, *ram);
  state->length = memory->length;
  state->words =
      NEW_ARRAY(interpreter->arena, uint64_t, (memory->length * words_for_width(memory->width)));
  for (uint64_t index = 0; index < memory->length; index++)
    if (memory->kind == MEMORY_LOCAL)
      random_word(&interpreter->noise, memory->width, word_at(state, index));
    else if (memory->contents)
      copy_word(word_at(state, index), memory_initial_word(memory, index).words, memory->width);
}

// Dividers, by what their templates promise

static NodeId connected_to(const Instance *instance, const char *port) {
  FOR_EACH (connection, instance->connections)
    if (!strcmp(connection->port, port))
      return connection->node;
  return NO_NODE;
}

static uint32_t parameter_of(const Instance *instance, const char *name) {
  FOR_EACH (parameter, instance->parameters)
    if (!strcmp(parameter->name, name))
      return parameter->value;
  fail_internal("the netlist interpreter has no model of %s", instance->template);
}

uint32_t divider_latency(const Instance *divider) {
  return (parameter_of(divider, "DIVIDEND_WIDTH") / parameter_of(divider, "BITS_PER_CYCLE")) + 1;
}

static void add_divider(NetlistInterpreter *interpreter, const Instance *instance) {
  Divider divider = {.start = connected_to(instance, "start"),
                     .enable = connected_to(instance, "enable"),
                     .dividend = connected_to(instance, "dividend"),
                     .divisor = connected_to(instance, "divisor"),
                     .quotient = connected_to(instance, "quotient"),
                     .remainder = connected_to(instance, "remainder"),
                     .latency = divider_latency(instance)};
  divider.under_way = NEW_ARRAY(interpreter->arena, Division, divider.latency);
  PUSH(interpreter->arena, &interpreter->dividers, divider);
  PUSH(interpreter->arena, &interpreter->driven, divider.quotient);
  PUSH(interpreter->arena, &interpreter->driven, divider.remainder);
}

static void clock_divider(NetlistInterpreter *interpreter, Divider *divider) {
  bool starts = is_set(interpreter, divider->start);
  if (starts)
    memset(divider->under_way, 0, divider->latency * sizeof *divider->under_way);
  divider->under_way[divider->cycle++ % divider->latency] =
      (Division){starts || !divider->start, node_values_bits(&interpreter->now, divider->dividend),
                 node_values_bits(&interpreter->now, divider->divisor)};
  const Division *due = &divider->under_way[divider->cycle % divider->latency];
  bool gave_noise = divider->gives_noise;
  divider->gives_noise = !due->is_valid || bits_is_zero(due->divisor);
  if (divider->gives_noise && !gave_noise) {
    scramble(interpreter, &interpreter->next, divider->quotient);
    scramble(interpreter, &interpreter->next, divider->remainder);
  }
  if (divider->gives_noise)
    return;
  uint32_t width = MAX(due->dividend.width, due->divisor.width);
  Bits remainder, quotient = bits_divide(bits_resize(due->dividend, width, false),
                                         bits_resize(due->divisor, width, false), &remainder);
  copy_word(interpreter->next.of[divider->quotient], quotient.words, due->dividend.width);
  copy_word(interpreter->next.of[divider->remainder], remainder.words, due->divisor.width);
}

// The order of evaluation

static bool is_combinational(const NetlistInterpreter *interpreter, NodeId id) {
  if (node_opcode(interpreter->netlist->logic, id) != OP_SIGNAL)
    return !node_is_constant(interpreter->netlist->logic, id);
  return netlist_signal(interpreter->netlist, id)->kind == SIGNAL_WIRE ||
         interpreter->direct_reads[id].state;
}

// What a combinational node reads, one at a time; NO_NODE after the last.
static NodeId source_at(const NetlistInterpreter *interpreter, NodeId id, uint32_t index) {
  const Node *node = graph_node(interpreter->netlist->logic, id);
  if (node->opcode != OP_SIGNAL)
    return index < node->operand_count ? node->operands[index] : NO_NODE;
  if (interpreter->direct_reads[id].state)
    return index ? NO_NODE : interpreter->direct_reads[id].address;
  const Signal *wire = netlist_signal(interpreter->netlist, id);
  if (index >= (wire->assignments.count == 1 ? 1 : 2 * wire->assignments.count))
    return NO_NODE;
  const Assignment *assignment = &wire->assignments.items[index / 2];
  return index % 2 ? assignment->condition : assignment->value;
}

static void sort_logic(NetlistInterpreter *interpreter, const bool *is_live) {
  Arena *arena = interpreter->arena;
  uint32_t count = interpreter->netlist->logic->nodes.count;
  uint32_t *visits = NEW_ARRAY(arena, uint32_t, count);
  bool *is_placed = NEW_ARRAY(arena, bool, count);
  NodeVector path = {0};
  for (NodeId root = 1; root < count; root++) {
    if (is_live[root] && !is_placed[root] && is_combinational(interpreter, root))
      PUSH(arena, &path, root);
    while (path.count) {
      NodeId id = LAST(path), source = source_at(interpreter, id, visits[id]++);
      if (!source) {
        is_placed[id] = true;
        PUSH(arena, &interpreter->order, POP(&path));
      } else if (!is_placed[source] && visits[source]) {
        note_fault(interpreter, "the logic has a combinational loop");
      } else if (!is_placed[source] && is_combinational(interpreter, source)) {
        PUSH(arena, &path, source);
      }
    }
  }
}

static void find_readers(NetlistInterpreter *interpreter) {
  Arena *arena = interpreter->arena;
  interpreter->agenda = agenda_create(arena, interpreter->netlist->logic->nodes.count,
                                      interpreter->order.count + interpreter->registers.count);
  IndexVector *readers = interpreter->agenda.readers;
  uint32_t task = 0;
  for (; task < interpreter->order.count; task++)
    for (uint32_t index = 0, source;
         (source = source_at(interpreter, interpreter->order.items[task], index)); index++)
      PUSH(arena, &readers[source], task);
  FOR_EACH (signal, interpreter->registers) {
    FOR_EACH (assignment, (*signal)->assignments) {
      PUSH(arena, &readers[assignment->condition], task);
      PUSH(arena, &readers[assignment->value], task);
    }
    task++;
  }
}

static void wake_all(NetlistInterpreter *interpreter) {
  for (uint32_t task = 0; task < interpreter->order.count + interpreter->registers.count; task++)
    agenda_add(&interpreter->agenda, task);
}

// Registers without a reset hold noise, and those that follow the states need a cycle to lose it.
static void run_cycle_in_reset(NetlistInterpreter *interpreter) {
  const char *fault = interpreter->fault;
  wake_all(interpreter);
  netlist_interpreter_settle(interpreter);
  interpreter->fault = fault;
  netlist_interpreter_clock(interpreter);
  wake_all(interpreter); // so that a fault which outlasts the reset is seen
}

NetlistInterpreter *netlist_interpreter_create(Arena *arena, const Netlist *netlist,
                                               uint64_t noise_seed) {
  return netlist_interpreter_create_for(arena, netlist, noise_seed,
                                        netlist_find_shown_nodes(arena, netlist));
}

NetlistInterpreter *netlist_interpreter_create_for(Arena *arena, const Netlist *netlist,
                                                   uint64_t noise_seed, const bool *is_live) {
  NetlistInterpreter *interpreter = NEW(arena, NetlistInterpreter);
  *interpreter = (NetlistInterpreter){.arena = arena,
                                      .netlist = netlist,
                                      .now = node_values_create(arena, netlist->logic),
                                      .next = node_values_create(arena, netlist->logic),
                                      .direct_reads =
                                          NEW_ARRAY(arena, DirectRead, netlist->logic->nodes.count),
                                      .noise = noise_seed};
  FOR_EACH (signal, netlist->signals) {
    if (signal->kind == SIGNAL_INPUT)
      PUSH(arena, &interpreter->inputs, signal->node);
    if (signal->kind != SIGNAL_REGISTER || !is_live[signal->node])
      continue;
    PUSH(arena, &interpreter->registers, signal);
    if (signal->reset)
      copy_word(interpreter->now.of[signal->node], interpreter->now.of[signal->reset],
                width_of(interpreter, signal->node));
    else if (signal->assignments.count)
      scramble(interpreter, &interpreter->now, signal->node);
  }
  FOR_EACH (ram, netlist->rams)
    if (ram_live_output(ram, is_live))
      add_own_ram(interpreter, ram);
  FOR_EACH (instance, netlist->instances)
    if (is_live[connected_to(instance, "quotient")])
      add_divider(interpreter, instance);
  sort_logic(interpreter, is_live);
  find_readers(interpreter);
  run_cycle_in_reset(interpreter);
  return interpreter;
}

uint64_t *netlist_interpreter_value(const NetlistInterpreter *interpreter, NodeId signal) {
  return interpreter->now.of[signal];
}

void netlist_interpreter_scramble(NetlistInterpreter *interpreter, NodeId input) {
  scramble(interpreter, &interpreter->now, input);
}

static void settle_node(NetlistInterpreter *interpreter, NodeId id) {
  const DirectRead *read = &interpreter->direct_reads[id];
  if (node_opcode(interpreter->netlist->logic, id) != OP_SIGNAL)
    node_values_evaluate(&interpreter->now, id);
  else if (read->state)
    read_word(interpreter, read->state, read->address, interpreter->now.of[id]);
  else
    settle_wire(interpreter, netlist_signal(interpreter->netlist, id));
  publish(interpreter, id, &interpreter->next, &interpreter->now);
}

void netlist_interpreter_settle(NetlistInterpreter *interpreter) {
  FOR_EACH (id, interpreter->inputs)
    publish(interpreter, *id, &interpreter->next, &interpreter->now);
  uint32_t end = interpreter->order.count;
  for (uint32_t task = 0; (task = agenda_take(&interpreter->agenda, task, end)) < end; task++)
    settle_node(interpreter, interpreter->order.items[task]);
}

void netlist_interpreter_clock(NetlistInterpreter *interpreter) {
  uint32_t first = interpreter->order.count, end = first + interpreter->registers.count;
  for (uint32_t task = first; (task = agenda_take(&interpreter->agenda, task, end)) < end; task++)
    clock_register(interpreter, interpreter->registers.items[task - first]);
  FOR_EACH (state, interpreter->rams)
    clock_ram(interpreter, *state);
  FOR_EACH (divider, interpreter->dividers)
    if (is_set(interpreter, divider->enable))
      clock_divider(interpreter, divider);
  FOR_EACH (id, interpreter->driven)
    publish(interpreter, *id, &interpreter->now, &interpreter->next);
  while (interpreter->loaded.count)
    publish(interpreter, POP(&interpreter->loaded), &interpreter->now, &interpreter->next);
}

const char *netlist_interpreter_fault(const NetlistInterpreter *interpreter) {
  return interpreter->fault;
}
