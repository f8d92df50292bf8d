// The shell's ports, the core's instance, and the controller that makes calls of the core's.
#include "shell/shell.h"

#include "shell/assembly.h"
#include "shell/template_area.h"
#include "support/number.h"
#include "support/text.h"

static Net add_port(Shell *shell, const char *name, uint32_t width, bool is_output) {
  Net net = netlist_add_port(shell->netlist, name, width, is_output);
  *string_map_slot(shell->arena, &shell->ports, name) = net;
  return net;
}

static Net add_control(Shell *shell, const char *what, bool is_output) {
  return interface_has_control_ports(shell->interface)
             ? add_port(shell, text_format(shell->arena, "ap_%s", what), 1, is_output)
             : shell_wire(shell, 1, "ap", what);
}

static void add_control_ports(Shell *shell) {
  const Interface *interface = shell->interface;
  Netlist *netlist = shell->netlist;
  if (interface_has_axi(interface)) {
    Net port = netlist->reset;
    netlist_signal(netlist, port)->name = "ap_rst_n";
    netlist->reset = shell_wire(shell, 1, "ap", "rst");
    shell_drive(shell, netlist->reset, build_not(&shell->builder, port));
  }
  shell->start = add_control(shell, "start", false);
  shell->done = add_control(shell, "done", true);
  shell->idle = add_control(shell, "idle", true);
  shell->ready = add_control(shell, "ready", true);
  if (interface->control == CONTROL_NONE)
    shell_drive(shell, shell->start, build_not(&shell->builder, netlist->reset));
  bool has_registers = interface->control_bundle && interface->control != CONTROL_NONE;
  shell->proceed = interface->control == CONTROL_CHAIN || has_registers
                       ? add_control(shell, "continue", false)
                       : build_bit(&shell->builder, true);
  if (interface->may_fail)
    *string_map_slot(shell->arena, &shell->core_pins, "ap_error") =
        add_port(shell, "ap_error", 1, true);
  if (has_registers)
    add_port(shell, "interrupt", 1, true);
}

static void add_argument_ports(Shell *shell, const Argument *argument) {
  Wiring *wiring = shell_wiring(shell, argument);
  *wiring = (Wiring){.argument = argument, .ports = argument_outer_ports(shell->arena, argument)};
  FOR_EACH (port, wiring->ports)
    add_port(shell, port->name, port->width, port->is_output);
  PortVector inner = argument_ports(shell->arena, argument);
  FOR_EACH (port, inner) {
    wiring->core[port->role] = argument_passes_through(argument)
                                   ? shell_port(shell, port->name)
                                   : shell_wire(shell, port->width, "core", port->name);
    *string_map_slot(shell->arena, &shell->core_pins, port->name) = wiring->core[port->role];
  }
}

static void add_bus_ports(Shell *shell, BusPortVector ports) {
  FOR_EACH (port, ports)
    add_port(shell, port->name, port->width, port->is_output);
}

static void add_core(Shell *shell, const Netlist *core) {
  Instance *instance = shell_instance(shell, "core", shell->interface->module, "core", (Area){0});
  instance->is_kept = true;
  CONNECT(shell, instance, RESET(shell));
  FOR_EACH (port, core->signals) {
    if (!port->is_port || port->node == core->clock || port->node == core->reset)
      continue;
    Net *net = string_map_slot(shell->arena, &shell->core_pins, port->name);
    if (!*net)
      *net = shell_wire(shell, node_width(core->logic, port->node), "core", port->name);
    CONNECT(shell, instance, (Connection){port->name, *net, port->kind != SIGNAL_INPUT});
  }
}

static Instance *add_controller(Shell *shell, const char *template, Area area) {
  Instance *instance = shell_instance(shell, template, "call", "control", area);
  CONNECT(shell, instance, RESET(shell), INPUT("ap_start", shell->start),
          INPUT("ap_continue", shell->proceed), OUTPUT("ap_ready", shell->ready),
          OUTPUT("ap_done", shell->done), OUTPUT("ap_idle", shell->idle),
          OUTPUT("is_called", shell->is_called),
          INPUT("has_inputs", shell_all(shell, shell->has_inputs)),
          INPUT("has_drained", shell_all(shell, shell->has_drained)),
          OUTPUT("core_start", shell_core_pin(shell, "ap_start")),
          INPUT("core_ready", shell_core_pin(shell, "ap_ready")),
          INPUT("core_done", shell_core_pin(shell, "ap_done")));
  return instance;
}

static void hold_result(Shell *shell, Net condition, Net value) {
  Net held = shell_register(shell, shell_width(shell, value), "held", "result");
  netlist_assign(shell->netlist, held, condition, value);
  shell_drive(shell, shell->result, held);
}

static void add_serial_calls(Shell *shell) {
  Instance *instance = add_controller(shell, "serial_calls", SERIAL_CALLS_AREA);
  CONNECT(shell, instance, OUTPUT("has_finished", shell->has_finished));
  if (shell->result)
    hold_result(shell, shell_core_pin(shell, "ap_done"), shell_core_pin(shell, "ap_return"));
}

static void add_overlapping_calls(Shell *shell) {
  uint32_t width = shell->interface->result.width;
  Net has_room = shell_wire(shell, 1, "calls", "have_room");
  Net given = width ? shell_core_pin(shell, "ap_return") : build_bit(&shell->builder, false);
  Net result = interface_has_result_port(shell->interface)
                   ? shell->result
                   : shell_wire(shell, MAX(width, 1U), "oldest", "result");
  Instance *instance =
      add_controller(shell, "overlapping_calls", overlapping_calls_area(shell->library, width));
  PARAMETERS(shell, instance, {"RESULT_WIDTH", MAX(width, 1U)});
  CONNECT(shell, instance, INPUT("core_idle", shell_core_pin(shell, "ap_idle")),
          INPUT("core_return", given), OUTPUT("ap_return", result), OUTPUT("has_room", has_room),
          OUTPUT("newest", shell->newest), OUTPUT("oldest", shell->oldest));
  PUSH(shell->arena, &shell->has_room, has_room);
  if (width && result != shell->result)
    hold_result(shell, shell->done, result);
}

static void add_ports(Shell *shell, MasterVector masters, SlaveVector slaves) {
  const Interface *interface = shell->interface;
  add_control_ports(shell);
  FOR_EACH (argument, interface->arguments)
    add_argument_ports(shell, argument);
  if (interface_has_result_port(interface))
    shell->result = add_port(shell, "ap_return", interface->result.width, true);
  else if (interface->result.width)
    shell->result = shell_wire(shell, interface->result.width, "ap", "return");
  FOR_EACH (master, masters)
    add_bus_ports(shell, master_ports(shell->arena, master->bundle, master->data_width));
  FOR_EACH (slave, slaves)
    add_bus_ports(shell, slave_ports(shell->arena, slave->bundle, slave->address_width));
}

Netlist *shell_build(const Interface *interface, const Library *library, Netlist *core) {
  Netlist *netlist = netlist_create(interface->module);
  Arena *arena = netlist->arena;
  core->module = text_format(core->arena, "%s_core", interface->module);
  Shell shell = {.arena = arena,
                 .interface = interface,
                 .library = library,
                 .netlist = netlist,
                 .builder = {netlist->logic, ENTRY_BLOCK, NOWHERE},
                 .wirings = NEW_ARRAY(arena, Wiring, interface->arguments.count)};
  MasterVector masters = interface_masters(arena, interface);
  SlaveVector slaves = interface_slaves(arena, interface);
  add_ports(&shell, masters, slaves);
  add_core(&shell, core);
  shell.is_called = shell_wire(&shell, 1, "is", "called");
  shell.has_finished = shell_wire(&shell, 1, "has", "finished");
  shell.newest = shell_wire(&shell, 2, "newest", "call");
  shell.oldest = shell_wire(&shell, 2, "oldest", "call");

  FOR_EACH (argument, interface->arguments)
    if (argument->attachment.protocol < PROTOCOL_AXI_LITE && !argument_passes_through(argument))
      add_handshakes(&shell, shell_wiring(&shell, argument));
  FOR_EACH (slave, slaves)
    add_slave(&shell, slave);
  FOR_EACH (master, masters)
    add_master(&shell, master);
  (interface_overlaps_calls(interface) ? add_overlapping_calls : add_serial_calls)(&shell);
  if (interface_has_clock_enable(interface))
    shell_drive(&shell, shell_core_pin(&shell, "ap_ce"), shell_all(&shell, shell.has_room));
  return netlist;
}

static void check_room_for_last(Arena *arena, const Argument *argument) {
  if (argument->type.width == MAXIMUM_WIDTH &&
      find_outer_port(argument_outer_ports(arena, argument), OUTER_END, true))
    fail_at(argument->attachment.location,
            "an element of '%s' has %d bits, which leaves none for TLAST\n"
            "use narrower elements, or a stream of <weft/stream.h>",
            argument->name, MAXIMUM_WIDTH);
}

void shell_check(const Interface *interface) {
  Arena *arena = arena_create();
  interface_masters(arena, interface);
  interface_slaves(arena, interface);
  FOR_EACH (argument, interface->arguments)
    check_room_for_last(arena, argument);
  arena_destroy(arena);
  FOR_EACH (argument, interface->arguments)
    if (interface->call_interval && argument_keeps_calls_apart(argument)) {
      warn_at(argument->attachment.location,
              "calls do not overlap, because '%s' %s\n"
              "pipeline a loop in the function instead",
              argument->name,
              argument_is_on_master(argument) ? "is behind an AXI master"
                                              : "gets TLAST at the end of each call");
      return;
    }
}
