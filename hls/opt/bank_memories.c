// Splits a memory whose ports hold a loop back into banks.
#include "analysis/banking.h"
#include "opt/split_memories.h"
#include "support/number.h"

bool bank_memories(Optimizer *optimizer) {
  enum { PARTS = 50 };
  Graph *graph = optimizer->graph;
  Arena *arena = optimizer->scratch;
  if (optimizer->plan->spending > SPEND_ON_MEMORIES)
    return false;
  LoopForest forest = loops_find(arena, graph);
  Linearity linearity = linearity_begin(arena, &forest);
  TrafficVector traffic = find_traffic(arena, &forest);
  uint32_t count = graph->memories.count;
  double least_saving = traffic_cycles(traffic, count) / PARTS;
  bool *stay_whole = NEW_ARRAY(arena, bool, count);
  Partition *partitions = NEW_ARRAY(arena, Partition, count);
  for (MemoryId id = 0; id < count; id++)
    stay_whole[id] =
        graph_memory(graph, id)->kind == MEMORY_ARGUMENT || graph_memory(graph, id)->wishes;
  for (MemoryId id = 0; id < count; id++) {
    if (stay_whole[id] || !memory_has_few_ports(graph_memory(graph, id)))
      continue;
    BankingChoice choice = choose_banking(&linearity, traffic, id, stay_whole);
    Banking banking = choice.banking;
    uint64_t lap = (uint64_t)banking.run * banking.count;
    if (choice.saved_cycles > least_saving)
      PUSH(arena, &partitions[id],
           (Dimension){divide_up(graph_memory(graph, id)->length, lap) * lap, banking.run,
                       banking.count});
  }
  return split_memories(optimizer, &linearity, partitions);
}
