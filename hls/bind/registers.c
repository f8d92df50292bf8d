// Parameters, and values that outlast their block, get a register each. A parameter then joins the
// register of a value that is handed to it, if the two never hold something in the same block: that
// saves the register and a multiplexer input too.
#include "analysis/loops.h"
#include "analysis/sources.h"
#include "bind/binder.h"
#include "support/number.h"

// A register that lasts across blocks, until it is joined with another.
typedef struct {
  uint32_t joined;    // that other one
  BlockVector blocks; // in which it holds something
} Lifetime;

typedef struct {
  Binder *shared;
  Arena *scratch;
  const Schedule *schedule;
  const Graph *graph;
  Binding *binding;
  SourceFinder finder;
  VECTOR(Lifetime) lifetimes;
  Map occupies; // from a register and a block
} RegisterBinder;

uint32_t binder_add_register(Binder *binder, NodeId value) {
  const Node *node = graph_node(binder->graph, value);
  bool is_state = node->opcode == OP_PARAMETER && node->block == ENTRY_BLOCK;
  PUSH(binder->arena, &binder->binding->registers,
       (Register){node->width, value, is_state ? value : NO_NODE, 1});
  return binder->binding->registers.count;
}

static uint32_t add_lasting_register(RegisterBinder *binder, NodeId value) {
  PUSH(binder->scratch, &binder->lifetimes, (Lifetime){0});
  return binder_add_register(binder->shared, value);
}

static void occupy(RegisterBinder *binder, uint32_t held_in, BlockId block) {
  if (!(*map_slot(binder->scratch, &binder->occupies, pair_key(held_in, block)))++)
    PUSH(binder->scratch, &binder->lifetimes.items[held_in - 1].blocks, block);
}

static void note_uses(RegisterBinder *binder, NodeVector users) {
  const Graph *graph = binder->graph;
  FOR_EACH (user, users) {
    const Node *node = graph_node(graph, *user);
    bool leaves_pipeline = node_kind(graph, *user) == KIND_EXIT &&
                           binder->schedule->blocks[node->block].interval &&
                           node->attribute != node->block;
    for (uint32_t index = 0; index < node->operand_count && node_kind(graph, *user) != KIND_WIRING;
         index++) {
      NodeVector sources = sources_of(&binder->finder, node->operands[index]);
      FOR_EACH (source, sources)
        if (graph_node(graph, *source)->block != node->block ||
            (leaves_pipeline && index != PREDICATE))
          binder->binding->outlasts_block[*source] = true;
        else
          binder->binding->last_use[*source] =
              MAX(binder->binding->last_use[*source], binder->schedule->nodes[*user].start);
    }
  }
}

// Before this step, an iteration that was started in vain may still write a register.
static uint32_t first_certain_step(const BlockSchedule *block) {
  return block->interval ? block->decision + 1 - block->interval : 0;
}

static void bind_parameters(RegisterBinder *binder, BlockId id) {
  Binding *binding = binder->binding;
  NodeVector parameters = graph_block(binder->graph, id)->parameters;
  NodeId jump =
      binder->schedule->blocks[id].interval ? block_self_jump(binder->graph, id) : NO_NODE;
  for (uint32_t position = 0; position < parameters.count; position++) {
    NodeId parameter = parameters.items[position];
    occupy(binder, binding->parameter_register[parameter] = add_lasting_register(binder, parameter),
           id);
    if (!jump) {
      binding->value_register[parameter] = binding->parameter_register[parameter];
      continue;
    }
    NodeId next = node_operand(binder->graph, jump, FIRST_ARGUMENT + position);
    if (!binder->schedule->is_bypassed[parameter] && graph_node(binder->graph, next)->block == id)
      binding->carrier[next] = parameter;
  }
}

static void bind_lasting_values(RegisterBinder *binder, NodeVector values) {
  const Schedule *schedule = binder->schedule;
  Binding *binding = binder->binding;
  FOR_EACH (value, values) {
    if (!binding->outlasts_block[*value] || binding->value_register[*value])
      continue;
    BlockId block = graph_node(binder->graph, *value)->block;
    uint32_t certain = first_certain_step(&schedule->blocks[block]);
    NodeId carrier = binding->carrier[*value];
    bool is_carried = carrier && schedule->nodes[carrier].carry >= certain;
    binding->capture_step[*value] =
        is_carried ? schedule->nodes[carrier].carry : MAX(ready_step(schedule, *value), certain);
    binding->value_register[*value] =
        is_carried ? binding->parameter_register[carrier] : add_lasting_register(binder, *value);
    occupy(binder, binding->value_register[*value], block);
  }
}

static uint32_t joined_register(const RegisterBinder *binder, uint32_t held_in) {
  while (held_in && binder->lifetimes.items[held_in - 1].joined)
    held_in = binder->lifetimes.items[held_in - 1].joined;
  return held_in;
}

// The shorter lifetime moves, which keeps the work and the chains of joins short.
static void try_to_join(RegisterBinder *binder, uint32_t one, uint32_t other) {
  Lifetime *lifetimes = binder->lifetimes.items;
  Register *registers = binder->binding->registers.items;
  bool one_stays = lifetimes[one - 1].blocks.count >= lifetimes[other - 1].blocks.count;
  uint32_t stays = one_stays ? one : other, moves = one_stays ? other : one;
  FOR_EACH (block, lifetimes[moves - 1].blocks)
    if (map_get(&binder->occupies, pair_key(stays, *block)))
      return;
  FOR_EACH (block, lifetimes[moves - 1].blocks)
    occupy(binder, stays, *block);
  lifetimes[moves - 1].joined = stays;
  registers[stays - 1].state = MAX(registers[stays - 1].state, registers[moves - 1].state);
  registers[moves - 1].value_count = 0;
}

static void join_arguments(RegisterBinder *binder, NodeId exit) {
  const Binding *binding = binder->binding;
  NodeVector parameters =
      graph_block(binder->graph, graph_node(binder->graph, exit)->attribute)->parameters;
  for (uint32_t position = 0; position < parameters.count; position++) {
    uint32_t source = joined_register(
        binder,
        binding->value_register[node_operand(binder->graph, exit, FIRST_ARGUMENT + position)]);
    if (source)
      try_to_join(binder, source,
                  joined_register(binder, binding->parameter_register[parameters.items[position]]));
  }
}

static void bind_across_blocks(RegisterBinder *binder) {
  const Graph *graph = binder->graph;
  Binding *binding = binder->binding;
  for (BlockId block = 0; block < graph->blocks.count; block++) {
    bind_parameters(binder, block);
    bind_lasting_values(binder, graph_block(graph, block)->parameters);
    bind_lasting_values(binder, graph_block(graph, block)->nodes);
  }
  for (BlockId block = 0; block < graph->blocks.count; block++)
    FOR_EACH (value, binder->schedule->live[block])
      occupy(binder, binding->value_register[*value], block);
  FOR_EACH_REVERSE (block, graph->blocks)
    FOR_EACH (exit, block->exits)
      join_arguments(binder, *exit);
  for (NodeId node = 0; node < graph->nodes.count; node++) {
    binding->value_register[node] = joined_register(binder, binding->value_register[node]);
    binding->parameter_register[node] = joined_register(binder, binding->parameter_register[node]);
  }
}

void bind_registers(Binder *shared) {
  const Graph *graph = shared->graph;
  Arena *scratch = shared->scratch;
  RegisterBinder binder = {.shared = shared,
                           .scratch = scratch,
                           .schedule = shared->schedule,
                           .graph = graph,
                           .binding = shared->binding,
                           .finder = source_finder_begin(scratch, graph)};
  FOR_EACH (block, graph->blocks) {
    note_uses(&binder, block->nodes);
    note_uses(&binder, block->exits);
  }
  bind_across_blocks(&binder);
  bind_local_registers(shared);
}
