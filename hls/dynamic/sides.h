// On which side of its actor each end of an arc lies, as the ports' names say.
#pragma once

#include "dynamic/constructs.h"

typedef struct {
  ConstructKind kind;
  ActorId leader; // the actors of a do-while or a recursion share one; any other is its own
  ArcId control;
  bool repeats_on;
} Border;

typedef struct {
  Border *borders; // by actor; for those of a border
  uint32_t *of_source, *of_target;
} Sides;

// Refuses a port that is unknown, missing or fed twice.
Sides find_sides(Arena *arena, const Cast *cast);

static inline bool role_is_of_border(Role role) { return role >= ROLE_CASE && role <= ROLE_EXIT; }
// The same for two arcs that leave one port on one side.
uint64_t source_port_key(const Cast *cast, const uint32_t *source_sides, ArcId arc);
// Whether the arc is only there to start a do-while: its first token opens the EndCase.
static inline bool arc_starts_loop(const Cast *cast, const Arc *arc) {
  return role_of(cast, arc->target.actor) == ROLE_END_CASE && arc_is_control(cast, arc) &&
         arc->initial_tokens;
}
