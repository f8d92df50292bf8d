// A top level with two pins, whatever the design's ports. Array ports meet block RAMs, and all
// others registers, so that every path is timed from one clock edge to the next.
#include "ir/outer_ports.h"
#include "support/embedded.h"
#include "support/map.h"
#include "support/number.h"
#include "support/text.h"
#include "synth/job.h"

#include <string.h>

enum { BLOCK_WIDTH = 16 }; // of weft_harness_block

typedef struct {
  Job *job;
  FILE *stream;
  StringMap needs_no_register; // by the name of the port
  double spare_blocks;
  StringVector without_ram; // array ports for which no block is left
} Harness;

static void print_ram(const Harness *harness, const Argument *array, const char *const *names) {
  fprintf(harness->stream,
          "  weft_harness_ram #(%u, %u) ram_%s (.clock(clock), .enable(port_%s), "
          ".address(port_%s), .q(port_%s), ",
          array->type.width, argument_address_width(array), names[PORT_READ_DATA],
          names[PORT_ENABLE], names[PORT_ADDRESS], names[PORT_READ_DATA]);
  if (array->is_written)
    fprintf(harness->stream, ".write(port_%s), .d(port_%s));\n", names[PORT_WRITE_ENABLE],
            names[PORT_WRITE_DATA]);
  else
    fprintf(harness->stream, ".write(1'b0), .d(%u'd0));\n", array->type.width);
}

static void serve_array_port(Harness *harness, const Argument *array, uint32_t side) {
  Arena *arena = harness->job->arena;
  const char *names[PORT_READ_DATA + 1] = {0};
  PortVector ports = argument_ports(arena, array);
  FOR_EACH (port, ports)
    if (port->ram_port == side)
      names[port->role] = port->name;
  json_t *enable = json_array_get(cells_port_bits(harness->job, names[PORT_ENABLE]), 0);
  double blocks = (double)divide_up(array->type.width, BLOCK_WIDTH);
  if (json_is_string(enable) && strcmp(json_string_value(enable), "1") != 0) {
    fprintf(harness->stream, "  assign port_%s = 0;\n", names[PORT_READ_DATA]);
  } else if (blocks <= harness->spare_blocks) {
    harness->spare_blocks -= blocks;
    print_ram(harness, array, names);
  } else {
    PUSH(arena, &harness->without_ram, text_format(arena, "port %u of %s", side, array->name));
    return;
  }
  FOR_EACH (port, ports)
    if (port->ram_port == side)
      *string_map_slot(arena, &harness->needs_no_register, port->name) = true;
}

static void print_design(const Job *job, FILE *stream) {
  json_t *ports = json_object_get(job->cells, "ports"), *port;
  const char *name, *separator = "";
  json_object_foreach (ports, name, port) {
    fprintf(stream, "  wire [%zu:0] port_%s;\n", json_array_size(cells_port_bits(job, name)) - 1,
            name);
  }
  fprintf(stream, "  assign port_ap_clk = clock;\n  %s " HARNESS_INSTANCE " (",
          job->interface->module);
  json_object_foreach (ports, name, port) {
    fprintf(stream, "%s\n    .%s(port_%s)", separator, name, name);
    separator = ",";
  }
  fprintf(stream, "\n  );\n");
}

static void print_registers(const Harness *harness) {
  const Job *job = harness->job;
  const char *name, *serial = "serial";
  json_t *port;
  json_object_foreach (json_object_get(job->cells, "ports"), name, port) {
    size_t width = json_array_size(cells_port_bits(job, name));
    if (string_map_get(&harness->needs_no_register, name))
      continue;
    if (strcmp(member_text(port, "direction"), "input") == 0) {
      fprintf(harness->stream,
              "  weft_harness_source #(%zu) to_%s (.clock(clock), .serial(%s), .q(port_%s));\n",
              width, name, serial, name);
      serial = text_format(job->arena, "port_%s[%zu]", name, width - 1);
    } else {
      fprintf(harness->stream,
              "  weft_harness_registers #(%zu) from_%s (.clock(clock), .d(port_%s), .q());\n",
              width, name, name);
    }
  }
}

void harness_print(Job *job, FILE *stream) {
  Arena *arena = job->arena;
  Harness harness = {.job = job,
                     .stream = stream,
                     .spare_blocks =
                         job->settings->library->device.capacity.bram - job->result.area.bram};
  fprintf(stream, "%s\n%s\nmodule %s_harness (input clock, input serial);\n",
          embedded_text("hls/synth/runtime/harness.v"),
          embedded_text(text_format(arena, "hls/synth/runtime/%s_harness.v", job->family.name)),
          job->interface->module);
  print_design(job, stream);
  *string_map_slot(arena, &harness.needs_no_register, "ap_clk") = true;
  FOR_EACH (argument, job->interface->arguments)
    for (uint32_t side = 0; argument_is_outer_ram(argument) && side < argument_ram_ports(argument);
         side++)
      serve_array_port(&harness, argument, side);
  print_registers(&harness);
  fprintf(stream, "endmodule\n");
  if (harness.without_ram.count)
    PUSH(arena, &job->result.notes,
         text_format(arena, "no block RAM is left for %s; registers stood in",
                     text_join(arena, harness.without_ram, ", ")));
}
