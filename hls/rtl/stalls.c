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

void gate_netlist(Generator *generator) {
  generator->builder.location = NOWHERE;
  FOR_EACH (signal, generator->netlist->signals)
    if (signal->kind == SIGNAL_REGISTER)
      FOR_EACH (assignment, signal->assignments)
        assignment->condition = gated(generator, assignment->condition);
  FOR_EACH (ram, generator->netlist->rams)
    FOR_EACH (port, ram->ports)
      gate_strobe(generator, port->enable);
  gate_ports(generator);
}
