#include "analysis/banking.h"

#include "analysis/chances.h"
#include "support/heap.h"
#include "support/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BANKS = 64, MOST_RUNS_TRIED = 4 };

TrafficVector find_traffic(Arena *arena, const LoopForest *forest) {
  const Graph *graph = forest->graph;
  TrafficVector all = {0};
  FOR_EACH (block, forest->dominators.order) {
    Traffic traffic = {.runs = likely_runs_of(forest, *block)};
    FOR_EACH (node, graph_block(graph, *block)->nodes) {
      if (!node_is_access(graph, *node))
        continue;
      if (!traffic.accesses)
        traffic.accesses = NEW_ARRAY(arena, NodeVector, graph->memories.count);
      PUSH(arena, &traffic.accesses[graph_node(graph, *node)->attribute], *node);
    }

    if (traffic.accesses)
      PUSH(arena, &all, traffic);
  }
  return all;
}

double traffic_cycles(TrafficVector traffic, uint32_t memory_count) {
  double cycles = 0;
  FOR_EACH (block, traffic) {
    uint32_t most = 0;
    for (MemoryId memory = 0; memory < memory_count; memory++)
      most = MAX(most, block->accesses[memory].count);
    cycles += block->runs * (double)divide_up(most, ARRAY_PORTS);
  }
  return cycles;
}

bool memory_has_few_ports(const Memory *memory) {
  enum { SMALL_TABLE = 64 };
  if (wishes_split(memory->wishes) && partition_count(memory->wishes->partition) == memory->length)
    return false;
  return memory->kind == MEMORY_ARGUMENT || !memory->is_read_only || memory->length > SMALL_TABLE;
}

// The accesses of one memory in one block, and the cycles that the block takes whatever they do.
typedef struct {
  double runs, least_cycles;
  NodeVector accesses;
  Spread *spreads; // for the length of run that is being tried
  bool *stores;    // whether each is one
} Demand;

typedef struct {
  Linearity *linearity;
  VECTOR(Demand) demands;
  uint64_t length;
  double least_cycles; // of all the demands
  uint32_t most_banks;
} Chooser;

typedef struct {
  uint32_t all, stores;
} Load;

// Adds the accesses from `first` on that have its factor, as those of an unrolled loop do, and
// returns where they end.
static uint32_t add_alike(const Demand *demand, uint32_t first, uint32_t count, Load *banks) {
  uint64_t factor = demand->spreads[first].factor;
  int32_t step = (int32_t)greatest_common_divisor(factor, count);
  Load residues[MOST_BANKS];
  memset(residues, 0, (size_t)step * sizeof *residues);
  for (; first < demand->accesses.count && demand->spreads[first].factor == factor; first++) {
    int32_t rest = step > 1 ? demand->spreads[first].one % step : 0;
    Load *load = &residues[rest < 0 ? rest + step : rest];
    *load = (Load){load->all + 1, load->stores + demand->stores[first]};
  }
  for (Load *lap = banks; lap < banks + count; lap += step)
    for (int32_t place = 0; place < step; place++)
      lap[place] =
          (Load){lap[place].all + residues[place].all, lap[place].stores + residues[place].stores};
  return first;
}

// A small bank is LUT RAM, which has one port to write.
static double busiest_bank(const Chooser *chooser, const Demand *demand, uint32_t count) {
  enum { SMALL_BANK = 256 };
  bool is_small = chooser->length <= (uint64_t)SMALL_BANK * count;
  Load banks[MOST_BANKS] = {0};
  for (uint32_t next = 0; next < demand->accesses.count;)
    next = add_alike(demand, next, count, banks);
  uint64_t most = 0;
  for (uint32_t bank = 0; bank < count; bank++)
    most =
        MAX(most, MAX(divide_up(banks[bank].all, ARRAY_PORTS), is_small ? banks[bank].stores : 0));
  return (double)most;
}

// Counts no further once it has reached `enough`.
static double cycles_with(const Chooser *chooser, uint32_t count, double enough) {
  double cycles = 0;
  FOR_EACH (demand, chooser->demands)
    if (cycles < enough)
      cycles += demand->runs * fmax(busiest_bank(chooser, demand, count), demand->least_cycles);
  return cycles;
}

static void try_run(const Chooser *chooser, uint32_t run) {
  const Graph *graph = chooser->linearity->forest->graph;
  FOR_EACH (demand, chooser->demands)
    for (uint32_t index = 0; index < demand->accesses.count; index++) {
      NodeId access = demand->accesses.items[index];
      demand->spreads[index] = spread_of(graph, access_form(chooser->linearity, access), run);
      demand->stores[index] = node_opcode(graph, access) == OP_STORE;
    }
}

// The distances between the accesses of a block that move in step with its first: the least, and
// that to the start of the second run of neighbours.
static void find_distances(const Chooser *chooser, NodeVector accesses, uint64_t distances[2]) {
  Arena *arena = chooser->linearity->arena;
  const Linear *first = access_form(chooser->linearity, accesses.items[0]);
  Heap offsets = {0};
  uint64_t step = 0;
  FOR_EACH (access, accesses) {
    const Linear *form = access_form(chooser->linearity, *access);
    if (!linear_same_terms(first, form))
      continue;
    heap_push(arena, &offsets, form->constant, 0);
    step =
        greatest_common_divisor(step, (uint64_t)llabs((int64_t)form->constant - first->constant));
  }
  int64_t start = heap_pop(&offsets).key, last = start;
  while (offsets.count && offsets.items[0].key <= last + (int64_t)step)
    last = heap_pop(&offsets).key;
  distances[0] = step;
  distances[1] = offsets.count ? (uint64_t)(offsets.items[0].key - start) : 0;
}

static IndexVector likely_runs(const Chooser *chooser) {
  Arena *arena = chooser->linearity->arena;
  IndexVector runs = {0};
  Map is_listed = {0};
  PUSH(arena, &runs, 1);
  FOR_EACH (demand, chooser->demands) {
    uint64_t distances[2];
    find_distances(chooser, demand->accesses, distances);
    for (const uint64_t *run = distances; run < distances + COUNT_OF(distances); run++)
      if (*run > 1 && *run < chooser->length && runs.count < MOST_RUNS_TRIED &&
          !(*map_slot(arena, &is_listed, *run))++)
        PUSH(arena, &runs, (uint32_t)*run);
  }
  return runs;
}

static void add_demand(Chooser *chooser, const Traffic *block, MemoryId memory,
                       const bool *stay_whole) {
  Arena *arena = chooser->linearity->arena;
  NodeVector accesses = block->accesses[memory];
  Demand demand = {block->runs, 1, accesses, NEW_ARRAY(arena, Spread, accesses.count),
                   NEW_ARRAY(arena, bool, accesses.count)};
  for (MemoryId other = 0; other < chooser->linearity->forest->graph->memories.count; other++)
    if (other != memory && stay_whole[other])
      demand.least_cycles =
          fmax(demand.least_cycles, (double)divide_up(block->accesses[other].count, ARRAY_PORTS));
  PUSH(arena, &chooser->demands, demand);
  chooser->most_banks = MAX(chooser->most_banks, MIN(2 * accesses.count, (uint32_t)MOST_BANKS));
  chooser->least_cycles += demand.runs * demand.least_cycles;
}

// More banks must be clearly faster.
static BankingChoice best_count(const Chooser *chooser, uint32_t run) {
  const double least_gain = 0.9;
  BankingChoice best = {{run, 1}, 0};
  try_run(chooser, run);
  double whole = cycles_with(chooser, 1, INFINITY);
  for (uint32_t count = 2; count <= MIN(chooser->most_banks, divide_up(chooser->length, run)) &&
                           chooser->least_cycles < least_gain * (whole - best.saved_cycles);
       count++) {
    double bar = least_gain * (whole - best.saved_cycles),
           cycles = cycles_with(chooser, count, bar);
    if (cycles < bar)
      best = (BankingChoice){{run, count}, whole - cycles};
  }
  return best;
}

BankingChoice choose_banking(Linearity *linearity, TrafficVector traffic, MemoryId memory,
                             const bool *stay_whole) {
  Chooser chooser = {.linearity = linearity,
                     .length = graph_memory(linearity->forest->graph, memory)->length};
  FOR_EACH (block, traffic)
    if (block->accesses[memory].count)
      add_demand(&chooser, block, memory, stay_whole);
  BankingChoice best = {{1, 1}, 0};
  IndexVector runs = likely_runs(&chooser);
  FOR_EACH (run, runs) {
    BankingChoice next = best_count(&chooser, *run);
    if (next.saved_cycles > best.saved_cycles ||
        (next.saved_cycles == best.saved_cycles && next.banking.count < best.banking.count))
      best = next;
  }
  return best;
}
