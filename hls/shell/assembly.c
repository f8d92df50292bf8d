#include "shell/assembly.h"

#include "ir/compose.h"
#include "support/text.h"

static Net add_signal(Shell *shell, SignalKind kind, uint32_t width, const char *stem,
                      const char *what) {
  Signal signal = {
      .kind = kind, .part = PART_INTERFACE, .name = text_format(shell->arena, "%s_%s", stem, what)};
  return netlist_add_signal(shell->netlist, width, signal);
}

Net shell_wire(Shell *shell, uint32_t width, const char *stem, const char *what) {
  return add_signal(shell, SIGNAL_WIRE, width, stem, what);
}

Net shell_register(Shell *shell, uint32_t width, const char *stem, const char *what) {
  return add_signal(shell, SIGNAL_REGISTER, width, stem, what);
}

Net shell_flag(Shell *shell, const char *stem, const char *what) {
  Net clear = build_bit(&shell->builder, false);
  return netlist_set_reset(shell->netlist, shell_register(shell, 1, stem, what), clear);
}

void shell_drive(Shell *shell, Net signal, Net value) {
  netlist_assign(shell->netlist, signal, build_bit(&shell->builder, true), value);
}

Net shell_all(Shell *shell, NodeVector conditions) {
  return conditions.count ? build_tree(&shell->builder, OP_AND, conditions.items, conditions.count)
                          : build_bit(&shell->builder, true);
}

Net shell_bus_port(const Shell *shell, const char *prefix, const char *signal) {
  return shell_port(shell, text_format(shell->arena, "%s_%s", prefix, signal));
}

Instance *shell_instance(Shell *shell, const char *template, const char *stem, const char *what,
                         Area area) {
  PUSH(shell->arena, &shell->netlist->instances,
       (Instance){.template = template,
                  .name = text_format(shell->arena, "%s_%s", stem, what),
                  .cost.area = area});
  Instance *instance = &LAST(shell->netlist->instances);
  CONNECT(shell, instance, INPUT("ap_clk", shell->netlist->clock));
  return instance;
}

void shell_set_parameters(Shell *shell, Instance *instance, const InstanceParameter *parameters) {
  for (; parameters->name; parameters++)
    PUSH(shell->arena, &instance->parameters, *parameters);
}

void shell_connect(Shell *shell, Instance *instance, const Connection *connections) {
  for (; connections->port; connections++) {
    ASSERT(connections->node);
    if (connections->is_output)
      netlist_signal(shell->netlist, connections->node)->kind = SIGNAL_DRIVEN;
    PUSH(shell->arena, &instance->connections, *connections);
  }
}
