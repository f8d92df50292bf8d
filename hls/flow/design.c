// What can be done with a finished design.
#include "flow/optimized.h"
#include "flow/tasks.h"

void design_print_indexed_verilog(FILE *stream, const Design *design, VerilogIndex *index) {
  verilog_print_file(stream, design->shell, design->netlist, index);
}

void design_print_verilog(FILE *stream, const Design *design) {
  design_print_indexed_verilog(stream, design, NULL);
}

DesignParts design_parts(const Design *design) {
  return design->tasks ? (DesignParts){design->tasks->parts, design->tasks->system->tasks.count}
                       : (DesignParts){design, !design->circuit};
}

void design_destroy(Design *design) {
  for (uint32_t task = 0; design->tasks && task < design->tasks->system->tasks.count; task++)
    design_destroy(&design->tasks->parts[task]);
  if (design->shell)
    netlist_destroy(design->shell);
  netlist_destroy(design->netlist);
  if (!design->optimized || design->graph != design->optimized->graph)
    graph_destroy(design->graph);
  if (design->optimized)
    optimized_release(design->optimized);
  arena_destroy(design->arena);
}
