// Embeds each task's netlist, and wires its arguments to the top's ports and to the links.
#include "ir/identifier.h"
#include "rtl/netlist_embed.h"
#include "rtl/task_joiner.h"
#include "support/number.h"
#include "support/text.h"
#include "tech/table.h"

#include <string.h>

// One port of a RAM, as a task uses it.
typedef struct {
  const Net *pins;
  bool reads, writes;
} RamUse;

typedef VECTOR(RamUse) RamUses;

typedef struct {
  Joiner *joiner;
  RamUses *of_link, *of_argument;
} Wiring;

static void embed_task(Joiner *joiner, uint32_t index) {
  Generator *generator = &joiner->generator;
  const TaskBody *body = &joiner->layout->bodies[index];
  const Interface *interface = body->graph->interface;
  const char *name = joiner->system->tasks.items[index].name;
  netlist_begin_group(generator->netlist,
                      text_format(generator->netlist->arena, "Task %s",
                                  identifier_from_text(generator->arena, name)));
  const NodeId *copies = netlist_embed(generator->netlist, body->netlist, name);
  joiner->result.copies[index] = copies;
  StringMap ports = netlist_ports(generator->arena, body->netlist);
  TaskPins *pins = &joiner->pins[index];
  *pins = (TaskPins){.start = copies[string_map_get(&ports, "ap_start")],
                     .ready = copies[string_map_get(&ports, "ap_ready")],
                     .done = copies[string_map_get(&ports, "ap_done")],
                     .idle = copies[string_map_get(&ports, "ap_idle")],
                     .error = copies[string_map_get(&ports, "ap_error")],
                     .result = copies[string_map_get(&ports, "ap_return")],
                     .arguments = arena_allocate(generator->arena, interface->arguments.count,
                                                 sizeof *pins->arguments)};
  for (uint32_t argument = 0; argument < interface->arguments.count; argument++) {
    PortVector own = argument_ports(generator->arena, &interface->arguments.items[argument]);
    FOR_EACH (port, own)
      pins->arguments[argument][port->ram_port].of_role[port->role] =
          copies[string_map_get(&ports, port->name)];
  }
  if (interface_has_clock_enable(interface)) // the whole stands still at once
    drive(generator, copies[string_map_get(&ports, "ap_ce")], build_bit(&generator->builder, true));
}

static void drive_resized(Generator *generator, Net signal, Net value) {
  drive(generator, signal,
        build_resize(&generator->builder, value, node_width(generator->netlist->logic, signal),
                     false));
}

static void pass_through(Generator *generator, const Net *inner, const Net *outer) {
  for (PortRole role = PORT_OUTPUT; role < PORT_ROLE_COUNT; role++) {
    if (!inner[role] || !outer[role])
      continue;
    if (netlist_signal(generator->netlist, outer[role])->kind == SIGNAL_INPUT)
      drive(generator, inner[role], outer[role]);
    else
      drive_resized(generator, outer[role], inner[role]);
  }
}

static void join_queue(Generator *generator, const Net *pins, const Queue *queue) {
  if (pins[PORT_PUT]) {
    drive(generator, queue->put, pins[PORT_PUT]);
    drive(generator, queue->tail, pins[PORT_TAIL]);
    drive(generator, pins[PORT_HAS_ROOM], queue->has_room);
  } else {
    drive(generator, queue->take, pins[PORT_TAKE]);
    drive(generator, pins[PORT_HEAD], queue->head);
    drive(generator, pins[PORT_HAS_WORD], queue->has_word);
  }
}

static bool is_ever_set(const Netlist *netlist, Net strobe) {
  if (!strobe)
    return false;
  FOR_EACH (assignment, netlist_signal(netlist, strobe)->assignments)
    if (!node_is_value(netlist->logic, assignment->value, 0))
      return true;
  return false;
}

// For each argument of a task, whether it is a RAM that the task reads.
static bool *find_loaded(Arena *arena, const Graph *graph) {
  bool *is_loaded = NEW_ARRAY(arena, bool, graph->interface->arguments.count);
  FOR_EACH (block, graph->blocks)
    FOR_EACH (node, block->nodes)
      if (node_opcode(graph, *node) == OP_LOAD) {
        const Memory *memory = graph_memory(graph, graph_node(graph, *node)->attribute);
        if (memory->kind == MEMORY_ARGUMENT)
          is_loaded[memory->argument] = true;
      }
  return is_loaded;
}

static void wire_argument(const Wiring *wiring, uint32_t task, uint32_t argument, bool is_loaded) {
  Joiner *joiner = wiring->joiner;
  Generator *generator = &joiner->generator;
  const Graph *graph = joiner->layout->bodies[task].graph;
  Tie tie = joiner->system->tasks.items[task].ties.items[argument];
  const Pins *sides = joiner->pins[task].arguments[argument];
  uint32_t ram_ports = argument_ram_ports(&graph->interface->arguments.items[argument]);
  for (uint32_t side = 0; side < ram_ports; side++) {
    const Net *pins = sides[side].of_role;
    if (is_ever_set(generator->netlist, pins[PORT_ENABLE]))
      PUSH(generator->arena,
           &(tie.kind == TIE_LINK ? wiring->of_link : wiring->of_argument)[tie.index],
           (RamUse){pins, is_loaded, is_ever_set(generator->netlist, pins[PORT_WRITE_ENABLE])});
  }
  if (!ram_ports && tie.kind == TIE_LINK)
    join_queue(generator, sides->of_role, &joiner->result.links[tie.index].queue);
  else if (!ram_ports)
    pass_through(generator, sides->of_role, generator->argument_pins[tie.index]->of_role);
}

static void add_link_queue(Joiner *joiner, uint32_t index) {
  Generator *generator = &joiner->generator;
  const Link *link = &joiner->system->links.items[index];
  uint64_t depth = joiner->layout->depths[index];
  QueueStorage storage = queue_choose_storage(generator->target, link->width, depth, true);
  generator->builder.location = link->location;
  joiner->result.links[index] =
      (LinkHardware){add_queue(generator, (QueueShape){link->name, link->width, depth, storage,
                                                       link->initial_count, link->initial_words}),
                     storage};
}

static RamPort join_ram_port(Generator *generator, const Link *link, RamUse use) {
  Builder *builder = &generator->builder;
  RamPort port = {
      .enable = use.pins[PORT_ENABLE],
      .address = build_resize(builder, use.pins[PORT_ADDRESS], index_width(link->depth), false)};
  if (use.writes) {
    port.write_enable = use.reads ? use.pins[PORT_WRITE_ENABLE] : build_bit(builder, true);
    port.write_data = use.pins[PORT_WRITE_DATA];
  }
  if (use.reads) {
    port.read_data = use.pins[PORT_READ_DATA];
    netlist_signal(generator->netlist, port.read_data)->kind = SIGNAL_DRIVEN;
  }
  return port;
}

static void add_link_ram(Joiner *joiner, uint32_t index, RamUses uses) {
  Generator *generator = &joiner->generator;
  const Library *library = generator->target->library;
  const Link *link = &joiner->system->links.items[index];
  Ram ram = {.memory = {.name = link->name,
                        .width = link->width,
                        .length = link->depth,
                        .location = link->location},
             .style = RAM_BLOCK};
  RamShape shape = {RAM_BLOCK, link->width, link->depth, .is_in_luts = false};
  FOR_EACH (use, uses) {
    PUSH(generator->netlist->arena, &ram.ports, join_ram_port(generator, link, *use));
    ++*(!use->writes ? &shape.read_ports : use->reads ? &shape.shared_ports : &shape.write_ports);
  }
  uint32_t writers = shape.write_ports + shape.shared_ports;
  if (writers > 1 && (!library->has_true_dual_port_ram || uses.count > ARRAY_PORTS))
    fail_at(link->location, "tasks write '%s' through %u ports, which no RAM of %s has", link->name,
            writers, library->name);
  Area block = ram_cost(library, shape).area;
  shape.is_in_luts = true;
  ram.is_in_luts =
      writers <= 1 && table_exists(library, TABLE_LUT_RAM) &&
      (block.bram > generator->target->room.bram ||
       library_weigh(library, ram_cost(library, shape).area) < library_weigh(library, block));
  joiner->result.links[index].storage = ram.is_in_luts ? QUEUE_IN_LUT_RAM : QUEUE_IN_BLOCK_RAM;
  if (uses.count)
    PUSH(generator->netlist->arena, &generator->netlist->rams, ram);
}

static void wire_arguments(Joiner *joiner) {
  Generator *generator = &joiner->generator;
  const TaskSystem *system = joiner->system;
  Wiring wiring = {joiner, NEW_ARRAY(generator->arena, RamUses, system->links.count),
                   NEW_ARRAY(generator->arena, RamUses, system->interface->arguments.count)};
  for (uint32_t link = 0; link < system->links.count; link++)
    if (system->links.items[link].kind == LINK_QUEUE)
      add_link_queue(joiner, link);
  generator->builder.location = NOWHERE;
  for (uint32_t task = 0; task < system->tasks.count; task++) {
    const bool *is_loaded = find_loaded(generator->arena, joiner->layout->bodies[task].graph);
    for (uint32_t argument = 0; argument < system->tasks.items[task].ties.count; argument++)
      wire_argument(&wiring, task, argument, is_loaded[argument]);
  }
  for (uint32_t link = 0; link < system->links.count; link++)
    if (system->links.items[link].kind == LINK_MEMORY)
      add_link_ram(joiner, link, wiring.of_link[link]);
  for (uint32_t argument = 0; argument < system->interface->arguments.count; argument++) {
    RamUses uses = wiring.of_argument[argument];
    ASSERT(uses.count <= argument_ram_ports(&system->interface->arguments.items[argument]));
    for (uint32_t side = 0; side < uses.count; side++)
      pass_through(generator, uses.items[side].pins,
                   generator->argument_pins[argument][side].of_role);
  }
}

static void gate_whole(Generator *generator) {
  generator->advances = generator->clock_enable;
  gate_netlist(generator);
  FOR_EACH (instance, generator->netlist->instances) {
    FOR_EACH (parameter, instance->parameters)
      parameter->value |= !strcmp(parameter->name, "STALLS");
    FOR_EACH (connection, instance->connections)
      if (!strcmp(connection->port, "enable"))
        connection->node = build_and(&generator->builder, connection->node, generator->advances);
  }
}

TaskNetlist task_netlist_build(const TaskLayout *layout, const Target *target) {
  const TaskSystem *system = layout->system;
  Arena *arena = arena_create();
  Netlist *netlist = netlist_create(system->interface->module);
  Joiner joiner = {
      .generator = {.arena = arena,
                    .graph = graph_create_in(arena, system->interface, false),
                    .target = target,
                    .netlist = netlist,
                    .builder = {netlist->logic, ENTRY_BLOCK, NOWHERE}},
      .layout = layout,
      .system = system,
      .pins = NEW_ARRAY(arena, TaskPins, system->tasks.count),
      .result = {.netlist = netlist,
                 .copies = NEW_ARRAY(netlist->arena, const NodeId *, system->tasks.count),
                 .links = NEW_ARRAY(netlist->arena, LinkHardware, system->links.count)}};
  add_ports(&joiner.generator);
  joiner.result.start = joiner.generator.start;
  joiner.result.ready = joiner.generator.ready;
  joiner.result.done = joiner.generator.done;
  for (uint32_t task = 0; task < system->tasks.count; task++)
    embed_task(&joiner, task);
  netlist_begin_group(netlist, "Links");
  wire_arguments(&joiner);
  netlist_begin_group(netlist, "Calls");
  connect_task_calls(&joiner);
  netlist_begin_group(netlist, "For simulation");
  watch_for_deadlock(&joiner);
  if (joiner.generator.clock_enable)
    gate_whole(&joiner.generator);
  arena_destroy(arena);
  return joiner.result;
}
