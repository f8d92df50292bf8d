// The clock constraint and the instantiation template.
#include "synth/integration.h"

#include "synth/ports.h"

static const char *const extensions[FAMILY_COUNT] = {
    [FAMILY_XC7] = ".xdc", [FAMILY_ECP5] = ".lpf", [FAMILY_ICE40] = ".pcf"};

const char *constraints_extension(const Library *library) {
  if (library->family == FAMILY_NONE)
    fail_usage("--constraints needs a family of FPGAs, and the target %s is of none\n"
               "use --target xc7, ecp5 or ice40, or give the library a `family` line",
               library->name);
  return extensions[library->family];
}

void constraints_print(FILE *stream, const Settings *settings) {
  double megahertz = 1e6 / settings->clock;
  fprintf(stream, "# In a larger design, name the port that drives ap_clk instead.\n");
  if (settings->library->family == FAMILY_XC7)
    fprintf(stream, "create_clock -name ap_clk -period %.3f [get_ports ap_clk]\n",
            settings->clock / 1000.0);
  else if (settings->library->family == FAMILY_ECP5)
    fprintf(stream, "FREQUENCY PORT \"ap_clk\" %.4f MHZ;\n", megahertz);
  else
    fprintf(stream, "set_frequency ap_clk %.4f\n", megahertz);
}

void instance_template_print(FILE *stream, const Netlist *netlist) {
  fprintf(stream, "  // An instance of %s, to paste into a module.\n", netlist->module);
  FOR_EACH (port, netlist->signals)
    if (port->is_port) {
      fputs("  ", stream);
      print_wire_declaration(stream, port->name, node_width(netlist->logic, port->node));
      fprintf(stream, "; // %s\n", port->kind == SIGNAL_INPUT ? "input" : "output");
    }
  fputc('\n', stream);
  print_design_instance(stream, netlist, "ap_instance");
}
