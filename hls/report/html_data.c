// Long lists are rows without keys, in the order that runtime/model.js names. Operations, items and
// excerpts are referred to by one more than their index, so zero is none.
#include "report/html_data.h"

#include "analysis/sources.h"
#include "report/facts.h"
#include "report/json_values.h"
#include "report/loops.h"
#include "report/picture_kinds.h"
#include "report/tasks.h"
#include "report/verilog_lines.h"

#include <math.h>
#include <string.h>

typedef struct {
  Arena *arena;
  const VerilogIndex *index;
  Excerpts *excerpts;
  AreaItems area;
  VerilogLines lines;
  json_t *blocks, *loops, *resources;
  uint32_t operation_count;
  // The rest is of one part of the design.
  const Report *report;
  const IndexVector *operation_lines;
  uint32_t *numbers; // of the operations, by node
  uint32_t *items;   // of their units and memories, likewise
  SourceFinder finder;
} Collector;

// A JSON value for each number would make the build of a large design a fifth slower.
json_t *numbers_json(Arena *arena, IndexVector numbers) {
  enum { LONGEST = sizeof "4294967295," };
  char *text = NEW_ARRAY(arena, char, (size_t)numbers.count *LONGEST + 1), *end = text;
  FOR_EACH (number, numbers)
    end += snprintf(end, LONGEST, end == text ? "%u" : ",%u", *number);
  return json_string(text);
}

static void number_operations(Collector *collector) {
  const Design *design = collector->report->design;
  FOR_EACH (block, design->graph->blocks)
    FOR_EACH (node, block->nodes)
      if (report_lists(collector->report, *node))
        collector->numbers[*node] = ++collector->operation_count;
  FOR_EACH (feed, design->netlist->provenance.feeds)
    if (netlist_signal(design->netlist, feed->signal)->owner)
      collector->items[feed->operation] = collector->area.item_of[feed->signal];
}

static void add_sources(Collector *collector, const Node *node, IndexVector *rows) {
  for (uint32_t index = 0; index < node->operand_count; index++) {
    NodeVector sources = sources_of(&collector->finder, node->operands[index]);
    FOR_EACH (source, sources)
      if (collector->numbers[*source])
        PUSH(collector->arena, rows, collector->numbers[*source]);
  }
}

// Six numbers, then its sources and its lines, each of which lists ends with a zero.
static void add_operation(Collector *collector, NodeId id, IndexVector *rows) {
  const Design *design = collector->report->design;
  const Node *node = graph_node(design->graph, id);
  const Operation *timing = &design->schedule->allocation.of_node[id];
  uint32_t row[] = {excerpts_add(collector->excerpts, node->location),
                    node->location.column,
                    timing->latency,
                    timing->occupancy,
                    timing->resource == NO_RESOURCE
                        ? 0
                        : (uint32_t)json_array_size(collector->resources) + timing->resource + 1,
                    collector->items[id]};
  for (uint32_t index = 0; index < COUNT_OF(row); index++)
    PUSH(collector->arena, rows, row[index]);
  add_sources(collector, node, rows);
  PUSH(collector->arena, rows, 0);
  FOR_EACH (line, collector->operation_lines[id])
    PUSH(collector->arena, rows, *line);
  PUSH(collector->arena, rows, 0);
}

static void add_blocks(Collector *collector) {
  const Design *design = collector->report->design;
  for (BlockId id = 0; id < design->graph->blocks.count; id++) {
    IndexVector operations = {0};
    FOR_EACH (node, graph_block(design->graph, id)->nodes)
      if (collector->numbers[*node])
        add_operation(collector, *node, &operations);
    json_array_append_new(
        collector->blocks,
        json_pack("{sisoso}", "interval", (int)design->schedule->blocks[id].interval, "operations",
                  numbers_json(collector->arena, operations), "lifetimes",
                  lifetimes_json(collector->report, collector->index, id, collector->numbers)));
  }
}

static json_t *items_json(const Collector *collector) {
  json_t *list = json_array();
  const IndexVector *lines = collector->lines.of_item;
  FOR_EACH (item, collector->area.items)
    json_array_append_new(
        list, json_pack("[ioiIIIIo]", (int)item->group, text_or_null(item->name), (int)item->count,
                        llround(item->area.lut), llround(item->area.ff), llround(item->area.dsp),
                        llround(item->area.bram), numbers_json(collector->arena, *lines++)));
  return list;
}

// A resource without a limit is null.
static json_t *figures_json(Area area) {
  json_t *figures = json_object();
  for (uint32_t resource = 0; resource < AREA_RESOURCES; resource++) {
    double figure = *area_part(&area, resource);
    json_object_set_new(figures, area_names[resource],
                        isfinite(figure) ? json_real(figure) : json_null());
  }
  return figures;
}

static json_t *target_json(const Library *library) {
  return json_pack("{sosososb}", "device", text_or_null(library->device.name), "capacity",
                   figures_json(library->device.capacity), "weights",
                   figures_json(library->weights), "isStepwise", library->is_stepwise);
}

static void add_loops(Collector *collector) {
  int first_block = (int)json_array_size(collector->blocks);
  LoopReports loops = report_loops(collector->arena, collector->report);
  FOR_EACH (loop, loops)
    json_array_append_new(collector->loops,
                          json_pack("[iii]", first_block + (int)loop->header,
                                    loop->outer == NO_BLOCK ? -1 : first_block + (int)loop->outer,
                                    (int)excerpts_add(collector->excerpts, loop->location)));
}

// The lists of each part follow those of the part before, as they do in TOP.json.
static void add_part(Collector *collector, const Report *part, const IndexVector *operation_lines) {
  const Graph *graph = part->design->graph;
  collector->report = part;
  collector->operation_lines = operation_lines;
  collector->numbers = NEW_ARRAY(collector->arena, uint32_t, graph->nodes.count);
  collector->items = NEW_ARRAY(collector->arena, uint32_t, graph->nodes.count);
  collector->finder = source_finder_begin(collector->arena, graph);
  number_operations(collector);
  add_loops(collector);
  add_blocks(collector);
  for (uint32_t index = 0; index < part->design->schedule->allocation.resources.count; index++)
    json_array_append_new(collector->resources, text_or_null(report_resource_name(part, index)));
}

// A file goes by its last component, since the rest may say where the user keeps things.
static void add_excerpts(json_t *data, const Excerpts *excerpts) {
  json_t *files = json_array();
  IndexVector places = {0};
  FOR_EACH (file, excerpts->files)
    json_array_append_new(files, text_or_null(basename(*file)));
  FOR_EACH (excerpt, excerpts->lines) {
    PUSH(excerpts->arena, &places, excerpt->file);
    PUSH(excerpts->arena, &places, excerpt->line);
  }
  json_object_set_new(data, "files", files);
  json_object_set_new(data, "excerpts", numbers_json(excerpts->arena, places));
}

static void add_pictures(json_t *data, const Design *design, Excerpts *excerpts) {
  Arena *arena = excerpts->arena;
  if (design->circuit) {
    Picture circuit = draw_steer(&(Subject){arena, .circuit = design->circuit});
    json_object_set_new(data, "circuit", picture_json(circuit, excerpts));
    return;
  }
  json_object_set_new(data, "fsm",
                      picture_json(picture_of_each_task(arena, design, fsm_picture), excerpts));
  json_object_set_new(
      data, "datapath",
      picture_json(picture_of_each_task(arena, design, datapath_picture), excerpts));
  if (design->tasks)
    json_object_set_new(data, "tasks", picture_json(tasks_picture(arena, design), excerpts));
}

json_t *html_data(const Report *report, const char *verilog, const VerilogIndex *index,
                  Excerpts *excerpts) {
  Arena *arena = excerpts->arena;
  const Graph *graph = report->design->graph;
  Collector collector = {arena,
                         index,
                         excerpts,
                         report_area_items(arena, report, index),
                         .blocks = json_array(),
                         .loops = json_array(),
                         .resources = json_array()};
  collector.lines = report_verilog_lines(arena, report, verilog, index, &collector.area);
  const Report *parts = report_placed_parts(arena, report);
  for (uint32_t part = 0; part < design_parts(report->design).count; part++)
    add_part(&collector, &parts[part], collector.lines.of_operation[part]);
  if (report->design->circuit) {
    collector.report = report;
    add_loops(&collector);
  }
  json_t *data = json_object(), *groups = json_array();
  for (AreaGroup group = 0; group < AREA_GROUP_COUNT; group++)
    json_array_append_new(groups, json_string(area_group_names[group]));
  json_object_set_new(data, "target", target_json(report->settings->library));
  json_object_set_new(data, "interfaces", interfaces_json(arena, graph->interface));
  json_object_set_new(data, "groups", groups);
  json_object_set_new(data, "items", items_json(&collector));
  json_object_set_new(data, "resources", collector.resources);
  json_object_set_new(data, "blocks", collector.blocks);
  json_object_set_new(data, "loops", collector.loops);
  json_object_set_new(data, "slowest",
                      json_integer(excerpts_add(excerpts, report->design->cost.slowest)));
  add_pictures(data, report->design, excerpts);
  add_excerpts(data, excerpts);
  return data;
}
