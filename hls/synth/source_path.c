// From a path of mapped nets back to the source. A mapped net keeps, among its aliases, the name of
// each wire of the Verilog that it equals, and the printer knows where those wires come from.
#include "rtl/verilog_module.h"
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
} Origins;

static json_t *wire_bits(const Origins *origins, const char *name) {
  return json_object_get(json_object_get(origins->wires, name), "bits");
}

// Where wires share a bit, the first to be added names it.
static void add_origin(Origins *origins, const char *name, Location location) {
  if (!location.file || !location.line)
    return;
  Arena *arena = origins->arena;
  PUSH(arena, &origins->steps, (PathStep){name, location});
  json_t *bits = wire_bits(origins, text_format(arena, "%s%s", origins->prefix, name)), *bit;
  size_t index;
  json_array_foreach (bits, index, bit) {
    uint32_t *step = map_slot(arena, &origins->step_of_bit, (uint64_t)json_integer_value(bit));
    if (json_is_integer(bit) && !*step)
      *step = origins->steps.count;
  }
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
  add_wires(&origins, job->design->netlist);
  add_ports(&origins, job->interface);
  SourcePath steps = {0};
  FOR_EACH (net, path->nets)
    extend(&origins, &steps, *net);
  FOR_EACH (net, path->ends)
    if (extend(&origins, &steps, *net))
      break;
  return steps;
}
