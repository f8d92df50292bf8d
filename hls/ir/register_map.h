// The AXI4-Lite slaves of a design, and where each argument lies in them. The layout is that of
// Vitis HLS, and follows from the interface alone. Offsets count bytes; values lie low word first.
#pragma once

#include "ir/outer_ports.h"

enum {
  OFFSET_CONTROL = 0x00,
  OFFSET_GLOBAL_INTERRUPT_ENABLE = 0x04,
  OFFSET_INTERRUPT_ENABLE = 0x08,
  OFFSET_INTERRUPT_STATUS = 0x0c,
  OFFSET_FIRST_ARGUMENT = 0x10,
};

typedef enum {
  REGISTER_INPUT,  // a scalar, or what a pointer holds before the call
  REGISTER_OUTPUT, // what was last written through a pointer; a control word follows
  REGISTER_RESULT,
  REGISTER_BASE,   // the byte address of an array behind a master
  REGISTER_WINDOW, // an array; element i lies at `offset` + i * `stride`
} RegisterKind;

typedef struct {
  RegisterKind kind;
  const Argument *argument; // NULL for the result
  const char *name;         // such as x, x_i, x_o or ap_return
  uint32_t offset;
  uint32_t size;   // of its data: whole words, and a power of two for a window
  uint32_t width;  // in bits, of the value or of one element
  uint32_t stride; // a power of two, in bytes
} MappedArgument;

// Of an output's control word, whose bit 0 is set by a write of the core and cleared by a read.
static inline uint32_t register_valid_offset(const MappedArgument *output) {
  return output->offset + output->size;
}

typedef struct {
  const char *bundle;
  bool has_control; // the four registers below OFFSET_FIRST_ARGUMENT, and the port `interrupt`
  uint32_t address_width;
  VECTOR(MappedArgument) registers; // the result, then in the order of the arguments
} Slave;

typedef VECTOR(Slave) SlaveVector;

// The bundle of the slave that has the argument or its address, or NULL.
const char *argument_slave_bundle(const Argument *argument);
// Fails where the offsets that the user chose cannot be had.
SlaveVector interface_slaves(Arena *arena, const Interface *interface);
