// Orders the nodes so that each follows its operands, always taking the ready node that comes first
// in the file. What is left over lies on or behind a cycle without delay.
#include "front/dot_graph.h"

#include "support/heap.h"
#include "support/text.h"

enum { LONGEST_SHOWN_CYCLE = 50 };

typedef struct {
  uint32_t *first; // for each node and one more, where its successors start
  uint32_t *nodes;
} Successors;

static Successors find_successors(const DotGraph *dot) {
  uint32_t *first = NEW_ARRAY(dot->arena, uint32_t, dot->nodes.count + 1);
  FOR_EACH (node, dot->nodes)
    FOR_EACH (edge, node->inputs)
      first[edge->tail] += !edge->delay;
  for (uint32_t index = 0; index < dot->nodes.count; index++)
    first[index + 1] += first[index];
  uint32_t *nodes = NEW_ARRAY(dot->arena, uint32_t, first[dot->nodes.count]);
  FOR_EACH (node, dot->nodes)
    FOR_EACH (edge, node->inputs)
      if (!edge->delay)
        nodes[--first[edge->tail]] = edge->head;
  return (Successors){first, nodes};
}

static const DotEdge *awaited_edge(const DotNode *node, const uint32_t *waits) {
  const DotEdge *edge = node->inputs.items;
  while (edge->delay || !waits[edge->tail])
    edge++;
  return edge;
}

// Every node that still waits does so for another such node, so walking back must close a cycle.
static _Noreturn void fail_cycle(const DotGraph *dot, const uint32_t *waits) {
  uint32_t start = 0;
  while (!waits[start])
    start++;
  bool *is_seen = NEW_ARRAY(dot->arena, bool, dot->nodes.count);
  IndexVector path = {0};
  for (; !is_seen[start]; start = awaited_edge(&dot->nodes.items[start], waits)->tail) {
    is_seen[start] = true;
    PUSH(dot->arena, &path, start);
  }
  StringVector names = {0};
  PUSH(dot->arena, &names, dot->nodes.items[start].name);
  while (LAST(path) != start && names.count < LONGEST_SHOWN_CYCLE)
    PUSH(dot->arena, &names, dot->nodes.items[POP(&path)].name);
  if (LAST(path) != start)
    PUSH(dot->arena, &names, "...");
  PUSH(dot->arena, &names, dot->nodes.items[start].name);
  fail_at(awaited_edge(&dot->nodes.items[start], waits)->location,
          "a cycle has no delay: %s\n"
          "put [delay=1] on the edge that carries the value of the call before",
          text_join(dot->arena, names, " -> "));
}

void dot_sort(DotGraph *dot) {
  Successors successors = find_successors(dot);
  uint32_t *waits = NEW_ARRAY(dot->arena, uint32_t, dot->nodes.count);
  Heap ready = {0};
  for (uint32_t index = 0; index < dot->nodes.count; index++) {
    FOR_EACH (edge, dot->nodes.items[index].inputs)
      waits[index] += !edge->delay;
    if (!waits[index])
      heap_push(dot->arena, &ready, 0, index);
  }
  while (ready.count) {
    uint32_t node = heap_pop(&ready).index;
    PUSH(dot->arena, &dot->order, node);
    for (uint32_t index = successors.first[node]; index < successors.first[node + 1]; index++)
      if (!--waits[successors.nodes[index]])
        heap_push(dot->arena, &ready, 0, successors.nodes[index]);
  }
  if (dot->order.count < dot->nodes.count)
    fail_cycle(dot, waits);
}
