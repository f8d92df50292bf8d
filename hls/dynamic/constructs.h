// The constructs of a dynamic network, and the static bodies within and around them.
#pragma once

#include "dynamic/roles.h"
#include "support/distribution.h"

typedef enum {
  CONSTRUCT_CASE,      // a body for each branch
  CONSTRUCT_FOR,       // one body
  CONSTRUCT_DO_WHILE,  // the body, and the way back from its Cases to its EndCases
  CONSTRUCT_RECURSION, // one body
} ConstructKind;

// An end of an arc is outside its actor's construct, or in the body of that number.
#define OUTSIDE UINT32_MAX

typedef uint32_t BodyId; // the top is 0
typedef uint32_t ConstructId;

typedef struct {
  ConstructKind kind;
  const char *name;
  Location location;
  IndexVector border; // the actors through which tokens enter and leave
  ArcId control;      // one of the arcs that steer it; none for a recursion
  bool repeats_on;    // the truth of the control token on which a do-while goes round again
  BodyId parent;
  IndexVector bodies;
  Distribution distribution;
  uint32_t width; // the most calls that a call of a recursion makes; see find_firings
  bool recurs;    // a case with the self of a recursion around it in some branch
  bool is_guard;  // and with a branch that has none
} Construct;

typedef struct {
  ConstructId owner;  // UINT32_MAX for the top
  IndexVector actors; // that belong to no border
  IndexVector constructs, arcs;
  bool recurs;  // the self of a recursion around it is within
  bool can_end; // some path through it avoids all of those
} Body;

typedef struct {
  const Cast *cast;
  VECTOR(Construct) constructs;
  VECTOR(Body) bodies;
  ConstructId *of_actor;                 // for an actor of a border, or a self
  uint32_t *source_sides, *target_sides; // by arc
} Structure;

// A topology that is none of the constructs is an error.
Structure find_constructs(Arena *arena, const Cast *cast);

const char *construct_kind_name(ConstructKind kind);
// The construct itself, if it is one. There must be such a recursion.
static inline ConstructId recursion_around(const Structure *structure, ConstructId id) {
  while (structure->constructs.items[id].kind != CONSTRUCT_RECURSION)
    id = structure->bodies.items[structure->constructs.items[id].parent].owner;
  return id;
}
