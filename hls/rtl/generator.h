// What the parts of netlist generation share. Values of the graph are NodeIds; those of the
// netlist's logic are Nets.
#pragma once

#include "rtl/generate.h"

typedef NodeId Net;

// The nets of one port of a RAM, or of a scalar argument; NO_NODE where it has none.
typedef struct {
  Net of_role[PORT_ROLE_COUNT];
} Pins;

typedef struct {
  Pins pins;
  NodeVector accesses;
} MemoryPort;

typedef struct {
  Arena *arena; // for the generation only
  const Graph *graph;
  const Schedule *schedule;
  const Binding *binding;
  const Target *target;
  Netlist *netlist;
  Builder builder; // of the netlist's logic
  Net start, done, idle, ready, error, result, waiting;
  Net clock_enable; // the port ap_ce, or NO_NODE
  Net advances;     // low in a cycle in which everything stands still; NO_NODE if none does
  Net *starved; // for each pipeline that starts with a read of a queue, whether it lacks the word
  NodeVector *retries; // for each such pipeline, its first step and those that wait to retry it
  Pins (*argument_pins)[ARRAY_PORTS];
  VECTOR(MemoryPort) memory_ports;
  NodeVector transfers; // the accesses of channels that may have to wait
  Net **active;         // for each block and step, whether it runs in this cycle
  Net *registers;       // for each of the binding's
  Net *unit_results;    // for each of the binding's units
  Net *nets;            // for each operation, its result in the step in which it is ready
  const Net *inputs;    // in a routine's unit, its operands; else NULL
  const char *unit;     // the name of that unit
  Map copies;           // from a value and a number to that copy of it along its pipeline
  Map overwrites;   // from a register and a moment to whether an exit then hands it another value
  Map delayed_nets; // from a net and an enable to the register that takes it
} Generator;

Net add_signal(Generator *generator, SignalKind kind, Part part, uint32_t width, const char *name);
// One that is part of a unit or RAM, whose name must last as long as the netlist.
Net add_signal_of(Generator *generator, const char *owner, SignalKind kind, Part part,
                  uint32_t width, const char *role);
// A register of the controller, with its value at reset.
Net add_state(Generator *generator, const char *name, uint32_t width, uint64_t reset);
// Gives a wire or register a value in every cycle.
void drive(Generator *generator, Net signal, Net value);
// Gives an input of a unit or a port the value that an operation needs there.
void feed(Generator *generator, NodeId operation, Net signal, Assignment assignment);
// Only records one, for a strobe that is driven elsewhere. Without a signal it does nothing.
void note_feed(Generator *generator, Feed fed);
// The `or` of any number of bits.
Net any_of(Generator *generator, NodeVector bits);

void add_ports(Generator *generator);
// ap_error rises after any of these bits, and holds.
void connect_error(Generator *generator, NodeVector failures);
void connect_outputs(Generator *generator);

void declare_states(Generator *generator);
// Whether a step runs in this cycle and is not to be run again for lack of a word.
Net step_completes(Generator *generator, BlockId block, uint32_t step);
// Whether a node's step runs in this cycle, and its guard, if any, is set.
Net active_net(Generator *generator, NodeId node);
// Whether an effect or exit happens in this cycle.
Net happens(Generator *generator, NodeId node);
void connect_states(Generator *generator);

// Its own name, or one for what it is.
const char *net_name(const Generator *generator, NodeId value);
// What a value is in a step of a block.
Net value_at(Generator *generator, NodeId value, BlockId block, uint32_t step);
// An operand of a node, in the step in which that starts.
Net operand_net(Generator *generator, NodeId node, uint32_t index);
// The same for an exit's argument, which a pipeline takes from its last iteration.
Net argument_net(Generator *generator, NodeId exit, uint32_t index);

// The plain logic of a pure node, on these operands.
Net build_operation(Generator *generator, const GraphCosts *costs, NodeId id, Net *operands);

// A unit that has one function.
typedef struct {
  const char *name; // lasts as long as the netlist
  Operator shape;
  uint32_t latency;
  uint32_t routine; // that it applies
  Net start;        // of a divider; NO_NODE for one that is pipelined
} PlainUnit;

// Takes the operands where unit_input puts them, and returns the result.
Net build_plain_unit(Generator *generator, PlainUnit unit, Net *inputs);
// Lays out one unit of a routine on these operands, and returns its result.
Net build_routine_unit(Generator *design, const RoutineUnit *unit, const char *name,
                       const Net *inputs);

// Each is declared before the datapath, which reads its results, and connected after it.
void declare_units(Generator *generator);
void connect_units(Generator *generator);
void declare_memories(Generator *generator);
void connect_memories(Generator *generator);
void declare_channels(Generator *generator);
void connect_channels(Generator *generator);
// Has the registers and RAMs from these on stand still unless `advances` is set.
void gate_state(Generator *generator, uint32_t first_signal, uint32_t first_ram);
// Has the design stand still unless `advances` is set.
void gate_netlist(Generator *generator);
