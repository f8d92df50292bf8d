// Long lists are rows without keys, in the order that runtime/model.js names. Operations, items and
// excerpts are referred to by one more than their index, so zero is none.
#include "report/html_data.h"

#include "analysis/sources.h"
#include "report/facts.h"
#include "report/json_values.h"
#include "report/loops.h"
#include "report/verilog_lines.h"

#include <math.h>
#include <string.h>

typedef struct {
  Arena *arena;
  const Report *report;
  const VerilogIndex *index;
  Excerpts *excerpts;
  AreaItems area;
  VerilogLines lines;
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
  uint32_t count = 0;
  FOR_EACH (block, design->graph->blocks)
    FOR_EACH (node, block->nodes)
      if (report_lists(collector->report, *node))
        collector->numbers[*node] = ++count;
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
                    timing->resource == NO_RESOURCE ? 0 : timing->resource + 1,
                    collector->items[id]};
  for (uint32_t index = 0; index < COUNT_OF(row); index++)
    PUSH(collector->arena, rows, row[index]);
  add_sources(collector, node, rows);
  PUSH(collector->arena, rows, 0);
  FOR_EACH (line, collector->lines.of_operation[id])
    PUSH(collector->arena, rows, *line);
  PUSH(collector->arena, rows, 0);
}

static json_t *blocks_json(Collector *collector) {
  const Design *design = collector->report->design;
  json_t *list = json_array();
  for (BlockId id = 0; id < design->graph->blocks.count; id++) {
    IndexVector operations = {0};
    FOR_EACH (node, graph_block(design->graph, id)->nodes)
      if (collector->numbers[*node])
        add_operation(collector, *node, &operations);
    json_array_append_new(
        list,
        json_pack("{sisoso}", "interval", (int)design->schedule->blocks[id].interval, "operations",
                  numbers_json(collector->arena, operations), "lifetimes",
                  lifetimes_json(collector->report, collector->index, id, collector->numbers)));
  }
  return list;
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

static json_t *loops_json(Collector *collector) {
  LoopReports loops = report_loops(collector->arena, collector->report);
  json_t *list = json_array();
  FOR_EACH (loop, loops)
    json_array_append_new(list, json_pack("[iii]", (int)loop->header,
                                          loop->outer == NO_BLOCK ? -1 : (int)loop->outer,
                                          (int)excerpts_add(collector->excerpts, loop->location)));
  return list;
}

static json_t *resources_json(const Report *report) {
  json_t *list = json_array();
  for (uint32_t index = 0; index < report->design->schedule->allocation.resources.count; index++)
    json_array_append_new(list, text_or_null(report_resource_name(report, index)));
  return list;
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

json_t *html_data(const Report *report, const char *verilog, const VerilogIndex *index,
                  Excerpts *excerpts) {
  Arena *arena = excerpts->arena;
  const Graph *graph = report->design->graph;
  Collector collector = {arena,
                         report,
                         index,
                         excerpts,
                         report_area_items(arena, report, index),
                         .numbers = NEW_ARRAY(arena, uint32_t, graph->nodes.count),
                         .items = NEW_ARRAY(arena, uint32_t, graph->nodes.count),
                         .finder = source_finder_begin(arena, graph)};
  collector.lines = report_verilog_lines(arena, report, verilog, index, &collector.area);
  number_operations(&collector);
  json_t *data = json_object(), *groups = json_array();
  for (AreaGroup group = 0; group < AREA_GROUP_COUNT; group++)
    json_array_append_new(groups, json_string(area_group_names[group]));
  json_object_set_new(data, "target", target_json(report->settings->library));
  json_object_set_new(data, "interfaces", interfaces_json(arena, graph->interface));
  json_object_set_new(data, "groups", groups);
  json_object_set_new(data, "items", items_json(&collector));
  json_object_set_new(data, "resources", resources_json(report));
  json_object_set_new(data, "blocks", blocks_json(&collector));
  json_object_set_new(data, "loops", loops_json(&collector));
  json_object_set_new(data, "slowest",
                      json_integer(excerpts_add(excerpts, report->design->cost.slowest)));
  json_object_set_new(data, "fsm", picture_json(fsm_picture(arena, report->design), excerpts));
  json_object_set_new(data, "datapath",
                      picture_json(datapath_picture(arena, report->design), excerpts));
  add_excerpts(data, excerpts);
  return data;
}
