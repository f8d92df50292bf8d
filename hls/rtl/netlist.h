// A module's hardware: named signals, the logic between them, RAMs and instances of templates.
// The logic is a graph of one block whose leaves are constants and signals, so the IR's builder,
// evaluator and costs serve here too. Everything is clocked by ap_clk.
#pragma once

#include "ir/builder.h"
#include "tech/cost.h"

typedef enum {
  SIGNAL_INPUT,
  SIGNAL_WIRE,     // the value of the assignment whose condition is set; of any, if none is
  SIGNAL_REGISTER, // takes that value at the clock edge, and holds if no condition is set
  SIGNAL_DRIVEN,   // by a RAM or an instance
} SignalKind;

// What a signal is for, which groups it in the Verilog and in reports.
typedef enum { PART_INTERFACE, PART_CONTROLLER, PART_DATAPATH, PART_UNIT, PART_MEMORY } Part;

// Up to so many assignments are printed, and so priced, as a chain of choices, of which Yosys makes
// the least. More are an OR of masked values.
enum { LONGEST_CHAIN = 4 };

typedef struct {
  NodeId condition, value;
} Assignment;

typedef struct {
  SignalKind kind;
  Part part;
  bool is_port;        // an output unless it is a SIGNAL_INPUT; ports keep their names and order
  bool is_ram_pin;     // a port that has the timing of a RAM outside
  const char *name;    // for others only a wish: the printer makes it legal and unique
  const char *comment; // or NULL
  const char *owner;   // the unit or RAM that it is part of, or NULL
  Location location;
  NodeId node;              // that reads it
  NodeId reset;             // the constant that ap_rst gives a register, or NO_NODE
  bool survives_reset;      // that constant is only its value at configuration
  bool stays_in_flip_flops; // synthesis must not make it part of a shift register
  // At most one condition is set at a time. Without assignments the signal is zero.
  VECTOR(Assignment) assignments;
} Signal;

// A port that reads, writes or does both. What it does not use is NO_NODE.
typedef struct {
  NodeId enable; // a distributed RAM reads without one
  NodeId address, write_enable, write_data;
  NodeId read_data; // a driven signal; from a block RAM, the cycle after `enable`
} RamPort;

// Addresses have index_width(length) bits. A read of the word that is being written may give
// anything from a block RAM, and gives the old word from a distributed one. No read gives X.
typedef struct {
  Memory memory;
  RamStyle style;
  VECTOR(RamPort) ports;
  bool is_in_luts;           // as RamShape has it
  uint32_t output_registers; // that a word passes after the first, each time its port is enabled
  uint32_t slice_width; // a wider block RAM is printed as several, side by side; zero for no limit
} Ram;

typedef struct {
  const char *name;
  uint32_t value;
} InstanceParameter;

typedef struct {
  const char *port;
  NodeId node; // for an output, a driven signal
  bool is_output;
} Connection;

// Of the module weft_TEMPLATE in rtl_templates/TEMPLATE.v, which is printed as TOP_TEMPLATE.
typedef struct {
  const char *template, *name;
  VECTOR(InstanceParameter) parameters;
  VECTOR(Connection) connections;
  Cost cost;
  Location location;
  bool is_kept; // even if no output port depends on it
} Instance;

// An assignment that feeds an operation to its unit or port.
typedef struct {
  NodeId operation;     // of the scheduled graph
  NodeId signal, value; // without a value, all of the signal
} Feed;

// An access of a channel waits while the condition is set and, if it has steps, one of them is.
typedef struct {
  NodeId operation; // of the scheduled graph
  NodeId condition;
  NodeVector steps;
} Wait;

// What became of the scheduled graph, for reports.
typedef struct {
  const NodeId *results;   // for each operation, or NO_NODE
  const NodeId *registers; // for each of the binding's
  VECTOR(Feed) feeds;
  VECTOR(Wait) waits;
} Provenance;

// The nodes from one on, which the Verilog shows together.
typedef struct {
  const char *title;
  NodeId first;
} NodeGroup;

typedef struct {
  Arena *arena; // the logic's
  const char *module;
  StringVector notes; // lines of the opening comment
  Graph *logic;
  NodeId clock, reset; // the first two ports
  VECTOR(Signal) signals;
  VECTOR(Ram) rams;
  VECTOR(Instance) instances;
  // Their logic is the netlist's own, and only the Verilog shows them as instances. A port of
  // several bits has a connection for each, the highest first.
  VECTOR(Instance) open_instances;
  Map hidden; // the sums and products that are printed as `~(~x)`, to keep them out of a DSP block
  Provenance provenance;
  VECTOR(NodeGroup) groups; // in order; none unless it has several tasks
  NodeId deadlock;          // a wire that is set while all tasks wait. No hardware is made for it.
} Netlist;

Netlist *netlist_create(const char *module);
void netlist_destroy(Netlist *netlist);

// What is added from now on has this title.
void netlist_begin_group(Netlist *netlist, const char *title);
// Returns the node that reads the signal, which also stands for it.
NodeId netlist_add_signal(Netlist *netlist, uint32_t width, Signal signal);
NodeId netlist_add_port(Netlist *netlist, const char *name, uint32_t width, bool is_output);
Signal *netlist_signal(const Netlist *netlist, NodeId node);
// From the name of each port to its node.
StringMap netlist_ports(Arena *arena, const Netlist *netlist);
// Returns the register.
NodeId netlist_set_reset(Netlist *netlist, NodeId signal, NodeId constant);
// One that never happens is dropped.
void netlist_assign(Netlist *netlist, NodeId signal, NodeId condition, NodeId value);
// Makes one of each signal's assignments of the same value, which saves multiplexer inputs.
void netlist_join_assignments(Netlist *netlist);

// For each node of the logic, whether it can reach an output port. The rest is no hardware.
bool *netlist_find_live_nodes(Arena *arena, const Netlist *netlist);
// The same, and what only simulations look at.
bool *netlist_find_shown_nodes(Arena *arena, const Netlist *netlist);
// Whether it can reach one of these nodes.
bool *netlist_find_sources(Arena *arena, const Netlist *netlist, NodeVector roots);
// The last output that is live, or NO_NODE if the RAM or instance is no hardware.
NodeId ram_live_output(const Ram *ram, const bool *is_live);
NodeId instance_live_output(const Instance *instance, const bool *is_live);

// Of rtl_templates/TEMPLATE.v; NULL if there is no such file.
const char *template_text(Arena *arena, const char *template);
