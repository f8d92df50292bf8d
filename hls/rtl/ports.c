// The module's ports, and the scalar outputs.
#include "rtl/generator.h"

static Net add_port(Generator *generator, const char *name, uint32_t width, bool is_output) {
  return netlist_add_port(generator->netlist, name, width, is_output);
}

static void add_argument_ports(Generator *generator, const Argument *argument, Pins *sides) {
  PortVector ports = argument_ports(generator->netlist->arena, argument);
  FOR_EACH (port, ports) {
    Net net = add_port(generator, port->name, port->width, port->is_output);
    sides[port->ram_port].of_role[port->role] = net;
    netlist_signal(generator->netlist, net)->is_ram_pin = argument_ram_ports(argument);
  }
}

void add_ports(Generator *generator) {
  const Interface *interface = generator->graph->interface;
  if (interface_has_clock_enable(interface))
    generator->clock_enable = add_port(generator, "ap_ce", 1, false);
  generator->start = add_port(generator, "ap_start", 1, false);
  generator->done = add_port(generator, "ap_done", 1, true);
  generator->idle = add_port(generator, "ap_idle", 1, true);
  generator->ready = add_port(generator, "ap_ready", 1, true);
  if (interface->may_fail)
    generator->error = add_port(generator, "ap_error", 1, true);
  generator->argument_pins = arena_allocate(generator->arena, interface->arguments.count,
                                            sizeof *generator->argument_pins);
  for (uint32_t index = 0; index < interface->arguments.count; index++)
    add_argument_ports(generator, &interface->arguments.items[index],
                       generator->argument_pins[index]);
  if (interface->result.width)
    generator->result = add_port(generator, "ap_return", interface->result.width, true);
}

void connect_error(Generator *generator, NodeVector failures) {
  Net has_failed = add_state(generator, "has_failed", 1, 0);
  NodeVector causes = {0};
  PUSH(generator->arena, &causes, has_failed);
  FOR_EACH (failure, failures)
    PUSH(generator->arena, &causes, *failure);
  drive(generator, has_failed, any_of(generator, causes));
  drive(generator, generator->error, has_failed);
}

static NodeVector find_failures(Generator *generator) {
  NodeVector failures = {0};
  FOR_EACH (block, generator->graph->blocks)
    FOR_EACH (node, block->nodes)
      if (node_opcode(generator->graph, *node) == OP_FAIL)
        PUSH(generator->arena, &failures, happens(generator, *node));
  return failures;
}

void connect_outputs(Generator *generator) {
  const Graph *graph = generator->graph;
  if (generator->error)
    connect_error(generator, find_failures(generator));
  NodeVector *writes = NEW_ARRAY(generator->arena, NodeVector, graph->interface->arguments.count);
  FOR_EACH (block, graph->blocks)
    FOR_EACH (node, block->nodes)
      if (node_opcode(graph, *node) == OP_OUTPUT) {
        uint32_t argument = graph_node(graph, *node)->attribute;
        PUSH(generator->arena, &writes[argument], happens(generator, *node));
        netlist_assign(generator->netlist, generator->argument_pins[argument]->of_role[PORT_OUTPUT],
                       LAST(writes[argument]), operand_net(generator, *node, OUTPUT_VALUE));
      }
  for (uint32_t argument = 0; argument < graph->interface->arguments.count; argument++)
    if (writes[argument].count)
      drive(generator, generator->argument_pins[argument]->of_role[PORT_VALID],
            any_of(generator, writes[argument]));
}
