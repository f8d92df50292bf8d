// A dataflow network: actors joined by queues.
#pragma once

#include "front/c_signature.h"
#include "front/dot_file.h"

typedef uint32_t ActorId;
typedef uint32_t ArcId;

#define NO_ACTOR UINT32_MAX

typedef enum {
  ACTOR_PLAIN,      // the same rates in every firing
  ACTOR_INPUT,      // a stream into the design, a token a firing
  ACTOR_OUTPUT,     // and one out of it
  ACTOR_SUBNETWORK, // once subnetworks are opened, only one that contains itself
} ActorKind;

// A parameter of an actor's function, or its result, which is named "return".
typedef struct {
  const char *name;
  bool is_output;
  uint64_t rate; // zero until an arc or the default settles it
  TokenType type;
  Location location;
} ActorPort;

typedef struct {
  const char *name; // within a subnetwork, such as "left.filter"
  ActorKind kind;
  const char *function; // in C; NULL where the actor has no code
  uint64_t cycles;      // from the start of a firing to that of the next; zero where unknown
  uint64_t latency;     // from the start of a firing to its end, where firings overlap; else zero
  struct Network *body; // of a subnetwork. Its input and output nodes are the actor's ports.
  DotAttributes attributes;
  VECTOR(ActorPort) ports;     // in the order of the declaration, the result last
  IndexVector inputs, outputs; // arcs in the order written; see network_list_arcs
  Location location;
} Actor;

typedef struct {
  ActorId actor;
  const char *port; // the name of a parameter, or NULL
  uint64_t rate;    // tokens a firing
  bool is_rate_given;
  bool is_order_lost;  // written with a group of nodes, so its place among the arcs says nothing
  uint32_t port_index; // among the actor's ports, where it has any
} ArcEnd;

// A run of initial tokens as one edge states it. An arc through a subnetwork's port has several.
typedef struct {
  uint64_t count;
  DotAttribute values; // without a text for zeros
} InitialRun;

typedef struct {
  ArcEnd source, target;
  uint64_t initial_tokens;
  VECTOR(InitialRun) initial_runs; // in the order in which they are consumed
  const uint64_t *initial_words;   // as a Link has them, once the type is known
  TokenType type;
  DotAttributes attributes;
  Location location;
} Arc;

typedef struct Network {
  const char *name;
  VECTOR(Actor) actors;
  VECTOR(Arc) arcs;
  Location location;
} Network;

static inline bool actor_is_boundary(const Actor *actor) {
  return actor->kind == ACTOR_INPUT || actor->kind == ACTOR_OUTPUT;
}

// Fills in each actor's inputs and outputs.
void network_list_arcs(Arena *arena, Network *network);

// For its buffer or queue.
const char *arc_name(Arena *arena, const Network *network, const Arc *arc);
// Whether the arc needs no buffer or queue, since it can be the stream of its input or output node.
// That node then has nothing to do.
bool arc_is_stream(const Network *network, const Arc *arc);
// The node at which such an arc is the stream.
ActorId arc_stream_node(const Network *network, const Arc *arc);
// Whether it is such a node.
bool actor_is_bare_stream(const Network *network, ActorId id);
