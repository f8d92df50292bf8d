#include "flow/task_timing.h"

#include "analysis/loops.h"
#include "support/components.h"
#include "support/number.h"

#include <math.h>

static double likely_cycles(const Design *part) {
  return part->latency.expected > 0 ? part->latency.expected : part->latency.likely;
}

// From one call of its graph to the next.
static double pace(const Design *part, double latency) {
  uint32_t interval = part->schedule->blocks[ENTRY_BLOCK].interval;
  return interval ? interval : latency;
}

// From the start of its first call to the end of its last.
static double span(const TaskDesign *design, uint32_t task, double latency) {
  uint64_t calls = task_calls(&design->system->tasks.items[task]);
  return ((double)(calls - 1) * pace(&design->parts[task], latency)) + latency;
}

double task_cycles(const TaskDesign *design, uint32_t task) {
  const Design *part = &design->parts[task];
  return (double)task_calls(&design->system->tasks.items[task]) * pace(part, likely_cycles(part));
}

TaskTiming task_timing(const Design *part) {
  const Graph *graph = part->graph;
  const BlockSchedule *blocks = part->schedule->blocks;
  TaskTiming timing = {.is_known = part->latency.maximum != UNKNOWN_CYCLES};
  timing.latency =
      timing.is_known ? part->latency.maximum : (uint64_t)fmin(ceil(likely_cycles(part)), 0x1p53);
  timing.interval = (uint64_t)pace(part, (double)timing.latency);
  for (BlockId block = 0; block < graph->blocks.count; block++) {
    if (!blocks[block].interval)
      continue;
    uint32_t accesses = 0;
    FOR_EACH (node, graph_block(graph, block)->nodes) {
      bool is_on_queue = node_is_on_queue(graph, *node);
      accesses += is_on_queue;
      uint32_t step = part->schedule->nodes[*node].start;
      timing.reads_late |= block == ENTRY_BLOCK && is_on_queue &&
                           node_opcode(graph, *node) == OP_LOAD && step &&
                           step + blocks[block].interval < blocks[block].length;
    }
    uint32_t iterations = (uint32_t)divide_up(blocks[block].length, blocks[block].interval);
    timing.under_way = MAX(timing.under_way, accesses * iterations);
  }
  return timing;
}

// The cycles that a task works before its first access of a queue, and after its last.
typedef struct {
  double before, after;
} Margins;

typedef struct {
  Margins writing, reading;
} QueueMargins;

// What goes before and after the first and the last run of each block. An access in an outer loop
// is taken to write after the loops inside, and to read before them.
static void find_margins(Arena *arena, const TaskDesign *design, uint32_t task,
                         QueueMargins *queues) {
  const Design *part = &design->parts[task];
  const Graph *graph = part->graph;
  LoopForest forest = loops_find(arena, graph);
  double before = 0, in_loops = 0;
  FOR_EACH (loop, forest.loops)
    in_loops += (*loop)->parent ? 0 : part->latency.of_loop[(*loop)->header];
  FOR_EACH (block, forest.dominators.order) {
    const Loop *loop = forest.innermost[*block], *outermost = loop;
    while (outermost && outermost->parent)
      outermost = outermost->parent;
    double own = outermost ? part->latency.of_loop[outermost->header] : 0;
    before += outermost && outermost->header == *block ? own : 0;
    double round = loop && loop == outermost && loop->children.count
                       ? own / fmax(loop_facts(graph, loop)->likely_trips, 1)
                       : 0;
    FOR_EACH (node, graph_block(graph, *block)->nodes) {
      if (!node_is_on_queue(graph, *node))
        continue;
      uint32_t argument = graph_memory(graph, graph_node(graph, *node)->attribute)->argument;
      Tie tie = design->system->tasks.items[task].ties.items[argument];
      if (tie.kind != TIE_LINK)
        continue;
      bool writes = graph->interface->arguments.items[argument].is_written;
      double step = part->schedule->nodes[*node].start;
      Margins *margins = writes ? &queues[tie.index].writing : &queues[tie.index].reading;
      margins->before = fmin(margins->before, before - own + step + (writes ? round : 0));
      margins->after = fmin(margins->after, in_loops - before + (writes ? 0 : round) +
                                                part->schedule->blocks[*block].length - 1 - step);
    }
  }
}

// Writers go before their readers, but within a cycle.
static IndexVector order_tasks(Arena *arena, const TaskDesign *design, IndexVector *outgoing) {
  uint32_t count = design->system->tasks.count;
  IndexVector *successors = NEW_ARRAY(arena, IndexVector, count), order = {0};
  for (uint32_t index = 0; index < design->system->links.count; index++) {
    const Link *link = &design->system->links.items[index];
    LinkEnds ends = design->ends[index];
    if (link->kind == LINK_QUEUE && !link->initial_count && ends.writer != NO_TASK &&
        ends.reader != NO_TASK) {
      PUSH(arena, &successors[ends.writer], ends.reader);
      PUSH(arena, &outgoing[ends.writer], index);
    }
  }
  Components components = strong_components(arena, count, successors);
  IndexVector *members = NEW_ARRAY(arena, IndexVector, components.roots.count);
  for (uint32_t task = 0; task < count; task++)
    PUSH(arena, &members[components.component_of[task]], task);
  for (uint32_t component = 0; component < components.roots.count; component++)
    FOR_EACH (task, members[component])
      PUSH(arena, &order, *task);
  return order;
}

static double likely_end(Arena *arena, const TaskDesign *design) {
  uint32_t count = design->system->tasks.count, links = design->system->links.count;
  QueueMargins *queues = NEW_ARRAY(arena, QueueMargins, links);
  for (uint32_t link = 0; link < links; link++)
    queues[link] = (QueueMargins){{INFINITY, INFINITY}, {INFINITY, INFINITY}};
  for (uint32_t task = 0; task < count; task++)
    find_margins(arena, design, task, queues);
  IndexVector *outgoing = NEW_ARRAY(arena, IndexVector, count);
  IndexVector order = order_tasks(arena, design, outgoing);
  double *starts = NEW_ARRAY(arena, double, count), *ends = NEW_ARRAY(arena, double, count),
         last = 1;
  FOR_EACH (task, order) {
    double end = fmax(ends[*task],
                      starts[*task] + span(design, *task, likely_cycles(&design->parts[*task])));
    last = fmax(last, end);
    FOR_EACH (link, outgoing[*task]) {
      QueueMargins queue = queues[*link];
      uint32_t reader = design->ends[*link].reader;
      if (isinf(queue.writing.before) || isinf(queue.reading.before))
        continue;
      starts[reader] =
          fmax(starts[reader], starts[*task] + queue.writing.before + 1 - queue.reading.before);
      ends[reader] = fmax(ends[reader], end - queue.writing.after + 1 + queue.reading.after);
    }
  }
  return last;
}

// The most cycles that may pass between two in which some task gets on: a word may have to leave a
// block RAM, and a pipeline that lacked it tries again only once an interval.
static double longest_lull(const TaskDesign *design) {
  uint32_t interval = 1, fetching = 0;
  for (uint32_t task = 0; task < design->system->tasks.count; task++)
    for (BlockId block = 0; block < design->parts[task].graph->blocks.count; block++)
      interval = MAX(interval, design->parts[task].schedule->blocks[block].interval);
  bool has_queues = false;
  for (uint32_t link = 0; link < design->system->links.count; link++) {
    bool is_queue = design->system->links.items[link].kind == LINK_QUEUE;
    has_queues |= is_queue;
    fetching = is_queue && design->joined.links[link].storage == QUEUE_IN_BLOCK_RAM ? 2 : fetching;
  }
  return has_queues ? (double)(interval - 1 + fetching) : -1;
}

static uint64_t whole_cycles(double cycles) {
  return cycles < 0x1p53 ? (uint64_t)cycles : UNKNOWN_CYCLES;
}

Latency tasks_latency(Arena *arena, const TaskDesign *design) {
  double least = 0, longest = 0, sum = 0;
  for (uint32_t task = 0; task < design->system->tasks.count; task++) {
    const Design *part = &design->parts[task];
    least = fmax(least, span(design, task, (double)part->latency.minimum));
    longest = fmax(longest, span(design, task, (double)part->latency.maximum));
    // Each iteration may be alone in its pipeline.
    double overlap = 1;
    for (BlockId block = 0; block < part->graph->blocks.count; block++) {
      const BlockSchedule *steps = &part->schedule->blocks[block];
      overlap = steps->interval ? fmax(overlap, (double)steps->length / steps->interval) : overlap;
    }
    sum += ceil(overlap * span(design, task, (double)part->latency.maximum));
  }
  double lull = longest_lull(design), most = lull < 0 ? longest : sum * (1 + lull);
  return (Latency){.minimum = whole_cycles(least),
                   .maximum = whole_cycles(most),
                   .likely = fmax(likely_end(arena, design), least < 0x1p53 ? least : 1),
                   .of_loop = NEW(arena, double)};
}
