// Joins what the generator made of each operation with where the printer put it.
#include "report/verilog_lines.h"

#include "report/tasks.h"

#include <string.h>

typedef struct {
  uint32_t first, last;
  uint32_t earlier; // one more than the index of the span before with the same node and value
} Span;

typedef struct {
  Arena *arena;
  const Netlist *netlist;
  Span *spans; // for each passage
  Map latest;  // from a node and a value, likewise
} Finder;

static IndexVector find_line_ends(Arena *arena, const char *text) {
  IndexVector ends = {0};
  for (const char *end = strchr(text, '\n'); end; end = strchr(end + 1, '\n'))
    PUSH(arena, &ends, (uint32_t)(end - text));
  return ends;
}

static void find_spans(Finder *finder, const char *verilog, const VerilogIndex *index) {
  IndexVector ends = find_line_ends(finder->arena, verilog);
  uint32_t last = 0, count = 0;
  FOR_EACH (passage, index->passages) {
    while (ends.items[last] + 1 < passage->end)
      last++;
    uint32_t first = last;
    while (first && ends.items[first - 1] > passage->start) // leaves out a blank line before
      first--;
    uint32_t *latest =
        map_slot(finder->arena, &finder->latest, pair_key(passage->node, passage->value));
    finder->spans[count++] = (Span){first + 1, last + 1, *latest};
    *latest = count;
  }
}

static void add_span(Finder *finder, IndexVector *lines, Span span) {
  if (lines->count && span.last == LAST(*lines) && span.first >= lines->items[lines->count - 2])
    return;
  PUSH(finder->arena, lines, span.first);
  PUSH(finder->arena, lines, span.last);
}

// False if there are none.
static bool add_lines(Finder *finder, IndexVector *lines, NodeId node, NodeId value) {
  enum { MOST_REPEATS = 8 }; // of a small expression that is written out at each use
  uint32_t count = 0;
  for (uint32_t span = map_get(&finder->latest, pair_key(node, value));
       span && count < MOST_REPEATS; span = finder->spans[span - 1].earlier, count++)
    add_span(finder, lines, finder->spans[span - 1]);
  return count;
}

// A select may have become the register's enable or reset, and is then all of its assignments.
static void add_capture(Finder *finder, IndexVector *lines, uint32_t held_in, NodeId value) {
  enum { MOST_ASSIGNMENTS = 8 };
  const Netlist *netlist = finder->netlist;
  NodeId target = held_in ? netlist->provenance.registers[held_in - 1] : NO_NODE;
  if (!target || !value)
    return;
  if (add_lines(finder, lines, target, value)) {
    add_lines(finder, lines, target, NO_NODE);
    return;
  }
  const Signal *signal = netlist_signal(netlist, target);
  if (node_opcode(netlist->logic, value) == OP_SELECT &&
      signal->assignments.count <= MOST_ASSIGNMENTS)
    FOR_EACH (assignment, signal->assignments)
      add_lines(finder, lines, target, assignment->value);
}

static void add_arguments(Finder *finder, const Design *design, NodeId exit,
                          IndexVector *of_operation) {
  NodeVector parameters =
      graph_block(design->graph, graph_node(design->graph, exit)->attribute)->parameters;
  for (uint32_t position = 0; position < parameters.count; position++) {
    NodeId value = node_operand(design->graph, exit, FIRST_ARGUMENT + position);
    add_capture(finder, &of_operation[value],
                design->binding->parameter_register[parameters.items[position]],
                finder->netlist->provenance.results[value]);
  }
}

static void add_operation(Finder *finder, const Report *report, NodeId id, IndexVector *lines) {
  const Binding *binding = report->design->binding;
  NodeId net = report_result_net(report, id), result = finder->netlist->provenance.results[id];
  if (!net)
    return;
  add_lines(finder, lines, net, NO_NODE);
  add_capture(finder, lines, binding->value_register[id], result);
}

static IndexVector *find_operations(Finder *finder, const Report *part, bool *is_fed) {
  const Graph *graph = part->design->graph;
  IndexVector *lines = NEW_ARRAY(finder->arena, IndexVector, graph->nodes.count);
  finder->netlist = part->design->netlist;
  FOR_EACH (feed, finder->netlist->provenance.feeds) {
    is_fed[feed->signal] = true;
    add_lines(finder, &lines[feed->operation], feed->signal, NO_NODE);
    add_lines(finder, &lines[feed->operation], feed->signal, feed->value);
  }
  FOR_EACH (block, graph->blocks) {
    FOR_EACH (node, block->nodes)
      add_operation(finder, part, *node, &lines[*node]);
    FOR_EACH (exit, block->exits)
      add_arguments(finder, part->design, *exit, lines);
  }
  return lines;
}

VerilogLines report_verilog_lines(Arena *arena, const Report *report, const char *verilog,
                                  const VerilogIndex *index, const AreaItems *area) {
  uint32_t part_count = design_parts(report->design).count;
  Finder finder = {arena, report->design->netlist,
                   .spans = NEW_ARRAY(arena, Span, index->passages.count)};
  VerilogLines lines = {NEW_ARRAY(arena, IndexVector *, part_count),
                        NEW_ARRAY(arena, IndexVector, area->items.count)};
  find_spans(&finder, verilog, index);
  bool *is_fed = NEW_ARRAY(arena, bool, finder.netlist->logic->nodes.count);
  const Report *parts = report_placed_parts(arena, report);
  for (uint32_t part = 0; part < part_count; part++)
    lines.of_operation[part] = find_operations(&finder, &parts[part], is_fed);

  bool *is_shared = NEW_ARRAY(arena, bool, area->items.count + 1);
  FOR_EACH (signal, finder.netlist->signals)
    is_shared[area->item_of[signal->node]] |= signal->owner != NULL;
  const Span *span = finder.spans;
  FOR_EACH (passage, index->passages) {
    uint32_t item = area->item_of[passage->node];
    if (is_shared[item] && !is_fed[passage->node])
      add_span(&finder, &lines.of_item[item - 1], *span);
    span++;
  }
  return lines;
}
