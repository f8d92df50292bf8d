// What the files that lay the hardware of effects share.
#pragma once

#include "elastic/layout.h"
#include "elastic/order_timing.h"

typedef struct {
  const Component *component;
  const Node *node;
  const EffectTiming *timing;
  const char *name;
  Handshake late_word;
  Net is_valid;  // its inputs are there
  Net predicate; // worth something only then
  Net fires;     // a wire: it has its turn
  Net has_room;  // for its outputs, in this cycle
  Net is_sure;   // it has room whatever their users do
} Effect;

typedef VECTOR(Effect) EffectVector;

// Has the effect fire whenever it has its inputs and room, and either is off or may go.
// Returns whether it fires and is on.
Net effect_fire(Layout *layout, const Effect *effect, Net may_go);
// Gives a load's word by way of a buffer. Returns whether that has room.
Net effect_give_word(Layout *layout, const Effect *load, Buffering buffering, Net is_valid,
                     Net word);
// Lays all accesses of one RAM. `ram_of` is as memory_port_pins wants it. Returns whether a store
// is pending.
Net lay_ram_accesses(Layout *layout, EffectVector effects, uint32_t *ram_of);

#define ONE_STAGE ((Buffering){.slots = 1, .cuts_forward = true})
