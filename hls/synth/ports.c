// Declarations and instances.
#include "synth/ports.h"

void print_wire_declaration(FILE *stream, const char *name, uint32_t width) {
  if (width > 1)
    fprintf(stream, "wire [%u:0] %s", width - 1, name);
  else
    fprintf(stream, "wire %s", name);
}

void print_design_instance(FILE *stream, const Netlist *netlist, const char *name) {
  const char *separator = "";
  fprintf(stream, "  %s %s (", netlist->module, name);
  FOR_EACH (port, netlist->signals)
    if (port->is_port) {
      fprintf(stream, "%s\n    .%s(%s)", separator, port->name, port->name);
      separator = ",";
    }
  fprintf(stream, "\n  );\n");
}
