// The ports of the top module, which is the shell if there is one and else the core. They follow
// from the interface alone. The module's header has the control ports, each argument's ports, the
// masters and the slaves, in this order.
#pragma once

#include "ir/interface.h"

// ap_rst_n then stands in for ap_rst.
bool interface_has_axi(const Interface *interface);
// ap_start, ap_done, ap_idle and ap_ready, with ap_continue for a chain. Where they are no ports,
// the top module still has wires of those four names.
bool interface_has_control_ports(const Interface *interface);
// ap_return. The ports `interrupt` and ap_error go with `has_control` of a Slave and `may_fail`.
bool interface_has_result_port(const Interface *interface);

// A word moves in a cycle in which its valid and its ready are high, as far as it has them. A
// FIFO's `read` and `write` are a ready and a valid that are high only while the other is.
typedef enum {
  OUTER_DATA,  // x, x_dout, x_din, x_TDATA, or a side channel such as x_TLAST
  OUTER_VALID, // x_ap_vld, x_empty_n, x_write or x_TVALID
  OUTER_READY, // x_ap_ack, x_read, x_full_n or x_TREADY
  OUTER_END,   // x_TLAST of an output array: high with the last word of each call
  OUTER_BASE,  // the byte address of an array behind a master, with offset=direct
  OUTER_RAM,   // as argument_ports() has it, in the same order
} OuterRole;

typedef struct {
  const char *name;
  OuterRole role;
  uint32_t width;
  bool is_output;
  bool is_of_writing; // it belongs to the words that leave the module
  uint32_t low, used; // data: its low `used` bits are the word's from `low` up; the rest is padding
} OuterPort;

typedef VECTOR(OuterPort) OuterPortVector;

// None for an argument that only a bus reaches.
OuterPortVector argument_outer_ports(Arena *arena, const Argument *argument);
// The first with that role, or NULL.
const OuterPort *find_outer_port(OuterPortVector ports, OuterRole role, bool is_of_writing);
// Whether it is a RAM outside the top module.
static inline bool argument_is_outer_ram(const Argument *argument) {
  return argument_ram_ports(argument) && argument->attachment.protocol != PROTOCOL_AXI_LITE;
}
// Whether its ports are a FIFO's.
bool argument_has_fifo_ports(const Argument *argument);
static inline bool argument_has_input(const Argument *argument) {
  return argument->is_read || !argument->is_written;
}

typedef struct {
  const char *name;   // such as m_axi_gmem_AWADDR
  const char *signal; // such as AWADDR
  uint32_t width;
  bool is_output;
} BusPort;

typedef VECTOR(BusPort) BusPortVector;

enum { MASTER_ADDRESS_WIDTH = 64, SLAVE_DATA_WIDTH = 32 };

// An AXI4 master. Element i of an argument lies at its base plus i times `type.size`. Bursts are
// INCR, of beats as wide as the bus, and all have the ID 0.
typedef struct {
  const char *bundle;
  uint32_t data_width;
  VECTOR(const Argument *) arguments;
} Master;

typedef VECTOR(Master) MasterVector;

MasterVector interface_masters(Arena *arena, const Interface *interface);
BusPortVector master_ports(Arena *arena, const char *bundle, uint32_t data_width);
// Of an AXI4-Lite slave; see ir/register_map.h.
BusPortVector slave_ports(Arena *arena, const char *bundle, uint32_t address_width);
