// An AXI4-Lite slave: the registers and RAMs of its map, and what a read of each address gives.
#include "ir/compose.h"
#include "shell/assembly.h"
#include "shell/template_area.h"
#include "support/number.h"
#include "support/text.h"

#include <string.h>

enum { WORD_WIDTH = SLAVE_DATA_WIDTH, WORD_SIZE = WORD_WIDTH / 8, WORD_BITS = 2 };

typedef struct {
  Shell *shell;
  Builder *builder;
  Net address, writes, reads, write_data, strobes;
  NodeVector answers; // each is zero unless its address is read
} Bus;

// Bits of a net that may lie past its end, where they are zero. There is at least one.
static Net bits_of(const Bus *bus, Net net, uint32_t low, uint32_t width) {
  uint32_t total = shell_width(bus->shell, net);
  if (low >= total || !width)
    return build_constant(bus->builder, MAX(width, 1U), 0);
  Net bits = build_slice(bus->builder, net, low, MIN(width, total - low));
  return build_resize(bus->builder, bits, MAX(width, 1U), false);
}

// Whether the address is in the aligned range of that size.
static Net is_within(const Bus *bus, uint32_t offset, uint32_t size) {
  uint32_t low = trailing_zeros(size), width = shell_width(bus->shell, bus->address) - low;
  return build_immediate(bus->builder, OP_EQUAL, bits_of(bus, bus->address, low, width),
                         offset >> low);
}

static Net masked(const Bus *bus, Net condition, Net value) {
  return build_select(bus->builder, condition, value,
                      build_constant(bus->builder, shell_width(bus->shell, value), 0));
}

static void answer(Bus *bus, Net is_addressed, Net value) {
  PUSH(bus->shell->arena, &bus->answers,
       masked(bus, is_addressed, bits_of(bus, value, 0, WORD_WIDTH)));
}

static void show_value(Bus *bus, const MappedArgument *entry, Net value) {
  for (uint32_t byte = 0; byte < entry->size; byte += WORD_SIZE)
    answer(bus, is_within(bus, entry->offset + byte, WORD_SIZE),
           bits_of(bus, value, 8 * byte, WORD_WIDTH));
}

static Net add_words(Bus *bus, const MappedArgument *entry) {
  Shell *shell = bus->shell;
  Net value = NO_NODE;
  for (uint32_t low = 0; low < entry->width; low += WORD_WIDTH) {
    uint32_t width = MIN(entry->width - low, (uint32_t)WORD_WIDTH);
    const char *stem = text_format(shell->arena, "%s_%u", entry->name, low / WORD_WIDTH);
    Net word = shell_wire(shell, width, stem, "value");
    Net is_addressed = is_within(bus, entry->offset + (low / 8), WORD_SIZE);
    Instance *instance = shell_instance(shell, "lite_word", stem, "word", lite_word_area(width));
    PARAMETERS(shell, instance, {"WIDTH", width});
    CONNECT(shell, instance, RESET(shell),
            INPUT("writes", build_and(bus->builder, bus->writes, is_addressed)),
            INPUT("strobes", bits_of(bus, bus->strobes, 0, (uint32_t)divide_up(width, 8))),
            INPUT("write_data", bits_of(bus, bus->write_data, 0, width)), OUTPUT("value", word));
    value = value ? build_concat(bus->builder, word, value) : word;
  }
  return value;
}

// Under auto-restart software has no safe moment to write, so a call works on a copy.
static Net add_input(Bus *bus, const MappedArgument *entry) {
  Shell *shell = bus->shell;
  Net value = add_words(bus, entry);
  show_value(bus, entry, value);
  if (!shell->interface->control_bundle || shell->interface->control == CONTROL_NONE ||
      (entry->kind == REGISTER_INPUT && entry->argument->is_volatile))
    return value;
  Net copy = shell_register(shell, entry->width, entry->name, "of_call");
  netlist_assign(shell->netlist, copy,
                 build_or(bus->builder, build_not(bus->builder, shell->is_called), shell->ready),
                 value);
  return copy;
}

static void add_output(Bus *bus, const MappedArgument *entry, const Net *core) {
  Shell *shell = bus->shell;
  Net value = shell_register(shell, entry->width, entry->name, "value");
  Net is_valid = shell_flag(shell, entry->name, "is_valid");
  Net is_addressed = is_within(bus, register_valid_offset(entry), WORD_SIZE);
  Net is_read = build_and(bus->builder, bus->reads, is_addressed);
  netlist_assign(shell->netlist, value, core[PORT_VALID], core[PORT_OUTPUT]);
  netlist_assign(shell->netlist, is_valid, build_or(bus->builder, core[PORT_VALID], is_read),
                 core[PORT_VALID]);
  show_value(bus, entry, value);
  answer(bus, is_addressed, is_valid);
}

// The core's side of a window, whose rows have one element, or as many as fill a word.
typedef struct {
  Net row, lane, strobes, data;
  uint32_t lanes;
} RowAccess;

static RowAccess access_row(Bus *bus, const MappedArgument *entry, const Net *core,
                            uint32_t row_bits) {
  Builder *builder = bus->builder;
  uint32_t lanes = MAX(WORD_SIZE / entry->stride, 1U), lane_bits = trailing_zeros(lanes);
  RowAccess access = {.row = bits_of(bus, core[PORT_ADDRESS], lane_bits, row_bits),
                      .lane = bits_of(bus, core[PORT_ADDRESS], 0, lane_bits),
                      .lanes = lanes};
  bool is_written = entry->argument->is_written;
  Net element = is_written ? core[PORT_WRITE_DATA] : build_bit(builder, false);
  Net writes = is_written ? core[PORT_WRITE_ENABLE] : build_bit(builder, false);
  element = build_resize(builder, element, lanes > 1 ? 8 * entry->stride : entry->width, false);
  for (uint32_t lane = 0; lane < lanes; lane++) {
    Net strobe = build_and(builder, writes, build_immediate(builder, OP_EQUAL, access.lane, lane));
    strobe = build_resize(builder, strobe, WORD_SIZE / lanes, true);
    access.strobes = lane ? build_concat(builder, strobe, access.strobes) : strobe;
    access.data = lane ? build_concat(builder, element, access.data) : element;
  }
  return access;
}

static Net pick_element(Bus *bus, const MappedArgument *entry, RowAccess access, Net enable,
                        Net row) {
  Net lane = shell_register(bus->shell, shell_width(bus->shell, access.lane), entry->name, "lane");
  netlist_assign(bus->shell->netlist, lane, enable, access.lane);
  Net elements[WORD_SIZE];
  for (uint32_t index = 0; index < access.lanes; index++)
    elements[index] = bits_of(bus, row, 8 * entry->stride * index, entry->width);
  return build_indexed(bus->builder, elements, access.lanes, lane);
}

// A RAM for each word of a row.
static void add_window(Bus *bus, const MappedArgument *entry, const Net *core) {
  Shell *shell = bus->shell;
  Builder *builder = bus->builder;
  uint32_t row_size = MAX(entry->stride, (uint32_t)WORD_SIZE), row_low = trailing_zeros(row_size);
  uint32_t row_bits = trailing_zeros(entry->size) - row_low;
  RowAccess access = access_row(bus, entry, core, row_bits);
  Net column = bits_of(bus, bus->address, WORD_BITS, row_low - WORD_BITS), row = NO_NODE;
  for (uint32_t low = 0; low < entry->width; low += WORD_WIDTH) {
    const char *stem = text_format(shell->arena, "%s_%u", entry->name, low / WORD_WIDTH);
    Net is_addressed = build_and(builder, is_within(bus, entry->offset, entry->size),
                                 build_immediate(builder, OP_EQUAL, column, low / WORD_WIDTH));
    Net for_bus = shell_wire(shell, WORD_WIDTH, stem, "for_bus");
    Net for_core = shell_wire(shell, WORD_WIDTH, stem, "for_core");
    Instance *ram =
        shell_instance(shell, "lite_ram", stem, "ram",
                       lite_ram_area(shell->library, row_bits, entry->argument->is_written));
    PARAMETERS(shell, ram, {"ADDRESS_WIDTH", MAX(row_bits, 1U)},
               {"IS_IN_BLOCK", shell->library->has_true_dual_port_ram});
    CONNECT(shell, ram, INPUT("bus_address", bits_of(bus, bus->address, row_low, row_bits)),
            INPUT("bus_strobes",
                  masked(bus, build_and(builder, bus->writes, is_addressed), bus->strobes)),
            INPUT("bus_d", bus->write_data), OUTPUT("bus_q", for_bus),
            INPUT("core_enable", core[PORT_ENABLE]), INPUT("core_address", access.row),
            INPUT("core_strobes", access.strobes),
            INPUT("core_d", bits_of(bus, access.data, low, WORD_WIDTH)),
            OUTPUT("core_q", for_core));
    answer(bus, is_addressed, for_bus);
    row = row ? build_concat(builder, for_core, row) : for_core;
  }
  shell_drive(shell, core[PORT_READ_DATA],
              pick_element(bus, entry, access, core[PORT_ENABLE], row));
}

static void add_register(Bus *bus, const MappedArgument *entry) {
  Shell *shell = bus->shell;
  if (entry->kind == REGISTER_RESULT) {
    show_value(bus, entry, shell->result);
    return;
  }
  Wiring *wiring = shell_wiring(shell, entry->argument);
  if (entry->kind == REGISTER_INPUT)
    shell_drive(shell, wiring->core[PORT_INPUT], add_input(bus, entry));
  else if (entry->kind == REGISTER_BASE)
    wiring->base = add_input(bus, entry);
  else if (entry->kind == REGISTER_OUTPUT)
    add_output(bus, entry, wiring->core);
  else
    add_window(bus, entry, wiring->core);
}

static void add_control(Bus *bus) {
  enum { READ_WIDTH = 10 };
  Shell *shell = bus->shell;
  Builder *builder = bus->builder;
  Net is_addressed = is_within(bus, OFFSET_CONTROL, OFFSET_FIRST_ARGUMENT);
  Net writes = build_and(builder, bus->writes, bits_of(bus, bus->strobes, 0, 1));
  Net value = shell_wire(shell, READ_WIDTH, "control", "value");
  Instance *control =
      shell_instance(shell, "lite_control", "control", "registers", LITE_CONTROL_AREA);
  PARAMETERS(shell, control, {"IS_CHAIN", shell->interface->control == CONTROL_CHAIN});
  CONNECT(shell, control, RESET(shell), INPUT("word", bits_of(bus, bus->address, WORD_BITS, 2)),
          INPUT("writes", build_and(builder, writes, is_addressed)),
          INPUT("write_data", bits_of(bus, bus->write_data, 0, 8)),
          INPUT("reads", build_and(builder, bus->reads, is_addressed)), OUTPUT("read_data", value),
          OUTPUT("ap_start", shell->start), OUTPUT("ap_continue", shell->proceed),
          INPUT("ap_ready", shell->ready), INPUT("ap_done", shell->done),
          INPUT("ap_idle", shell->idle), OUTPUT("interrupts", shell_port(shell, "interrupt")));
  answer(bus, is_addressed, value);
}

// The responses are always OKAY, which is zero.
static void add_bus_side(Bus *bus, const Slave *slave) {
  Shell *shell = bus->shell;
  Instance *instance = shell_instance(shell, "lite_slave", slave->bundle, "slave",
                                      lite_slave_area(slave->address_width));
  PARAMETERS(shell, instance, {"ADDRESS_WIDTH", slave->address_width});
  CONNECT(shell, instance, RESET(shell));
  BusPortVector ports = slave_ports(shell->arena, slave->bundle, slave->address_width);
  FOR_EACH (port, ports) {
    Net net = shell_port(shell, port->name);
    if (net != bus->write_data && net != bus->strobes && !strstr(port->signal, "RESP"))
      CONNECT(shell, instance, (Connection){port->signal, net, port->is_output});
  }
  CONNECT(
      shell, instance, OUTPUT("address", bus->address), OUTPUT("writes", bus->writes),
      OUTPUT("reads", bus->reads),
      INPUT("read_data", build_tree(bus->builder, OP_OR, bus->answers.items, bus->answers.count)));
}

void add_slave(Shell *shell, const Slave *slave) {
  const char *prefix = text_format(shell->arena, "s_axi_%s", slave->bundle);
  Bus bus = {.shell = shell,
             .builder = &shell->builder,
             .write_data = shell_bus_port(shell, prefix, "WDATA"),
             .strobes = shell_bus_port(shell, prefix, "WSTRB")};
  bus.address = shell_wire(shell, slave->address_width, slave->bundle, "address");
  bus.writes = shell_wire(shell, 1, slave->bundle, "writes");
  bus.reads = shell_wire(shell, 1, slave->bundle, "reads");
  PUSH(shell->arena, &bus.answers, build_constant(bus.builder, WORD_WIDTH, 0));
  if (slave->has_control)
    add_control(&bus);
  FOR_EACH (entry, slave->registers)
    add_register(&bus, entry);
  add_bus_side(&bus, slave);
}
