// Lays the valid/ready parts of rtl_templates/, each with the data that it controls.
#pragma once

#include "elastic/junctions.h"
#include "elastic/layout.h"

typedef struct {
  Layout layout;
  Junctions junctions;
  Handshake *links; // a net is made when first asked for
} Parts;

// What the Verilog calls a component.
const char *component_label(const Layout *layout, const Component *component);
// The handshake of a pipe, at the part that it leaves or enters.
Handshake leaving_handshake(Parts *parts, PipeId pipe);
Handshake entering_handshake(Parts *parts, PipeId pipe);

// These come before any handshake is asked for, since the inputs of a join have one `ready`.
void declare_junctions(Parts *parts);
void lay_junction(Parts *parts, const Junction *junction);
void lay_steer(Parts *parts, const Component *steer);
void lay_merge(Parts *parts, const Component *merge);
void lay_control_merge(Parts *parts, const Component *merge);
// An operator with a latency.
void lay_unit(Parts *parts, const Component *unit);
// Buffers that share one control.
void lay_buffers(Parts *parts, IndexVector components);
// Whether a buffer's output is a register, and no wire.
bool buffer_ends_in_register(Buffering buffering);
