// What the outside sees of a design: its arguments, and the ports that they become. A front end
// fixes it from the source alone, and nothing after changes it.
#pragma once

#include "ir/array_wishes.h"
#include "support/diagnostic.h"
#include "support/vector.h"

typedef enum {
  ARGUMENT_SCALAR,  // passed by value
  ARGUMENT_POINTER, // a pointer to one value; also an output of a data-flow graph
  ARGUMENT_ARRAY,   // a RAM outside the module, unless its protocol says otherwise
  ARGUMENT_STREAM,  // a queue of include/weft/stream.h, which is either read or written
} ArgumentKind;

// How an argument crosses the boundary of the module. The names in comments are those of Vitis HLS.
typedef enum {
  PROTOCOL_DEFAULT,     // ap_none in, ap_vld out, ap_ovld for both; ap_memory for an array
  PROTOCOL_NONE,        // ap_none
  PROTOCOL_VALID,       // ap_vld
  PROTOCOL_ACKNOWLEDGE, // ap_ack
  PROTOCOL_HANDSHAKE,   // ap_hs
  PROTOCOL_FIFO,        // ap_fifo, which is what a stream has if it is given no other
  PROTOCOL_AXI_STREAM,  // axis
  PROTOCOL_AXI_LITE,    // s_axilite
  PROTOCOL_AXI_MASTER,  // m_axi
} Protocol;

// How calls start and end: ap_ctrl_hs, ap_ctrl_chain or ap_ctrl_none.
typedef enum { CONTROL_HANDSHAKE, CONTROL_CHAIN, CONTROL_NONE } Control;

// Where an AXI master learns the address of an array: offset=slave, direct or off.
typedef enum { BASE_IN_REGISTER, BASE_ON_PORT, BASE_ZERO } BaseAddress;

// All zero is the default.
typedef struct {
  Protocol protocol;
  const char *master_bundle;   // a legal Verilog name, for PROTOCOL_AXI_MASTER
  const char *register_bundle; // likewise, for PROTOCOL_AXI_LITE and BASE_IN_REGISTER
  BaseAddress base;
  uint32_t register_offset;         // that the user chose for it in the register map, or zero
  uint32_t read_burst, write_burst; // the longest, in beats; zero for the default
  uint64_t depth;                   // elements to simulate behind a pointer; zero for the default
  uint32_t latency;                 // of a read of a RAM or a master; zero for the default
  bool has_one_port;                // of a RAM
  Location location;                // of the pragma
} Attachment;

// A number within a struct. A union is one or more unsigned runs of the bits that its members use.
typedef struct {
  const char *name; // such as ".corner[1].x"
  uint32_t low, width;
  bool is_signed, is_float;
} Member;

typedef VECTOR(Member) MemberVector;

// One value, or one element of an array.
typedef struct {
  uint32_t width; // zero for void
  bool is_signed;
  uint32_t size; // in bytes, as native code stores it
  bool is_float; // the bits of an IEEE 754 number
  // For a struct, union or complex number: its members, from the lowest bit up, and its name in C.
  // Bits outside the members are padding.
  MemberVector members;
  const char *spelling;
} ValueType;

typedef struct {
  const char *name; // as the source has it
  const char *port; // the stem of its ports: a legal and unique Verilog name
  ArgumentKind kind;
  ValueType type;
  uint64_t length; // elements of an array, flattened by rows; zero where unknown
  // A scalar is read. A pointer is what the code makes it, and read if it is unused. An array is
  // read, and counts as written unless it is const.
  bool is_read, is_written;
  bool is_volatile; // some access of it is, and so all are seen on its ports
  bool is_probed;   // a stream that the code asks whether it is empty or full
  bool keeps_order; // a stream whose accesses stay in order with all such, across iterations too
  // Of a task: a RAM that another task has too, or a queue whose words hand such a RAM over.
  bool is_shared;
  Attachment attachment;
  const ArrayWishes *wishes; // or NULL

  Location location;
} Argument;

typedef struct Interface {
  const char *name;   // of the top function or graph
  const char *module; // the same as a legal Verilog name
  VECTOR(Argument) arguments;
  ValueType result;
  bool may_fail;           // for lack of stack or heap, so it has ap_error
  bool is_data_flow_graph; // one block, whose calls may overlap
  Control control;
  const char *control_bundle; // the AXI4-Lite slave that starts calls and has the result, or NULL
  uint32_t call_interval; // the cycles between overlapping calls that the user asks for, or zero
  DirectiveVector directives;
  const struct Interface *source; // with partitioned arguments still whole; NULL if there are none
  Location location;
} Interface;

// The ports of the core, which is the module that computes. It has only four kinds: wires, RAM
// ports, FIFO ports and the bus ports below. Where the interface asks for more, a shell around the
// core has adapters, and the core is named TOP_core.
//
// A FIFO's word stands on `dout` while `empty_n` is high. `read` and `write` are high only while
// `empty_n` or `full_n` is, and depend on all the core's inputs in the same cycle.
//
// An array behind an AXI master is read by asking for `count` (one or more) elements from `index`
// on, which then come through a FIFO's ports in the order asked. A read must see every write that
// the core gave in an earlier cycle than the request. The adapter takes MOST_REQUESTS requests
// whose words are not yet read. The array is written through a FIFO's ports, with an address beside
// each word. Indices and addresses count elements, and are signed.
typedef enum {
  PORT_INPUT,   // x, or x_i
  PORT_OUTPUT,  // x, or x_o
  PORT_VALID,   // x_ap_vld, or x_o_ap_vld
  PORT_ADDRESS, // these five are an array's, once for each of its RAM ports
  PORT_ENABLE,
  PORT_WRITE_ENABLE,
  PORT_WRITE_DATA,
  PORT_READ_DATA,
  PORT_HEAD,          // x_dout
  PORT_HAS_WORD,      // x_empty_n
  PORT_TAKE,          // x_read
  PORT_TAIL,          // x_din
  PORT_HAS_ROOM,      // x_full_n
  PORT_PUT,           // x_write
  PORT_TAIL_ADDRESS,  // x_address, and the rest, only for an AXI master
  PORT_REQUEST_INDEX, // x_request_index
  PORT_REQUEST_COUNT, // x_request_count
  PORT_REQUEST_ROOM,  // x_request_full_n
  PORT_REQUEST_PUT,   // x_request_write
  PORT_ROLE_COUNT,
} PortRole;

enum { MOST_REQUESTS = 32 };

enum { ARRAY_PORTS = 2 };

typedef struct {
  const char *name;
  PortRole role;
  uint32_t ram_port; // below ARRAY_PORTS
  uint32_t width;
  bool is_output;
} Port;

typedef VECTOR(Port) PortVector;

// A number is its own only member.
MemberVector type_members(Arena *arena, ValueType type);
// Fills in `module` and each argument's `port`, once all else is known.
void interface_name_ports(Arena *arena, Interface *interface);
// In the order of the module's header.
PortVector argument_ports(Arena *arena, const Argument *argument);
uint32_t argument_address_width(const Argument *argument);

// Whether the core reads or writes it through a FIFO's ports alone: a stream, or an array in order.
// Such an argument, and one behind an AXI master, is read or written as the code uses it.
bool argument_is_queued(const Argument *argument);
static inline bool argument_is_on_master(const Argument *argument) {
  return argument->attachment.protocol == PROTOCOL_AXI_MASTER;
}
// Whether each of its elements becomes an argument.
static inline bool argument_is_scattered(const Argument *argument) {
  return wishes_split(argument->wishes) &&
         partition_count(argument->wishes->partition) == argument->length;
}
// The ports of the RAM that an array argument is; zero for any other argument.
uint32_t argument_ram_ports(const Argument *argument);
// The cycles from `ce` to `q`. Beyond one, the RAM's output registers advance while `ce` is high.
uint32_t argument_read_latency(const Argument *argument);

// Whether that is asked for, and no array is in the way: nothing would say whose its words are.
bool interface_lets_calls_overlap(const Interface *interface);
bool interface_has_shell(const Interface *interface);
// Whether its adapter serves one call at a time.
bool argument_keeps_calls_apart(const Argument *argument);
// Whether a shell lets a call start before the last is done. If not, ap_ready comes with ap_done.
bool interface_overlaps_calls(const Interface *interface);
// Whether the core has the input ap_ce. While that is low the core stands still, and all its
// strobes, ap_ready and ap_done among them, are low.
bool interface_has_clock_enable(const Interface *interface);
