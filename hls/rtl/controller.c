// The controller has one flip-flop for each step of each block. Outside a pipeline one is set at a
// time; inside, one for each iteration under way. The entry block's first step runs in the very
// cycle in which ap_start is seen.
#include "analysis/loops.h"
#include "ir/sweep.h"
#include "rtl/generator.h"
#include "support/text.h"

const char *block_label(Arena *arena, const Graph *graph, BlockId id) {
  const Block *block = graph_block(graph, id);
  if (id == ENTRY_BLOCK)
    return "entry";
  if (block->name)
    return block->name;
  return block->loop.identity ? text_format(arena, "loop%u", block->loop.identity)
                              : text_format(arena, "block%u", id);
}

// Of the first operation in each step, else of the block.
static Location *step_locations(const Generator *generator, BlockId id) {
  const Graph *graph = generator->graph;
  uint32_t length = generator->schedule->blocks[id].length;
  Location *locations = NEW_ARRAY(generator->arena, Location, length);
  for (uint32_t step = 0; step < length; step++)
    locations[step] = graph_block(graph, id)->location;
  FOR_EACH_REVERSE (node, graph_block(graph, id)->nodes)
    if (node_kind(graph, *node) != KIND_WIRING && graph_node(graph, *node)->location.line)
      locations[generator->schedule->nodes[*node].start] = graph_node(graph, *node)->location;
  return locations;
}

static void declare_block(Generator *generator, BlockId id) {
  Arena *names = generator->netlist->arena;
  const BlockSchedule *schedule = &generator->schedule->blocks[id];
  const char *label = block_label(names, generator->graph, id);
  const Location *locations = step_locations(generator, id);
  Net *active = generator->active[id] = NEW_ARRAY(generator->arena, Net, schedule->length);
  for (uint32_t step = 0; step < schedule->length; step++) {
    const char *name = text_format(names, "%s_s%u", label, step);
    generator->builder.location = locations[step];
    active[step] = id == ENTRY_BLOCK && !step
                       ? add_signal(generator, SIGNAL_WIRE, PART_CONTROLLER, 1, name)
                       : add_state(generator, name, 1, 0);
  }
  if (schedule->interval)
    netlist_signal(generator->netlist, active[0])->comment =
        text_format(names, "pipelined, interval %u", schedule->interval);
}

void declare_states(Generator *generator) {
  generator->waiting = add_state(generator, "waiting", 1, 1);
  generator->active = NEW_ARRAY(generator->arena, Net *, generator->graph->blocks.count);
  for (BlockId block = 0; block < generator->graph->blocks.count; block++)
    declare_block(generator, block);
}

static Net unless_starved(Generator *generator, BlockId block, uint32_t step, Net active) {
  Builder *builder = &generator->builder;
  return !step && generator->starved && generator->starved[block]
             ? build_and(builder, active, build_not(builder, generator->starved[block]))
             : active;
}

Net step_completes(Generator *generator, BlockId block, uint32_t step) {
  return unless_starved(generator, block, step, generator->active[block][step]);
}

Net active_net(Generator *generator, NodeId node) {
  BlockId block = graph_node(generator->graph, node)->block;
  const NodeSchedule *schedule = &generator->schedule->nodes[node];
  Net active = generator->active[block][schedule->start];
  return schedule->guard ? build_and(&generator->builder, active,
                                     value_at(generator, schedule->guard, block, schedule->start))
                         : active;
}

Net happens(Generator *generator, NodeId node) {
  Net runs = unless_starved(generator, graph_node(generator->graph, node)->block,
                            generator->schedule->nodes[node].start, active_net(generator, node));
  return build_and(&generator->builder, runs, operand_net(generator, node, PREDICATE));
}

static void connect_sequence(Generator *generator, BlockId block) {
  Builder *builder = &generator->builder;
  uint32_t length = generator->schedule->blocks[block].length;
  NodeVector *leaves = NEW_ARRAY(generator->arena, NodeVector, length);
  FOR_EACH (exit, graph_block(generator->graph, block)->exits)
    PUSH(generator->arena, &leaves[generator->schedule->nodes[*exit].start],
         operand_net(generator, *exit, PREDICATE));
  for (uint32_t step = 1; step < length; step++)
    drive(generator, generator->active[block][step],
          build_and(builder, generator->active[block][step - 1],
                    build_not(builder, any_of(generator, leaves[step - 1]))));
}

// An iteration that lacks its first word tries again an interval later. Those ahead of it go on.
static Net retry_starved(Generator *generator, BlockId block) {
  Arena *names = generator->netlist->arena;
  Net retry =
      build_and(&generator->builder, generator->active[block][0], generator->starved[block]);
  for (uint32_t step = 1; step < generator->schedule->blocks[block].interval; step++) {
    const char *label = block_label(names, generator->graph, block);
    Net later = add_state(generator, text_format(names, "%s_bubble%u", label, step), 1, 0);
    drive(generator, later, retry);
    PUSH(names, &generator->retries[block], later);
    retry = later;
  }
  return retry;
}

// The iteration that finds it is the last stops those behind it. Returns whether another starts.
static Net connect_pipeline(Generator *generator, BlockId block) {
  Builder *builder = &generator->builder;
  const BlockSchedule *schedule = &generator->schedule->blocks[block];
  const Net *active = generator->active[block];
  NodeId repeats =
      node_operand(generator->graph, block_self_jump(generator->graph, block), PREDICATE);
  Net repeats_now = value_at(generator, repeats, block, schedule->decision);
  Net goes_on = build_or(builder, build_not(builder, active[schedule->decision]), repeats_now);
  graph_name_node(builder->graph, goes_on,
                  text_format(builder->graph->arena, "%s_goes_on",
                              block_label(generator->arena, generator->graph, block)));
  for (uint32_t step = 1; step < schedule->length; step++) {
    Net before = step_completes(generator, block, step - 1);
    drive(generator, active[step],
          step <= schedule->decision ? build_and(builder, before, goes_on) : before);
  }
  Net next = build_and(builder, step_completes(generator, block, schedule->interval - 1), goes_on);
  return generator->starved[block] ? build_or(builder, next, retry_starved(generator, block))
                                   : next;
}

static void connect_handshake(Generator *generator, Net returns) {
  Builder *builder = &generator->builder;
  drive(generator, generator->done, returns);
  drive(generator, generator->ready, generator->done);
  drive(generator, generator->idle,
        build_and(builder, generator->waiting, build_not(builder, generator->start)));
  drive(generator, generator->active[ENTRY_BLOCK][0],
        build_and(builder, generator->waiting, generator->start));
  drive(generator, generator->waiting, build_or(builder, generator->done, generator->idle));
}

// Calls that overlap start a whole number of intervals apart, or they would clash over units.
static void connect_overlapping_calls(Generator *generator) {
  Builder *builder = &generator->builder;
  const BlockSchedule *schedule = &generator->schedule->blocks[ENTRY_BLOCK];
  const Net *active = generator->active[ENTRY_BLOCK];
  NodeVector under_way = {0}, out_of_phase = {0};
  for (uint32_t step = 1; step < schedule->length; step++) {
    drive(generator, active[step], step_completes(generator, ENTRY_BLOCK, step - 1));
    PUSH(generator->arena, &under_way, active[step]);
    if (step % schedule->interval)
      PUSH(generator->arena, &out_of_phase, active[step]);
  }
  drive(generator, active[0],
        build_and(builder, generator->start, build_not(builder, any_of(generator, out_of_phase))));
  drive(generator, generator->ready,
        step_completes(generator, ENTRY_BLOCK, schedule->interval - 1));
  drive(generator, generator->done, step_completes(generator, ENTRY_BLOCK, schedule->length - 1));
  drive(generator, generator->idle,
        build_not(builder, build_or(builder, generator->start, any_of(generator, under_way))));
}

void connect_states(Generator *generator) {
  const Graph *graph = generator->graph;
  if (generator->schedule->blocks[ENTRY_BLOCK].interval) {
    connect_overlapping_calls(generator);
    return;
  }
  const NodeVector *incoming = graph_incoming_exits(generator->arena, graph);
  for (BlockId block = 0; block < graph->blocks.count; block++) {
    bool is_pipelined = generator->schedule->blocks[block].interval;
    NodeVector entries = {0};
    generator->builder.location = graph_block(graph, block)->location;
    if (is_pipelined)
      PUSH(generator->arena, &entries, connect_pipeline(generator, block));
    else
      connect_sequence(generator, block);
    FOR_EACH (exit, incoming[block])
      if (!is_pipelined || graph_node(graph, *exit)->block != block)
        PUSH(generator->arena, &entries, happens(generator, *exit));
    if (block == ENTRY_BLOCK)
      connect_handshake(generator, any_of(generator, entries));
    else
      drive(generator, generator->active[block][0], any_of(generator, entries));
  }
}
