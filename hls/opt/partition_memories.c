// Splits memories as ARRAY_PARTITION asks. The bounds of subscripts have then done their work.
#include "opt/split_memories.h"

bool partition_memories(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  Partition *partitions = NULL;
  for (MemoryId id = 0; id < graph->memories.count; id++)
    if (wishes_split(graph_memory(graph, id)->wishes)) {
      if (!partitions)
        partitions = NEW_ARRAY(optimizer->scratch, Partition, graph->memories.count);
      partitions[id] = graph_memory(graph, id)->wishes->partition;
    }
  bool changed = partitions;
  if (partitions) {
    LoopForest forest = loops_find(optimizer->scratch, graph);
    Linearity linearity = linearity_begin(optimizer->scratch, &forest);
    split_memories(optimizer, &linearity, partitions);
  }
  FOR_EACH (block, graph->blocks)
    FOR_EACH (node, block->nodes)
      if (node_opcode(graph, *node) == OP_SUBSCRIPT) {
        graph_replace(graph, *node, node_operand(graph, *node, 0));
        changed = true;
      }
  return changed;
}
