// What the steps of binding share: the wires that have been laid so far.
//
// Every distinct source that reaches a unit's input or a register is one more input of the
// multiplexer there. Each step makes the choice that adds the least multiplexer area.
#pragma once

#include "bind/binding.h"

// Identifies a place that data comes from or goes to. Equal places have equal numbers.
typedef uint64_t Place;

enum { LARGE_GRAPH = 20000 }; // in nodes; above that, the first choice that fits will do

typedef struct {
  Arena *arena, *scratch;
  const Graph *graph;
  const Schedule *schedule;
  const Library *library;
  Binding *binding;
  Map wires;         // from a source and a sink to the values that go that way
  Map fan_ins;       // from a sink to its sources
  double input_area; // of one bit of one more multiplexer input
} Binder;

Place unit_input_place(uint32_t unit, uint32_t input);
Place register_place(uint32_t held_in);
// Where an operation's result comes out.
Place result_place(const Binder *binder, NodeId node);

// The area that one more wire would add.
double wire_cost(const Binder *binder, Place source, Place sink, uint32_t width);
void wire_add(Binder *binder, Place source, Place sink);
void wire_remove(Binder *binder, Place source, Place sink);

// Gives every operation that needs one a unit.
void bind_units(Binder *binder);
void bind_registers(Binder *shared);
// The part of that for values which stay in their block.
void bind_local_registers(Binder *binder);
uint32_t binder_add_register(Binder *binder, NodeId value);
// Moves, exchanges and swaps operations, now that their operands' registers are known.
void refine_units(Binder *binder);

// The area that running an operation on a unit would add, with its operands the better way round.
double operation_cost(const Binder *binder, NodeId id, uint32_t unit, bool *swaps);
// Lays or takes up an operation's wires, as it is bound.
void operation_wire(Binder *binder, NodeId id, void (*change)(Binder *, Place, Place));
// Identifies a unit in one of the steps that an operation takes, within the operation's block.
uint64_t occupation_key(const Binder *binder, uint32_t unit, NodeId node, uint32_t offset);
