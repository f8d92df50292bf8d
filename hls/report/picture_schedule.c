// The scheduled graph: a frame for each block, and in it a row for each step.
#include "ir/dominators.h"
#include "ir/listing_slice.h"
#include "report/facts.h"
#include "report/graph_listing.h"
#include "report/picture_kinds.h"
#include "rtl/generate.h"
#include "support/text.h"

typedef struct {
  Picture picture;
  const Report *report;
  const Graph *graph;
  GraphListing code;
  const bool *is_kept;
  uint32_t *drawn;   // the picture's node for each operation
  NodeId *last_user; // that each node was found to feed
} Chart;

static const char *unit_text(const Chart *chart, NodeId node) {
  Arena *arena = chart->picture.arena;
  const Design *design = chart->report->design;
  uint32_t unit = design->binding->unit_of[node];
  UnitClass kind = report_class(chart->report, node);
  const char *name = unit ? unit_name(arena, design->schedule, design->binding, unit)
                     : kind != UNIT_NONE
                         ? text_format(arena, "own %s", unit_kind_name(chart->graph, node, kind))
                     : node_kind(chart->graph, node) == KIND_EFFECT ? "own port"
                                                                    : "own logic";
  const Operation *operation = &design->schedule->allocation.of_node[node];
  if (operation->occupancy > 1)
    return text_format(arena, "%s, %u steps", name, operation->occupancy);
  return operation->latency
             ? text_format(arena, "%s, ready in step %u", name, ready_step(design->schedule, node))
             : name;
}

// Wiring, and the gates of conditions where they take no unit, are spelled out by their users.
static bool is_left_out(const Chart *chart, NodeId node) {
  return node_kind(chart->graph, node) == KIND_WIRING ||
         (listing_statement(&chart->code.listing, chart->code.statements[node])->kind ==
              STATEMENT_WIRING &&
          report_class(chart->report, node) == UNIT_NONE);
}

static void connect_operation(Chart *chart, NodeId user) {
  const Graph *graph = chart->graph;
  NodeVector pending = {0};
  PUSH(chart->picture.arena, &pending, user);
  while (pending.count) {
    const Node *node = graph_node(graph, POP(&pending));
    for (uint32_t index = 0; index < node->operand_count; index++) {
      NodeId operand = node->operands[index];
      if (graph_node(graph, operand)->block != node->block || chart->last_user[operand] == user)
        continue;
      chart->last_user[operand] = user;
      if (chart->drawn[operand])
        picture_add_edge(&chart->picture,
                         (PictureEdge){chart->drawn[operand], .to = chart->drawn[user]});
      else if (is_left_out(chart, operand))
        PUSH(chart->picture.arena, &pending, operand);
    }
  }
}

static uint32_t add_frame(Chart *chart, BlockId block) {
  Arena *arena = chart->picture.arena;
  uint32_t interval = chart->report->design->schedule->blocks[block].interval;
  if (chart->graph->blocks.count == 1 && !interval)
    return 0;
  return picture_add_group(&chart->picture, block_title(arena, chart->graph, block, interval));
}

static void add_block(Chart *chart, BlockId block, NodeVector operations) {
  Picture *picture = &chart->picture;
  const Schedule *schedule = chart->report->design->schedule;
  uint32_t group = add_frame(chart, block), first_rank = picture->rank_count + 1;
  uint32_t first_head = picture->nodes.count + 1;
  for (uint32_t step = 0; step < schedule->blocks[block].length; step++) {
    uint32_t head = picture_add_node(
        picture, (PictureNode){text_format(picture->arena, "step %u", step), SHAPE_TEXT,
                               .group = group, .rank = ++picture->rank_count});
    if (step)
      picture_add_edge(picture, (PictureEdge){head - 1, head, .style = EDGE_HIDDEN});
  }
  FOR_EACH (node, operations) {
    uint32_t step = schedule->nodes[*node].start;
    chart->drawn[*node] = picture_add_node(
        picture, (PictureNode){listing_line(&chart->code.listing, chart->code.statements[*node]),
                               SHAPE_STATE, unit_text(chart, *node), group, first_rank + step,
                               graph_node(chart->graph, *node)->location});
    picture_add_edge(picture,
                     (PictureEdge){first_head + step, chart->drawn[*node], .style = EDGE_HIDDEN});
    connect_operation(chart, *node);
  }
}

Picture draw_schedule(const Subject *subject) {
  Arena *arena = subject->arena;
  const Graph *graph = subject->report->design->graph;
  Chart chart = {{.arena = arena},
                 subject->report,
                 graph,
                 list_graph(arena, graph),
                 .drawn = NEW_ARRAY(arena, uint32_t, graph->nodes.count),
                 .last_user = NEW_ARRAY(arena, NodeId, graph->nodes.count)};
  chart.is_kept = listing_slice(&chart.code.listing, subject->slice);
  BlockVector order = graph_reverse_postorder(arena, graph);
  FOR_EACH (block, order) {
    NodeVector operations = {0};
    FOR_EACH (node, graph_block(graph, *block)->nodes)
      if (!is_left_out(&chart, *node) && chart.is_kept[chart.code.statements[*node]] &&
          (node_width(graph, *node) || node_is_access(graph, *node)))
        PUSH(arena, &operations, *node);
    if (operations.count)
      add_block(&chart, *block, operations);
  }
  return chart.picture;
}
