// Pictures of a design that is joined from tasks.
#include "flow/task_timing.h"
#include "report/picture.h"
#include "support/text.h"

#include <inttypes.h>

static bool is_named_in_verilog(PictureShape shape) {
  return shape >= SHAPE_STATE && shape != SHAPE_MULTIPLEXER;
}

// Frames do not nest, so those within a task stand beside its own.
static void add_task_picture(Picture *whole, const Picture *part, const char *task) {
  Arena *arena = whole->arena;
  uint32_t own_group = picture_add_group(whole, task), nodes = whole->nodes.count;
  FOR_EACH (title, part->groups)
    picture_add_group(whole, text_format(arena, "%s: %s", task, *title));
  FOR_EACH (each, part->nodes) {
    PictureNode node = *each;
    node.group += own_group;
    node.rank += node.rank ? whole->rank_count : 0;
    if (is_named_in_verilog(node.shape))
      node.label = text_format(arena, "%s_%s", task, node.label);
    picture_add_node(whole, node);
  }
  FOR_EACH (each, part->edges) {
    PictureEdge edge = *each;
    edge.from += nodes;
    edge.to += nodes;
    picture_add_edge(whole, edge);
  }
  whole->rank_count += part->rank_count;
}

Picture picture_of_each_task(Arena *arena, const Design *design,
                             Picture (*draw)(Arena *, const Design *)) {
  if (!design->tasks)
    return draw(arena, design);
  Picture whole = {.arena = arena};
  const Design *part = design->tasks->parts;
  FOR_EACH (task, design->tasks->system->tasks) {
    Picture own = draw(arena, part++);
    add_task_picture(&whole, &own, task->name);
  }
  return whole;
}

// Tasks are the first nodes.
static void draw_link(Picture *picture, const TaskDesign *design, uint32_t index) {
  const Link *link = &design->system->links.items[index];
  const char *size =
      text_format(picture->arena, "%" PRIu64 " x %u bits", design->depths[index], link->width);
  if (link->initial_count)
    size = text_format(picture->arena, "%s\n%" PRIu64 " after reset", size, link->initial_count);
  uint32_t node = picture_add_node(
      picture, (PictureNode){link->name, SHAPE_MEMORY, size, .location = link->location});
  LinkEnds ends = design->ends[index];
  if (ends.writer != NO_TASK)
    picture_add_edge(picture, (PictureEdge){ends.writer + 1, node, .style = EDGE_PLAIN});
  if (ends.reader != NO_TASK)
    picture_add_edge(picture,
                     (PictureEdge){node, ends.reader + 1,
                                   .style = ends.reader <= ends.writer && link->initial_count
                                                ? EDGE_BACK
                                                : EDGE_PLAIN});
}

static void draw_arguments(Picture *picture, const TaskSystem *system) {
  uint32_t *nodes = NEW_ARRAY(picture->arena, uint32_t, system->interface->arguments.count),
           number = 0;
  FOR_EACH (task, system->tasks) {
    const Argument *own = task->graph->interface->arguments.items;
    number++;
    FOR_EACH (tie, task->ties) {
      bool writes = own++->is_written;
      if (tie->kind != TIE_ARGUMENT)
        continue;
      const Argument *argument = &system->interface->arguments.items[tie->index];
      uint32_t *node = &nodes[tie->index];
      if (!*node)
        *node = picture_add_node(picture,
                                 (PictureNode){argument->port, writes ? SHAPE_OUTPUT : SHAPE_INPUT,
                                               .location = argument->location});
      picture_add_edge(picture, (PictureEdge){writes ? number : *node, writes ? *node : number,
                                              .style = EDGE_PLAIN});
    }
  }
}

Picture tasks_picture(Arena *arena, const Design *design) {
  const TaskDesign *tasks = design->tasks;
  Picture picture = {.arena = arena};
  for (uint32_t index = 0; index < tasks->system->tasks.count; index++) {
    const Task *task = &tasks->system->tasks.items[index];
    const char *detail = text_format(arena, "cycles: %.0f%s", task_cycles(tasks, index),
                                     index == tasks->bottleneck ? "\nthe bottleneck" : "");
    picture_add_node(&picture,
                     (PictureNode){task->name, SHAPE_UNIT, detail, .location = task->location});
  }
  for (uint32_t link = 0; link < tasks->system->links.count; link++)
    draw_link(&picture, tasks, link);
  draw_arguments(&picture, tasks->system);
  return picture;
}
