// From a path of mapped nets back to the source. A mapped net keeps, among its aliases, the name of
// each wire of the Verilog that it equals, and the printer knows where those wires come from. A
// carry or DSP cell also keeps its line of the Verilog, which names the wire that it was made for.
#include "rtl/verilog_module.h"
#include "support/file.h"
#include "support/text.h"
#include "synth/job.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  Arena *arena;
  json_t *wires;
  const char *prefix;
  SourcePath steps;
  Map step_of_bit; // one more than an index into `steps`
  StringMap step_of_name;
} Origins;

static json_t *wire_bits(const Origins *origins, const char *name) {
  return json_object_get(json_object_get(origins->wires, name), "bits");
}

// The first step to claim a bit names it.
static void claim_bits(Origins *origins, json_t *bits, uint32_t step) {
  json_t *bit;
  size_t index;
  json_array_foreach (bits, index, bit) {
    uint32_t *slot =
        map_slot(origins->arena, &origins->step_of_bit, (uint64_t)json_integer_value(bit));
    if (json_is_integer(bit) && !*slot)
      *slot = step;
  }
}

static void add_origin(Origins *origins, const char *name, Location location) {
  if (!location.file || !location.line || string_map_get(&origins->step_of_name, name))
    return;
  Arena *arena = origins->arena;
  PUSH(arena, &origins->steps, (PathStep){name, location});
  *string_map_slot(arena, &origins->step_of_name, name) = origins->steps.count;
  claim_bits(origins, wire_bits(origins, text_format(arena, "%s%s", origins->prefix, name)),
             origins->steps.count);
}

static void add_wires(Origins *origins, const Netlist *netlist) {
  Module module = {.arena = origins->arena,
                   .netlist = netlist,
                   .logic = netlist->logic,
                   .is_live = netlist_find_live_nodes(origins->arena, netlist)};
  module_plan(&module);
  for (NodeId id = 1; id < netlist->logic->nodes.count; id++) {
    const Node *node = graph_node(netlist->logic, id);
    const char *name = module.nets[id].name;
    if (name)
      add_origin(origins, text_copy(origins->arena, name, strlen(name)),
                 node->opcode == OP_SIGNAL ? netlist_signal(netlist, id)->location
                                           : node->location);
  }
}

static void add_ports(Origins *origins, const Interface *interface) {
  FOR_EACH (argument, interface->arguments) {
    PortVector ports = argument_ports(origins->arena, argument);
    FOR_EACH (port, ports)
      add_origin(origins, port->name, argument->location);
  }
  add_origin(origins, "ap_return", interface->location);
}

// For each line of the Verilog, the step of the wire whose assignment it is part of.
static IndexVector find_assigned_steps(const Origins *origins, char *verilog) {
  IndexVector steps = {0};
  uint32_t step = 0;
  for (char *line; (line = strsep(&verilog, "\n"));) {
    char *end = strstr(line, " = ") ? strstr(line, " = ") : strstr(line, " <= ");
    if (end) {
      *end = '\0';
      const char *blank = strrchr(line, ' ');
      step = string_map_get(&origins->step_of_name, blank ? blank + 1 : line);
    }
    PUSH(origins->arena, &steps, step);
  }
  return steps;
}

// A cell's `src` lists places as in `TOP.v:12.3-12.9|other.v:1.1-2.2`.
static void add_cells(Origins *origins, const Job *job, json_t *cells) {
  Arena *arena = origins->arena;
  const char *module = job->interface->module, *name, *port;
  IndexVector steps = find_assigned_steps(
      origins, file_read_text(arena, text_format(arena, "%s/%s.v", job->directory, module)));
  const char *mark = text_format(arena, "|%s.v:", module);
  json_t *cell, *bits;
  json_object_foreach (cells, name, cell) {
    const char *places = member_text(json_object_get(cell, "attributes"), "src");
    const char *place = strstr(text_format(arena, "|%s", places), mark);
    size_t line = place ? strtoul(place + strlen(mark), NULL, 10) : 0;
    if (!line || line > steps.count)
      continue;
    json_object_foreach (json_object_get(cell, "connections"), port, bits)
      if (cell_port_is_output(cell, port))
        claim_bits(origins, bits, steps.items[line - 1]);
  }
}

static const PathStep *find_step(const Origins *origins, const char *net) {
  json_t *bit = json_array_get(wire_bits(origins, net), 0);
  const char *bracket = strrchr(net, '[');
  if (!bit && bracket)
    bit =
        json_array_get(wire_bits(origins, text_copy(origins->arena, net, (size_t)(bracket - net))),
                       strtoul(bracket + 1, NULL, 10));
  uint32_t step = map_get(&origins->step_of_bit, (uint64_t)json_integer_value(bit));
  return step ? &origins->steps.items[step - 1] : NULL;
}

static bool extend(const Origins *origins, SourcePath *path, const char *net) {
  const PathStep *step = find_step(origins, net);
  if (step && (!path->count || LAST(*path).name != step->name))
    PUSH(origins->arena, path, *step);
  return step;
}

SourcePath source_path(const Job *job, const NetPath *path) {
  Origins origins = {.arena = job->arena,
                     .wires = json_object_get(path->module, "netnames"),
                     .prefix = path->prefix};
  if (job->design->shell)
    origins.prefix = text_format(job->arena, "%s%s.", path->prefix, job->design->netlist->module);
  add_wires(&origins, job->design->netlist);
  add_ports(&origins, job->interface);
  add_cells(&origins, job, json_object_get(path->module, "cells"));
  SourcePath steps = {0};
  FOR_EACH (net, path->nets)
    extend(&origins, &steps, *net);
  FOR_EACH (net, path->ends)
    if (extend(&origins, &steps, *net))
      break;
  return steps;
}
