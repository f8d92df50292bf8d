// The small steps of building a netlist, which every style of hardware uses.
#include "rtl/generator.h"

#include "ir/compose.h"
#include "support/text.h"

Net add_signal(Generator *generator, SignalKind kind, Part part, uint32_t width, const char *name) {
  if (generator->unit) {
    part = PART_UNIT;
    name = text_format(generator->netlist->arena, "%s_%s", generator->unit, name);
  }
  Signal signal = {.kind = kind,
                   .part = part,
                   .name = name,
                   .owner = generator->unit,
                   .location = generator->builder.location};
  return netlist_add_signal(generator->netlist, width, signal);
}

Net add_signal_of(Generator *generator, const char *owner, SignalKind kind, Part part,
                  uint32_t width, const char *role) {
  Net net = add_signal(generator, kind, part, width,
                       text_format(generator->netlist->arena, "%s_%s", owner, role));
  if (!generator->unit)
    netlist_signal(generator->netlist, net)->owner = owner;
  return net;
}

Net add_state(Generator *generator, const char *name, uint32_t width, uint64_t reset) {
  Net state = add_signal(generator, SIGNAL_REGISTER, PART_CONTROLLER, width, name);
  return netlist_set_reset(generator->netlist, state,
                           build_constant(&generator->builder, width, reset));
}

void drive(Generator *generator, Net signal, Net value) {
  netlist_assign(generator->netlist, signal, build_bit(&generator->builder, true), value);
}

void note_feed(Generator *generator, Feed fed) {
  if (fed.signal && !generator->unit) // a routine's operations are of another graph
    PUSH(generator->netlist->arena, &generator->netlist->provenance.feeds, fed);
}

void feed(Generator *generator, NodeId operation, Net signal, Assignment assignment) {
  netlist_assign(generator->netlist, signal, assignment.condition, assignment.value);
  note_feed(generator, (Feed){operation, signal, assignment.value});
}

Net any_of(Generator *generator, NodeVector bits) {
  return bits.count ? build_tree(&generator->builder, OP_OR, bits.items, bits.count)
                    : build_bit(&generator->builder, false);
}
