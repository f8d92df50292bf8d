// Gives the module and each argument a name that Verilog allows and that no other port has.
#include "ir/identifier.h"
#include "ir/register_map.h"
#include "support/map.h"
#include "support/text.h"

#include <string.h>

static const char *const control_ports[] = {"ap_clk",    "ap_rst",   "ap_start",
                                            "ap_done",   "ap_idle",  "ap_ready",
                                            "ap_return", "ap_error", "ap_ce"};

// On the core, and on the shell.
static StringVector port_names(Arena *arena, const Argument *argument) {
  StringVector names = {0};
  PortVector inner = argument_ports(arena, argument);
  FOR_EACH (port, inner)
    PUSH(arena, &names, port->name);
  OuterPortVector outer = argument_outer_ports(arena, argument);
  FOR_EACH (port, outer)
    PUSH(arena, &names, port->name);
  return names;
}

// Takes the names of the argument's ports, if all are to be had. Verilator refuses a port that has
// its module's name.
static bool claim_ports(Arena *arena, StringMap *taken, const char *module,
                        const Argument *argument) {
  if (identifier_class(argument->port) == NAME_KEYWORD || string_map_get(taken, argument->port))
    return false;
  StringVector names = port_names(arena, argument);
  FOR_EACH (name, names)
    if (string_map_get(taken, *name) || identifier_class(*name) == NAME_REFUSED ||
        !strcmp(*name, module))
      return false;
  FOR_EACH (name, names)
    *string_map_slot(arena, taken, *name) = true;
  return true;
}

// The ports such as `a_ce0`, which an argument of that name must give way to.
static StringMap find_suffixed_ports(Arena *arena, const Interface *interface) {
  StringMap suffixed = {0};
  FOR_EACH (argument, interface->arguments) {
    StringVector names = port_names(arena, argument);
    FOR_EACH (name, names)
      if (strcmp(*name, argument->port) != 0)
        *string_map_slot(arena, &suffixed, *name) = true;
  }
  return suffixed;
}

static void reserve_bus(Arena *arena, StringMap *taken, BusPortVector ports) {
  FOR_EACH (port, ports)
    *string_map_slot(arena, taken, port->name) = true;
}

static void reserve_shell_ports(Arena *arena, StringMap *taken, const Interface *interface) {
  *string_map_slot(arena, taken, "ap_rst_n") = true;
  *string_map_slot(arena, taken, "ap_continue") = true;
  if (interface->control_bundle) {
    *string_map_slot(arena, taken, "interrupt") = true;
    reserve_bus(arena, taken, slave_ports(arena, interface->control_bundle, 0));
  }
  FOR_EACH (argument, interface->arguments) {
    if (argument_is_on_master(argument))
      reserve_bus(arena, taken, master_ports(arena, argument->attachment.master_bundle, 0));
    if (argument_slave_bundle(argument))
      reserve_bus(arena, taken, slave_ports(arena, argument_slave_bundle(argument), 0));
  }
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
  if (interface_has_shell(interface)) {
    reserve_shell_ports(arena, &taken, interface);
    if (string_map_get(&taken, interface->module))
      interface->module = text_format(arena, "%s_r", interface->module);
    *string_map_slot(arena, &taken, text_format(arena, "%s_core", interface->module)) = true;
  }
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
