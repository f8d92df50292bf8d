// What each actor of a dynamic network is for, with recursive subnetworks opened once.
#pragma once

#include "network/network.h"

typedef enum {
  ROLE_PLAIN, // C, an input or an output
  ROLE_CASE,
  ROLE_END_CASE,
  ROLE_REPEATER,
  ROLE_DOWN_COUNTER,
  ROLE_LAST_OF_N,
  ROLE_SUM_OF_N,
  ROLE_UP_SAMPLER, // these two are the user's C
  ROLE_DOWN_SAMPLER,
  ROLE_ENTRY, // an input node of a network that contains itself
  ROLE_EXIT,  // an output node of one
  ROLE_SELF,  // that network within itself
  ROLE_WIRE,  // an input or output node of a network that lies between those two
} Role;

typedef struct {
  Role role;
  ActorId scope;    // of an entry, exit or self: the first actor of that opening of the network
  const char *port; // that an entry or exit stands for
} Casting;

typedef struct {
  Network *network;
  VECTOR(Casting) parts; // by actor
} Cast;

// ROLE_PLAIN for an actor of a static network.
Role written_role(const Actor *actor);
// As messages call it, such as "EndCase".
const char *role_name(Role role);
// The cast has a network of its own, whose actors are not yet bound to their C.
Cast cast_actors(Arena *arena, const Network *network);

static inline Role role_of(const Cast *cast, ActorId actor) {
  return cast->parts.items[actor].role;
}
static inline Actor *cast_actor(const Cast *cast, ActorId actor) {
  return &cast->network->actors.items[actor];
}
static inline Arc *cast_arc(const Cast *cast, ArcId arc) { return &cast->network->arcs.items[arc]; }

static inline bool role_opens_for(Role role) {
  return role == ROLE_REPEATER || role == ROLE_DOWN_COUNTER || role == ROLE_UP_SAMPLER;
}
static inline bool role_closes_for(Role role) {
  return role == ROLE_LAST_OF_N || role == ROLE_SUM_OF_N || role == ROLE_DOWN_SAMPLER;
}
static inline bool role_is_sampler(Role role) {
  return role == ROLE_UP_SAMPLER || role == ROLE_DOWN_SAMPLER;
}

// Whether it brings a count or the number of a branch to an actor of a construct.
bool arc_is_control(const Cast *cast, const Arc *arc);
_Noreturn void refuse_missing_control(const Cast *cast, ActorId actor);
// The entry or exit that an end at a self stands for.
ActorId self_port(const Cast *cast, ArcEnd end);
// The words of tokens that a firing moves at one end of the arc.
static inline uint64_t end_words(const Arc *arc, ArcEnd end) { return end.rate * arc->type.words; }
