// Gives a finished netlist one enable, so that nothing else has to know of stalls. A RAM holds its
// output while it is not enabled, so a cycle in which the enable is low leaves no trace.
#include "rtl/generator.h"

static Net gated(Generator *generator, Net condition) {
  return build_and(&generator->builder, condition, generator->advances);
}

// A strobe is a wire with one value, or none.
static void gate_strobe(Generator *generator, Net strobe) {
  if (!strobe)
    return;
  FOR_EACH (assignment, netlist_signal(generator->netlist, strobe)->assignments)
    assignment->value = gated(generator, assignment->value);
}

static void gate_ports(Generator *generator) {
  static const PortRole strobes[] = {PORT_VALID, PORT_ENABLE, PORT_WRITE_ENABLE,
                                     PORT_TAKE,  PORT_PUT,    PORT_REQUEST_PUT};
  gate_strobe(generator, generator->ready);
  gate_strobe(generator, generator->done);
  for (uint32_t argument = 0; argument < generator->graph->interface->arguments.count; argument++)
    for (uint32_t side = 0; side < ARRAY_PORTS; side++)
      for (size_t index = 0; index < COUNT_OF(strobes); index++)
        gate_strobe(generator, generator->argument_pins[argument][side].of_role[strobes[index]]);
}

void gate_state(Generator *generator, uint32_t first_signal, uint32_t first_ram) {
  const Netlist *netlist = generator->netlist;
  for (uint32_t index = first_signal; index < netlist->signals.count; index++)
    if (netlist->signals.items[index].kind == SIGNAL_REGISTER)
      FOR_EACH (assignment, netlist->signals.items[index].assignments)
        assignment->condition = gated(generator, assignment->condition);
  for (uint32_t index = first_ram; index < netlist->rams.count; index++)
    FOR_EACH (port, netlist->rams.items[index].ports)
      gate_strobe(generator, port->enable);
}

void gate_netlist(Generator *generator) {
  generator->builder.location = NOWHERE;
  gate_state(generator, 0, 0);
  gate_ports(generator);
}
