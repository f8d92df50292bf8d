// How each argument, the result and the start of a call cross the module's boundary.
#include "ir/outer_ports.h"
#include "report/html_data.h"
#include "report/json_values.h"
#include "support/text.h"

#include <inttypes.h>

static const char *protocol_name(const Argument *argument) {
  static const char *const names[] = {
      [PROTOCOL_NONE] = "ap_none",       [PROTOCOL_VALID] = "ap_vld",
      [PROTOCOL_ACKNOWLEDGE] = "ap_ack", [PROTOCOL_HANDSHAKE] = "ap_hs",
      [PROTOCOL_FIFO] = "ap_fifo",       [PROTOCOL_AXI_STREAM] = "axis",
      [PROTOCOL_AXI_LITE] = "s_axilite", [PROTOCOL_AXI_MASTER] = "m_axi"};
  if (argument->attachment.protocol != PROTOCOL_DEFAULT)
    return names[argument->attachment.protocol];
  if (argument->kind == ARGUMENT_ARRAY || argument->kind == ARGUMENT_STREAM)
    return argument->kind == ARGUMENT_ARRAY ? "ap_memory" : "ap_fifo";
  return !argument->is_written ? "ap_none" : argument->is_read ? "ap_ovld" : "ap_vld";
}

static const char *port_names(Arena *arena, const Argument *argument) {
  StringVector names = {0};
  OuterPortVector ports = argument_outer_ports(arena, argument);
  FOR_EACH (port, ports)
    PUSH(arena, &names, port->name);
  if (argument_is_on_master(argument))
    PUSH(arena, &names, text_format(arena, "m_axi_%s_*", argument->attachment.master_bundle));
  if (argument->attachment.protocol == PROTOCOL_AXI_LITE)
    PUSH(arena, &names, text_format(arena, "s_axi_%s_*", argument->attachment.register_bundle));
  return text_join(arena, names, " ");
}

static const char *shape(Arena *arena, uint32_t width, uint64_t length) {
  const char *bits = text_format(arena, "%u bit%s", width, width == 1 ? "" : "s");
  return length ? text_format(arena, "%" PRIu64 " × %s", length, bits) : bits;
}

static void add_row(json_t *rows, const char *name, const char *direction, const char *data,
                    const char *protocol, const char *ports) {
  json_array_append_new(rows,
                        json_pack("[ossss]", text_or_null(name), direction, data, protocol, ports));
}

json_t *interfaces_json(Arena *arena, const Interface *interface) {
  static const char *const controls[] = {[CONTROL_HANDSHAKE] = "ap_ctrl_hs",
                                         [CONTROL_CHAIN] = "ap_ctrl_chain",
                                         [CONTROL_NONE] = "ap_ctrl_none"};
  json_t *rows = json_array();
  const char *slave =
      interface->control_bundle ? text_format(arena, "s_axi_%s_*", interface->control_bundle) : "";
  const char *wires = interface->control == CONTROL_CHAIN
                          ? "ap_start ap_done ap_idle ap_ready ap_continue"
                          : "ap_start ap_done ap_idle ap_ready";
  add_row(rows, "(call)", "", "", controls[interface->control],
          interface_has_control_ports(interface) ? wires : slave);
  FOR_EACH (argument, interface->arguments)
    add_row(
        rows, argument->name,
        !argument->is_written ? "in"
        : argument->is_read   ? "in, out"
                              : "out",
        shape(arena, argument->type.width, argument->kind == ARGUMENT_ARRAY ? argument->length : 0),
        protocol_name(argument), port_names(arena, argument));
  bool has_port = interface_has_result_port(interface);
  if (interface->result.width)
    add_row(rows, "(result)", "out", shape(arena, interface->result.width, 0),
            has_port ? controls[interface->control] : "s_axilite", has_port ? "ap_return" : slave);
  return rows;
}
