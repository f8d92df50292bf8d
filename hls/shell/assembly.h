// What the parts of a shell share while it is built.
#pragma once

#include "ir/register_map.h"
#include "rtl/netlist.h"

typedef NodeId Net;

// An argument's nets, on the core's side and on the outside.
typedef struct {
  const Argument *argument;
  Net core[PORT_ROLE_COUNT];
  OuterPortVector ports;
  Net base; // of an array behind a master
} Wiring;

typedef struct {
  Arena *arena; // the netlist's
  const Interface *interface;
  const Library *library;
  Netlist *netlist;
  Builder builder;
  StringMap ports, core_pins; // their nets, by name
  Wiring *wirings;            // by argument
  Net start, proceed, ready, done, idle, result;
  // Of the controller of calls: see rtl_templates/*_calls.v.
  Net is_called, has_finished, newest, oldest;
  // Conditions that adapters put on a call's start, on the core's clock enable, and on ap_done.
  NodeVector has_inputs, has_room, has_drained;
} Shell;

// `stem` and `what` are joined to a name.
Net shell_wire(Shell *shell, uint32_t width, const char *stem, const char *what);
Net shell_register(Shell *shell, uint32_t width, const char *stem, const char *what);
// A register of one bit that the reset clears.
Net shell_flag(Shell *shell, const char *stem, const char *what);
void shell_drive(Shell *shell, Net signal, Net value);
Net shell_all(Shell *shell, NodeVector conditions);

static inline Net shell_port(const Shell *shell, const char *name) {
  return string_map_get(&shell->ports, name);
}
static inline Net shell_core_pin(const Shell *shell, const char *name) {
  return string_map_get(&shell->core_pins, name);
}
static inline Wiring *shell_wiring(const Shell *shell, const Argument *argument) {
  return &shell->wirings[argument - shell->interface->arguments.items];
}
static inline uint32_t shell_width(const Shell *shell, Net net) {
  return node_width(shell->netlist->logic, net);
}
// Such as AWADDR, of the bus whose ports begin with `prefix`.
Net shell_bus_port(const Shell *shell, const char *prefix, const char *signal);

// An instance with its clock. The pointer holds until the next is added.
Instance *shell_instance(Shell *shell, const char *template, const char *stem, const char *what,
                         Area area);
// Lists end with a zeroed item. A template's output makes its net a driven signal.
void shell_set_parameters(Shell *shell, Instance *instance, const InstanceParameter *parameters);
void shell_connect(Shell *shell, Instance *instance, const Connection *connections);

#define PARAMETERS(shell, instance, ...)                                                           \
  shell_set_parameters(shell, instance, (InstanceParameter[]){__VA_ARGS__, {0}})
#define CONNECT(shell, instance, ...)                                                              \
  shell_connect(shell, instance, (Connection[]){__VA_ARGS__, {0}})
#define INPUT(port, net) ((Connection){port, net, false})
#define OUTPUT(port, net) ((Connection){port, net, true})
#define RESET(shell) INPUT("ap_rst", (shell)->netlist->reset)

// Whether the argument's outer ports are the core's own.
bool argument_passes_through(const Argument *argument);
// For any other argument that no bus reaches.
void add_handshakes(Shell *shell, const Wiring *wiring);
void add_slave(Shell *shell, const Slave *slave);
void add_master(Shell *shell, const Master *master);
