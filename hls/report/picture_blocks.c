// Code as a flow chart. `ssa` has each block's decision as its last line, and `cdfg` as a diamond.
#include "ir/listing_slice.h"
#include "report/picture_flow.h"
#include "report/picture_kinds.h"
#include "support/text.h"

#include <string.h>

// The nodes at which control enters and leaves a block.
typedef struct {
  uint32_t first, last;
} Ends;

typedef struct {
  Picture picture;
  const Listing *listing;
  const bool *is_kept;
  bool has_diamonds;
  bool *is_open;
  BlockId *shown_as; // each block itself, or where a slice goes on without it, or NO_BLOCK
  Ends *ends;
} Chart;

static bool decides(const Chart *chart, const ListingBlock *block) {
  return block->edges.count > 1 && chart->is_kept[block->condition];
}

static bool is_needed(const Chart *chart, const ListingBlock *block) {
  FOR_EACH (id, block->statements)
    if (chart->is_kept[*id])
      return true;
  return decides(chart, block);
}

// Every way on from a block that a slice drops leads to the same one that it keeps, if to any.
static void find_shown_blocks(Chart *chart, bool is_slice) {
  Arena *arena = chart->picture.arena;
  uint32_t count = chart->listing->blocks.count;
  BlockVector *entries = NEW_ARRAY(arena, BlockVector, count), pending = {0};
  for (BlockId id = 0; id < count; id++) {
    const ListingBlock *block = &chart->listing->blocks.items[id];
    chart->shown_as[id] = !is_slice || is_needed(chart, block) ? id : NO_BLOCK;
    if (chart->shown_as[id] == id)
      PUSH(arena, &pending, id);
    FOR_EACH (edge, block->edges)
      PUSH(arena, &entries[edge->target], id);
  }
  while (pending.count) {
    BlockId id = POP(&pending);
    FOR_EACH (entry, entries[id])
      if (chart->shown_as[*entry] == NO_BLOCK) {
        chart->shown_as[*entry] = chart->shown_as[id];
        PUSH(arena, &pending, *entry);
      }
  }
}

// Two dots hold the block's data flow between them.
static Ends add_open_block(Chart *chart, const ListingBlock *block) {
  Picture *picture = &chart->picture;
  PictureNode dot = {"", SHAPE_JUNCTION, .group = picture_add_group(picture, block->name)};
  Ends ends = {.first = picture_add_node(picture, dot)};
  uint32_t first_edge = picture->edges.count;
  draw_flow(
      (FlowView){picture, chart->listing, chart->is_kept, .group = dot.group, .is_one_block = true},
      block->statements);
  ends.last = picture_add_node(picture, dot);
  bool *is_tail = NEW_ARRAY(picture->arena, bool, ends.last - ends.first);
  bool *is_head = NEW_ARRAY(picture->arena, bool, ends.last - ends.first);
  for (uint32_t index = first_edge; index < picture->edges.count; index++) {
    const PictureEdge *edge = &picture->edges.items[index];
    is_tail[edge->from - ends.first] |= edge->style != EDGE_BACK;
    is_head[edge->to - ends.first] |= edge->style != EDGE_BACK;
  }
  for (uint32_t node = ends.first + 1; node < ends.last; node++) {
    if (!is_head[node - ends.first])
      picture_add_edge(picture, (PictureEdge){ends.first, node, .style = EDGE_HIDDEN});
    if (!is_tail[node - ends.first])
      picture_add_edge(picture, (PictureEdge){node, ends.last, .style = EDGE_HIDDEN});
  }
  return ends;
}

static StringVector block_lines(const Chart *chart, const ListingBlock *block) {
  StringVector lines = {0};
  FOR_EACH (id, block->statements) {
    const Statement *statement = listing_statement(chart->listing, *id);
    if (chart->is_kept[*id] && !statement->is_test && statement->kind != STATEMENT_WIRING)
      PUSH(chart->picture.arena, &lines, listing_line(chart->listing, *id));
  }
  return lines;
}

static void join(Chart *chart, PictureEdge edge) {
  edge.leaves_group = chart->picture.nodes.items[edge.from - 1].group;
  edge.enters_group = chart->picture.nodes.items[edge.to - 1].group;
  picture_add_edge(&chart->picture, edge);
}

static Ends add_block(Chart *chart, BlockId id) {
  Picture *picture = &chart->picture;
  const ListingBlock *block = &chart->listing->blocks.items[id];
  StringVector lines = block_lines(chart, block);
  const char *test =
      decides(chart, block) ? listing_condition(chart->listing, block->condition) : NULL;
  if (test && !chart->has_diamonds)
    PUSH(picture->arena, &lines,
         text_format(picture->arena, "%s (%s)", block->is_switch ? "switch" : "if", test));
  Ends ends = {0};
  if (lines.count && chart->is_open[id])
    ends = add_open_block(chart, block);
  else if (lines.count || !test || id == ENTRY_BLOCK)
    ends.first = ends.last = picture_add_node(
        picture, (PictureNode){block->name, SHAPE_BLOCK,
                               lines.count ? text_join(picture->arena, lines, "\n") : NULL,
                               .location = block->location});
  if (!test || !chart->has_diamonds)
    return ends;
  Location location = listing_statement(chart->listing, block->condition)->location;
  uint32_t diamond =
      picture_add_node(picture, (PictureNode){test, SHAPE_DECISION, .location = location});
  if (ends.last)
    join(chart, (PictureEdge){ends.last, .to = diamond});
  return (Ends){ends.first ? ends.first : diamond, diamond};
}

static void connect_block(Chart *chart, BlockId id) {
  const ListingBlock *block = &chart->listing->blocks.items[id];
  FOR_EACH (edge, block->edges) {
    BlockId target = chart->shown_as[edge->target];
    if (target == NO_BLOCK)
      continue;
    join(chart, (PictureEdge){chart->ends[id].last, chart->ends[target].first,
                              decides(chart, block) ? edge->label : NULL,
                              .style = target <= id ? EDGE_BACK : EDGE_PLAIN});
    if (!decides(chart, block))
      return;
  }
}

static void open_blocks(Chart *chart, const char *name) {
  StringVector names = {0};
  bool is_known = false;
  FOR_EACH (block, chart->listing->blocks) {
    PUSH(chart->picture.arena, &names, block->name);
    if (strcmp(name, "all") == 0 || strcmp(name, block->name) == 0)
      is_known = chart->is_open[names.count - 1] = true;
  }
  if (!is_known)
    fail_unknown_name(chart->picture.arena, "block", name, names);
}

static Picture draw_chart(const Subject *subject, bool has_diamonds) {
  Arena *arena = subject->arena;
  uint32_t count = subject->listing->blocks.count;
  Chart chart = {{.arena = arena},
                 subject->listing,
                 listing_slice(subject->listing, subject->slice),
                 has_diamonds,
                 NEW_ARRAY(arena, bool, count),
                 NEW_ARRAY(arena, BlockId, count),
                 NEW_ARRAY(arena, Ends, count)};
  FOR_EACH (name, subject->opened)
    open_blocks(&chart, *name);
  find_shown_blocks(&chart, subject->slice);
  for (BlockId id = 0; id < count; id++)
    if (chart.shown_as[id] == id)
      chart.ends[id] = add_block(&chart, id);
  for (BlockId id = 0; id < count; id++)
    if (chart.shown_as[id] == id)
      connect_block(&chart, id);
  return chart.picture;
}

Picture draw_ssa(const Subject *subject) { return draw_chart(subject, false); }

Picture draw_cdfg(const Subject *subject) { return draw_chart(subject, true); }
