// Yosys flattens its own models of the cells into the netlist. That folds their parameters away,
// which makes simulation cheap, and spares the simulators Yosys's dialect. Only the block RAMs that
// it has no behaviour for stay instances, of the models in rtl_templates/.
#include "sim/mapped_design.h"

#include "support/embedded.h"
#include "support/file.h"
#include "support/text.h"
#include "synth/yosys.h"

static void write_models(Arena *arena, const char *family, const char *directory) {
  OutputSet *outputs = outputs_begin(arena, directory);
  fputs(embedded_text(text_format(arena, "hls/sim/runtime/flatten_%s.v", family)),
        outputs_add(outputs, "flatten.v"));
  const char *rams = embedded_text(text_format(arena, "rtl_templates/cells_%s.v", family));
  fprintf(outputs_add(outputs, "cells.v"), "%s%s", rams ? rams : "",
          rams ? embedded_text("rtl_templates/cell_ram.v") : "");
  outputs_commit(outputs);
}

// What the netlist leaves undefined becomes zero, as in a bitstream. An X would spread through
// LUTs that do not depend on it.
static void flatten(Arena *arena, const char *family, const char *module, const char *directory) {
  yosys_run(arena, directory, "flatten",
            text_format(arena,
                        "read_verilog netlist.v\n"
                        "setundef -zero -params\n"
                        "%s"
                        "read_verilog -defer -overwrite flatten.v\n"
                        "hierarchy -top %s\n"
                        "proc\n"
                        "opt_expr -keepdc\n"
                        "opt_clean -purge\n"
                        "memory_collect\n"
                        "flatten\n"
                        "setundef -zero -undriven -init\n"
                        "opt_expr\n"
                        "splitnets -driver\n"
                        "opt_clean -purge\n"
                        "write_verilog -noattr netlist_flat.v",
                        embedded_text(text_format(arena, "hls/sim/runtime/flatten_%s.ys", family)),
                        module),
            "netlist_flat.v");
}

const char *write_mapped_design(Arena *arena, const Simulation *simulation, const char *directory) {
  const Library *library = simulation->settings->library;
  const char *module = simulation->program->graph->interface->module;
  FamilyTools family = family_load(arena, library);
  printf("synthesising the netlist for %s\n", family.name);
  fflush(stdout);
  yosys_map(arena, directory, library, module, text_format(arena, "../%s.v", module),
            "write_verilog -noattr", "netlist.v");
  write_models(arena, family.name, directory);
  flatten(arena, family.name, module, directory);
  return "netlist_flat.v cells.v";
}
