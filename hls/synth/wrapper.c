// The host shares one port of each RAM with the design, and has it while the design is idle.
#include "ir/outer_ports.h"
#include "support/embedded.h"
#include "support/map.h"
#include "support/text.h"
#include "synth/integration.h"
#include "synth/ports.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_ARRAY = 1 << 24, ROLE_COUNT = PORT_READ_DATA + 1 };

static const char *const pin_names[ROLE_COUNT] = {[PORT_ADDRESS] = "address",
                                                  [PORT_ENABLE] = "ce",
                                                  [PORT_WRITE_ENABLE] = "we",
                                                  [PORT_WRITE_DATA] = "d",
                                                  [PORT_READ_DATA] = "q"};

typedef struct {
  const Argument *argument;
  const char *design_pins[ARRAY_PORTS][ROLE_COUNT]; // NULL for those that a const array lacks
  const char *host_pins[ROLE_COUNT];
  uint32_t host_side;
  bool is_banked;
} Array;

typedef struct {
  Arena *arena;
  FILE *stream;
  const Netlist *netlist; // the top
  bool has_idle_port;
  StringMap names, may_be_set; // the latter has the core's outputs that are not always zero
  StringMap is_array_port;
  VECTOR(Array) arrays;
} Wrapper;

static const char *claim_name(Wrapper *wrapper, const char *name) {
  while (string_map_get(&wrapper->names, name))
    name = text_format(wrapper->arena, "%s_r", name);
  *string_map_slot(wrapper->arena, &wrapper->names, name) = true;
  return name;
}

static uint32_t pin_width(const Argument *argument, PortRole role) {
  if (role == PORT_ADDRESS)
    return argument_address_width(argument);
  return role == PORT_ENABLE || role == PORT_WRITE_ENABLE ? 1 : argument->type.width;
}

static bool may_write(const Wrapper *wrapper, const Array *array, uint32_t side) {
  const char *name = array->design_pins[side][PORT_WRITE_ENABLE];
  return name && string_map_get(&wrapper->may_be_set, name);
}

static void note_ports(Wrapper *wrapper, const Netlist *core) {
  FOR_EACH (port, wrapper->netlist->signals)
    if (port->is_port)
      *string_map_slot(wrapper->arena, &wrapper->names, port->name) = true;
  FOR_EACH (signal, core->signals)
    FOR_EACH (assignment, signal->assignments)
      if (signal->is_port && !node_is_value(core->logic, assignment->value, 0))
        *string_map_slot(wrapper->arena, &wrapper->may_be_set, signal->name) = true;
}

static Array describe_array(Wrapper *wrapper, const Argument *argument, const Library *library) {
  if (!argument->length)
    fail_at(argument->location,
            "--wrapper cannot size a RAM for `%s`\ndeclare its length, as in %s[256]",
            argument->name, argument->name);
  if (argument->length > LONGEST_ARRAY)
    fail_at(argument->location,
            "--wrapper holds at most %d words, and `%s` has %" PRIu64 "\n"
            "connect its ports to a memory of your own",
            LONGEST_ARRAY, argument->name, argument->length);
  Array array = {.argument = argument};
  PortVector ports = argument_ports(wrapper->arena, argument);
  FOR_EACH (port, ports) {
    array.design_pins[port->ram_port][port->role] = port->name;
    *string_map_slot(wrapper->arena, &wrapper->is_array_port, port->name) = true;
  }
  for (PortRole role = PORT_ADDRESS; role <= PORT_READ_DATA; role++)
    array.host_pins[role] = claim_name(
        wrapper, text_format(wrapper->arena, "%s_host_%s", argument->port, pin_names[role]));
  // The host joins a port that writes anyway, so that it adds no write port.
  bool writes[ARRAY_PORTS] = {may_write(wrapper, &array, 0), may_write(wrapper, &array, 1)};
  array.host_side = writes[1] && !writes[0];
  array.is_banked = writes[0] && writes[1] && !library->has_true_dual_port_ram;
  if (array.is_banked)
    warn_at(argument->location,
            "`%s` is written on two ports, and a block RAM of %s has one that writes\n"
            "the wrapper spends two banks and %" PRIu64 " flip-flops on it",
            argument->name, library->name, argument->length);
  return array;
}

static void print_port(const Wrapper *wrapper, const char *name, uint32_t width, bool is_input) {
  fprintf(wrapper->stream, "%s\n  %s ", strcmp(name, "ap_clk") == 0 ? "" : ",",
          is_input ? "input " : "output");
  print_wire_declaration(wrapper->stream, name, width);
}

static void print_declarations(const Wrapper *wrapper) {
  const Netlist *netlist = wrapper->netlist;
  FILE *stream = wrapper->stream;
  fprintf(stream, "module %s_wrapper (", netlist->module);
  FOR_EACH (port, netlist->signals)
    if (port->is_port && !string_map_get(&wrapper->is_array_port, port->name))
      print_port(wrapper, port->name, node_width(netlist->logic, port->node),
                 port->kind == SIGNAL_INPUT);
  FOR_EACH (array, wrapper->arrays)
    for (PortRole role = PORT_ADDRESS; role <= PORT_READ_DATA; role++)
      print_port(wrapper, array->host_pins[role], pin_width(array->argument, role),
                 role != PORT_READ_DATA);
  fprintf(stream, "\n);\n");
  FOR_EACH (port, netlist->signals)
    if (port->is_port && string_map_get(&wrapper->is_array_port, port->name)) {
      fputs("  ", stream);
      print_wire_declaration(stream, port->name, node_width(netlist->logic, port->node));
      fputs(";\n", stream);
    }
}

// Returns the wire for the RAM's own output, which a longer latency puts registers behind.
static const char *print_read_delay(Wrapper *wrapper, const Array *array, uint32_t side) {
  const char *later = array->design_pins[side][PORT_READ_DATA];
  uint32_t top = array->argument->type.width - 1;
  for (uint32_t stage = argument_read_latency(array->argument); later && --stage;) {
    const char *stem =
        text_format(wrapper->arena, "%s_%u", array->design_pins[side][PORT_READ_DATA], stage);
    const char *earlier = claim_name(wrapper, stem);
    const char *held = claim_name(wrapper, text_format(wrapper->arena, "%s_held", stem));
    fprintf(wrapper->stream,
            "\n  wire [%u:0] %s;\n  reg [%u:0] %s;\n  initial %s = 0;\n"
            "  (* keep *) always @(posedge ap_clk) if (%s) %s <= %s;\n  assign %s = %s;\n",
            top, earlier, top, held, held, array->design_pins[side][PORT_ENABLE], held, earlier,
            later, held);
    later = earlier;
  }
  if (later)
    return later;
  const char *unused =
      claim_name(wrapper, text_format(wrapper->arena, "%s_unused", array->argument->port));
  fprintf(wrapper->stream, "\n  wire [%u:0] %s;\n", top, unused);
  return unused;
}

static void print_ram(Wrapper *wrapper, const Array *array) {
  const Argument *argument = array->argument;
  Arena *arena = wrapper->arena;
  const char *outputs[ARRAY_PORTS];
  for (uint32_t side = 0; side < ARRAY_PORTS; side++)
    outputs[side] = print_read_delay(wrapper, array, side);
  const char *is_hosts = wrapper->has_idle_port ? "ap_idle" : array->host_pins[PORT_ENABLE];
  fprintf(wrapper->stream,
          "\n  %s_%s_ram #(.WIDTH(%u), .LENGTH(%" PRIu64 "), .ADDRESS_WIDTH(%u)) %s (\n"
          "    .clock(ap_clk)",
          wrapper->netlist->module, array->is_banked ? "banked" : "argument", argument->type.width,
          argument->length, argument_address_width(argument),
          claim_name(wrapper, text_format(arena, "%s_ram", argument->port)));
  for (uint32_t side = 0; side < ARRAY_PORTS; side++)
    for (PortRole role = PORT_ADDRESS; role <= PORT_READ_DATA; role++) {
      const char *value = role == PORT_READ_DATA ? outputs[side] : array->design_pins[side][role];
      if (!value)
        value = text_format(arena, "%u'd0", pin_width(argument, role));
      if (side == array->host_side && role != PORT_READ_DATA)
        value = text_format(arena, "%s ? %s : %s", is_hosts, array->host_pins[role], value);
      fprintf(wrapper->stream, ",\n    .%s%u(%s)", pin_names[role], side, value);
    }
  fprintf(wrapper->stream, "\n  );\n  assign %s = %s;\n", array->host_pins[PORT_READ_DATA],
          outputs[array->host_side]);
}

// With the design's name in place of each `weft`.
static void print_helper(const Wrapper *wrapper, const char *path) {
  const char *text = embedded_text(path);
  fputc('\n', wrapper->stream);
  for (const char *mark; (mark = strstr(text, "weft_")); text = mark + strlen("weft"))
    fprintf(wrapper->stream, "%.*s%s", (int)(mark - text), text, wrapper->netlist->module);
  fputs(text, wrapper->stream);
}

void wrapper_print(Arena *arena, FILE *stream, const Design *design, const Library *library) {
  const Netlist *netlist = design_top(design);
  Wrapper wrapper = {.arena = arena,
                     .stream = stream,
                     .netlist = netlist,
                     .has_idle_port = interface_has_control_ports(design->graph->interface)};
  note_ports(&wrapper, design->netlist);
  bool has_banks = false;
  FOR_EACH (argument, design->graph->interface->arguments)
    if (argument_is_outer_ram(argument)) {
      PUSH(arena, &wrapper.arrays, describe_array(&wrapper, argument, library));
      has_banks |= LAST(wrapper.arrays).is_banked;
    }

  fprintf(stream,
          "// Generated by weft: %s, with a RAM for each array argument.\n"
          "// A host port works while the design is idle, and its q comes the cycle after its ce.\n"
          "// verilator lint_off SYMRSVDWORD\n",
          netlist->module);
  print_declarations(&wrapper);
  fputc('\n', stream);
  print_design_instance(stream, netlist, claim_name(&wrapper, "ap_instance"));
  FOR_EACH (array, wrapper.arrays)
    print_ram(&wrapper, array);
  fprintf(stream, "endmodule\n// verilator lint_on SYMRSVDWORD\n");
  if (wrapper.arrays.count)
    print_helper(&wrapper, "hls/synth/runtime/argument_ram.v");
  if (has_banks)
    print_helper(&wrapper, "hls/synth/runtime/banked_ram.v");
}
