// The handshakes that a circuit really needs. Between the components that hold or route tokens,
// which are called parts, a circuit is only joins and forks. Those are gathered into as few
// junctions as keep every token to the same cycle, and parts that always move together get one
// control.
#pragma once

#include "elastic/circuit.h"

typedef uint32_t LinkId; // a valid and a ready

// Joins its inputs, and forks the result to its outputs. Without outputs it drops each token.
typedef struct {
  IndexVector inputs, outputs; // links
  PipeId pipe;                 // one of those that it stands for
} Junction;

typedef struct {
  VECTOR(Junction) junctions;
  uint32_t link_count; // all are below it
  // By pipe, for those that leave a part and those that enter one. The outputs of a control merge
  // have one link, and so have the inputs that a part takes together.
  LinkId *leaving, *entering;
  ComponentId *leaders; // for each component, the first of those that share its control
} Junctions;

// `is_part` says so of each component. `data` identifies what each pipe carries.
Junctions junctions_find(Arena *arena, const Circuit *circuit, const bool *is_part,
                         const uint32_t *data);
// Whether a part takes this input in a time of its own. The others are taken together.
bool input_is_apart(const Circuit *circuit, const Component *component, uint32_t index);
// The first of those others, or NO_PIPE.
PipeId first_joined_input(const Circuit *circuit, const Component *component);
