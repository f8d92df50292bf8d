#include "ir/interface.h"

#include "ir/identifier.h"
#include "support/map.h"
#include "support/number.h"
#include "support/text.h"

#include <string.h>

enum { UNKNOWN_LENGTH_ADDRESS_WIDTH = 32 };

static const char *const control_ports[] = {"ap_clk",  "ap_rst",   "ap_start",  "ap_done",
                                            "ap_idle", "ap_ready", "ap_return", "ap_error"};

MemberVector type_members(Arena *arena, ValueType type) {
  if (!type.members.count && type.width)
    PUSH(arena, &type.members, (Member){"", 0, type.width, type.is_signed, type.is_float});
  return type.members;
}

uint32_t argument_address_width(const Argument *argument) {
  return argument->length ? index_width(argument->length) : UNKNOWN_LENGTH_ADDRESS_WIDTH;
}

static Port make_port(Arena *arena, const Argument *argument, const char *suffix, PortRole role,
                      uint32_t ram_port) {
  Port port = {.role = role,
               .ram_port = ram_port,
               .width = argument->type.width,
               .is_output = role != PORT_INPUT && role != PORT_READ_DATA};
  port.name = argument->kind == ARGUMENT_ARRAY
                  ? text_format(arena, "%s%s%u", argument->port, suffix, ram_port)
                  : text_format(arena, "%s%s", argument->port, suffix);
  if (role == PORT_ADDRESS)
    port.width = argument_address_width(argument);
  else if (role == PORT_VALID || role == PORT_ENABLE || role == PORT_WRITE_ENABLE)
    port.width = 1;
  return port;
}

static PortVector array_ports(Arena *arena, const Argument *argument) {
  PortVector ports = {0};
  for (uint32_t side = 0; side < ARRAY_PORTS; side++) {
    PUSH(arena, &ports, make_port(arena, argument, "_address", PORT_ADDRESS, side));
    PUSH(arena, &ports, make_port(arena, argument, "_ce", PORT_ENABLE, side));
    if (argument->is_written) {
      PUSH(arena, &ports, make_port(arena, argument, "_we", PORT_WRITE_ENABLE, side));
      PUSH(arena, &ports, make_port(arena, argument, "_d", PORT_WRITE_DATA, side));
    }
    PUSH(arena, &ports, make_port(arena, argument, "_q", PORT_READ_DATA, side));
  }
  return ports;
}

PortVector argument_ports(Arena *arena, const Argument *argument) {
  if (argument->kind == ARGUMENT_ARRAY)
    return array_ports(arena, argument);
  PortVector ports = {0};
  bool is_both = argument->is_read && argument->is_written;
  if (is_both || !argument->is_written)
    PUSH(arena, &ports, make_port(arena, argument, is_both ? "_i" : "", PORT_INPUT, 0));
  if (argument->is_written) {
    PUSH(arena, &ports, make_port(arena, argument, is_both ? "_o" : "", PORT_OUTPUT, 0));
    PUSH(arena, &ports,
         make_port(arena, argument, is_both ? "_o_ap_vld" : "_ap_vld", PORT_VALID, 0));
  }
  return ports;
}

// Takes the names of the argument's ports, if all are to be had. Verilator refuses a port that has
// its module's name.
static bool claim_ports(Arena *arena, StringMap *taken, const char *module,
                        const Argument *argument) {
  if (identifier_class(argument->port) == NAME_KEYWORD || string_map_get(taken, argument->port))
    return false;
  PortVector ports = argument_ports(arena, argument);
  FOR_EACH (port, ports)
    if (string_map_get(taken, port->name) || identifier_class(port->name) == NAME_REFUSED ||
        !strcmp(port->name, module))
      return false;
  FOR_EACH (port, ports)
    *string_map_slot(arena, taken, port->name) = true;
  return true;
}

// The ports such as `a_ce0`, which an argument of that name must give way to.
static StringMap find_suffixed_ports(Arena *arena, const Interface *interface) {
  StringMap suffixed = {0};
  FOR_EACH (argument, interface->arguments) {
    PortVector ports = argument_ports(arena, argument);
    FOR_EACH (port, ports)
      if (strcmp(port->name, argument->port) != 0)
        *string_map_slot(arena, &suffixed, port->name) = true;
  }
  return suffixed;
}

static const char *name_module(Arena *arena, const char *name) {
  const char *module = identifier_from_text(arena, name);
  NameClass class = identifier_class(module);
  return class == NAME_KEYWORD || class == NAME_REFUSED ? text_format(arena, "%s_r", module)
                                                        : module;
}

void interface_name_ports(Arena *arena, Interface *interface) {
  interface->module = name_module(arena, interface->name);
  StringMap taken = {0}, attempts = {0};
  for (size_t i = 0; i < COUNT_OF(control_ports); i++)
    *string_map_slot(arena, &taken, control_ports[i]) = true;
  FOR_EACH (argument, interface->arguments)
    argument->port = identifier_from_text(arena, argument->name);
  StringMap suffixed = find_suffixed_ports(arena, interface);

  // Arguments that can keep their names choose first.
  VECTOR(Argument *) others = {0};
  FOR_EACH (argument, interface->arguments)
    if (strcmp(argument->port, argument->name) != 0 || string_map_get(&suffixed, argument->port) ||
        !claim_ports(arena, &taken, interface->module, argument))
      PUSH(arena, &others, argument);
  FOR_EACH (other, others) {
    const char *stem = (*other)->port;
    while (string_map_get(&suffixed, (*other)->port) ||
           !claim_ports(arena, &taken, interface->module, *other)) {
      uint32_t attempt = ++*string_map_slot(arena, &attempts, stem);
      (*other)->port = attempt == 1 ? text_format(arena, "%s_r", stem)
                                    : text_format(arena, "%s_r%u", stem, attempt);
    }
  }
}
