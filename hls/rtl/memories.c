// Connects loads and stores to the ports of the arguments' RAMs and of the module's own.
#include "rtl/access_pins.h"
#include "support/number.h"
#include "support/text.h"

static MemoryId memory_of(const Generator *generator, NodeId access) {
  return graph_node(generator->graph, access)->attribute;
}

static Net add_pin(Generator *generator, const Ram *ram, const char *role, SignalKind kind,
                   uint32_t width) {
  return add_signal_of(generator, ram->memory.name ? ram->memory.name : "ram", kind, PART_MEMORY,
                       width, text_format(generator->arena, "%s%u", role, ram->ports.count));
}

static Pins add_ram_port(Generator *generator, Ram *ram, NodeVector accesses) {
  bool reads = false, writes = false;
  FOR_EACH (access, accesses)
    *(node_opcode(generator->graph, *access) == OP_LOAD ? &reads : &writes) = true;
  generator->builder.location = ram->memory.location;
  RamPort port = {
      .address = add_pin(generator, ram, "address", SIGNAL_WIRE, index_width(ram->memory.length))};
  if (writes || ram->style == RAM_BLOCK)
    port.enable = add_pin(generator, ram, "ce", SIGNAL_WIRE, 1);
  if (writes) {
    port.write_enable = reads ? add_pin(generator, ram, "we", SIGNAL_WIRE, 1)
                              : build_bit(&generator->builder, true);
    port.write_data = add_pin(generator, ram, "d", SIGNAL_WIRE, ram->memory.width);
  }
  if (reads)
    port.read_data = add_pin(generator, ram, "q", SIGNAL_DRIVEN, ram->memory.width);
  PUSH(generator->netlist->arena, &ram->ports, port);
  return (Pins){{[PORT_ADDRESS] = port.address,
                 [PORT_ENABLE] = port.enable,
                 [PORT_WRITE_ENABLE] = reads ? port.write_enable : NO_NODE,
                 [PORT_WRITE_DATA] = port.write_data,
                 [PORT_READ_DATA] = port.read_data}};
}

Pins memory_port_pins(Generator *generator, uint32_t *ram_of, RamShape shape, NodeVector accesses,
                      uint32_t number) {
  Netlist *netlist = generator->netlist;
  MemoryId id = memory_of(generator, accesses.items[0]);
  const Memory *memory = graph_memory(generator->graph, id);
  if (shape.style == RAM_EXTERNAL)
    return generator->argument_pins[memory->argument][number];
  if (!ram_of[id]) {
    PUSH(netlist->arena, &netlist->rams,
         (Ram){.memory = *memory,
               .style = shape.style,
               .is_in_luts = shape.is_in_luts,
               .output_registers = shape.output_registers});
    ram_of[id] = netlist->rams.count;
  }
  return add_ram_port(generator, &netlist->rams.items[ram_of[id] - 1], accesses);
}

static void declare_port(Generator *generator, uint32_t *ram_of, NodeVector accesses,
                         uint32_t number) {
  RamShape shape = generator->schedule->allocation.rams[memory_of(generator, accesses.items[0])];
  Pins pins = memory_port_pins(generator, ram_of, shape, accesses, number);
  FOR_EACH (access, accesses)
    if (node_opcode(generator->graph, *access) == OP_LOAD)
      generator->nets[*access] = pins.of_role[PORT_READ_DATA];
  PUSH(generator->arena, &generator->memory_ports, (MemoryPort){pins, accesses});
}

void declare_memories(Generator *generator) {
  const Graph *graph = generator->graph;
  uint32_t *ram_of = NEW_ARRAY(generator->arena, uint32_t, graph->memories.count);
  FOR_EACH (unit, generator->binding->units)
    if (unit->operations.count && node_is_access(graph, unit->operations.items[0]))
      declare_port(generator, ram_of, unit->operations, unit->number);
  FOR_EACH (block, graph->blocks)
    FOR_EACH (node, block->nodes)
      if (node_opcode(graph, *node) == OP_LOAD && !generator->binding->unit_of[*node] &&
          !node_channel(graph, *node))
        declare_port(generator, ram_of, (NodeVector){node, 1, 1}, 0);
}

// A RAM's output registers advance only while it is enabled.
static void add_waiting_steps(const Generator *generator, NodeId load, NodeVector *enables) {
  BlockId block = graph_node(generator->graph, load)->block;
  uint32_t end =
      MIN(ready_step(generator->schedule, load), generator->schedule->blocks[block].length);
  for (uint32_t step = generator->schedule->nodes[load].start + 1; step < end; step++)
    PUSH(generator->arena, enables, generator->active[block][step]);
}

static void connect_port(Generator *generator, const MemoryPort *port) {
  Netlist *netlist = generator->netlist;
  const Net *pins = port->pins.of_role;
  NodeVector enables = {0}, writes = {0};
  FOR_EACH (access, port->accesses) {
    Net is_active = active_net(generator, *access), index = operand_net(generator, *access, INDEX);
    generator->builder.location = graph_node(generator->graph, *access)->location;
    index = build_resize(&generator->builder, index, node_width(netlist->logic, pins[PORT_ADDRESS]),
                         false);
    feed(generator, *access, pins[PORT_ADDRESS], (Assignment){is_active, index});
    PUSH(generator->arena, &enables, happens(generator, *access));
    note_feed(generator, (Feed){*access, pins[PORT_ENABLE], NO_NODE});
    if (node_opcode(generator->graph, *access) == OP_STORE) {
      feed(generator, *access, pins[PORT_WRITE_DATA],
           (Assignment){is_active, operand_net(generator, *access, STORED_VALUE)});
      PUSH(generator->arena, &writes, LAST(enables));
      note_feed(generator, (Feed){*access, pins[PORT_WRITE_ENABLE], NO_NODE});
    } else {
      add_waiting_steps(generator, *access, &enables);
    }
  }
  if (pins[PORT_ENABLE])
    drive(generator, pins[PORT_ENABLE], any_of(generator, enables));
  if (pins[PORT_WRITE_ENABLE])
    drive(generator, pins[PORT_WRITE_ENABLE], any_of(generator, writes));
}

void connect_memories(Generator *generator) {
  FOR_EACH (port, generator->memory_ports)
    connect_port(generator, port);
}
