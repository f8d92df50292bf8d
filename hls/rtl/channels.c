// Connects the accesses of streams and buses to their FIFO ports. Where one must wait, the whole
// design stands still. Only a pipeline's first step waits alone, so that the words under way come
// out even if no more go in.

#include "rtl/access_pins.h"
#include "support/text.h"

ChannelPins channel_pins(const Generator *generator, NodeId access) {
  const Graph *graph = generator->graph;
  uint32_t argument = graph_memory(graph, graph_node(graph, access)->attribute)->argument;
  const Net *pins = generator->argument_pins[argument]->of_role;
  if (node_channel(graph, access) == CHANNEL_REQUESTS)
    return (ChannelPins){pins[PORT_REQUEST_COUNT], pins[PORT_REQUEST_INDEX],
                         pins[PORT_REQUEST_ROOM], pins[PORT_REQUEST_PUT]};
  bool writes = node_is_probe(graph, access)
                    ? graph->interface->arguments.items[argument].is_written
                    : node_opcode(graph, access) == OP_STORE;
  return writes ? (ChannelPins){pins[PORT_TAIL], pins[PORT_TAIL_ADDRESS], pins[PORT_HAS_ROOM],
                                pins[PORT_PUT]}
                : (ChannelPins){pins[PORT_HEAD], NO_NODE, pins[PORT_HAS_WORD], pins[PORT_TAKE]};
}

static bool may_starve(const Generator *generator, NodeId access) {
  const Graph *graph = generator->graph;
  return generator->schedule->blocks[graph_node(graph, access)->block].interval &&
         !generator->schedule->nodes[access].start && node_is_on_queue(graph, access) &&
         node_opcode(graph, access) == OP_LOAD;
}

static void declare_access(Generator *generator, NodeId access) {
  const Graph *graph = generator->graph;
  const Node *node = graph_node(graph, access);
  ChannelPins pins = channel_pins(generator, access);
  if (node_is_probe(graph, access)) {
    generator->nets[access] = build_resize(&generator->builder, pins.is_ready, node->width, false);
    return;
  }
  if (node->opcode == OP_LOAD)
    generator->nets[access] = pins.data;
  if (may_starve(generator, access) && !generator->starved[node->block]) {
    Arena *names = generator->netlist->arena;
    generator->starved[node->block] =
        add_signal(generator, SIGNAL_WIRE, PART_CONTROLLER, 1,
                   text_format(names, "%s_starved", block_label(names, graph, node->block)));
    PUSH(names, &generator->retries[node->block], generator->active[node->block][0]);
  }
  PUSH(generator->arena, &generator->transfers, access);
}

void declare_channels(Generator *generator) {
  const Graph *graph = generator->graph;
  generator->starved = NEW_ARRAY(generator->arena, Net, graph->blocks.count);
  generator->retries = NEW_ARRAY(generator->arena, NodeVector, graph->blocks.count);
  FOR_EACH (block, graph->blocks)
    FOR_EACH (node, block->nodes)
      if (node_channel(graph, *node))
        declare_access(generator, *node);
  if (generator->transfers.count || generator->clock_enable)
    generator->advances = add_signal(generator, SIGNAL_WIRE, PART_CONTROLLER, 1, "advances");
}

static void connect_operands(Generator *generator, NodeId store, Net is_on) {
  ChannelPins pins = channel_pins(generator, store);
  feed(generator, store, pins.data,
       (Assignment){is_on, operand_net(generator, store, STORED_VALUE)});
  if (pins.address)
    netlist_assign(generator->netlist, pins.address, is_on,
                   build_resize(&generator->builder, operand_net(generator, store, INDEX),
                                INDEX_WIDTH, false));
}

void connect_channels(Generator *generator) {
  if (!generator->advances)
    return;
  Builder *builder = &generator->builder;
  const Graph *graph = generator->graph;
  NodeVector waits = {0};
  uint32_t net_count = generator->netlist->logic->nodes.count;
  // Of each strobe, and each wire that says that a pipeline starves.
  NodeVector *causes = NEW_ARRAY(generator->arena, NodeVector, net_count);
  FOR_EACH (access, generator->transfers) {
    ChannelPins pins = channel_pins(generator, *access);
    builder->location = graph_node(graph, *access)->location;
    Net is_on = happens(generator, *access), is_held = build_not(builder, pins.is_ready);
    if (node_opcode(graph, *access) == OP_STORE)
      connect_operands(generator, *access, is_on);
    PUSH(generator->arena, &causes[pins.strobe], is_on);
    note_feed(generator, (Feed){*access, pins.strobe, NO_NODE});
    Wait wait = {.operation = *access};
    if (may_starve(generator, *access)) {
      BlockId block = graph_node(graph, *access)->block;
      wait.condition = build_and(builder, operand_net(generator, *access, PREDICATE), is_held);
      wait.steps = generator->retries[block];
      PUSH(generator->arena, &causes[generator->starved[block]], wait.condition);
    } else {
      wait.condition = build_and(builder, is_on, is_held);
      PUSH(generator->arena, &waits, wait.condition);
    }
    PUSH(generator->netlist->arena, &generator->netlist->provenance.waits, wait);
  }
  for (Net net = 0; net < net_count; net++)
    if (causes[net].count)
      drive(generator, net, any_of(generator, causes[net]));
  if (generator->clock_enable)
    PUSH(generator->arena, &waits, build_not(builder, generator->clock_enable));
  drive(generator, generator->advances, build_not(builder, any_of(generator, waits)));
}
