// What the files that lay a circuit's hardware share.
#pragma once

#include "elastic/hardware.h"
#include "rtl/generator.h"

// A token passes in a cycle in which both are set. `valid` may not depend on any `ready`, and stays
// set, with the same data, until the token passes. `ready` may depend on `valid`. Data is worth
// nothing while it is not valid, and may be X then.
typedef struct {
  Net valid, ready;
} Handshake;

typedef struct {
  // Without a schedule or binding. Its `advances` is ap_ce, or NO_NODE. All registers, RAM enables
  // and strobes are gated with that at the end.
  Generator generator;
  const Circuit *circuit;
  const Allocation *allocation;
  // For each pipe. An effect drives the `data` and `given.valid` of its outputs, which are wires.
  Net *data; // NO_NODE where it has no bits
  Handshake *given;
  // For each effect: one for all its inputs together, and one for the word of a store that has a
  // queue. The effect drives their `ready`, which are wires.
  Handshake *turn, *late_word;
} Layout;

// An operand of a component's node: the data of that input, or what stands for a floating node.
Net component_operand(Layout *layout, const Component *component, uint32_t index);

// A buffer that starts empty. It drives `in->ready` and `out->valid`, which are wires, or NO_NODE
// to have them made. Returns the data that comes out; both are NO_NODE for a control token. The
// name lasts as long as the netlist.
Net lay_buffer(Generator *generator, const char *name, Buffering buffering, Handshake *in,
               Handshake *out, Net value);

// Lays all effects, with the RAMs, the ports of the arguments and ap_error. Returns whether no
// queued store is pending.
Net lay_effects(Layout *layout);
