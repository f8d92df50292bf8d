// A dataflow network: actors joined by queues, with subnetworks already opened.
#pragma once

#include "ir/interface.h"

typedef uint32_t ActorId;
typedef uint32_t ArcId;

#define NO_ACTOR UINT32_MAX

typedef enum {
  ACTOR_PLAIN,  // the same rates in every firing
  ACTOR_INPUT,  // a stream into the design, a token a firing
  ACTOR_OUTPUT, // and one out of it
} ActorKind;

typedef struct {
  const char *name; // within a subnetwork, such as "left.filter"
  ActorKind kind;
  const char *function; // in C; NULL where the actor has no code
  uint64_t cycles;      // that a firing takes; zero where unknown
  Location location;
} Actor;

typedef struct {
  ActorId actor;
  const char *port; // the name of a parameter, or NULL
  uint64_t rate;    // tokens a firing
} ArcEnd;

typedef struct {
  ArcEnd source, target;
  uint64_t initial_tokens;
  StringVector initial_values; // as C initialisers; the tokens beyond them are zero
  ValueType type;              // of a token; without a width where there is no code
  Location location;
} Arc;

typedef struct Network {
  const char *name;
  VECTOR(Actor) actors;
  VECTOR(Arc) arcs;
  Location location;
} Network;
