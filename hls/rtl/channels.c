// Connects the accesses of streams and buses to their FIFO ports. Where one must wait, the whole
// design stands still. Only a pipeline's first step waits alone, so that the words under way come
// out even if no more go in.

#include "rtl/generator.h"
#include "support/text.h"

// The ports that one access uses.
typedef struct {
  PortRole data, address, is_ready, strobe;
} Roles;

static const Argument *argument_of(const Generator *generator, NodeId access) {
  const Graph *graph = generator->graph;
  return &graph->interface->arguments
              .items[graph_memory(graph, graph_node(graph, access)->attribute)->argument];
}

static const Net *pins_of(const Generator *generator, NodeId access) {
  return generator
      ->argument_pins[argument_of(generator, access) - generator->graph->interface->arguments.items]
      ->of_role;
}

static Roles roles_of(const Generator *generator, NodeId access) {
  const Graph *graph = generator->graph;
  if (node_channel(graph, access) == CHANNEL_REQUESTS)
    return (Roles){PORT_REQUEST_COUNT, PORT_REQUEST_INDEX, PORT_REQUEST_ROOM, PORT_REQUEST_PUT};
  bool writes = node_is_probe(graph, access) ? argument_of(generator, access)->is_written
                                             : node_opcode(graph, access) == OP_STORE;
  return writes ? (Roles){PORT_TAIL, PORT_TAIL_ADDRESS, PORT_HAS_ROOM, PORT_PUT}
                : (Roles){PORT_HEAD, PORT_ADDRESS, PORT_HAS_WORD, PORT_TAKE};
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
  const Net *pins = pins_of(generator, access);
  Roles roles = roles_of(generator, access);
  if (node_is_probe(graph, access)) {
    generator->nets[access] =
        build_resize(&generator->builder, pins[roles.is_ready], node->width, false);
    return;
  }
  if (node->opcode == OP_LOAD)
    generator->nets[access] = pins[roles.data];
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
  const Net *pins = pins_of(generator, store);
  Roles roles = roles_of(generator, store);
  feed(generator, store, pins[roles.data],
       (Assignment){is_on, operand_net(generator, store, STORED_VALUE)});
  if (pins[roles.address])
    netlist_assign(generator->netlist, pins[roles.address], is_on,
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
  NodeVector *causes =
      NEW_ARRAY(generator->arena, NodeVector, net_count); // of strobes and starvations
  FOR_EACH (access, generator->transfers) {
    const Net *pins = pins_of(generator, *access);
    Roles roles = roles_of(generator, *access);
    builder->location = graph_node(graph, *access)->location;
    Net is_on = happens(generator, *access), is_held = build_not(builder, pins[roles.is_ready]);
    if (node_opcode(graph, *access) == OP_STORE)
      connect_operands(generator, *access, is_on);
    PUSH(generator->arena, &causes[pins[roles.strobe]], is_on);
    note_feed(generator, (Feed){*access, pins[roles.strobe], NO_NODE});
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
