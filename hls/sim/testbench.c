// Writes the part of the testbench that depends on the ports: a model from rtl_templates/ on each
// argument, and what `set` and `expect` mean for it. Names have prefixes, so that none can clash.
#include "sim/testbench.h"

#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

#define MODEL_CONTROL ".ap_clk(ap_clk), .ap_rst(ap_rst), .in_call(in_call), .call(call)"

enum { SHORTEST_NAME_LENGTH = 16, MEMBER_NAME_LENGTH = 48, NOISE_WIDTH = 32 };

// An argument or the result, as the testbench sees it.
typedef struct {
  const Argument *argument;
  PortVector ports;
  uint64_t depth; // in elements
  bool is_result;
} Model;

typedef VECTOR(Model) ModelVector;

static const Port *find_port(const Model *model, PortRole role, uint32_t ram_port) {
  FOR_EACH (port, model->ports)
    if (port->role == role && port->ram_port == ram_port)
      return port;
  return NULL;
}

static ModelVector make_models(Arena *arena, const Interface *interface,
                               const Recording *recording) {
  ModelVector models = {0};
  FOR_EACH (argument, interface->arguments) {
    uint64_t depth = MAX(argument->length, 1);
    FOR_EACH (call, recording->calls)
      depth = MAX(depth, (*call)[models.count].count);
    PUSH(arena, &models,
         (Model){.argument = argument, .ports = argument_ports(arena, argument), .depth = depth});
  }
  if (interface->result.width == 0)
    return models;
  Argument *result = NEW(arena, Argument);
  *result = (Argument){.port = RESULT_NAME, .type = interface->result, .is_written = true};
  PUSH(arena, &models, (Model){.argument = result, .depth = 1, .is_result = true});
  PUSH(arena, &LAST(models).ports,
       (Port){.name = RESULT_NAME,
              .role = PORT_OUTPUT,
              .width = result->type.width,
              .is_output = true});
  return models;
}

static void write_opening(FILE *out, const Interface *interface, ModelVector models) {
  uint32_t width = 1;
  size_t name_length = SHORTEST_NAME_LENGTH;
  FOR_EACH (model, models) {
    width = MAX(width, model->argument->type.width);
    name_length = MAX(name_length, strlen(model->argument->port) + 1);
  }
  fprintf(out,
          "// Replays the calls in vectors.txt against %s, and holds it to the port protocol.\n"
          "// Run it with `make icarus` or `make verilator`.\n"
          "`timescale 1ns / 1ns\n"
          "`ifdef VERILATOR\n"
          "module weft_sim_testbench (input wire ap_clk);  // main.cpp turns the clock\n"
          "`else\n"
          "module weft_sim_testbench;\n"
          "  reg ap_clk;\n"
          "  always #5 ap_clk = ap_clk !== 1'b1;\n"
          "`endif\n"
          "  wire ap_rst, ap_start, ap_done, ap_idle, ap_ready, ap_error, in_call;\n"
          "  wire [31:0] call;\n\n"
          "  weft_sim_control control (\n"
          "    " MODEL_CONTROL ",\n"
          "    .ap_start(ap_start), .ap_done(ap_done), .ap_idle(ap_idle), .ap_ready(ap_ready),\n"
          "    .ap_error(ap_error));\n"
          "  weft_sim_vectors #(.WIDTH(%u), .NAME_LENGTH(%zu)) vectors (.call(call));\n",
          interface->module, width, name_length);
}

static void write_ram(FILE *out, const Model *model) {
  static const struct {
    PortRole role;
    const char *pin;
  } pins[] = {{PORT_ADDRESS, "address"},
              {PORT_ENABLE, "ce"},
              {PORT_WRITE_ENABLE, "we"},
              {PORT_WRITE_DATA, "d"},
              {PORT_READ_DATA, "q"}};
  const Argument *argument = model->argument;
  fprintf(out,
          "  weft_sim_ram #(.NAME(\"%s\"), .WIDTH(%u), .ADDRESS_WIDTH(%u), .DEPTH(%" PRIu64
          ")) ram_%s (\n    " MODEL_CONTROL,
          argument->port, argument->type.width, argument_address_width(argument), model->depth,
          argument->port);
  for (uint32_t side = 0; side < ARRAY_PORTS; side++)
    for (size_t index = 0; index < COUNT_OF(pins); index++) {
      const Port *port = find_port(model, pins[index].role, side);
      fprintf(out, ",%s.%s%u(", index ? " " : "\n    ", pins[index].pin, side);
      if (port)
        fprintf(out, "dut_%s)", port->name);
      else
        fprintf(out, "%u'd0)", pins[index].role == PORT_WRITE_DATA ? argument->type.width : 1);
    }
  fputs(");\n", out);
}

static void write_output(FILE *out, const Model *model) {
  const char *valid = model->is_result ? "ap_done" : find_port(model, PORT_VALID, 0)->name;
  fprintf(out,
          "  weft_sim_output #(.VALID_NAME(\"%s\"), .WIDTH(%u)) output_%s (\n"
          "    " MODEL_CONTROL ",\n    .valid(%s%s), .data(dut_%s));\n",
          valid, model->argument->type.width, model->argument->port, model->is_result ? "" : "dut_",
          valid, find_port(model, PORT_OUTPUT, 0)->name);
}

static void write_model(FILE *out, const Model *model) {
  fputc('\n', out);
  FOR_EACH (port, model->ports) {
    fputs(port->role == PORT_INPUT ? "  reg " : "  wire ", out);
    if (port->width > 1)
      fprintf(out, "[%u:0] ", port->width - 1);
    fprintf(out, "dut_%s%s;\n", port->name, port->role == PORT_INPUT ? " = 0" : "");
  }
  if (model->argument->kind == ARGUMENT_ARRAY)
    write_ram(out, model);
  else if (model->argument->is_written)
    write_output(out, model);
}

static void write_design(FILE *out, const Interface *interface, ModelVector models) {
  fprintf(out,
          "\n  %s dut (\n"
          "    .ap_clk(ap_clk), .ap_rst(ap_rst), .ap_start(ap_start),\n"
          "    .ap_done(ap_done), .ap_idle(ap_idle), .ap_ready(ap_ready)",
          interface->module);
  FOR_EACH (model, models)
    FOR_EACH (port, model->ports)
      fprintf(out, ",\n    .%s(dut_%s)", port->name, port->name);
  fputs(interface->may_fail ? ",\n    .ap_error(ap_error));\n" : ");\n  assign ap_error = 0;\n",
        out);
  fputs("\n"
        "  /* verilator tracing_off */\n"
        "  reg [8*1000-1:0] waveform;\n"
        "  /* verilator tracing_on */\n"
        "  initial\n"
        "    if ($value$plusargs(\"vcd=%s\", waveform)) begin\n"
        "      $dumpfile(waveform);\n"
        "      $dumpvars(0, dut);\n"
        "    end\n\n",
        out);
}

// Member by member, so that padding is left out.
static void write_comparisons(Arena *arena, FILE *out, const Argument *argument, const char *held) {
  fprintf(out, "        if (vectors.is_expect && %s !== vectors.value) begin\n", held);
  MemberVector members = type_members(arena, argument->type);
  FOR_EACH (member, members)
    fprintf(out, "          vectors.compare(%s, %d, \"%.*s\", %u, %u, \"%c\");\n", held,
            argument->kind == ARGUMENT_ARRAY, MEMBER_NAME_LENGTH, member->name, member->low,
            member->width,
            member->is_float    ? 'f'
            : member->is_signed ? 's'
                                : 'u');
  fputs("        end\n", out);
}

// The cases of `set` and `expect` for one model.
static void write_transfer(Arena *arena, FILE *out, const Model *model) {
  const Argument *argument = model->argument;
  const Port *input = find_port(model, PORT_INPUT, 0);
  bool is_array = argument->kind == ARGUMENT_ARRAY;
  const char *held = is_array ? text_format(arena, "ram_%s.words[vectors.index]", argument->port)
                     : argument->is_written ? text_format(arena, "output_%s.value", argument->port)
                                            : text_format(arena, "dut_%s", input->name);
  fprintf(out, "      \"%s\": begin\n        vectors.require_room(%" PRIu64 ");\n", argument->port,
          model->depth);
  write_comparisons(arena, out, argument, held);
  fprintf(out, "        if (vectors.is_set) %s = vectors.value;\n", held);
  if (is_array)
    fprintf(out, "        if (vectors.is_set) ram_%s.length = vectors.count;\n", argument->port);
  else if (input && argument->is_written)
    fprintf(out, "        if (vectors.is_set) dut_%s = vectors.value;\n", input->name);
  fputs("      end\n", out);
}

static void write_driver(Arena *arena, FILE *out, ModelVector models) {
  fputs("  // Sets or compares one value.\n"
        "  task transfer;\n"
        "    case (vectors.name)\n",
        out);
  FOR_EACH (model, models)
    write_transfer(arena, out, model);
  fputs("      default: vectors.reject(\"no such argument\");\n"
        "    endcase\n"
        "  endtask\n\n"
        "  always @(negedge ap_clk) begin\n"
        "    control.advance;\n"
        "    if (control.took_inputs) begin  // the design may no longer rely on them\n",
        out);
  FOR_EACH (model, models) {
    const Port *input = find_port(model, PORT_INPUT, 0);
    if (input)
      fprintf(out, "      dut_%s = {%" PRIu64 "{$random}};\n", input->name,
              divide_up(input->width, NOISE_WIDTH));
  }
  fputs("    end\n"
        "    while (control.is_free) begin\n"
        "      vectors.read_step;\n"
        "      if (vectors.is_end) control.end_run;\n"
        "      else if (vectors.is_call) control.start_call(vectors.maximum_cycles);\n"
        "      else transfer;\n"
        "    end\n"
        "  end\n",
        out);
}

void write_testbench(Arena *arena, FILE *out, const Interface *interface,
                     const Recording *recording) {
  ModelVector models = make_models(arena, interface, recording);
  write_opening(out, interface, models);
  FOR_EACH (model, models)
    write_model(out, model);
  write_design(out, interface, models);
  write_driver(arena, out, models);
  fputs("endmodule\n", out);
}
