#include "rtl/netlist_embed.h"

#include "support/text.h"

typedef struct {
  Netlist *whole;
  const Netlist *part;
  const char *name;
  NodeId *copies;
} Embedding;

static const char *prefixed(const Embedding *embedding, const char *name) {
  return name ? text_format(embedding->whole->arena, "%s_%s", embedding->name, name) : NULL;
}

static NodeId copy_signal(const Embedding *embedding, NodeId id) {
  Signal signal = *netlist_signal(embedding->part, id);
  signal.kind = signal.kind == SIGNAL_INPUT ? SIGNAL_WIRE : signal.kind;
  signal.is_port = false;
  signal.name = prefixed(embedding, signal.name ? signal.name : "value");
  signal.owner = prefixed(embedding, signal.owner);
  signal.assignments.items = NULL;
  signal.assignments.count = signal.assignments.capacity = 0;
  return netlist_add_signal(embedding->whole, node_width(embedding->part->logic, id), signal);
}

// Not through the builder, which would undo what was done to steer synthesis.
static NodeId copy_node(const Embedding *embedding, NodeId id) {
  Netlist *whole = embedding->whole;
  Node node = *graph_node(embedding->part->logic, id);
  if (node.opcode == OP_SIGNAL)
    return copy_signal(embedding, id);
  if (node.opcode == OP_CONSTANT)
    return build_bits(&(Builder){whole->logic, ENTRY_BLOCK, NOWHERE},
                      constant_bits(embedding->part->logic, id));
  node.name = prefixed(embedding, node.name);
  NodeId copy = graph_add_node(whole->logic, &node);
  for (uint32_t index = 0; index < node.operand_count; index++)
    graph_node(whole->logic, copy)->operands[index] = embedding->copies[node.operands[index]];
  return copy;
}

static void copy_assignments(const Embedding *embedding, const Signal *signal) {
  const NodeId *copies = embedding->copies;
  Signal *copy = netlist_signal(embedding->whole, copies[signal->node]);
  copy->reset = copies[signal->reset];
  FOR_EACH (assignment, signal->assignments)
    PUSH(embedding->whole->arena, &copy->assignments,
         (Assignment){copies[assignment->condition], copies[assignment->value]});
}

static void copy_ram(const Embedding *embedding, const Ram *ram) {
  const NodeId *copies = embedding->copies;
  Ram copy = {ram->memory, ram->style, .is_in_luts = ram->is_in_luts,
              .output_registers = ram->output_registers};
  copy.memory.name = prefixed(embedding, ram->memory.name ? ram->memory.name : "ram");
  FOR_EACH (port, ram->ports)
    PUSH(embedding->whole->arena, &copy.ports,
         (RamPort){copies[port->enable], copies[port->address], copies[port->write_enable],
                   copies[port->write_data], copies[port->read_data]});
  PUSH(embedding->whole->arena, &embedding->whole->rams, copy);
}

static void copy_instance(const Embedding *embedding, const Instance *instance) {
  Arena *arena = embedding->whole->arena;
  Instance copy = {instance->template, prefixed(embedding, instance->name), .cost = instance->cost,
                   .location = instance->location, .is_kept = instance->is_kept};
  FOR_EACH (parameter, instance->parameters)
    PUSH(arena, &copy.parameters, *parameter);
  FOR_EACH (connection, instance->connections)
    PUSH(
        arena, &copy.connections,
        (Connection){connection->port, embedding->copies[connection->node], connection->is_output});
  PUSH(arena, &embedding->whole->instances, copy);
}

NodeId *netlist_embed(Netlist *whole, const Netlist *part, const char *name) {
  NodeId *copies = NEW_ARRAY(whole->arena, NodeId, part->logic->nodes.count);
  Embedding embedding = {whole, part, name, copies};
  copies[part->clock] = whole->clock;
  copies[part->reset] = whole->reset;
  for (NodeId id = 1; id < part->logic->nodes.count; id++)
    if (!copies[id])
      copies[id] = copy_node(&embedding, id);
  FOR_EACH (signal, part->signals)
    copy_assignments(&embedding, signal);
  FOR_EACH (ram, part->rams)
    copy_ram(&embedding, ram);
  FOR_EACH (instance, part->instances)
    copy_instance(&embedding, instance);
  return copies;
}
