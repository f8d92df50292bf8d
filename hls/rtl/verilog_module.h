// What the files of the Verilog printer share.
//
// Every net is unsigned, and every expression is as wide by Verilog's own rules as its node, with
// extensions spelled out. An expression therefore means the same wherever it is inlined. Products,
// quotients and arithmetic shifts break that rule, so they stand only at the root of an assignment.
#pragma once

#include "rtl/verilog.h"

#include <stdio.h>

enum {
  WIDEST_SHIFT_AMOUNT = 32,    // that Verilator takes
  WIDEST_SIGNED_PRODUCT = 512, // likewise; its quotients have the same limit
};

typedef enum {
  SECTION_CONTROLLER,
  SECTION_DATAPATH,
  SECTION_UNITS,
  SECTION_MEMORIES,
  SECTION_INTERFACE,
  SECTION_COUNT,
} SectionKind;

// In the order of the file: each kind for each of the netlist's groups, and then for its ports.
typedef uint32_t Section;

// How one node of the logic is printed.
typedef struct {
  NodeId source;    // the node that stands for it: itself, unless it only passes its operand on
  const char *name; // NULL where it is written out at each use
  Section section;  // the first that needs it
  bool may_fold;    // whether a linter might find that it is constant
  uint64_t *read;   // the bits of its name that the text has read so far; NULL for none
} NodeText;

typedef struct {
  FILE *stream;
  Arena *arena;
  const Netlist *netlist;
  const Graph *logic;
  const bool *is_live;
  NodeText *nets;
  StringMap names;          // one more than the suffixes tried, for each name that is taken
  const char *word_counter; // of the loops that clear memories, once one needs it
  VECTOR(char) line;
  uint32_t depth; // of indentation
  bool owes_blank_line;
  VerilogIndex *index;    // or NULL
  uint32_t open_passages; // at its end, which last until this line does
} Module;

static inline NodeId source_of(const Module *module, NodeId id) { return module->nets[id].source; }
static inline NodeId source_operand(const Module *module, NodeId id, uint32_t index) {
  return source_of(module, node_operand(module->logic, id, index));
}

// verilog_plan.c

// Fills in `nets`.
void module_plan(Module *module);
// A legal name that nothing else in the module has.
const char *module_claim_name(Module *module, const char *wish);
Section section_count(const Module *module);
Section signal_section(const Module *module, const Signal *signal);
// Of one that is live.
Section ram_section(const Module *module, const Ram *ram);
Section instance_section(const Module *module, const Instance *instance);

// verilog_folding.c

// Fills in `may_fold`.
void module_find_folding(Module *module);

// verilog_line.c

void put(Module *module, const char *format, ...) PRINTF_LIKE(2);
// `[7:0] `, or nothing for one bit.
void put_range(Module *module, uint32_t width);
// Prints what has been put, wrapped if it is long.
void end_line(Module *module);
// The same with a comment, of any text or NULL, and of a place in the source if that is known.
void end_line_with(Module *module, const char *comment, Location location);
void print_line(Module *module, const char *format, ...) PRINTF_LIKE(2);
// A line that is not indented.
void print_directive(Module *module, const char *text);
// Enters the line that is being put in the index.
void index_line(Module *module, NodeId node, NodeId value);
// Enters all that was printed since `stream_offset` gave that start.
void index_lines_since(Module *module, NodeId node, long start);
long stream_offset(const Module *module);
// Leaves a blank line before the next, however often it is asked for.
void new_paragraph(Module *module);

// verilog_expression.c

typedef enum { NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_MASK } NumberStyle;

void put_number(Module *module, Bits value, NumberStyle style);
// Of a node that has a name.
void put_bits(Module *module, NodeId id, uint32_t low, uint32_t width);
// A node's value: bare, or fit to be an operand of `?:`, or of any operator.
void put_value(Module *module, NodeId id);
void put_arm(Module *module, NodeId id);
void put_operand(Module *module, NodeId id);
// The wire of a node that has a name.
void print_wire(Module *module, NodeId id);

// verilog_divide.c

// The wire of a quotient or remainder, whose operands have names.
void print_division(Module *module, NodeId id);

// verilog_signal.c

typedef VECTOR(const Signal *) SignalVector;

// Whether the signal is assigned in an `always` block of print_registers.
bool signal_is_clocked(const Signal *signal);
void print_assignment(Module *module, const Signal *signal);
// At power-up: a register's reset value if it has one, or else zero.
Bits signal_initial_value(const Module *module, const Signal *signal);
void put_clock_edge(Module *module);
// Of those of the signals that are clocked.
void print_registers(Module *module, SignalVector signals);

// verilog_ram.c

void print_ram(Module *module, const Ram *ram);

// verilog_instance.c

void print_instance(Module *module, const Instance *instance);
// The modules that the live instances need, once each.
void print_templates(Module *module);
