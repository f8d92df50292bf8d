// Picks each memory's kind and ports, by what its busiest blocks need. In LUTs, every load has a
// port of its own and takes no cycle.
#include "analysis/banking.h"
#include "schedule/allocation.h"
#include "support/number.h"

enum { MOST_READ_PORTS = 4 };

typedef struct {
  NodeVector loads, stores;
} Accesses;

// What one block asks of a memory.
typedef struct {
  uint32_t loads, stores;
  double runs;         // divided among the memories that are as busy, since all must be faster
  double least_cycles; // for the ports of the arguments
} Demand;

typedef VECTOR(Demand) DemandVector;

typedef struct {
  const Target *target;
  DemandVector *demands; // for each memory
  double area, cycles;   // of the whole design, roughly
  bool may_copy;
} Shaper;

static void add_demands(Arena *arena, const Graph *graph, Traffic block, DemandVector *demands) {
  uint32_t least = 1;
  IndexVector used = {0};
  for (MemoryId memory = 0; memory < graph->memories.count; memory++)
    if (graph_memory(graph, memory)->kind == MEMORY_ARGUMENT)
      least = MAX(least, (uint32_t)divide_up(block.accesses[memory].count, ARRAY_PORTS));
    else if (block.accesses[memory].count)
      PUSH(arena, &used, memory);
  FOR_EACH (memory, used) {
    NodeVector accesses = block.accesses[*memory];
    uint32_t stores = 0, rivals = 0;
    FOR_EACH (access, accesses)
      stores += node_opcode(graph, *access) == OP_STORE;
    FOR_EACH (other, used)
      rivals += *other == *memory || (block.accesses[*other].count >= accesses.count &&
                                      memory_has_few_ports(graph_memory(graph, *other)));
    PUSH(arena, &demands[*memory],
         (Demand){accesses.count - stores, stores, block.runs / rivals, least});
  }
}

static Shaper shaper_begin(Arena *arena, const Graph *graph, const Target *target, const Plan *plan,
                           const GraphCosts *costs) {
  LoopForest forest = loops_find(arena, graph);
  TrafficVector traffic = find_traffic(arena, &forest);
  Shaper shaper = {target, NEW_ARRAY(arena, DemandVector, graph->memories.count), 1,
                   1 + traffic_cycles(traffic, graph->memories.count),
                   plan->spending <= SPEND_ON_MEMORIES};
  FOR_EACH (block, traffic)
    add_demands(arena, graph, *block, shaper.demands);
  // Registers and multiplexers come to about as much as the operators.
  for (NodeId id = 0; id < graph->nodes.count; id++)
    shaper.area += 2 * library_weigh(target->library, costs->of_node[id].area);
  return shaper;
}

static double port_cycles(DemandVector demands, RamShape shape) {
  double cycles = 0;
  FOR_EACH (demand, demands) {
    uint64_t turns = shape.shared_ports
                         ? divide_up(demand->loads + demand->stores, shape.shared_ports)
                         : MAX(divide_up(demand->loads, MAX(shape.read_ports, 1U)), demand->stores);
    cycles += demand->runs * fmax((double)turns, demand->least_cycles);
  }
  return cycles;
}

// Whether a change of shape saves a greater part of the time than it adds to the area.
static bool pays(const Shaper *shaper, MemoryId memory, RamShape old, RamShape new) {
  const Library *library = shaper->target->library;
  double area = library_weigh(library, ram_cost(library, old).area);
  double more_area = library_weigh(library, ram_cost(library, new).area) - area;
  double more_cycles =
      port_cycles(shaper->demands[memory], new) - port_cycles(shaper->demands[memory], old);
  return more_area / (shaper->area + area) + more_cycles / shaper->cycles < 0;
}

// Each read port beside a write port is a copy of the memory.
static RamShape block_shape(const Shaper *shaper, const Graph *graph, MemoryId id,
                            Accesses accesses) {
  const Library *library = shaper->target->library;
  const Memory *memory = graph_memory(graph, id);
  RamShape best = {RAM_BLOCK, memory->width, memory->length, .shared_ports = ARRAY_PORTS};
  if (memory->kind == MEMORY_ARGUMENT) {
    best.style = RAM_EXTERNAL;
    best.shared_ports = argument_ram_ports(&graph->interface->arguments.items[memory->argument]);
    return best;
  }
  RamShape simple = {RAM_BLOCK, memory->width, memory->length,
                     MIN(accesses.loads.count, (uint32_t)ARRAY_PORTS),
                     .write_ports = accesses.stores.count > 0};
  if (!library->has_true_dual_port_ram || !accesses.stores.count ||
      accesses.loads.count + accesses.stores.count <= ARRAY_PORTS)
    best = simple;
  uint32_t most = MIN(accesses.loads.count, shaper->may_copy ? (uint32_t)MOST_READ_PORTS : 1);
  for (simple.read_ports = 1; simple.read_ports <= most && !library->is_stepwise;
       simple.read_ports *= 2)
    best = pays(shaper, id, best, simple) ? simple : best;
  return best;
}

static RamShape distributed_shape(RamShape block, Accesses accesses) {
  return (RamShape){RAM_DISTRIBUTED, block.width, block.length, accesses.loads.count,
                    .write_ports = accesses.stores.count > 0};
}

static RamShape choose_shape(const Shaper *shaper, const Graph *graph, MemoryId id,
                             Accesses accesses, double blocks_left) {
  const Library *library = shaper->target->library;
  RamShape block = block_shape(shaper, graph, id, accesses);
  if (block.style == RAM_EXTERNAL || library->is_stepwise ||
      (accesses.stores.count && !library->has_distributed_ram))
    return block;
  RamShape distributed = distributed_shape(block, accesses);
  if (ram_cost(library, block).area.bram > blocks_left)
    return distributed;
  Cost cost = ram_cost(library, distributed);
  // Shared ports need multiplexers, and the cycle that a read takes is worth something too.
  Area multiplexers =
      multiplexer_cost(library, accesses.loads.count + 1, index_width(block.length)).area;
  double rival =
      1.5 * library_weigh(library, area_add(ram_cost(library, block).area, multiplexers));
  bool is_fast = cost.input_delay + cost.output_delay <= shaper->target->budget / 2;
  return is_fast && library_weigh(library, cost.area) <= rival &&
                 !(block.shared_ports && pays(shaper, id, distributed, block))
             ? distributed
             : block;
}

static uint32_t most_loads_of_a_block(DemandVector demands) {
  uint32_t most = 0;
  FOR_EACH (demand, demands)
    most = MAX(most, demand->loads);
  return most;
}

// Gives a block RAM's shape the ports that are asked for, or the nearest that its medium has.
static RamShape with_ports(const Shaper *shaper, MemoryId id, RamShape shape, RamPorts ports,
                           Accesses accesses) {
  enum { MOST_ASKED_READ_PORTS = 32 };
  bool is_written = accesses.stores.count;
  bool may_share =
      is_written && !shape.is_in_luts && shaper->target->library->has_true_dual_port_ram;
  uint32_t readers = ports == PORTS_ONE || ports == PORTS_SIMPLE_DUAL ? 1 : ARRAY_PORTS;
  if (ports == PORTS_ANY || ports == PORTS_MANY_READERS)
    readers = MIN(most_loads_of_a_block(shaper->demands[id]), (uint32_t)MOST_ASKED_READ_PORTS);
  bool shares = ports == PORTS_ONE ? is_written
                                   : may_share && (ports == PORTS_TWO || ports == PORTS_TRUE_DUAL);
  shape.shared_ports = shares ? readers : 0;
  shape.read_ports = shares ? 0 : MIN(readers, accesses.loads.count);
  shape.write_ports = !shares && is_written;
  return shape;
}

// What BIND_STORAGE leaves open stays as it would be without it.
static RamShape follow_wish(const Shaper *shaper, const Graph *graph, MemoryId id,
                            Accesses accesses, RamShape usual) {
  const Library *library = shaper->target->library;
  const ArrayWishes *wishes = graph_memory(graph, id)->wishes;
  if (!wishes || !wishes->ram.directive || usual.style == RAM_EXTERNAL)
    return usual;
  RamWish wish = wishes->ram;
  bool is_immediate = wish.has_latency && !wish.latency;
  bool wants_luts = wish.medium == MEDIUM_ANY ? is_immediate || (usual.style == RAM_DISTRIBUTED &&
                                                                 wish.ports != PORTS_TRUE_DUAL)
                                              : wish.medium == MEDIUM_LUTS;
  RamShape shape = block_shape(shaper, graph, id, accesses);
  shape.is_in_luts = wants_luts && !library->is_stepwise &&
                     (library->has_distributed_ram || !accesses.stores.count);
  bool limits_reads = wish.ports != PORTS_ANY && wish.ports != PORTS_MANY_READERS;
  if (shape.is_in_luts && (is_immediate || (!wish.latency && !limits_reads)))
    return distributed_shape(shape, accesses);
  shape.output_registers = MAX(wish.latency, 1U) - 1;
  return wish.ports || shape.is_in_luts ? with_ports(shaper, id, shape, wish.ports, accesses)
                                        : shape;
}

static uint32_t add_ports(Arena *arena, Allocation *allocation, MemoryId memory, uint32_t count) {
  PUSH(arena, &allocation->resources, (Resource){.memory = memory, .limit = count});
  return allocation->resources.count - 1;
}

static void put_on_ports(Arena *arena, Allocation *allocation, NodeVector accesses,
                         Operation operation) {
  FOR_EACH (access, accesses) {
    operation.width = allocation->of_node[*access].width;
    allocation->of_node[*access] = operation;
    if (operation.resource != NO_RESOURCE)
      PUSH(arena, &allocation->resources.items[operation.resource].operations, *access);
  }
}

static void allocate_ports(Arena *arena, const Graph *graph, const Target *target,
                           Allocation *allocation, MemoryId memory, Accesses accesses) {
  RamShape shape = allocation->rams[memory];
  Cost cost = ram_cost(target->library, shape);
  uint32_t sharing = shape.shared_ports ? accesses.loads.count + accesses.stores.count : 0;
  // The binder spreads accesses over the ports, but not always evenly.
  uint32_t fan_in = MAX(sharing, accesses.stores.count);
  Picoseconds multiplexer =
      multiplexer_cost(target->library, fan_in - (sharing > 1), 1).input_delay;
  Operation store = {.occupancy = 1,
                     .input_delay = cost.input_delay + MAX(multiplexer, allocation->gate_delay)};
  store.resource = add_ports(arena, allocation, memory, shape.shared_ports + shape.write_ports);
  Operation load = {.resource = store.resource,
                    .latency = memory_read_latency(graph, memory) + shape.output_registers,
                    .occupancy = 1,
                    .input_delay = cost.input_delay + multiplexer,
                    .output_delay = cost.output_delay,
                    .is_opaque = true};
  if (shape.style == RAM_DISTRIBUTED) {
    load = (Operation){.resource = NO_RESOURCE,
                       .occupancy = 1,
                       .input_delay = cost.input_delay + cost.output_delay};
  } else if (!shape.shared_ports) {
    load.resource = add_ports(arena, allocation, memory, shape.read_ports);
    load.input_delay =
        cost.input_delay + multiplexer_cost(target->library, accesses.loads.count, 1).input_delay;
  }
  put_on_ports(arena, allocation, accesses.loads, load);
  put_on_ports(arena, allocation, accesses.stores, store);
}

// Edges keep a channel's accesses apart. Whether one must wait goes on to every register's enable.
static void allocate_channel(const Graph *graph, const Target *target, Allocation *allocation,
                             NodeVector accesses) {
  enum { GATES_TO_ENABLES = 3 };
  Picoseconds multiplexer = multiplexer_cost(target->library, accesses.count, 1).input_delay;
  FOR_EACH (access, accesses)
    allocation->of_node[*access] = (Operation){
        .resource = NO_RESOURCE,
        .occupancy = 1,
        .input_delay = MIN(target->budget, MAX(multiplexer, allocation->gate_delay) +
                                               (GATES_TO_ENABLES - 1) * allocation->gate_delay),
        .output_delay = allocation->gate_delay,
        .is_opaque = true,
        .width = node_width(graph, *access),
        .is_eager = node_is_on_queue(graph, *access) && node_opcode(graph, *access) == OP_LOAD};
}

void allocate_memories(Arena *arena, const Graph *graph, const Target *target, const Plan *plan,
                       Allocation *allocation) {
  Accesses *accesses = NEW_ARRAY(arena, Accesses, graph->memories.count);
  FOR_EACH (block, graph->blocks)
    FOR_EACH (id, block->nodes)
      if (node_is_access(graph, *id)) {
        Accesses *of_memory = &accesses[graph_node(graph, *id)->attribute];
        PUSH(arena, node_opcode(graph, *id) == OP_LOAD ? &of_memory->loads : &of_memory->stores,
             *id);
      }
  allocation->rams = NEW_ARRAY(arena, RamShape, graph->memories.count);
  Arena *scratch = arena_create();
  Shaper shaper = shaper_begin(scratch, graph, target, plan, &allocation->costs);
  double blocks_left = plan->spills_memories ? target->room.bram : INFINITY;
  for (MemoryId memory = 0; memory < graph->memories.count; memory++)
    if (graph_memory(graph, memory)->channel) {
      allocate_channel(graph, target, allocation, accesses[memory].loads);
      allocate_channel(graph, target, allocation, accesses[memory].stores);
    } else if (accesses[memory].loads.count || accesses[memory].stores.count) {
      RamShape usual = choose_shape(&shaper, graph, memory, accesses[memory], blocks_left);
      allocation->rams[memory] = follow_wish(&shaper, graph, memory, accesses[memory], usual);
      blocks_left -= ram_cost(target->library, allocation->rams[memory]).area.bram;
      allocate_ports(arena, graph, target, allocation, memory, accesses[memory]);
    }
  arena_destroy(scratch);
}
