// Timing without a router: Yosys's `sta` adds up the cells' delays, with a block RAM's on the array
// ports, and the library's `logic_share` stands for the wires.
#include "ir/outer_ports.h"
#include "support/embedded.h"
#include "support/file.h"
#include "support/text.h"
#include "synth/job.h"
#include "synth/tool_logs.h"
#include "synth/yosys.h"
#include "tech/table.h"

#include <math.h>

enum { RESOLUTION = 10 }; // picoseconds, to which a path is rounded

static void replace_port_by_ram(Job *job, const Port *port) {
  json_t *bit;
  size_t index;
  json_array_foreach (cells_port_bits(job, port->name), index, bit) {
    json_object_set_new(
        json_object_get(job->cells, "cells"),
        text_format(job->arena, "%s.ram%zu", port->name, index),
        json_pack("{sss{sOs[O]}}", "type", port->is_output ? "weft_ram_input" : "weft_ram_output",
                  "connections", "clock", cells_port_bits(job, "ap_clk"), "pin", bit));
  }
  json_object_del(json_object_get(job->cells, "ports"), port->name);
}

// Returns the log.
static const char *run_analysis(Job *job) {
  Arena *arena = job->arena;
  FOR_EACH (argument, job->interface->arguments) {
    PortVector ports = argument_ports(arena, argument);
    FOR_EACH (port, ports)
      if (argument_is_outer_ram(argument))
        replace_port_by_ram(job, port);
  }
  OutputSet *outputs = outputs_begin(arena, job->directory);
  json_t *design = json_pack("{s{sO}}", "modules", job->interface->module, job->cells);
  json_dumpf(design, outputs_add(outputs, "timed.json"), JSON_COMPACT);
  json_decref(design);
  fputs(embedded_text(text_format(arena, "hls/synth/runtime/%s_delays.v", job->family.name)),
        outputs_add(outputs, "cell-delays.v"));
  outputs_commit(outputs);
  yosys_run(arena, job->directory, "time",
            text_format(arena,
                        "%s\nread_verilog -lib -specify -overwrite cell-delays.v\n"
                        "read_json timed.json\nsta",
                        family_value(&job->family, "read_cells")),
            NULL);
  return file_read_text(arena, path_join(arena, job->directory, "time.log"));
}

void time_cells(Job *job) {
  fprintf(stderr, "timing the cells with yosys\n");
  CellTiming timing = read_cell_timing(job->arena, run_analysis(job));
  if (timing.lacks_delays)
    fail_at(NOWHERE, "yosys has no delays for a cell of this design\n%s/time.log names it",
            job->directory);
  Measurement *result = &job->result;
  result->timer = "yosys";
  if (!timing.names.count)
    return;
  result->logic = (Picoseconds)lround(timing.arrival / RESOLUTION) * RESOLUTION;
  result->period = (Picoseconds)lround(result->logic / job->settings->library->tables->logic_share);
  // The name of a cell is that of no net, and is passed over.
  NetPath path = {job->cells, "", timing.names,
                  cell_output_nets(job->arena, job->cells, LAST(timing.names))};
  result->path = source_path(job, &path);
}
