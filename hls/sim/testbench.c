// Writes the part of the testbench that depends on the design: its frame, and the driver that gives
// each step of the vectors to the model that it concerns.
#include "sim/testbench_writer.h"

#include <inttypes.h>

enum {
  MEMBER_NAME_LENGTH = 48,
  SALTS_PER_MODEL = 8,
  SETTLING_CYCLES = 4, // enough for a word to pass through an adapter
};

void declare_port(Writer *writer, const char *name, uint32_t width, bool is_register) {
  fputs(is_register ? "  reg " : "  wire ", writer->out);
  if (width > 1)
    fprintf(writer->out, "[%u:0] ", width - 1);
  fprintf(writer->out, "dut_%s%s;\n", name, is_register ? " = 0" : "");
  ADD_TEXT(writer, &writer->connections, ".%s(dut_%s)", name, name);
}

uint32_t next_salt(Writer *writer) { return writer->salt += SALTS_PER_MODEL; }

static char member_kind(const Member *member) {
  if (member->is_float)
    return 'f';
  return member->is_signed ? 's' : 'u';
}

// Member by member, so that padding is left out.
const char *comparison_text(const Writer *writer, const Model *model, const char *reader,
                            const char *found) {
  const Argument *argument = model->argument;
  StringVector lines = {0};
  ADD_TEXT(writer, &lines, "if (%s !== %s.value) begin", found, reader);
  MemberVector members = type_members(writer->arena, argument->type);
  FOR_EACH (member, members) {
    uint32_t width = carried_width(model->ports, member);
    if (width)
      ADD_TEXT(writer, &lines, "  %s.compare(%s, %d, \"%.*s\", %u, %u, \"%c\");", reader, found,
               argument->kind == ARGUMENT_ARRAY || argument->kind == ARGUMENT_STREAM,
               MEMBER_NAME_LENGTH, member->name, member->low, width, member_kind(member));
  }
  ADD_TEXT(writer, &lines, "end");
  return text_join(writer->arena, lines, "\n        ");
}

static void write_opening(const Writer *writer) {
  const Bench *bench = writer->bench;
  fprintf(writer->out,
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
          "  wire ap_rst, ap_start, ap_continue, ap_done, ap_idle, ap_ready, ap_error;\n"
          "  weft_sim_vectors #(.WIDTH(%u), .NAME_LENGTH(%u)) vectors ();\n",
          bench->interface->module, bench->width, bench->name_length);
}

// Under a register map, the processor answers the testbench's handshake in the design's place.
static void write_control(const Writer *writer) {
  const Bench *bench = writer->bench;
  bool has_ports = interface_has_control_ports(bench->interface);
  bool has_registers = !has_ports && !bench->is_free;
  fprintf(writer->out,
          "\n  weft_sim_control #(.OVERLAPS(%d), .IS_CHAIN(%d), .IS_FREE(%d), .SETTLING(%d)) "
          "control (\n"
          "    .ap_clk(ap_clk), .ap_rst(ap_rst), .ap_start(ap_start), .ap_continue(ap_continue),\n"
          "    .ap_done(ap_done), .ap_idle(ap_idle), .ap_ready(ap_ready), .ap_error(ap_error),\n"
          "    .is_working(%s), .is_quiet(%s));\n",
          bench->overlaps, has_ports && bench->interface->control == CONTROL_CHAIN, bench->is_free,
          bench->has_slaves || bench->has_probes ? SETTLING_CYCLES : 0,
          has_registers && bench->sees_inside ? "!dut.ap_idle" : "1'b1",
          writer->quiet.count ? text_join(writer->arena, writer->quiet, " && ") : "1'b1");
  if (has_registers)
    fputs("  assign {ap_ready, ap_idle} = {ap_done, !ap_start};\n", writer->out);
  if (bench->is_free)
    fputs("  assign {ap_ready, ap_done, ap_idle} = {dut.ap_ready, dut.ap_done, dut.ap_idle};\n",
          writer->out);
  if (!bench->interface->may_fail)
    fputs("  assign ap_error = 0;\n", writer->out);
}

static void write_design(const Writer *writer) {
  const Interface *interface = writer->bench->interface;
  fprintf(writer->out, "\n  %s dut (\n    .ap_clk(ap_clk), %s", interface->module,
          interface_has_axi(interface) ? ".ap_rst_n(!ap_rst)" : ".ap_rst(ap_rst)");
  if (interface_has_control_ports(interface))
    fprintf(writer->out,
            ", .ap_start(ap_start),%s\n"
            "    .ap_done(ap_done), .ap_idle(ap_idle), .ap_ready(ap_ready)",
            interface->control == CONTROL_CHAIN ? " .ap_continue(ap_continue)," : "");
  FOR_EACH (connection, writer->connections)
    fprintf(writer->out, ",\n    %s", *connection);
  fputs(interface->may_fail ? ",\n    .ap_error(ap_error));\n" : ");\n", writer->out);
  fputs("\n"
        "  /* verilator tracing_off */\n"
        "  reg [8*1000-1:0] waveform;\n"
        "  /* verilator tracing_on */\n"
        "  initial\n"
        "    if ($value$plusargs(\"vcd=%s\", waveform)) begin\n"
        "      $dumpfile(waveform);\n"
        "      $dumpvars(0, dut);\n"
        "    end\n\n",
        writer->out);
}

static void write_block(const Writer *writer, int indent, const char *condition,
                        StringVector statements) {
  if (!statements.count)
    return;
  fprintf(writer->out, "%*sif (%s) begin\n", indent, "", condition);
  FOR_EACH (statement, statements)
    fprintf(writer->out, "%*s  %s\n", indent, "", *statement);
  fprintf(writer->out, "%*send\n", indent, "");
}

// Sources and sinks read their words for themselves.
static void write_transfer(const Writer *writer, const Model *model) {
  enum { INDENT = 8 };
  fprintf(writer->out, "      \"%s\": begin\n", model->argument->port);
  if (!argument_is_queued(model->argument))
    fprintf(writer->out, "        vectors.require_room(%" PRIu64 ");\n", model->depth);
  if (model->held)
    fprintf(writer->out, "        if (vectors.is_expect) %s\n",
            comparison_text(writer, model, "vectors", model->held));
  write_block(writer, INDENT, "vectors.is_set", model->set);
  write_block(writer, INDENT, "vectors.is_use", model->use);
  fputs("      end\n", writer->out);
}

static void write_driver(const Writer *writer) {
  enum { INDENT = 4 };
  fputs("  // Sets or compares one value.\n"
        "  task transfer;\n"
        "    case (vectors.name)\n",
        writer->out);
  FOR_EACH (model, writer->bench->models)
    write_transfer(writer, model);
  fputs("      default: vectors.reject(\"no such argument\");\n"
        "    endcase\n"
        "  endtask\n\n"
        "  always @(negedge ap_clk) begin\n",
        writer->out);
  FOR_EACH (statement, writer->at_falling_edge)
    fprintf(writer->out, "    %s\n", *statement);
  fputs("    control.advance;\n"
        "    if (control.starts_over) vectors.rewind;\n",
        writer->out);
  write_block(writer, INDENT, "control.took_inputs", writer->after_ready);
  fputs("    while (control.is_free) begin\n"
        "      vectors.read_step;\n"
        "      if (vectors.is_end) control.end_run;\n"
        "      else if (vectors.is_call) control.start_call(vectors.maximum_cycles);\n"
        "      else transfer;\n"
        "    end\n"
        "  end\n",
        writer->out);
}

void write_testbench(FILE *out, Bench *bench) {
  Writer writer = {.arena = bench->arena, .out = out, .bench = bench};
  write_opening(&writer);
  FOR_EACH (model, bench->models)
    write_port_models(&writer, model);
  FOR_EACH (master, bench->masters)
    write_memory(&writer, master);
  SlaveVector slaves = interface_slaves(bench->arena, bench->interface);
  FOR_EACH (slave, slaves)
    write_processor(&writer, slave);
  write_control(&writer);
  write_design(&writer);
  if (bench->watch)
    fputs(bench->watch, out);
  write_driver(&writer);
  fputs("endmodule\n", out);
}
