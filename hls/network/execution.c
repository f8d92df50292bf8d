#include "network/execution.h"

static bool is_short(const Execution *execution, uint32_t queue) {
  return execution->tokens[queue] < execution->graph->queues.items[queue].consumed;
}

Execution execution_begin(Arena *arena, const RateGraph *graph) {
  Execution execution = {.arena = arena,
                         .graph = graph,
                         .tokens = NEW_ARRAY(arena, uint64_t, graph->queues.count),
                         .firings_left = NEW_ARRAY(arena, uint64_t, graph->nodes.count),
                         .shortages = NEW_ARRAY(arena, uint32_t, graph->nodes.count)};
  for (uint32_t queue = 0; queue < graph->queues.count; queue++) {
    execution.tokens[queue] = graph->queues.items[queue].initial;
    execution.shortages[graph->queues.items[queue].target] += is_short(&execution, queue);
  }
  for (uint32_t node = graph->nodes.count; node--;) {
    execution.firings_left[node] = graph->nodes.items[node].repetitions;
    if (!execution.shortages[node])
      PUSH(arena, &execution.ready, node);
  }
  return execution;
}

Execution execution_copy(Arena *arena, const Execution *execution) {
  const RateGraph *graph = execution->graph;
  Execution copy = {
      .arena = arena,
      .graph = graph,
      .tokens = arena_copy(arena, execution->tokens, graph->queues.count, sizeof(uint64_t)),
      .firings_left =
          arena_copy(arena, execution->firings_left, graph->nodes.count, sizeof(uint64_t)),
      .shortages = arena_copy(arena, execution->shortages, graph->nodes.count, sizeof(uint32_t)),
      .first_unfinished = execution->first_unfinished};
  FOR_EACH (node, execution->ready)
    PUSH(arena, &copy.ready, *node);
  return copy;
}

void execution_add_tokens(Execution *execution, uint32_t queue, uint64_t count) {
  bool was_short = is_short(execution, queue);
  execution->tokens[queue] += count;
  uint32_t target = execution->graph->queues.items[queue].target;
  if (was_short && !is_short(execution, queue) && !--execution->shortages[target] &&
      execution->firings_left[target])
    PUSH(execution->arena, &execution->ready, target);
}

// As often as it can. Returns how often that is.
static uint64_t fire(Execution *execution, uint32_t index) {
  const RateNode *node = &execution->graph->nodes.items[index];
  const RateQueue *queues = execution->graph->queues.items;
  uint64_t count = execution->firings_left[index];
  FOR_EACH (input, node->inputs)
    if (execution->tokens[*input] < count * queues[*input].consumed)
      count = execution->tokens[*input] / queues[*input].consumed;
  execution->firings_left[index] -= count;
  FOR_EACH (input, node->inputs) {
    execution->tokens[*input] -= count * queues[*input].consumed;
    execution->shortages[index] += is_short(execution, *input);
  }
  FOR_EACH_REVERSE (output, node->outputs)
    execution_add_tokens(execution, *output, count * queues[*output].produced);
  return count;
}

ExecutionEnd execution_run(Execution *execution, int64_t *effort, BurstVector *record) {
  const RateGraph *graph = execution->graph;
  while (execution->ready.count) {
    if (*effort <= 0)
      return EXECUTION_TOO_LONG;
    uint32_t index = POP(&execution->ready);
    const RateNode *node = &graph->nodes.items[index];
    *effort -= 1 + node->inputs.count + node->outputs.count;
    uint64_t count = fire(execution, index);
    if (record)
      PUSH(execution->arena, record, (Burst){node->actor, count});
  }
  for (; execution->first_unfinished < graph->nodes.count; execution->first_unfinished++)
    if (execution->firings_left[execution->first_unfinished])
      return EXECUTION_STUCK;
  return EXECUTION_DONE;
}

// Its source is stuck too, since a finished one has given all that is needed.
static uint32_t short_input(const Execution *execution, uint32_t node, int64_t *effort) {
  const uint32_t *input = execution->graph->nodes.items[node].inputs.items;
  for (--*effort; !is_short(execution, *input); --*effort)
    input++;
  return *input;
}

// Walks against short queues, and finds the cycle that this ends in by Brent's method.
IndexVector execution_starved_cycle(const Execution *execution, int64_t *effort) {
  IndexVector cycle = {0};
  uint32_t node = execution->first_unfinished, mark = node;
  for (uint32_t limit = 2; !cycle.count || node != mark;) {
    if (cycle.count == limit) {
      mark = node;
      cycle.count = 0;
      limit *= 2;
    }
    PUSH(execution->arena, &cycle, short_input(execution, node, effort));
    node = execution->graph->queues.items[LAST(cycle)].source;
  }
  for (uint32_t front = 0, back = cycle.count - 1; front < back; front++, back--) {
    uint32_t queue = cycle.items[front];
    cycle.items[front] = cycle.items[back];
    cycle.items[back] = queue;
  }
  return cycle;
}
