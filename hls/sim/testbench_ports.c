// Puts a model from rtl_templates/ on the ports that an argument has for itself.
#include "sim/testbench_writer.h"
#include "support/number.h"

#include <inttypes.h>

enum { NOISE_WIDTH = 32 };

static const Port *find_ram_port(PortVector ports, PortRole role, uint32_t ram_port) {
  FOR_EACH (port, ports)
    if (port->role == role && port->ram_port == ram_port)
      return port;
  return NULL;
}

static void write_ram(Writer *writer, Model *model) {
  const Argument *argument = model->argument;
  const struct {
    PortRole role;
    const char *pin;
    uint32_t width; // of the zeros that it gets where the design lacks it
  } pins[] = {{PORT_ADDRESS, "address", argument_address_width(argument)},
              {PORT_ENABLE, "ce", 1},
              {PORT_WRITE_ENABLE, "we", 1},
              {PORT_WRITE_DATA, "d", argument->type.width},
              {PORT_READ_DATA, "q", 0}};
  PortVector ports = argument_ports(writer->arena, argument);
  fprintf(writer->out,
          "  weft_sim_ram #(.NAME(\"%s\"), .WIDTH(%u), .ADDRESS_WIDTH(%u), .DEPTH(%" PRIu64
          "), .LATENCY(%u)) ram_%s (\n    .ap_clk(ap_clk)",
          argument->port, argument->type.width, argument_address_width(argument), model->depth,
          argument_read_latency(argument), argument->port);
  for (uint32_t side = 0; side < ARRAY_PORTS; side++)
    for (size_t index = 0; index < COUNT_OF(pins); index++) {
      const Port *port = find_ram_port(ports, pins[index].role, side);
      fprintf(writer->out, ",%s.%s%u(", index ? " " : "\n    ", pins[index].pin, side);
      if (port)
        fprintf(writer->out, "dut_%s", port->name);
      else if (pins[index].width)
        fprintf(writer->out, "%u'd0", pins[index].width);
      fputc(')', writer->out);
    }
  fputs(");\n", writer->out);
  model->held = text_format(writer->arena, "ram_%s.words[vectors.index]", argument->port);
  ADD_TEXT(writer, &model->set, "%s = vectors.value;", model->held);
  ADD_TEXT(writer, &model->set, "ram_%s.length = vectors.count;", argument->port);
}

static const char *signal_or(const Writer *writer, const OuterPort *port, const char *other) {
  return port ? text_format(writer->arena, "dut_%s", port->name) : other;
}

static void write_source(Writer *writer, const Model *model) {
  const Argument *argument = model->argument;
  const OuterPort *valid = find_outer_port(model->ports, OUTER_VALID, false),
                  *ready = find_outer_port(model->ports, OUTER_READY, false);
  fprintf(
      writer->out,
      "  wire [%u:0] in_%s;\n"
      "  weft_sim_source #(.NAME(\"%s\"), .NAME_LENGTH(%u), .WIDTH(%u), .SALT(%u),\n"
      "    .HAS_VALID(%d), .HAS_READY(%d), .PULSES(%d), .IS_FIFO(%d), .IS_PROBED(%d)) source_%s (\n"
      "    .ap_clk(ap_clk), .data(in_%s), .valid(%s), .ready(%s));\n",
      argument->type.width - 1, argument->port, argument->port, writer->bench->name_length,
      argument->type.width, next_salt(writer), valid != NULL, ready != NULL,
      writer->bench->interface->control_bundle != NULL, argument_has_fifo_ports(argument),
      argument->is_probed, argument->port, argument->port, signal_or(writer, valid, ""),
      signal_or(writer, ready, "ap_ready"));
  FOR_EACH (port, model->ports)
    if (port->role == OUTER_DATA && !port->is_of_writing)
      fprintf(writer->out, "  assign dut_%s = in_%s[%u+:%u];\n", port->name, argument->port,
              port->low, port->used);
}

static void write_steady_input(Writer *writer, Model *model, const OuterPort *port) {
  ADD_TEXT(writer, &writer->after_ready, "dut_%s = {%" PRIu64 "{$random}};", port->name,
           divide_up(port->width, NOISE_WIDTH));
  model->held = signal_or(writer, port, NULL);
  ADD_TEXT(writer, &model->set, "%s = vectors.value;", model->held);
}

// Gathers the ports of a word that leaves the design in out_NAME. Returns all that must stay steady
// while it waits, and adds the bits of that to `width`.
static const char *gather_output(Writer *writer, const Model *model, uint32_t *width) {
  const char *stem = model->argument->port;
  StringVector payload = {0};
  fprintf(writer->out, "  wire [%u:0] out_%s;\n", model->argument->type.width - 1, stem);
  FOR_EACH (port, model->ports) {
    if (!port->is_of_writing || (port->role != OUTER_DATA && port->role != OUTER_END))
      continue;
    ADD_TEXT(writer, &payload, "dut_%s", port->name);
    *width += port->width;
    if (port->role == OUTER_DATA)
      fprintf(writer->out, "  assign out_%s[%u+:%u] = dut_%s;\n", stem, port->low, port->used,
              port->name);
  }
  return text_join(writer->arena, payload, ", ");
}

// Returns the condition under which out_NAME is to be taken.
static const char *write_receiver(Writer *writer, const Model *model) {
  const Argument *argument = model->argument;
  const OuterPort *valid = find_outer_port(model->ports, OUTER_VALID, true),
                  *ready = find_outer_port(model->ports, OUTER_READY, true);
  uint32_t width = 0;
  const char *payload = gather_output(writer, model, &width);
  bool is_fifo = argument_has_fifo_ports(argument);
  if (ready)
    fprintf(writer->out,
            "  weft_sim_receiver #(.NAME(\"%s\"), .WIDTH(%u), .SALT(%u), .IS_FIFO(%d), .STALLS(%d))"
            " receiver_%s (\n    .ap_clk(ap_clk), .has_room(1'b1), .may_wait(1'b%d), .valid(%s),"
            " .ready(dut_%s),\n    .payload({%s}));\n",
            (valid ? valid : ready)->name, width, next_salt(writer), is_fifo, !argument->is_probed,
            argument->port, valid && !is_fifo, signal_or(writer, valid, "1'b0"), ready->name,
            payload);
  if (valid && ready)
    return text_format(writer->arena, "dut_%s && dut_%s", valid->name, ready->name);
  return signal_or(writer, valid, "ap_done && ap_continue");
}

static void write_sink(Writer *writer, const Model *model, const char *moves) {
  const char *stem = model->argument->port;
  const Bench *bench = writer->bench;
  const OuterPort *end = find_outer_port(model->ports, OUTER_END, true);
  fprintf(
      writer->out,
      "  weft_sim_sink #(.NAME(\"%s\"), .NAME_LENGTH(%u), .WIDTH(%u), .HAS_END(%d), "
      ".IS_SAMPLED(%d)) sink_%s (\n    .ap_clk(ap_clk), .moves(%s), .data(out_%s), .is_end(%s));\n",
      stem, bench->name_length, model->argument->type.width, end != NULL, model->is_sampled, stem,
      moves, stem, signal_or(writer, end, "1'b0"));
  ADD_TEXT(writer, &writer->at_falling_edge, "if (sink_%s.has_word) %s", stem,
           comparison_text(writer, model, text_format(writer->arena, "sink_%s.vectors", stem),
                           text_format(writer->arena, "sink_%s.word", stem)));
  ADD_TEXT(writer, &writer->at_falling_edge, "sink_%s.advance;", stem);
}

static void write_output(Writer *writer, Model *model, const char *moves) {
  const char *stem = model->argument->port;
  const OuterPort *valid = find_outer_port(model->ports, OUTER_VALID, true);
  fprintf(writer->out,
          "  weft_sim_output #(.VALID_NAME(\"%s\"), .WIDTH(%u)) output_%s (\n"
          "    .ap_clk(ap_clk), .valid(%s), .data(out_%s));\n",
          valid ? valid->name : "ap_done", model->argument->type.width, stem, moves, stem);
  model->held = text_format(writer->arena, "output_%s.value", stem);
  ADD_TEXT(writer, &model->set, "%s = vectors.value;", model->held);
}

void write_port_models(Writer *writer, Model *model) {
  if (model->ports.count)
    fputc('\n', writer->out);
  const OuterPort *input = find_outer_port(model->ports, OUTER_DATA, false);
  FOR_EACH (port, model->ports)
    declare_port(writer, port->name, port->width,
                 port->role == OUTER_BASE || (port == input && !model->has_source));
  if (find_outer_port(model->ports, OUTER_RAM, false))
    write_ram(writer, model);
  if (model->has_source)
    write_source(writer, model);
  else if (input)
    write_steady_input(writer, model, input);
  if (!find_outer_port(model->ports, OUTER_DATA, true))
    return;
  const char *moves = write_receiver(writer, model);
  if (model->has_sink) {
    write_sink(writer, model, moves);
    model->held = NULL;
  } else {
    write_output(writer, model, moves);
  }
}
