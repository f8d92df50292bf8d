// RAMs and ROMs as arrays, in the forms from which synthesis infers block RAM or LUTs.
#include "rtl/verilog_module.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>

enum {
  // Yosys takes quadratic time over one `initial` block, so none sets more words than this.
  WORDS_PER_INITIAL = 128,
  SHORTEST_LOOP = 8,
  MOST_CHUNKS = 1000,
  FULL_LINE = 88, // leaves room for the indent and for a longer word
};

typedef struct {
  Module *module;
  const Memory *memory;
  const char *name;
  uint32_t low, width; // the bits of each word that it holds
} Array;

static Bits initial_word(const Array *array, uint64_t index) {
  Bits word = memory_initial_word(array->memory, index);
  return bits_resize(bits_shift_right(word, array->low, false), array->width, false);
}

static const char *claim_suffixed(const Array *array, const char *suffix) {
  Module *module = array->module;
  return module_claim_name(module, text_format(module->arena, "%s_%s", array->name, suffix));
}

static void print_zero_loop(const Array *array, const char *first, const char *end) {
  Module *module = array->module;
  if (!module->word_counter)
    module->word_counter = module_claim_name(module, "word");
  const char *word = module->word_counter;
  print_line(module, "initial begin : %s", claim_suffixed(array, "zeros"));
  module->depth++;
  print_line(module, "integer %s;", word);
  print_line(module, "for (%s = %s; %s < %s; %s = %s + 1)", word, first, word, end, word, word);
  module->depth++;
  print_line(module, "%s[%s] = %u'd0;", array->name, word, array->width);
  module->depth -= 2;
  print_line(module, "end");
}

static void print_zeros(const Array *array, uint64_t first, uint64_t end) {
  Module *module = array->module;
  uint64_t chunks = (end - first) / WORDS_PER_INITIAL;
  if (chunks > 1) {
    // Verilator unrolls only so many turns of one generate loop.
    uint64_t size = MAX(WORDS_PER_INITIAL, divide_up(end - first, MOST_CHUNKS));
    uint64_t stop = end - ((end - first) % size);
    const char *base = module_claim_name(module, "base");
    print_line(module, "genvar %s;", base);
    print_line(module,
               "generate for (%s = %" PRIu64 "; %s < %" PRIu64 "; %s = %s + %" PRIu64
               ") begin : %s",
               base, first, base, stop, base, base, size, claim_suffixed(array, "chunk"));
    module->depth++;
    print_zero_loop(array, base, text_format(module->arena, "%s + %" PRIu64, base, size));
    module->depth--;
    print_line(module, "end endgenerate");
    first = stop;
  }
  if (first < end)
    print_zero_loop(array, text_format(module->arena, "%" PRIu64, first),
                    text_format(module->arena, "%" PRIu64, end));
}

static void print_words(const Array *array, uint64_t first, uint64_t end) {
  Module *module = array->module;
  print_line(module, "initial begin");
  module->depth++;
  for (uint64_t index = first; index < end; index++) {
    uint32_t start = module->line.count;
    put(module, "%s%s[%" PRIu64 "] = ", start ? " " : "", array->name, index);
    put_number(module, initial_word(array, index), NUMBER_SIGNED);
    put(module, ";");
    if (index + 1 == end || (2 * module->line.count) - start > FULL_LINE)
      end_line(module);
  }
  module->depth--;
  print_line(module, "end");
}

// Where the run of zero words that starts at `index` ends.
static uint64_t skip_zeros(const Memory *memory, uint64_t index) {
  if (!memory->contents)
    return memory->length;
  while (index < memory->length && bits_is_zero(memory_initial_word(memory, index)))
    index++;
  return index;
}

// No two statements set the same word, since `initial` blocks run in any order.
static void print_contents(const Array *array) {
  const Memory *memory = array->memory;
  for (uint64_t first = 0, end; first < memory->length; first = end) {
    end = skip_zeros(memory, first);
    if (end - first >= SHORTEST_LOOP) {
      print_zeros(array, first, end);
      continue;
    }
    while (end < memory->length && end - first < WORDS_PER_INITIAL) {
      uint64_t zeros = skip_zeros(memory, end) - end;
      if (zeros >= WORDS_PER_INITIAL / 4)
        break;
      end += MAX(zeros, 1);
    }
    print_words(array, first, end);
  }
}

// Without no_rw_check, Yosys adds logic to settle what a read of a word being written gives.
// Without nomem2reg, it warns of a RAM that is written only at constant addresses.
static const char *style_attribute(const Ram *ram) {
  bool is_written = false;
  FOR_EACH (port, ram->ports)
    is_written |= port->write_data != NO_NODE;
  if (ram->style == RAM_DISTRIBUTED || ram->is_in_luts)
    return is_written ? "ram_style = \"distributed\", nomem2reg" : "rom_style = \"logic\"";
  return is_written ? "ram_style = \"block\", no_rw_check, nomem2reg" : "rom_style = \"block\"";
}

static void print_declaration(const Array *array, const Ram *ram, uint64_t length) {
  put(array->module, "(* %s *) reg ", style_attribute(ram));
  put_range(array->module, array->width);
  print_line(array->module, "%s [0:%" PRIu64 "];", array->name, length - 1);
}

static void print_array(const Array *array, const Ram *ram) {
  Module *module = array->module;
  uint64_t length = ram->memory.length, addresses = UINT64_C(1) << index_width(length);
  if (length == addresses) {
    print_declaration(array, ram, length);
    return;
  }
  print_directive(module, "`ifdef SYNTHESIS");
  print_declaration(array, ram, length);
  print_directive(module, "`else");
  end_line_with(module, "Spare words keep a read past the end from giving X.", NOWHERE);
  print_declaration(array, ram, addresses);
  print_zero_loop(array, text_format(module->arena, "%" PRIu64, length),
                  text_format(module->arena, "%" PRIu64, addresses));
  print_directive(module, "`endif");
}

// Yosys would join a writer of even words and one of odd words into one port twice as wide. That
// takes more blocks, and is miswired at 72 bits. It does not see through two inversions.
static void put_word(const Array *array, const RamPort *port, bool is_second_writer) {
  put(array->module, is_second_writer ? "%s[~(~" : "%s[", array->name);
  (is_second_writer ? put_operand : put_value)(array->module, port->address);
  put(array->module, is_second_writer ? ")]" : "]");
}

static void put_written_bits(const Array *array, const RamPort *port) {
  if (array->width == array->memory->width)
    put_value(array->module, port->write_data);
  else
    put_bits(array->module, source_of(array->module, port->write_data), array->low, array->width);
}

static void put_guard(Module *module, NodeId condition) {
  if (!condition || node_is_value(module->logic, condition, 1))
    return;
  put(module, "if (");
  put_value(module, condition);
  put(module, ") ");
}

// The registers that a word passes before the port's own.
static StringVector declare_stages(const Array *array, uint32_t count) {
  Module *module = array->module;
  StringVector stages = {0};
  while (stages.count < count) {
    PUSH(module->arena, &stages, claim_suffixed(array, "stage"));
    put(module, "reg ");
    put_range(module, array->width);
    print_line(module, "%s;", LAST(stages));
    print_directive(module, "`ifndef SYNTHESIS");
    print_line(module, "initial %s = %u'd0;", LAST(stages), array->width);
    print_directive(module, "`endif");
  }
  return stages;
}

// The start of an assignment to one of the stages or, after the last, to the port's register.
static void put_stage(const Array *array, const RamPort *port, StringVector stages,
                      uint32_t stage) {
  Module *module = array->module;
  put(module, "%s",
      stage < stages.count ? stages.items[stage] : module->nets[port->read_data].name);
  if (stage == stages.count && array->width != array->memory->width)
    put(module, "[%u:%u]", array->low + array->width - 1, array->low);
  put(module, " <= ");
}

// `keep` stops Yosys from making a shift register of them, whose enable it would drop.
static void print_later_stages(const Array *array, const RamPort *port, StringVector stages) {
  Module *module = array->module;
  for (uint32_t stage = 1; stage <= stages.count; stage++) {
    put(module, "(* keep *) ");
    put_clock_edge(module);
    put(module, " ");
    put_guard(module, port->enable);
    put_stage(array, port, stages, stage);
    print_line(module, "%s;", stages.items[stage - 1]);
  }
}

// Each port has an `always` block of its own, so that Yosys gives neither writer priority.
static void print_port(const Array *array, const Ram *ram, const RamPort *port,
                       bool is_second_writer) {
  Module *module = array->module;
  const char *read_data = module->nets[port->read_data].name;
  bool has_clocked_read = read_data && ram->style == RAM_BLOCK;
  StringVector stages = declare_stages(array, has_clocked_read ? ram->output_registers : 0);
  if (port->write_data || has_clocked_read) {
    put_clock_edge(module);
    put(module, " ");
    put_guard(module, port->enable);
    print_line(module, "begin");
    module->depth++;
    if (port->write_data) {
      put_guard(module, port->write_enable);
      put_word(array, port, is_second_writer);
      put(module, " <= ");
      put_written_bits(array, port);
      print_line(module, ";");
    }
    if (has_clocked_read) {
      put_stage(array, port, stages, 0);
      put_word(array, port, is_second_writer);
      print_line(module, ";");
    }
    module->depth--;
    print_line(module, "end");
    print_later_stages(array, port, stages);
  }
  if (read_data && !has_clocked_read) {
    put(module, "assign %s = ", read_data);
    put_word(array, port, is_second_writer);
    print_line(module, ";");
  }
}

// The block RAM of iCE40 has no initial output, and Yosys would add a gate for each bit to give
// one.
// An output that may never be enabled keeps its value there too, lest it have no driver.
static void print_first_reads(Module *module, const Ram *ram) {
  FOR_EACH (port, ram->ports) {
    const char *name = module->nets[port->read_data].name;
    if (!name)
      continue;
    bool may_be_idle = port->enable && !node_is_value(module->logic, port->enable, 1) &&
                       module->nets[source_of(module, port->enable)].may_fold;
    if (!may_be_idle)
      print_directive(module, "`ifndef SYNTHESIS");
    print_line(module, "initial %s = %u'd0;", name, ram->memory.width);
    if (!may_be_idle)
      print_directive(module, "`endif");
  }
}

static void print_slice(const Array *array, const Ram *ram) {
  print_array(array, ram);
  print_contents(array);
  bool has_writer = false;
  FOR_EACH (port, ram->ports) {
    print_port(array, ram, port, has_writer && port->write_data);
    has_writer |= port->write_data != NO_NODE;
  }
}

void print_ram(Module *module, const Ram *ram) {
  const Memory *memory = &ram->memory;
  const char *wish = memory->name ? memory->name : "memory";
  long start = stream_offset(module);
  new_paragraph(module);
  end_line_with(module,
                text_format(module->arena, "%s: %" PRIu64 " x %u bits in %s", wish, memory->length,
                            memory->width,
                            ram->style == RAM_BLOCK && !ram->is_in_luts ? "block RAM" : "LUTs"),
                memory->location);
  uint32_t step = ram->slice_width ? ram->slice_width : memory->width;
  for (uint32_t low = 0; low < memory->width; low += step)
    print_slice(&(Array){module, memory, module_claim_name(module, wish), low,
                         MIN(step, memory->width - low)},
                ram);
  if (ram->style == RAM_BLOCK)
    print_first_reads(module, ram);
  index_lines_since(module, ram_live_output(ram, module->is_live), start);
}
