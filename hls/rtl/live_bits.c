#include "rtl/live_bits.h"

#include "support/number.h"

// A bit is found constant through at most this many registers in a row.
enum { CONSTANT_ROUNDS = 4 };

static bool is_assigned(const Signal *signal) {
  return signal->kind == SIGNAL_WIRE || signal->kind == SIGNAL_REGISTER;
}

static BitMask signal_ones(const LiveBits *bits, const Signal *signal) {
  BitMask ones = bits->ones[signal->reset];
  FOR_EACH (assignment, signal->assignments)
    ones |= bits->ones[assignment->value];
  return ones;
}

static void find_ones(LiveBits *bits) {
  const Netlist *netlist = bits->netlist;
  for (uint32_t round = 0; round < CONSTANT_ROUNDS; round++) {
    for (NodeId id = 1; id < netlist->logic->nodes.count; id++) {
      bool is_known = round > 0 && node_opcode(netlist->logic, id) == OP_SIGNAL &&
                      is_assigned(netlist_signal(netlist, id));
      bits->ones[id] = is_known ? signal_ones(bits, netlist_signal(netlist, id))
                                : mask_of_ones(netlist->logic, id, bits->ones);
    }
  }
}

static void note_read(LiveBits *bits, NodeId id, BitMask mask) {
  if (id == NO_NODE)
    return;
  mask &= low_mask(node_width(bits->netlist->logic, id));
  if (mask & ~bits->read[id]) {
    bits->read[id] |= mask;
    PUSH(bits->arena, &bits->pending, id);
  }
}

// A node comes up again only when its mask has grown, so at most once for each bit of that.
static void spread_reads(LiveBits *bits) {
  const Graph *logic = bits->netlist->logic;
  while (bits->pending.count) {
    NodeId id = POP(&bits->pending);
    const Node *node = graph_node(logic, id);
    BitMask read = bits->read[id];
    for (uint32_t index = 0; index < node->operand_count; index++)
      note_read(bits, node->operands[index], mask_of_reads(logic, id, index, read));
    if (node->opcode != OP_SIGNAL)
      continue;
    FOR_EACH (assignment, netlist_signal(bits->netlist, id)->assignments) {
      note_read(bits, assignment->condition, 1);
      note_read(bits, assignment->value, read);
    }
  }
}

static void take_all_bits(LiveBits *bits) {
  const Graph *logic = bits->netlist->logic;
  for (NodeId id = 1; id < logic->nodes.count; id++)
    bits->read[id] = bits->ones[id] = low_mask(node_width(logic, id));
}

LiveBits live_bits_find(Arena *arena, const Netlist *netlist, NodeVector ends) {
  uint32_t count = netlist->logic->nodes.count;
  LiveBits bits = {
      arena, netlist, NEW_ARRAY(arena, BitMask, count), NEW_ARRAY(arena, BitMask, count), {0}};
  if (count > MOST_NODES_FOLLOWED) {
    take_all_bits(&bits);
    return bits;
  }
  FOR_EACH (end, ends)
    note_read(&bits, *end, UINT64_MAX);
  spread_reads(&bits);
  find_ones(&bits);
  return bits;
}
