#include "analysis/banking.h"

#include "support/heap.h"
#include "support/number.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BANKS = 64, MOST_RUNS_TRIED = 4 };

// The least and the greatest that the terms add up to.
static Equation span_of(const Graph *graph, const Linear *form) {
  Equation span = {0};
  FOR_EACH (term, *form)
    equation_add(&span, term->coefficient, term_most(graph, *term));
  return span;
}

bool linear_is_exact(const Graph *graph, const Linear *form) {
  Equation span = span_of(graph, form);
  return !span.is_unbounded && form->constant + span.low >= INT32_MIN &&
         form->constant + span.high <= INT32_MAX;
}

static int64_t floor_divide(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

bool linear_divide(const Graph *graph, const Linear *index, uint32_t divisor, Linear *quotient,
                   Linear *remainder) {
  *quotient = *remainder = (Linear){0};
  FOR_EACH (term, *index)
    if (term->coefficient % (int64_t)divisor)
      remainder->items[remainder->count++] = *term;
    else
      quotient->items[quotient->count++] =
          (Term){term->node, term->loop, (int32_t)(term->coefficient / (int64_t)divisor)};
  Equation span = span_of(graph, remainder);
  quotient->constant = (int32_t)floor_divide(index->constant + span.low, divisor);
  remainder->constant = (int32_t)(index->constant - (int64_t)quotient->constant * divisor);
  return divisor == 1 ||
         (linear_is_exact(graph, index) && remainder->constant + span.high < divisor);
}

// Wrapping keeps only the factors of 2^32.
uint32_t linear_common_factor(const Graph *graph, const Linear *index, uint32_t divisor) {
  uint64_t factor = divisor;
  FOR_EACH (term, *index)
    factor = greatest_common_divisor(factor, (uint64_t)llabs(term->coefficient));
  return (uint32_t)(linear_is_exact(graph, index) ? factor : factor & -factor);
}

Banks banks_of(const Graph *graph, const Linear *index, Banking banking) {
  Linear run, within;
  if (!linear_divide(graph, index, banking.run, &run, &within))
    return (Banks){0, 1};
  int64_t step = linear_common_factor(graph, &run, banking.count);
  return (Banks){(uint32_t)(run.constant - floor_divide(run.constant, step) * step),
                 (uint32_t)step};
}

TrafficVector find_traffic(Arena *arena, const LoopForest *forest) {
  const Graph *graph = forest->graph;
  TrafficVector all = {0};
  FOR_EACH (block, forest->dominators.order) {
    Traffic traffic = {.runs = 1};
    FOR_EACH (node, graph_block(graph, *block)->nodes) {
      if (!node_is_access(graph, *node))
        continue;
      if (!traffic.accesses)
        traffic.accesses = NEW_ARRAY(arena, NodeVector, graph->memories.count);
      PUSH(arena, &traffic.accesses[graph_node(graph, *node)->attribute], *node);
    }
    for (const Loop *loop = forest->innermost[*block]; loop; loop = loop->parent)
      traffic.runs *= loop_facts(graph, loop)->likely_trips;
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
  return memory->kind == MEMORY_ARGUMENT || !memory->is_read_only || memory->length > SMALL_TABLE;
}

// The accesses of one memory in one block, and the cycles that the block takes whatever they do.
typedef struct {
  double runs, least_cycles;
  NodeVector accesses;
} Demand;

typedef struct {
  Linearity *linearity;
  VECTOR(Demand) demands;
  uint64_t length;
} Chooser;

// A small bank is LUT RAM, which has one port to write.
static double busiest_bank(const Chooser *chooser, NodeVector accesses, Banking banking) {
  enum { SMALL_BANK = 256 };
  const Graph *graph = chooser->linearity->forest->graph;
  uint32_t all[MOST_BANKS] = {0}, stores[MOST_BANKS] = {0};
  uint64_t most = 0;
  FOR_EACH (access, accesses) {
    Banks banks = banks_of(graph, access_form(chooser->linearity, *access), banking);
    for (uint32_t bank = banks.first; bank < banking.count; bank += banks.step) {
      all[bank]++;
      stores[bank] += node_opcode(graph, *access) == OP_STORE &&
                      chooser->length <= (uint64_t)SMALL_BANK * banking.count;
      most = MAX(most, MAX(divide_up(all[bank], ARRAY_PORTS), stores[bank]));
    }
  }
  return (double)most;
}

static double cycles_with(const Chooser *chooser, Banking banking) {
  double cycles = 0;
  FOR_EACH (demand, chooser->demands)
    cycles +=
        demand->runs * fmax(busiest_bank(chooser, demand->accesses, banking), demand->least_cycles);
  return cycles;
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

BankingChoice choose_banking(Linearity *linearity, TrafficVector traffic, MemoryId memory,
                             const bool *stay_whole) {
  const double least_gain = 0.9;
  const Graph *graph = linearity->forest->graph;
  Chooser chooser = {.linearity = linearity, .length = graph_memory(graph, memory)->length};
  uint32_t most_accesses = 0;
  double least = 0;
  FOR_EACH (block, traffic) {
    Demand demand = {block->runs, 1, block->accesses[memory]};
    for (MemoryId other = 0; demand.accesses.count && other < graph->memories.count; other++)
      if (other != memory && stay_whole[other])
        demand.least_cycles =
            fmax(demand.least_cycles, (double)divide_up(block->accesses[other].count, ARRAY_PORTS));
    if (demand.accesses.count) {
      PUSH(linearity->arena, &chooser.demands, demand);
      most_accesses = MAX(most_accesses, demand.accesses.count);
      least += demand.runs * demand.least_cycles;
    }
  }
  Banking best = {1, 1};
  double whole = cycles_with(&chooser, best), fewest = whole;
  IndexVector runs = least < least_gain * whole ? likely_runs(&chooser) : (IndexVector){0};
  for (uint32_t count = 2; count <= MIN((uint32_t)MOST_BANKS, 2 * most_accesses); count++)
    FOR_EACH (run, runs) {
      bool may_gain = least < least_gain * fewest && count <= divide_up(chooser.length, *run);
      double cycles = may_gain ? cycles_with(&chooser, (Banking){*run, count}) : INFINITY;
      if (cycles < least_gain * fewest) {
        best = (Banking){*run, count};
        fewest = cycles;
      }
    }
  return (BankingChoice){best, whole - fewest};
}
