#include "report/picture_kinds.h"

#include "ir/listing_slice.h"

#include <string.h>

static Picture draw_fsm(const Subject *subject) {
  return picture_of_each_task(subject->arena, subject->report->design, fsm_picture);
}

static IndexVector find_parts(const Picture *picture, const char *name) {
  IndexVector parts = {0};
  StringVector names = {0};
  FOR_EACH (node, picture->nodes) {
    if (node->shape < SHAPE_UNIT || node->shape == SHAPE_MULTIPLEXER)
      continue;
    PUSH(picture->arena, &names, node->label);
    if (strcmp(node->label, name) == 0)
      PUSH(picture->arena, &parts, node - picture->nodes.items + 1);
  }
  if (!parts.count)
    fail_unknown_name(picture->arena, "port, register, unit or memory", name, names);
  return parts;
}

// The parts from which data may reach the named one.
static Picture slice_datapath(const Picture *whole, const char *name) {
  Arena *arena = whole->arena;
  IndexVector *sources = NEW_ARRAY(arena, IndexVector, whole->nodes.count + 1);
  FOR_EACH (edge, whole->edges)
    if (edge->style != EDGE_CONTROL)
      PUSH(arena, &sources[edge->to], edge->from);
  Picture slice = {.arena = arena};
  uint32_t *kept = NEW_ARRAY(arena, uint32_t, whole->nodes.count + 1);
  for (IndexVector pending = find_parts(whole, name); pending.count;) {
    uint32_t part = POP(&pending);
    if (kept[part])
      continue;
    kept[part] = picture_add_node(&slice, whole->nodes.items[part - 1]);
    FOR_EACH (source, sources[part])
      PUSH(arena, &pending, *source);
  }
  FOR_EACH (edge, whole->edges)
    if (kept[edge->from] && kept[edge->to])
      picture_add_edge(&slice, (PictureEdge){kept[edge->from], kept[edge->to], edge->label,
                                             .style = edge->style});
  return slice;
}

static Picture draw_datapath(const Subject *subject) {
  Picture whole = picture_of_each_task(subject->arena, subject->report->design, datapath_picture);
  if (!subject->slice)
    return whole;
  return slice_datapath(&whole,
                        strcmp(subject->slice, "return") == 0 ? "ap_return" : subject->slice);
}

static Picture draw_tasks(const Subject *subject) {
  const Design *design = subject->report->design;
  if (!design->tasks)
    fail_at(design->graph->interface->location,
            "'%s' is not built as concurrent tasks\ndraw it with --kind fsm or --kind datapath",
            design->graph->interface->name);
  return tasks_picture(subject->arena, design);
}

const PictureKind picture_kinds[] = {
    {"ssa", draw_ssa, .slices = true},
    {"dfg", draw_dfg, .slices = true},
    {"extended-dfg", draw_extended_dfg, .slices = true},
    {"cdfg", draw_cdfg, .slices = true, .opens_blocks = true},
    {"steer", draw_steer, .shows_circuit = true},
    {"schedule", draw_schedule, .shows_hardware = true, .slices = true},
    {"datapath", draw_datapath, .shows_hardware = true, .shows_all_tasks = true, .slices = true},
    {"fsm", draw_fsm, .shows_hardware = true, .shows_all_tasks = true},
    {"tasks", draw_tasks, .shows_hardware = true, .shows_all_tasks = true},
    {"dependences", .shows_recurrences = true},
    {0},
};
