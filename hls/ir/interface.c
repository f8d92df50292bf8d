#include "ir/interface.h"

#include "ir/outer_ports.h"
#include "support/number.h"
#include "support/text.h"

enum { UNKNOWN_LENGTH_ADDRESS_WIDTH = 32 };

MemberVector type_members(Arena *arena, ValueType type) {
  if (!type.members.count && type.width)
    PUSH(arena, &type.members, (Member){"", 0, type.width, type.is_signed, type.is_float});
  return type.members;
}

uint32_t argument_address_width(const Argument *argument) {
  return argument->length ? index_width(argument->length) : UNKNOWN_LENGTH_ADDRESS_WIDTH;
}

bool argument_is_queued(const Argument *argument) {
  Protocol protocol = argument->attachment.protocol;
  return argument->kind == ARGUMENT_STREAM ||
         (argument->kind == ARGUMENT_ARRAY &&
          (protocol == PROTOCOL_FIFO || protocol == PROTOCOL_AXI_STREAM ||
           protocol == PROTOCOL_HANDSHAKE));
}

uint32_t argument_ram_ports(const Argument *argument) {
  if (argument->kind != ARGUMENT_ARRAY || argument_is_queued(argument) ||
      argument_is_on_master(argument))
    return 0;
  // The other port of a RAM in a register map is the bus's.
  return argument->attachment.has_one_port || argument->attachment.protocol == PROTOCOL_AXI_LITE
             ? 1
             : ARRAY_PORTS;
}

uint32_t argument_read_latency(const Argument *argument) {
  return MAX(argument->attachment.latency, 1U);
}

bool interface_lets_calls_overlap(const Interface *interface) {
  FOR_EACH (argument, interface->arguments)
    if (argument->kind == ARGUMENT_ARRAY)
      return false;
  return interface->call_interval;
}

static bool needs_adapter(const Argument *argument) {
  Protocol protocol = argument->attachment.protocol;
  return argument_is_queued(argument) ? protocol != PROTOCOL_FIFO && protocol != PROTOCOL_DEFAULT
                                      : protocol != PROTOCOL_DEFAULT;
}

bool interface_has_shell(const Interface *interface) {
  FOR_EACH (argument, interface->arguments)
    if (needs_adapter(argument))
      return true;
  return interface->control != CONTROL_HANDSHAKE || interface->control_bundle;
}

bool argument_keeps_calls_apart(const Argument *argument) {
  return argument_is_on_master(argument) ||
         (argument->kind == ARGUMENT_ARRAY && argument->is_written &&
          argument->attachment.protocol == PROTOCOL_AXI_STREAM);
}

bool interface_overlaps_calls(const Interface *interface) {
  bool has_ram = false;
  FOR_EACH (argument, interface->arguments) {
    if (argument_keeps_calls_apart(argument))
      return false;
    has_ram |= argument_ram_ports(argument) != 0;
  }
  return interface->call_interval || (interface->control == CONTROL_NONE && !has_ram);
}

bool interface_has_clock_enable(const Interface *interface) {
  FOR_EACH (argument, interface->arguments) {
    Protocol protocol = argument->attachment.protocol;
    if (argument->kind == ARGUMENT_POINTER && argument->is_volatile && argument->is_written &&
        protocol >= PROTOCOL_ACKNOWLEDGE && protocol <= PROTOCOL_AXI_STREAM)
      return true;
  }
  return interface_has_shell(interface) && interface_overlaps_calls(interface);
}

typedef enum { ONE_BIT, AS_WIDE_AS_DATA, AS_WIDE_AS_ADDRESS, AS_WIDE_AS_INDEX } PortWidth;

static const struct {
  const char *suffix;
  PortWidth width;
  bool is_output;
} port_traits[PORT_ROLE_COUNT] = {
    [PORT_INPUT] = {"", AS_WIDE_AS_DATA, false},
    [PORT_OUTPUT] = {"", AS_WIDE_AS_DATA, true},
    [PORT_VALID] = {"_ap_vld", ONE_BIT, true},
    [PORT_ADDRESS] = {"_address", AS_WIDE_AS_ADDRESS, true},
    [PORT_ENABLE] = {"_ce", ONE_BIT, true},
    [PORT_WRITE_ENABLE] = {"_we", ONE_BIT, true},
    [PORT_WRITE_DATA] = {"_d", AS_WIDE_AS_DATA, true},
    [PORT_READ_DATA] = {"_q", AS_WIDE_AS_DATA, false},
    [PORT_HEAD] = {"_dout", AS_WIDE_AS_DATA, false},
    [PORT_HAS_WORD] = {"_empty_n", ONE_BIT, false},
    [PORT_TAKE] = {"_read", ONE_BIT, true},
    [PORT_TAIL] = {"_din", AS_WIDE_AS_DATA, true},
    [PORT_HAS_ROOM] = {"_full_n", ONE_BIT, false},
    [PORT_PUT] = {"_write", ONE_BIT, true},
    [PORT_TAIL_ADDRESS] = {"_address", AS_WIDE_AS_INDEX, true},
    [PORT_REQUEST_INDEX] = {"_request_index", AS_WIDE_AS_INDEX, true},
    [PORT_REQUEST_COUNT] = {"_request_count", AS_WIDE_AS_INDEX, true},
    [PORT_REQUEST_ROOM] = {"_request_full_n", ONE_BIT, false},
    [PORT_REQUEST_PUT] = {"_request_write", ONE_BIT, true},
};

static void add_ports(Arena *arena, PortVector *ports, const Argument *argument, PortRole first,
                      PortRole last, uint32_t ram_port) {
  const uint32_t widths[] = {1, argument->type.width, argument_address_width(argument),
                             UNKNOWN_LENGTH_ADDRESS_WIDTH};
  bool is_both = argument->is_read && argument->is_written;
  for (PortRole role = first; role <= last; role++) {
    const char *side = role > PORT_VALID || !is_both ? "" : role == PORT_INPUT ? "_i" : "_o";
    const char *name = text_format(arena, "%s%s%s", argument->port, side, port_traits[role].suffix);
    PUSH(arena, ports,
         (Port){argument_ram_ports(argument) ? text_format(arena, "%s%u", name, ram_port) : name,
                role, ram_port, widths[port_traits[role].width], port_traits[role].is_output});
  }
}

static PortVector ram_ports(Arena *arena, const Argument *argument) {
  PortVector ports = {0};
  for (uint32_t side = 0; side < argument_ram_ports(argument); side++) {
    add_ports(arena, &ports, argument, PORT_ADDRESS,
              argument->is_written ? PORT_WRITE_DATA : PORT_ENABLE, side);
    add_ports(arena, &ports, argument, PORT_READ_DATA, PORT_READ_DATA, side);
  }
  return ports;
}

PortVector argument_ports(Arena *arena, const Argument *argument) {
  if (argument_ram_ports(argument))
    return ram_ports(arena, argument);
  PortVector ports = {0};
  bool is_on_master = argument_is_on_master(argument);
  bool has_fifos = is_on_master || argument_is_queued(argument);
  bool reads = argument_has_input(argument);
  if (reads && is_on_master)
    add_ports(arena, &ports, argument, PORT_REQUEST_INDEX, PORT_REQUEST_PUT, 0);
  if (reads)
    add_ports(arena, &ports, argument, has_fifos ? PORT_HEAD : PORT_INPUT,
              has_fifos ? PORT_TAKE : PORT_INPUT, 0);
  if (argument->is_written)
    add_ports(arena, &ports, argument, has_fifos ? PORT_TAIL : PORT_OUTPUT,
              is_on_master ? PORT_TAIL_ADDRESS
              : has_fifos  ? PORT_PUT
                           : PORT_VALID,
              0);
  return ports;
}
