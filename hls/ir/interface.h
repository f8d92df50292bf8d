// What the outside sees of a design: its arguments, and the ports that they become. A front end
// fixes it from the source alone, and nothing after changes it.
#pragma once

#include "support/diagnostic.h"
#include "support/vector.h"

typedef enum {
  ARGUMENT_SCALAR,  // passed by value
  ARGUMENT_POINTER, // a pointer to one value; also an output of a data-flow graph
  ARGUMENT_ARRAY,   // a dual-port RAM outside the module
} ArgumentKind;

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
  Location location;
} Argument;

typedef struct {
  const char *name;   // of the top function or graph
  const char *module; // the same as a legal Verilog name
  VECTOR(Argument) arguments;
  ValueType result;
  bool may_fail;           // for lack of stack or heap, so it has ap_error
  bool is_data_flow_graph; // one block, whose calls may overlap
  Location location;
} Interface;

typedef enum {
  PORT_INPUT,   // x, or x_i
  PORT_OUTPUT,  // x, or x_o
  PORT_VALID,   // x_ap_vld, or x_o_ap_vld
  PORT_ADDRESS, // the rest are an array's, once for each of its RAM ports
  PORT_ENABLE,
  PORT_WRITE_ENABLE,
  PORT_WRITE_DATA,
  PORT_READ_DATA,
} PortRole;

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
