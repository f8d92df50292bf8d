// An elastic circuit: components that fire when their operands arrive, joined by pipes.
//
// A pipe carries tokens in order from one output to one input, under a valid/ready handshake. Every
// component gives its tokens in the order in which it took them, and each merge is told which input
// comes next, so no timing and no buffer can change a result. One call runs at a time, and leaves
// no token behind but those that the next call starts with.
#pragma once

#include "ir/graph.h"

#include <stdio.h>

typedef uint32_t ComponentId;
typedef uint32_t PipeId;

#define NO_PIPE UINT32_MAX

enum { STEER_CONDITION, STEER_VALUE }; // its inputs
enum { STEER_TRUE, STEER_FALSE };      // its outputs
enum { MERGE_INDEX, MERGE_FIRST_CHOICE };

// The comments give inputs, then outputs. A control token has no bits. An input that is only waited
// for, such as a trigger, may have any width.
typedef enum {
  COMPONENT_ENTRY,    // nothing; a control token for each call
  COMPONENT_EXIT,     // the result, if there is one, and what else the call waits for; nothing
  COMPONENT_CONSTANT, // a trigger; `node`, which is a constant or a scalar argument
  // The operands of the pure `node`; its value. NO_PIPE stands for an operand that is floating in
  // the graph, and so needs no token. Inputs after the operands are triggers.
  COMPONENT_OPERATOR,
  COMPONENT_FORK,  // one; any number of copies, each of which may be taken in its own time
  COMPONENT_JOIN,  // any number; the first, once all have come
  COMPONENT_STEER, // a condition and a value; that value on the true side or on the false side
  // An index, and the choices; the token of that choice, which alone is taken. With one choice it
  // repeats: it takes that at `fresh_index`, and at any other index gives its last value again.
  COMPONENT_MERGE,
  // Control tokens, of which one exists at a time; that token, and the index of its input.
  COMPONENT_CONTROL_MERGE,
  COMPONENT_SINK,   // one; nothing
  COMPONENT_BUFFER, // one; the same
  // These stand for the effect `node`. The first inputs are its operands, as for an operator, and
  // elastic/order.h describes the others.
  COMPONENT_LOAD,
  COMPONENT_STORE,
  COMPONENT_OUTPUT,
  COMPONENT_FAIL,
} ComponentKind;

typedef struct {
  uint32_t slots;    // the tokens that it can hold
  bool cuts_forward; // a token comes out a cycle later at the soonest, from a register
  bool cuts_ready;   // whether it takes a token depends on its state alone
  NodeId initial;    // the constant that it holds after reset, or NO_NODE
} Buffering;

typedef struct {
  ComponentKind kind;
  IndexVector inputs, outputs; // pipes
  NodeId node;                 // of the graph, or NO_NODE
  BlockId block;               // it fires once for each run of this block
  Buffering buffering;
  NodeVector choice_exits; // of either merge: the exit that each choice stands for
  uint32_t fresh_index;    // of a merge that repeats
  Location location;
} Component;

typedef struct {
  ComponentId component;
  uint32_t index; // among its outputs or its inputs
} PipeEnd;

typedef struct {
  PipeEnd source, target;
  uint32_t width;
  bool goes_back;   // into the next iteration of a loop, or the next call; each cycle has one
  const char *name; // of the variable, or NULL
} Pipe;

typedef struct Circuit {
  Arena *arena;
  const Graph *graph;
  const struct Order *order;
  VECTOR(Component) components;
  VECTOR(Pipe) pipes;
} Circuit;

static inline Component *circuit_component(const Circuit *circuit, ComponentId id) {
  return &circuit->components.items[id];
}
static inline bool component_is_effect(const Component *component) {
  return component->kind >= COMPONENT_LOAD;
}

static inline Pipe *circuit_pipe(const Circuit *circuit, PipeId id) {
  return &circuit->pipes.items[id];
}

// While a circuit is built, a pipe may be the input of any number of components.
// `circuit_add_forks` then gives each pipe one target. Adding moves components and pipes.

// Without inputs or outputs. It takes its location from the node, or else from the block.
ComponentId circuit_add(Circuit *circuit, ComponentKind kind, NodeId node, BlockId block);
PipeId circuit_add_output(Circuit *circuit, ComponentId source, uint32_t width);
// The pipe may be NO_PIPE.
void circuit_add_input(Circuit *circuit, ComponentId target, PipeId pipe);
void circuit_set_input(Circuit *circuit, ComponentId target, uint32_t index, PipeId pipe);
// Forks the pipes that have several targets, and sinks those that have none.
void circuit_add_forks(Circuit *circuit);

// Cuts a pipe of a finished circuit. It now ends at the new component, whose output is a new pipe,
// the last; if the old one went back, the new one does so in its place.
ComponentId circuit_insert(Circuit *circuit, PipeId pipe, ComponentKind kind);

// The components, each after those that feed it by pipes that do not go back.
IndexVector circuit_order(Arena *arena, const Circuit *circuit);

const char *component_kind_name(ComponentKind kind);
// Ends with an internal error if a finished circuit has a pipe that its ends do not name.
void circuit_verify(const Circuit *circuit);
// A line for each component.
void circuit_print(FILE *stream, const Circuit *circuit);
