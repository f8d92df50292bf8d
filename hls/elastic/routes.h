// Brings variables to the places that want them.
//
// Components are made on demand, backwards from the effects and the exit. A variable is fetched
// from the earliest peer of a place since which nothing has set it, so it goes straight past the
// branches and loops between. Unless that peer sets it, a steer or a merge brings it there, whose
// inputs are wanted in their turn.
#pragma once

#include "elastic/circuit.h"
#include "elastic/places.h"

// The order's tokens follow these two, and the graph's nodes follow those.
typedef uint32_t Variable;
enum {
  TRIGGER,  // set by the entry alone, for what has no operand to wait for
  PROGRESS, // passes each control merge, one at a time, and each loop that nothing else awaits
  FIRST_ORDER_TOKEN,
};

// An input that is to get a variable as it is at the end of a place.
typedef struct {
  PipeEnd input;
  Variable variable;
  PlaceId place;
} Want;

typedef struct {
  Arena *scratch;
  Graph *graph;
  Circuit *circuit;
  Places places;
  Variable first_value;
  IndexVector *setters; // for each token, the places that set it, by the dominators' `tree_first`
  // By variable and place, one more than the pipe that it sets or is entered by, or than its steer.
  Map set, entered, steered;
  PipeId *indices; // for each place, one more than what its merges choose by
  VECTOR(Want) wants;
  VECTOR(PipeEnd) back_inputs;
} Steering;

static inline const Place *place_of(const Steering *steering, PlaceId id) {
  return &steering->places.items[id];
}

static inline Variable value_variable(const Steering *steering, NodeId node) {
  return steering->first_value + node;
}

static inline NodeId variable_node(const Steering *steering, Variable variable) {
  return variable < steering->first_value ? NO_NODE : variable - steering->first_value;
}

static inline ComponentId add_component_at(Steering *steering, ComponentKind kind, NodeId node,
                                           PlaceId place) {
  return circuit_add(steering->circuit, kind, node, place_of(steering, place)->block);
}

PipeId add_pipe_for(Steering *steering, ComponentId source, Variable variable);
// Adds an input, which is connected later.
PipeEnd want_input(Steering *steering, ComponentId target, Variable variable, PlaceId place);
void want_choice(Steering *steering, ComponentId merge, Variable variable, PlaceId source,
                 PlaceId meeting);
// Returns whether any operand comes by a pipe.
bool want_operands(Steering *steering, ComponentId target, NodeId id, PlaceId place);
void set_variable(Steering *steering, Variable variable, PlaceId place, PipeId pipe);
// A buffer that carries a token from one iteration or call to the next.
ComponentId add_delay(Steering *steering, NodeId node, NodeId initial, PlaceId place);
PipeId first_output(const Steering *steering, ComponentId id);
bool is_loop_header(const Steering *steering, PlaceId id);
// What the exit that a place stands for passes in this position.
Variable argument_from(const Steering *steering, PlaceId source, uint32_t position);
// The argument that enters a place in this position, as a pipe that is named after `model`.
PipeId merge_arguments(Steering *steering, PlaceId meeting, uint32_t position, Variable model);
// Whether a value is not worth carrying: it is floating, or wiring that adds bits to one value.
bool is_made_where_wanted(const Graph *graph, NodeId id);
// The variable in a place, after what has been built there so far. The places that dominate it must
// be built.
PipeId fetch_variable(Steering *steering, Variable variable, PlaceId place);
// Meets all wants, once every place is built, and adds the forks and sinks.
void finish_routes(Steering *steering);
