// What the parts of a design cost, worked out from a library's measurements.
#pragma once

#include "ir/graph.h"
#include "tech/library.h"

// The classes of function unit that users can limit.
typedef enum { UNIT_NONE, UNIT_ALU, UNIT_MUL, UNIT_DIV, UNIT_ROUTINE, UNIT_CLASS_COUNT } UnitClass;

extern const char *const unit_class_names[UNIT_CLASS_COUNT];

// A function unit's shape.
typedef struct {
  Opcode opcode;
  uint32_t width, left_width, right_width;
  bool has_constant; // on the right
} Operator;

Operator operator_of(const Graph *graph, NodeId node);
// What reports and the Verilog call the kind of unit that runs a node: its routine, or its class.
const char *unit_kind_name(const Graph *graph, NodeId node, UnitClass unit_class);
// UNIT_NONE for wiring, and for logic that synthesis merges into whatever is next to it.
UnitClass operator_class(const Library *library, Operator shape);
// Plain logic if that fits the budget, else the shallowest pipelined version that does, else the
// fastest that there is. A unit with a latency, dividers aside, is built as that logic with one
// register on each operand and the rest on its result.
Cost operator_cost(const Library *library, Operator shape, Picoseconds budget);

// Any function of so many inputs, for each bit.
Cost logic_cost(const Library *library, uint32_t inputs, uint32_t width);
Area register_area(const Library *library, uint32_t bits);

// How rtl_templates/ builds a `divmod`: an iterative divider, or one that takes operands every
// cycle.
typedef struct {
  Cost cost;
  uint32_t bits_per_cycle;
} DividerPlan;

DividerPlan divider_plan(const Library *library, Operator shape, Picoseconds budget,
                         bool is_pipelined);

// Chooses one of `inputs` words by one-hot selects. One input is free.
Cost multiplexer_cost(const Library *library, uint32_t inputs, uint32_t width);

typedef enum {
  RAM_EXTERNAL,    // an argument's; it has delays and no area
  RAM_BLOCK,       // reads take a cycle
  RAM_DISTRIBUTED, // in LUTs, with at most one write port and reads that are plain logic
} RamStyle;

typedef struct {
  RamStyle style;
  uint32_t width;
  uint64_t length;
  uint32_t read_ports, write_ports, shared_ports; // shared ones do both; a ROM has only read ports
  bool is_in_luts;           // though it has the ports and the clocked reads of a block RAM
  uint32_t output_registers; // of a block RAM, beyond its own
} RamShape;

// The area of the whole memory, and the timing of a read. `input_delay` also serves for a write.
Cost ram_cost(const Library *library, RamShape shape);

// The costs of a graph's pure nodes where they stand. Synthesis packs neighbouring logic into the
// same LUTs and lets one carry chain start before the last has ended, so chains are faster and
// smaller than the sum of their parts.
typedef struct {
  Cost *of_node; // zero for leaves, wiring, effects and exits
  struct Packing *packing;
} GraphCosts;

GraphCosts graph_costs(Arena *arena, const Graph *graph, const Library *library,
                       Picoseconds budget);
// How much sooner than the end of its operand a node may be taken to start, if both are in one
// cycle. It is at most the delay of either, and sees through wiring.
Picoseconds graph_costs_overlap(const GraphCosts *costs, NodeId node, uint32_t operand);
// Whether an operand is a sum that must keep its own carry chain, though synthesis would merge it.
bool graph_costs_ends_sum(const GraphCosts *costs, NodeId node, uint32_t operand);
// Whether a node is the adder of a DSP block.
bool graph_costs_adds_in_block(const GraphCosts *costs, NodeId node);
