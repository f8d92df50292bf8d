// Reads a small file of rtl_templates/ into a netlist, so that its logic is written once. The
// Verilog shows an instance; the estimates and the built-in simulator see gates and flip-flops.
//
// It knows parameters, `wire`, `reg`, `assign`, and for each register
//     always @(posedge ap_clk) if (ap_rst) NAME <= CONSTANT; else if (ENABLE) NAME <= VALUE;
// An operation is as wide as its wider operand, whatever it is assigned to.
#pragma once

#include "rtl/generator.h"

// A net for each bit of the port, the lowest first. An output's are wires that nothing drives yet,
// or NO_NODE to have them made.
typedef struct {
  const char *port;
  Net *bits;
} TemplatePin;

// Both lists end with a zeroed item, and the first may be NULL. ap_clk, ap_rst and ap_ce connect
// themselves. The name lasts as long as the netlist.
void lay_template(Generator *generator, const char *template, const char *name,
                  const InstanceParameter *parameters, const TemplatePin *pins);
// The same for any text, as an instance that has no connections yet. Returns the place where the
// text could not be read, or NULL.
const char *lay_module_text(Generator *generator, const char *text, Instance instance,
                            const TemplatePin *pins);
