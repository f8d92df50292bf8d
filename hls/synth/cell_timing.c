// Timing without a router: Yosys's `sta` adds up the cells' delays, with a block RAM's on the array
// ports, and the library's `logic_share` stands for the wires.
#include "ir/outer_ports.h"
#include "support/embedded.h"
#include "support/file.h"
#include "support/text.h"
#include "synth/job.h"
#include "synth/yosys.h"
#include "tech/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static char *run_analysis(Job *job) {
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
  return yosys_run(arena, job->directory, "time",
                   text_format(arena,
                               "%s\nread_verilog -lib -specify -overwrite cell-delays.v\n"
                               "read_json timed.json\nsta",
                               family_value(&job->family, "read_cells")));
}

// `\sum [5]` as `sum[5]`, and without the remark that may follow.
static const char *read_name(Arena *arena, const char *text) {
  text += strspn(text, " \\");
  int length = (int)strcspn(text, " ");
  const char *bit = strncmp(text + length, " [", 2) == 0 ? text + length + 1 : "";
  return text_format(arena, "%.*s%.*s", length, text, (int)strcspn(bit, " "), bit);
}

// The path is listed from its end: a cell after its arrival time, then the net that feeds it.
static SourcePath read_path(const Job *job, char *listing) {
  NetPath path = {.module = job->cells, .prefix = ""};
  StringVector backwards = {0};
  strsep(&listing, "\n");
  bool is_first = true;
  for (char *line; (line = strsep(&listing, "\n")) && *line; is_first = false) {
    char *rest;
    strtol(line, &rest, 10);
    const char *name = read_name(job->arena, rest);
    if (is_first)
      path.ends = cell_output_nets(job->arena, job->cells, name);
    PUSH(job->arena, &backwards, name); // the name of a cell is that of no net, and is passed over
  }
  FOR_EACH_REVERSE (name, backwards)
    PUSH(job->arena, &path.nets, *name);
  return source_path(job, &path);
}

void time_cells(Job *job) {
  fprintf(stderr, "timing the cells with yosys\n");
  char *log = run_analysis(job);
  if (strstr(log, "has no timing arcs") || strstr(log, "not recognised"))
    fail_at(NOWHERE, "yosys has no delays for a cell of this design\n%s/time.log names it",
            job->directory);
  Measurement *result = &job->result;
  result->timer = "yosys";
  char *listing = strstr(log, "Latest arrival time in '");
  if (!listing)
    return; // only wires
  double arrival = strtod(strstr(listing, "' is ") + strlen("' is "), NULL);
  result->logic = (Picoseconds)lround(arrival / RESOLUTION) * RESOLUTION;
  result->period = (Picoseconds)lround(result->logic / job->settings->library->tables->logic_share);
  result->path = read_path(job, listing);
}
