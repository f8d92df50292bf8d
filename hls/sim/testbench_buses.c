// Puts a memory on each AXI master and a processor on each AXI4-Lite slave, and says where in them
// each argument lies.
#include "sim/testbench_writer.h"
#include "support/number.h"

#include <fnmatch.h>
#include <inttypes.h>

enum { WORD_SIZE = SLAVE_DATA_WIDTH / 8 };

static Model *model_of(const Writer *writer, const Argument *argument) {
  Bench *bench = writer->bench;
  return argument ? &bench->models.items[argument - bench->interface->arguments.items]
                  : &LAST(bench->models);
}

static void declare_bus(Writer *writer, BusPortVector ports) {
  fputc('\n', writer->out);
  FOR_EACH (port, ports)
    declare_port(writer, port->name, port->width, false);
}

// Ends an instance. The models have no pins for what only describes a request.
static void connect_bus(const Writer *writer, BusPortVector ports) {
  FOR_EACH (port, ports)
    if (fnmatch("@(A[RW]|W)@(ID|LOCK|CACHE|PROT|QOS|REGION|USER)", port->signal, FNM_EXTMATCH) != 0)
      fprintf(writer->out, ",\n    .%s(dut_%s)", port->signal, port->name);
  fputs(");\n", writer->out);
}

static const char *storage_name(const Writer *writer, const Argument *argument) {
  return text_format(writer->arena, "memory_%s.storage", argument->attachment.master_bundle);
}

static void place_array(Writer *writer, const Argument *argument, uint32_t array, uint64_t start) {
  Model *model = model_of(writer, argument);
  const char *storage = storage_name(writer, argument);
  ADD_TEXT(writer, &model->set,
           "if (vectors.index == 0) %s.place(%u, %" PRIu64 ", %u, vectors.count, %d, %d);", storage,
           array, start, argument->type.size, argument->is_written,
           argument->attachment.base == BASE_ZERO);
  ADD_TEXT(writer, &model->set, "%s.set_element(%u, vectors.index, vectors.value);", storage,
           array);
  ADD_TEXT(writer, &model->use, "%s.limit(%u, vectors.index, vectors.value);", storage, array);
  model->held = text_format(writer->arena, "%s.element(%u, vectors.index)", storage, array);
  const char *base = text_format(writer->arena, "%s.base[%u]", storage, array);
  fprintf(writer->out, "  reg [%u:0] base_%s;\n", MASTER_ADDRESS_WIDTH - 1, argument->port);
  ADD_TEXT(writer, &model->set, "base_%s = %s;", argument->port, base);
  const OuterPort *port = find_outer_port(model->ports, OUTER_BASE, false);
  if (port) {
    ADD_TEXT(writer, &model->set, "dut_%s = base_%s;", port->name, argument->port);
    ADD_TEXT(writer, &writer->after_ready, "dut_%s = {2{$random}};", port->name);
  }
}

void write_memory(Writer *writer, const Master *master) {
  BusPortVector ports = master_ports(writer->arena, master->bundle, master->data_width);
  declare_bus(writer, ports);
  uint64_t size = 0;
  for (uint32_t array = 0; array < master->arguments.count; array++) {
    const Argument *argument = master->arguments.items[array];
    place_array(writer, argument, array, size);
    size += model_of(writer, argument)->depth * argument->type.size;
  }
  fprintf(writer->out,
          "  weft_sim_axi_memory #(.NAME(\"m_axi_%s\"), .WIDTH(%u), .ARRAYS(%u), .SIZE(%" PRIu64
          "), .LATENCY(%u),\n    .SALT(%u)) memory_%s (\n    .ap_clk(ap_clk)",
          master->bundle, master->data_width, master->arguments.count, size, master_latency(master),
          next_salt(writer), master->bundle);
  connect_bus(writer, ports);
}

typedef struct {
  const char *name;     // of the instance
  uint64_t writes;      // the most before one call
  uint32_t watched;     // bytes read after each call
  StringVector watches; // the statements that ask for them
} Processor;

// Returns where they begin among the watched bytes.
static uint32_t watch(Writer *writer, Processor *processor, uint32_t offset, uint32_t size) {
  uint32_t words = (uint32_t)divide_up(size, WORD_SIZE), position = processor->watched;
  ADD_TEXT(writer, &processor->watches, "%s.watch('h%x, %u);", processor->name, offset, words);
  processor->watched += words * WORD_SIZE;
  return position;
}

static void map_window(Writer *writer, Processor *processor, const MappedArgument *entry,
                       Model *model) {
  ADD_TEXT(writer, &model->set,
           "if (vectors.count != 0) %s.set_bytes('h%x + vectors.index * %u, %u, vectors.value);",
           processor->name, entry->offset, entry->stride, entry->stride);
  processor->writes += model->depth * divide_up(entry->stride, WORD_SIZE);
  if (entry->argument->is_written)
    model->held =
        text_format(writer->arena, "%s.result(%u + vectors.index * %u, %u)", processor->name,
                    watch(writer, processor, entry->offset, (uint32_t)model->depth * entry->stride),
                    entry->stride, entry->stride);
}

// Unless its valid flag is set, an output is what it was before the call.
static void map_output(Writer *writer, Processor *processor, const MappedArgument *entry,
                       Model *model) {
  const char *stem = model->argument->port;
  uint32_t value = watch(writer, processor, entry->offset, entry->size),
           flag = watch(writer, processor, register_valid_offset(entry), WORD_SIZE);
  fprintf(writer->out, "  reg [%u:0] before_%s;\n", entry->width - 1, stem);
  ADD_TEXT(writer, &model->set, "before_%s = vectors.value;", stem);
  model->held =
      text_format(writer->arena, "(%s.results[%u][0] ? %s.result(%u, %u) : before_%s)",
                  processor->name, flag / WORD_SIZE, processor->name, value, entry->size, stem);
}

static void map_register(Writer *writer, Processor *processor, const MappedArgument *entry) {
  Model *model = model_of(writer, entry->argument);
  if (entry->kind == REGISTER_WINDOW) {
    map_window(writer, processor, entry, model);
  } else if (entry->kind == REGISTER_OUTPUT) {
    map_output(writer, processor, entry, model);
  } else if (entry->kind == REGISTER_RESULT) {
    model->held = text_format(writer->arena, "%s.result(%u, %u)", processor->name,
                              watch(writer, processor, entry->offset, entry->size), entry->size);
  } else {
    ADD_TEXT(writer, &model->set, "if (vectors.index == 0) %s.set_bytes('h%x, %u, %s);",
             processor->name, entry->offset, entry->size,
             entry->kind == REGISTER_BASE ? text_format(writer->arena, "base_%s", entry->name)
                                          : "vectors.value");
    processor->writes += entry->size / WORD_SIZE;
  }
}

void write_processor(Writer *writer, const Slave *slave) {
  BusPortVector ports = slave_ports(writer->arena, slave->bundle, slave->address_width);
  declare_bus(writer, ports);
  Processor processor = {.name = text_format(writer->arena, "processor_%s", slave->bundle)};
  FOR_EACH (entry, slave->registers)
    map_register(writer, &processor, entry);
  if (slave->has_control)
    declare_port(writer, "interrupt", 1, false);
  fprintf(writer->out,
          "  weft_sim_processor #(.NAME(\"s_axi_%s\"), .ADDRESS_WIDTH(%u), .WRITES(%" PRIu64
          "), .READS(%u), .WIDTH(%u),\n    .HAS_CONTROL(%d), .IS_CHAIN(%d), .SALT(%u)) %s (\n"
          "    .ap_clk(ap_clk), .is_quiet(), .interrupt(%s), .saw_done(%s)",
          slave->bundle, slave->address_width, processor.writes + 1,
          (processor.watched / WORD_SIZE) + 1,
          MAX(writer->bench->width, (uint32_t)MASTER_ADDRESS_WIDTH), slave->has_control,
          writer->bench->interface->control == CONTROL_CHAIN, next_salt(writer), processor.name,
          slave->has_control ? "dut_interrupt" : "1'b0", slave->has_control ? "ap_done" : "");
  connect_bus(writer, ports);
  if (processor.watches.count)
    fprintf(writer->out,
            "  always @(negedge ap_clk)\n    if (%s.read_count == 0) begin\n      %s\n    end\n",
            processor.name, text_join(writer->arena, processor.watches, "\n      "));
  ADD_TEXT(writer, &writer->quiet, "%s.is_quiet", processor.name);
}
