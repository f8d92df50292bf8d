// Picks each memory's kind and ports. In LUTs, every load has a port of its own and takes no cycle.
#include "schedule/allocation.h"
#include "support/number.h"

typedef struct {
  NodeVector loads, stores;
} Accesses;

static RamShape block_shape(const Library *library, const Memory *memory, Accesses accesses) {
  RamShape shape = {.style = RAM_BLOCK, .width = memory->width, .length = memory->length};
  if (memory->kind == MEMORY_ARGUMENT)
    shape.style = RAM_EXTERNAL;
  if (shape.style == RAM_EXTERNAL || (library->has_true_dual_port_ram && accesses.stores.count &&
                                      accesses.loads.count + accesses.stores.count > ARRAY_PORTS)) {
    shape.shared_ports = ARRAY_PORTS;
    return shape;
  }
  shape.read_ports = MIN(accesses.loads.count, (uint32_t)ARRAY_PORTS);
  shape.write_ports = accesses.stores.count > 0;
  return shape;
}

static RamShape choose_shape(const Target *target, const Memory *memory, Accesses accesses,
                             double blocks_left) {
  const Library *library = target->library;
  RamShape block = block_shape(library, memory, accesses);
  if (block.style == RAM_EXTERNAL || library->is_stepwise ||
      (accesses.stores.count && !library->has_distributed_ram))
    return block;
  RamShape distributed = {RAM_DISTRIBUTED,
                          memory->width,
                          memory->length,
                          accesses.loads.count,
                          accesses.stores.count > 0,
                          0};
  if (ram_cost(library, block).area.bram > blocks_left)
    return distributed;
  Cost cost = ram_cost(library, distributed);
  // Shared ports need multiplexers, and the cycle that a read takes is worth something too.
  Area multiplexers =
      multiplexer_cost(library, accesses.loads.count + 1, index_width(memory->length)).area;
  double rival =
      1.5 * library_weigh(library, area_add(ram_cost(library, block).area, multiplexers));
  return library_weigh(library, cost.area) <= rival &&
                 cost.input_delay + cost.output_delay <= target->budget / 2
             ? distributed
             : block;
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

static void allocate_ports(Arena *arena, const Target *target, Allocation *allocation,
                           MemoryId memory, Accesses accesses) {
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
  Operation load = {store.resource,    1,    1, cost.input_delay + multiplexer,
                    cost.output_delay, true, 0};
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
  double blocks_left = plan->spills_memories ? target->room.bram : INFINITY;
  for (MemoryId memory = 0; memory < graph->memories.count; memory++)
    if (accesses[memory].loads.count || accesses[memory].stores.count) {
      allocation->rams[memory] =
          choose_shape(target, graph_memory(graph, memory), accesses[memory], blocks_left);
      blocks_left -= ram_cost(target->library, allocation->rams[memory]).area.bram;
      allocate_ports(arena, target, allocation, memory, accesses[memory]);
    }
}
