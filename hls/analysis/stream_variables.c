#include "analysis/stream_variables.h"

#include <math.h>

NodeId stream_beginning(const LoopForest *forest, NodeVector accesses) {
  const Graph *graph = forest->graph;
  NodeId first = accesses.count ? accesses.items[0] : NO_NODE;
  if (!first || !node_empties_stream(graph, first) ||
      !node_is_value(graph, node_operand(graph, first, PREDICATE), 1))
    return NO_NODE;
  BlockId start = graph_node(graph, first)->block;
  const Loop *loop = forest->innermost[start];
  FOR_EACH (access, accesses) {
    BlockId block = graph_node(graph, *access)->block;
    if (!node_empties_stream(graph, *access) && (!dominates(&forest->dominators, start, block) ||
                                                 (loop && !loop_contains(forest, loop, block))))
      return NO_NODE;
  }
  return first;
}

uint64_t stream_word_bound(const LoopForest *forest, MemoryId memory, NodeVector accesses) {
  const Graph *graph = forest->graph;
  NodeId beginning = stream_beginning(forest, accesses);
  if (!forest->is_reducible || (!beginning && graph_memory(graph, memory)->kind == MEMORY_STATIC))
    return 0;
  const Loop *life = beginning ? forest->innermost[graph_node(graph, beginning)->block] : NULL;
  double words = 0;
  FOR_EACH (access, accesses) {
    if (node_opcode(graph, *access) != OP_STORE || node_empties_stream(graph, *access))
      continue;
    double runs = 1;
    for (const Loop *loop = forest->innermost[graph_node(graph, *access)->block]; loop != life;
         loop = loop->parent)
      runs *= loop_trip_range(loop_facts(graph, loop), false).most;
    words += runs;
  }
  return words <= MOST_STREAM_WORDS ? (uint64_t)fmax(words, 1) : 0;
}

const Directive *stream_wish(const Graph *graph, MemoryId memory) {
  const Memory *variable = graph_memory(graph, memory);
  const Directive *wish = NULL;
  FOR_EACH_DIRECTIVE (directive, graph->interface->directives, DIRECTIVE_STREAM)
    if (directive_names(directive, variable->name, variable->location))
      wish = directive;
  return wish;
}
