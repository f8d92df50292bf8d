#include "report/loops.h"

#include "analysis/loops.h"
#include "elastic/buffers.h"
#include "report/facts.h"
#include "rtl/generate.h"
#include "support/heap.h"
#include "support/number.h"
#include "support/text.h"

#define SHORTER_RECURRENCE "less work there on what the iteration before gave, or a longer --clock"

static const char *recurrence_lines(Arena *arena, const Graph *graph, NodeVector recurrence) {
  enum { MOST_LINES = 6 };
  Heap lines = {0};
  StringVector texts = {0};
  FOR_EACH (node, recurrence)
    if (graph_node(graph, *node)->location.line && node_opcode(graph, *node) != OP_PARAMETER)
      heap_push(arena, &lines, graph_node(graph, *node)->location.line, 0);
  for (int64_t last = 0; lines.count && texts.count < MOST_LINES;) {
    int64_t line = heap_pop(&lines).key;
    if (line != last)
      PUSH(arena, &texts, text_format(arena, "%u", (uint32_t)line));
    last = line;
  }
  return texts.count ? text_format(arena, "a recurrence through line%s %s",
                                   texts.count > 1 ? "s" : "", text_join(arena, texts, ", "))
                     : "a recurrence";
}

// The stream or bus whose accesses alone make up a recurrence, or NULL.
static const Memory *busy_channel(const Graph *graph, NodeVector recurrence) {
  FOR_EACH (node, recurrence)
    if (!node_channel(graph, *node))
      return NULL;
  return graph_memory(graph, graph_node(graph, recurrence.items[0])->attribute);
}

static void explain_recurrence(Arena *arena, const Report *report, BlockId block,
                               LoopReport *loop) {
  const Schedule *schedule = report->design->schedule;
  const Memory *channel = busy_channel(schedule->graph, schedule->blocks[block].recurrence);
  if (channel) {
    loop->limit = text_format(arena, "the port of %s",
                              schedule->graph->interface->arguments.items[channel->argument].name);
    loop->remedy = "fewer accesses of it an iteration, or wider words that hold several values";
    return;
  }
  const Memory *memory = recurrence_memory(schedule, block);
  loop->limit = recurrence_lines(arena, schedule->graph, schedule->blocks[block].recurrence);
  loop->remedy =
      memory ? text_format(arena, "indices that show each iteration its own words of %s%s",
                           memory->name ? memory->name : "the array",
                           report->settings->goal == GOAL_SPEED ? "" : ", or --optimize speed")
             : SHORTER_RECURRENCE;
}

static void explain_resource(Arena *arena, const Report *report, BlockId block, LoopReport *loop) {
  const Schedule *schedule = report->design->schedule;
  uint32_t number = schedule->blocks[block].limiting_resource, uses = 0;
  const Resource *resource = &schedule->allocation.resources.items[number];
  const char *name = report_resource_name(report, number);
  FOR_EACH (node, resource->operations)
    uses += graph_node(schedule->graph, *node)->block == block;
  if (resource->unit_class != UNIT_NONE) {
    loop->limit = text_format(arena, "the %s units", name);
    loop->remedy = resource->directive ? text_format(arena, "limit=%u in the ALLOCATION of line %u",
                                                     uses, resource->directive->location.line)
                   : resource->limit   ? text_format(arena, "--units %s=%u",
                                                     unit_class_names[resource->unit_class], uses)
                                       : "pipelined units, as --optimize speed may choose";
    return;
  }
  bool is_argument = graph_memory(schedule->graph, resource->memory)->kind == MEMORY_ARGUMENT;
  loop->limit = text_format(arena, "the ports of %s", name);
  loop->remedy = text_format(arena, "fewer than its %u accesses an iteration, or %s", uses,
                             is_argument ? "wider elements that hold several values"
                                         : "indices a constant apart, which fall into banks");
}

void explain_interval(Arena *arena, const Report *report, BlockId block, LoopReport *loop) {
  const BlockSchedule *schedule = &report->design->schedule->blocks[block];
  if (schedule->limiting_resource != NO_RESOURCE)
    explain_resource(arena, report, block, loop);
  else if (schedule->recurrence.count)
    explain_recurrence(arena, report, block, loop);
}

static void explain_nest(const Loop *nest, LoopReport *loop) {
  loop->limit = nest->children.count > 1 ? "the loops inside it"
                : nest->children.count   ? "the loop inside it"
                                         : "its branches";
  loop->remedy =
      nest->children.count > 1 ? "inner loops that can be fused, or are short enough to unroll"
      : nest->children.count   ? "less work before and after that loop, so that they flatten"
                               : "arms of like length, so that they merge";
}

static void time_scheduled_loop(Arena *arena, const Report *report, const Loop *nest,
                                LoopReport *loop) {
  const Schedule *schedule = report->design->schedule;
  const BlockSchedule *block = &schedule->blocks[nest->header];
  if (nest->blocks.count > 1 || !block_self_jump(schedule->graph, nest->header)) {
    explain_nest(nest, loop);
    return;
  }
  loop->interval = block_interval(schedule, nest->header);
  loop->depth = block->length;
  loop->is_pipelined = block->interval || loop->interval == 1;
  explain_interval(arena, report, nest->header, loop);
}

static void explain_busiest(Arena *arena, const Graph *graph, NodeId id, LoopReport *loop) {
  const Node *node = graph_node(graph, id);
  if (node_is_access(graph, id)) {
    const char *name = graph_memory(graph, node->attribute)->name;
    loop->limit = text_format(arena, "the ports of %s", name ? name : "an array");
    loop->remedy = "fewer accesses an iteration, or wider elements that hold several values";
  } else {
    loop->limit = text_format(arena, "the iterative unit of line %u", node->location.line);
    loop->remedy = "narrower operands, or --optimize speed";
  }
}

static void time_elastic_loop(Arena *arena, const Design *design, const Loop *nest,
                              LoopReport *loop) {
  const LoopPace *pace = &design->paces[nest->header];
  loop->is_pipelined = true;
  if (nest->children.count) {
    loop->limit = nest->children.count > 1 ? "the loops inside it" : "the loop inside it";
    loop->remedy = "inner loops that are short enough to unroll";
    return;
  }
  loop->interval = pace->interval;
  loop->depth = pace->depth;
  if (pace->busiest) {
    explain_busiest(arena, design->graph, pace->busiest, loop);
  } else if (pace->interval > 1) {
    loop->limit = recurrence_lines(arena, design->graph, pace->recurrence);
    loop->remedy = SHORTER_RECURRENCE;
  }
}

LoopReports report_loops(Arena *arena, const Report *report) {
  const Graph *graph = report->design->graph;
  LoopForest forest = loops_find(arena, graph);
  LoopReports loops = {0};
  FOR_EACH (each, forest.loops) {
    BlockId header = (*each)->header;
    LoopReport loop = {.name = block_label(arena, graph, header),
                       .is_labelled = graph_block(graph, header)->name,
                       .location = graph_block(graph, header)->location,
                       .header = header,
                       .outer = (*each)->parent ? (*each)->parent->header : NO_BLOCK,
                       .facts = *loop_facts(graph, *each)};
    if (report->design->circuit)
      time_elastic_loop(arena, report->design, *each, &loop);
    else
      time_scheduled_loop(arena, report, *each, &loop);
    PUSH(arena, &loops, loop);
  }
  return loops;
}
