// Adapters for arguments whose words move on ports of their own, under a valid and a ready.
#include "shell/assembly.h"
#include "shell/template_area.h"

typedef struct {
  Net data, valid, ready;
} Handshake;

bool argument_passes_through(const Argument *argument) {
  Protocol protocol = argument->attachment.protocol;
  return protocol == PROTOCOL_DEFAULT ||
         (protocol == PROTOCOL_FIFO && argument_is_queued(argument));
}

// NO_NODE if the protocol has none.
static Net outer_net(const Shell *shell, const Wiring *wiring, OuterRole role, bool is_of_writing) {
  const OuterPort *port = find_outer_port(wiring->ports, role, is_of_writing);
  return port ? shell_port(shell, port->name) : NO_NODE;
}

static void add_slice(Shell *shell, const Wiring *wiring, Handshake in, Handshake out,
                      bool is_input) {
  uint32_t width = shell_width(shell, in.data);
  Instance *slice = shell_instance(shell, "slice", wiring->argument->port,
                                   is_input ? "input_slice" : "output_slice", slice_area(width));
  PARAMETERS(shell, slice, {"WIDTH", width}, {"IS_READY_IN_RESET", !is_input});
  CONNECT(shell, slice, RESET(shell), INPUT("in_data", in.data), INPUT("in_valid", in.valid),
          OUTPUT("in_ready", in.ready), OUTPUT("out_data", out.data),
          OUTPUT("out_valid", out.valid), INPUT("out_ready", out.ready));
}

// A word is kept without the padding between a packet's members. This is its width then.
static uint32_t packed_width(const Wiring *wiring, bool is_of_writing) {
  uint32_t width = 0;
  FOR_EACH (port, wiring->ports)
    width += port->is_of_writing == is_of_writing ? port->used : 0;
  return width;
}

static Net append(Shell *shell, Net high, Net low) {
  return low ? build_concat(&shell->builder, high, low) : high;
}

static Net pack(Shell *shell, const Wiring *wiring, bool is_of_writing) {
  Net word = wiring->core[argument_is_queued(wiring->argument) ? PORT_TAIL : PORT_OUTPUT];
  Net packed = NO_NODE;
  FOR_EACH (port, wiring->ports)
    if (port->role == OUTER_DATA && port->is_of_writing == is_of_writing)
      packed =
          append(shell,
                 build_slice(&shell->builder, is_of_writing ? word : shell_port(shell, port->name),
                             is_of_writing ? port->low : 0, port->used),
                 packed);
  return packed;
}

static Net unpack_input(Shell *shell, const Wiring *wiring, Net packed) {
  Builder *builder = &shell->builder;
  uint32_t width = wiring->argument->type.width, low = 0;
  Net word = build_constant(builder, width, 0);
  FOR_EACH (port, wiring->ports) {
    if (port->role != OUTER_DATA || port->is_of_writing)
      continue;
    Net field = build_slice(builder, packed, low, port->used);
    field = append(shell, field, port->low ? build_constant(builder, port->low, 0) : NO_NODE);
    word = build_or(builder, word, build_resize(builder, field, width, false));
    low += port->used;
  }
  return word;
}

static void unpack_output(Shell *shell, const Wiring *wiring, Net packed) {
  Builder *builder = &shell->builder;
  uint32_t low = 0;
  FOR_EACH (port, wiring->ports) {
    if (!port->is_of_writing || (port->role != OUTER_DATA && port->role != OUTER_END))
      continue;
    Net field = port->role == OUTER_END ? build_sign_bit(builder, packed)
                                        : build_slice(builder, packed, low, port->used);
    bool is_signed = wiring->argument->type.is_signed && !wiring->argument->type.members.count;
    shell_drive(shell, shell_port(shell, port->name),
                build_resize(builder, field, port->width, is_signed));
    low += port->used;
  }
}

// Takes a word once in each call, and holds it until ap_ready. It is there in the cycle it comes.
// A word that only has a valid cannot wait, so it is taken at any time until the core has started.
static void latch_input(Shell *shell, const Wiring *wiring, Handshake outer) {
  Builder *builder = &shell->builder;
  const char *stem = wiring->argument->port;
  Net held = shell_register(shell, shell_width(shell, outer.data), stem, "held");
  Net is_held = shell_flag(shell, stem, "is_held"), goes_on = build_not(builder, shell->ready);
  Net takes = outer.valid ? outer.valid : build_bit(builder, true), shows_held = is_held;
  if (outer.ready) {
    takes = build_and(builder, takes,
                      build_and(builder, shell->is_called, build_not(builder, is_held)));
    shell_drive(shell, outer.ready, takes);
  } else {
    Net is_in_use = shell_flag(shell, stem, "is_in_use");
    shell_drive(shell, is_in_use, build_and(builder, shell_core_pin(shell, "ap_start"), goes_on));
    takes = build_and(builder, takes, build_not(builder, is_in_use));
    shows_held = build_not(builder, takes);
  }
  Net is_there = build_or(builder, is_held, takes);
  netlist_assign(shell->netlist, held, takes, outer.data);
  shell_drive(shell, is_held, build_and(builder, is_there, goes_on));
  shell_drive(shell, wiring->core[PORT_INPUT], build_select(builder, shows_held, held, outer.data));
  PUSH(shell->arena, &shell->has_inputs, is_there);
}

static void add_input(Shell *shell, const Wiring *wiring) {
  const Argument *argument = wiring->argument;
  const Net *core = wiring->core;
  Handshake outer = {pack(shell, wiring, false), outer_net(shell, wiring, OUTER_VALID, false),
                     outer_net(shell, wiring, OUTER_READY, false)};
  bool is_queued = argument_is_queued(argument);
  if (argument->attachment.protocol == PROTOCOL_AXI_STREAM) {
    Handshake inner = {shell_wire(shell, packed_width(wiring, false), argument->port, "word"),
                       is_queued ? core[PORT_HAS_WORD]
                                 : shell_wire(shell, 1, argument->port, "has_word"),
                       is_queued ? core[PORT_TAKE] : shell_core_pin(shell, "ap_ready")};
    add_slice(shell, wiring, outer, inner, true);
    shell_drive(shell, core[is_queued ? PORT_HEAD : PORT_INPUT],
                unpack_input(shell, wiring, inner.data));
    if (!is_queued)
      PUSH(shell->arena, &shell->has_inputs, inner.valid);
  } else if (is_queued) {
    shell_drive(shell, core[PORT_HEAD], outer.data);
    shell_drive(shell, core[PORT_HAS_WORD], outer.valid);
    shell_drive(shell, outer.ready, core[PORT_TAKE]);
  } else if (outer.valid || outer.ready) {
    latch_input(shell, wiring, outer);
  } else {
    shell_drive(shell, core[PORT_INPUT], outer.data);
  }
}

// Holds each word back until the next comes or the core has finished, and so learns which is last.
static Handshake mark_last_word(Shell *shell, const Wiring *wiring, Handshake words) {
  Builder *builder = &shell->builder;
  const char *stem = wiring->argument->port;
  Net held = shell_register(shell, shell_width(shell, words.data), stem, "held");
  Net is_held = shell_flag(shell, stem, "is_held");
  Net moves = build_or(builder, words.valid, build_and(builder, shell->has_finished, words.ready));
  netlist_assign(shell->netlist, held, words.valid, words.data);
  netlist_assign(shell->netlist, is_held, moves, words.valid);
  PUSH(shell->arena, &shell->has_drained, build_not(builder, is_held));
  return (Handshake){build_concat(builder, shell->has_finished, held),
                     build_and(builder, is_held, moves), words.ready};
}

static Net watch_drain(Shell *shell, const Wiring *wiring, Net enters, Handshake out) {
  Builder *builder = &shell->builder;
  if (!interface_overlaps_calls(shell->interface))
    return build_not(builder, out.valid);
  const char *stem = wiring->argument->port;
  Net has_drained = shell_wire(shell, 1, stem, "has_drained");
  Instance *counter = shell_instance(shell, "drain_counter", stem, "drain", DRAIN_COUNTER_AREA);
  CONNECT(shell, counter, RESET(shell), INPUT("enters", enters),
          INPUT("leaves", build_and(builder, out.valid, out.ready)),
          INPUT("core_done", shell_core_pin(shell, "ap_done")), INPUT("newest", shell->newest),
          INPUT("oldest", shell->oldest), OUTPUT("has_drained", has_drained));
  return has_drained;
}

static void add_waiting_output(Shell *shell, const Wiring *wiring, Net valid, Net ready) {
  const Argument *argument = wiring->argument;
  bool is_queued = argument_is_queued(argument);
  Handshake in = {pack(shell, wiring, true), wiring->core[is_queued ? PORT_PUT : PORT_VALID],
                  is_queued ? wiring->core[PORT_HAS_ROOM]
                            : shell_wire(shell, 1, argument->port, "has_room")};
  if (!is_queued)
    PUSH(shell->arena, &shell->has_room, in.ready);
  if (find_outer_port(wiring->ports, OUTER_END, true))
    in = mark_last_word(shell, wiring, in);
  Handshake out = {shell_wire(shell, shell_width(shell, in.data), argument->port, "word"),
                   shell_wire(shell, 1, argument->port, "has_word"), ready};
  add_slice(shell, wiring, in, out, false);
  unpack_output(shell, wiring, out.data);
  if (valid)
    shell_drive(shell, valid,
                argument_has_fifo_ports(argument) ? build_and(&shell->builder, out.valid, ready)
                                                  : out.valid);
  PUSH(shell->arena, &shell->has_drained, watch_drain(shell, wiring, in.valid, out));
}

static void add_output(Shell *shell, const Wiring *wiring) {
  Net data = outer_net(shell, wiring, OUTER_DATA, true);
  Net valid = outer_net(shell, wiring, OUTER_VALID, true);
  Net ready = outer_net(shell, wiring, OUTER_READY, true);
  if (ready) {
    add_waiting_output(shell, wiring, valid, ready);
  } else if (valid) {
    shell_drive(shell, data, wiring->core[PORT_OUTPUT]);
    shell_drive(shell, valid, wiring->core[PORT_VALID]);
  } else {
    netlist_signal(shell->netlist, data)->kind = SIGNAL_REGISTER;
    netlist_assign(shell->netlist, data, wiring->core[PORT_VALID], wiring->core[PORT_OUTPUT]);
  }
}

void add_handshakes(Shell *shell, const Wiring *wiring) {
  if (argument_has_input(wiring->argument))
    add_input(shell, wiring);
  if (wiring->argument->is_written)
    add_output(shell, wiring);
}
