// Which nests are one task, and which task has each effect of the glue.
#include "analysis/stream_variables.h"
#include "split/splitter.h"
#include "support/number.h"
#include "support/text.h"

NestId leader_of(const Splitter *splitter, NestId nest) { return splitter->leaders[nest]; }

static NestId nest_of_node(const Splitter *splitter, NodeId node) {
  BlockId block = graph_node(splitter->graph, node)->block;
  if (block == NO_BLOCK)
    return NO_NEST;
  NestId nest = splitter->outline.nest_of[block];
  return nest == NO_NEST ? map_get(&splitter->owners, node) - 1 : nest;
}

NestId task_of(const Splitter *splitter, NodeId node) {
  NestId nest = nest_of_node(splitter, node);
  return nest == NO_NEST ? nest : leader_of(splitter, nest);
}

void set_owner(Splitter *splitter, NodeId node, NestId nest) {
  *map_slot(splitter->scratch, &splitter->owners, node) = nest + 1;
}

void join_tasks(Splitter *splitter, NestId first, NestId second, const char *reason) {
  first = leader_of(splitter, first);
  second = leader_of(splitter, second);
  if (first == second)
    return;
  splitter->ties[MAX(first, second)] = reason;
  for (NestId nest = 0; nest < splitter->outline.nests.count; nest++)
    if (splitter->leaders[nest] == MAX(first, second))
      splitter->leaders[nest] = MIN(first, second);
}

uint32_t count_tasks(const Splitter *splitter) {
  uint32_t count = 0;
  for (NestId nest = 0; nest < splitter->outline.nests.count; nest++)
    count += leader_of(splitter, nest) == nest;
  return count;
}

bool has_several_users(const Splitter *splitter, MemoryId memory) {
  NodeVector accesses = splitter->accesses[memory];
  FOR_EACH (access, accesses)
    if (task_of(splitter, *access) != task_of(splitter, accesses.items[0]))
      return true;
  return false;
}

double likely_work(const Splitter *splitter, NestId task) {
  double work = 0;
  FOR_EACH (each, splitter->outline.forest.loops) {
    NestId nest = splitter->outline.nest_of[(*each)->header];
    if (nest == NO_NEST || leader_of(splitter, nest) != task || (*each)->children.count)
      continue;
    double runs = 1;
    for (const Loop *loop = *each; loop; loop = loop->parent)
      runs *= loop_facts(splitter->graph, loop)->likely_trips;
    work += runs;
  }
  return work;
}

bool memory_may_link(const Memory *memory) {
  return memory->kind != MEMORY_ARGUMENT && !memory->is_read_only;
}

static uint32_t latest_source(const uint32_t *sources, const Node *node, uint32_t first,
                              uint32_t end) {
  uint32_t latest = 0;
  for (uint32_t index = first; index < end; index++)
    latest = MAX(latest, sources[node->operands[index]]);
  return latest;
}

uint32_t *find_sources(const Splitter *splitter) {
  const Graph *graph = splitter->graph;
  const LoopForest *forest = &splitter->outline.forest;
  uint32_t *sources = NEW_ARRAY(splitter->scratch, uint32_t, graph->nodes.count);
  FOR_EACH (id, forest->dominators.order) {
    const Block *block = graph_block(graph, *id);
    for (uint32_t position = 0; position < block->parameters.count; position++) {
      NodeId parameter = block->parameters.items[position];
      sources[parameter] = nest_of_node(splitter, parameter) + 1;
      FOR_EACH (exit, forest->incoming[*id])
        sources[parameter] =
            MAX(sources[parameter], sources[node_operand(graph, *exit, FIRST_ARGUMENT + position)]);
    }
    FOR_EACH (each, block->nodes) {
      const Node *node = graph_node(graph, *each);
      uint32_t own = nest_of_node(splitter, *each) + 1;
      sources[*each] = own ? own : latest_source(sources, node, 0, node->operand_count);
    }
  }
  return sources;
}

// A load serves the nest after it, and any other effect ends the one before it.
static NestId nest_beside(const Splitter *splitter, NodeId effect) {
  const uint32_t *positions = splitter->outline.forest.dominators.position;
  uint32_t before = 0, count = splitter->outline.nests.count;
  FOR_EACH (nest, splitter->outline.nests)
    before += positions[nest->loop->header] < positions[graph_node(splitter->graph, effect)->block];
  return node_opcode(splitter->graph, effect) == OP_LOAD ? MIN(before, count - 1)
                                                         : MAX(before, 1U) - 1;
}

// The nearest nest that does the same to the memory; failing that, that does anything to an array.
static NestId nest_alike(const Splitter *splitter, NodeId access, const uint64_t users[2]) {
  const Graph *graph = splitter->graph;
  uint64_t nests = users[node_opcode(graph, access) == OP_STORE];
  if (!nests &&
      !memory_is_stream_variable(graph_memory(graph, graph_node(graph, access)->attribute)))
    nests = users[0] | users[1];
  NestId beside = nest_beside(splitter, access);
  if (!nests)
    return beside;
  uint64_t later = nests & ~low_mask(beside), earlier = nests & low_mask(beside + 1);
  bool goes_later = node_opcode(graph, access) == OP_LOAD ? later : !earlier;
  return goes_later ? trailing_zeros(later) : bit_length(earlier) - 1;
}

static void assign_glue_accesses(Splitter *splitter, NodeVector accesses) {
  const Graph *graph = splitter->graph;
  uint64_t users[2] = {0}; // the nests that load, and those that store
  FOR_EACH (access, accesses)
    if (nest_of_node(splitter, *access) != NO_NEST && !node_empties_stream(graph, *access))
      users[node_opcode(graph, *access) == OP_STORE] |= UINT64_C(1)
                                                        << nest_of_node(splitter, *access);
  FOR_EACH (access, accesses)
    if (nest_of_node(splitter, *access) == NO_NEST)
      set_owner(splitter, *access, nest_alike(splitter, *access, users));
}

static void join_users(Splitter *splitter, NodeId first, NodeId second, const char *name) {
  if (task_of(splitter, first) != task_of(splitter, second))
    join_tasks(splitter, task_of(splitter, first), task_of(splitter, second),
               text_format(splitter->arena, "they share the argument '%s'", name));
}

// Two tasks that only read a RAM can have a port each.
static void join_argument_users(Splitter *splitter, MemoryId id) {
  const Memory *memory = graph_memory(splitter->graph, id);
  const Argument *argument = &splitter->graph->interface->arguments.items[memory->argument];
  bool has_two_ports = memory->is_read_only && !wishes_split(memory->wishes) &&
                       argument_ram_ports(argument) == ARRAY_PORTS;
  NodeId first = NO_NODE, second = NO_NODE;
  FOR_EACH (access, splitter->accesses[id]) {
    first = first ? first : *access;
    if (task_of(splitter, *access) == task_of(splitter, first))
      continue;
    second = second ? second : has_two_ports ? *access : first;
    join_users(splitter, second, *access, memory->name);
  }
}

// An output goes to the task that makes its value.
static void assign_outputs(Splitter *splitter) {
  const Graph *graph = splitter->graph;
  const uint32_t *sources = find_sources(splitter);
  NodeId *first = NEW_ARRAY(splitter->scratch, NodeId, graph->interface->arguments.count);
  FOR_EACH (block, graph->blocks)
    FOR_EACH (id, block->nodes) {
      if (node_opcode(graph, *id) != OP_OUTPUT)
        continue;
      uint32_t argument = graph_node(graph, *id)->attribute;
      first[argument] = first[argument] ? first[argument] : *id;
      set_owner(splitter, *id, sources[*id] ? sources[*id] - 1 : nest_beside(splitter, *id));
      join_users(splitter, first[argument], *id, graph->interface->arguments.items[argument].name);
    }
}

static void join_calls(Splitter *splitter) {
  const Nest *nests = splitter->outline.nests.items;
  for (NestId nest = 1; nest < splitter->outline.nests.count; nest++)
    for (NestId earlier = 0; earlier < nest; earlier++)
      if (nests[nest].call && nests[nest].call == nests[earlier].call &&
          nests[nest].scope == nests[earlier].scope)
        join_tasks(splitter, earlier, nest, NULL);
}

// A nest outside the pragmas' scopes goes with the first one inside with which it shares an array.
static void join_outsiders(Splitter *splitter) {
  const Nest *nests = splitter->outline.nests.items;
  uint64_t is_placed = 0;
  for (MemoryId memory = 0; memory < splitter->memory_count; memory++) {
    const Memory *array = graph_memory(splitter->graph, memory);
    if (!memory_may_link(array) || array->channel)
      continue;
    NestId insider = NO_NEST;
    FOR_EACH_REVERSE (access, splitter->accesses[memory])
      if (nests[nest_of_node(splitter, *access)].scope)
        insider = nest_of_node(splitter, *access);
    FOR_EACH (access, splitter->accesses[memory]) {
      NestId nest = nest_of_node(splitter, *access);
      if (insider != NO_NEST && !nests[nest].scope && !(is_placed >> nest & 1)) {
        join_tasks(splitter, insider, nest,
                   text_format(splitter->arena, "a loop outside the pragma's scope uses '%s'",
                               array->name));
        is_placed |= UINT64_C(1) << nest;
      }
    }
  }
}

// Unasked, the outside must see its queues and buses used in the order of the source.
static void join_channel_users(Splitter *splitter) {
  NestId first = NO_NEST;
  for (MemoryId memory = 0; memory < splitter->memory_count; memory++)
    if (graph_memory(splitter->graph, memory)->channel && splitter->accesses[memory].count) {
      NestId task = task_of(splitter, splitter->accesses[memory].items[0]);
      first = first == NO_NEST ? task : first;
      join_tasks(splitter, first, task, NULL);
    }
}

// A nest that needs another's result could not start before that one ends.
static void join_waiters(Splitter *splitter) {
  const Graph *graph = splitter->graph;
  const uint32_t *sources = find_sources(splitter);
  for (NestId nest = 0; nest < splitter->outline.nests.count; nest++) {
    const Loop *loop = splitter->outline.nests.items[nest].loop;
    if (loop->parent)
      continue;
    FOR_EACH (block, loop->blocks)
      FOR_EACH (id, graph_block(graph, *block)->nodes)
        for (uint32_t index = 0; index < graph_node(graph, *id)->operand_count; index++)
          if (sources[node_operand(graph, *id, index)])
            join_tasks(splitter, sources[node_operand(graph, *id, index)] - 1, nest, NULL);
  }
}

void group_nests(Splitter *splitter) {
  const Graph *graph = splitter->graph;
  for (NestId nest = 0; nest < splitter->outline.nests.count; nest++)
    splitter->leaders[nest] = nest;
  join_calls(splitter);
  for (MemoryId id = 0; id < splitter->memory_count; id++) {
    const Memory *memory = graph_memory(graph, id);
    NodeVector accesses = splitter->accesses[id];
    if (memory->kind == MEMORY_ARGUMENT || memory_may_link(memory))
      assign_glue_accesses(splitter, accesses);
    if (memory->kind == MEMORY_ARGUMENT)
      join_argument_users(splitter, id);
  }
  assign_outputs(splitter);
  join_outsiders(splitter);
  if (!splitter->is_asked) {
    join_channel_users(splitter);
    join_waiters(splitter);
  }
  for (MemoryId id = 0; id < splitter->memory_count; id++)
    if (memory_may_link(graph_memory(graph, id)) && !graph_memory(graph, id)->channel)
      join_array_writers(splitter, id);
}
