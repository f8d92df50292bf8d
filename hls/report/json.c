// TOP.json. docs/reports.md describes its keys.
#include "flow/tasks.h"
#include "report/circuit.h"
#include "report/dynamic.h"
#include "report/facts.h"
#include "report/json_values.h"
#include "report/loops.h"
#include "report/measurement.h"
#include "report/network.h"
#include "report/paths.h"
#include "report/pragmas.h"
#include "report/recurrence.h"
#include "report/sharing.h"
#include "report/systolic.h"
#include "report/tasks.h"
#include "rtl/generate.h"
#include "support/number.h"
#include "support/text.h"

#include <jansson.h>
#include <math.h>

enum { STYLE = JSON_ENCODE_ANY | JSON_REAL_PRECISION(6) };

static json_t *count_or_null(uint64_t count, uint64_t unknown) {
  return count == unknown ? json_null() : json_integer((json_int_t)count);
}

// Each member has a line of its own, and none is kept once it is written.
static void put(FILE *stream, const char *key, json_t *value) {
  fprintf(stream, "  \"%s\": ", key);
  json_dumpf(value, stream, STYLE);
  json_decref(value);
  fprintf(stream, ",\n");
}

static json_t *latency_json(Latency latency, bool is_hinted) {
  uint64_t expected = latency.minimum == latency.maximum ? latency.minimum : UNKNOWN_CYCLES;
  if (is_hinted && latency.minimum < latency.maximum && latency.maximum != UNKNOWN_CYCLES)
    expected = MAX((uint64_t)fmin(round(latency.likely), (double)latency.maximum), latency.minimum);
  return json_pack("{sososo}", "min", count_or_null(latency.minimum, UNKNOWN_CYCLES), "max",
                   count_or_null(latency.maximum, UNKNOWN_CYCLES), "expected",
                   latency.expected > 0 && latency.minimum != latency.maximum && !is_hinted
                       ? json_real(round(100 * latency.expected) / 100)
                       : count_or_null(expected, UNKNOWN_CYCLES));
}

static json_t *units_json(Arena *arena, const Report *report) {
  UnitCounts counts = report_list_units(arena, report);
  json_t *units = json_object();
  FOR_EACH (kind, counts)
    if (kind->count || kind->is_usual)
      json_object_set_new(units, kind->name, json_integer(kind->count));
  return units;
}

static json_t *loops_json(Arena *arena, const Report *report) {
  LoopReports loops = report_loops(arena, report);
  json_t *list = json_array();
  FOR_EACH (loop, loops)
    json_array_append_new(
        list,
        json_pack("{sosososisisbsbsosososo}", "name", text_or_null(loop->name), "line",
                  count_or_null(loop->location.line, 0), "trip_count",
                  count_or_null(loop->facts.trip_count, 0), "flattened", (int)loop->facts.levels,
                  "jammed", (int)MAX(loop->facts.lanes, 1U), "interchanged",
                  loop->facts.is_interchanged, "pipelined", loop->is_pipelined, "interval",
                  count_or_null(loop->interval, 0), "depth", count_or_null(loop->depth, 0), "limit",
                  text_or_null(loop->limit), "remedy", text_or_null(loop->remedy)));
  return list;
}

static json_t *bound_json(double bound) { return bound > 0 ? number_json(bound) : json_null(); }

static json_t *distributions_json(const Report *report, const Outcome *outcome) {
  json_t *list = json_array();
  FOR_EACH (graph, outcome->distributions) {
    json_t *units = json_array();
    for (uint32_t step = 0; step < graph->length; step++)
      json_array_append_new(units, json_real(graph->units[step]));
    json_array_append_new(list,
                          json_pack("{soso}", "class",
                                    text_or_null(report_resource_name(report, graph->resource)),
                                    "units", units));
  }
  return list;
}

static json_t *blocks_json(Arena *arena, const Report *report) {
  const Graph *graph = report->design->graph;
  json_t *list = json_array();
  for (BlockId id = 0; id < graph->blocks.count; id++) {
    const BlockSchedule *block = &report->design->schedule->blocks[id];
    json_array_append_new(
        list, json_pack("{sosisbsoso}", "name", text_or_null(block_label(arena, graph, id)),
                        "steps", (int)block->length, "proven", block->outcome.is_proven, "bound",
                        bound_json(block->outcome.bound), "distributions",
                        distributions_json(report, &block->outcome)));
  }
  return list;
}

// The lists of all parts as one. Each entry of a task's says whose it is.
static json_t *join_lists(Arena *arena, const Report *report,
                          json_t *(*list_of)(Arena *, const Report *)) {
  if (!report->design->tasks)
    return list_of(arena, report);
  json_t *all = json_array();
  for (uint32_t index = 0; index < design_parts(report->design).count; index++) {
    Report part = report_of_part(report, index);
    json_t *list = list_of(arena, &part);
    for (size_t entry = 0; entry < json_array_size(list); entry++)
      json_object_set_new(json_array_get(list, entry), "task",
                          text_or_null(report_task_name(report, index)));
    json_array_extend(all, list);
    json_decref(list);
  }
  return all;
}

static void put_scheduling(Arena *arena, FILE *stream, const Report *report) {
  Verdict verdict = report_verdict(report);
  put(stream, "scheduler",
      json_string(scheduler_table[report->settings->scheduling.scheduler].name));
  put(stream, "proven", json_boolean(verdict.is_proven));
  put(stream, "bound", bound_json(verdict.bound));
  put(stream, "blocks", join_lists(arena, report, blocks_json));
  put(stream, "states", json_integer(report_count_states(report)));
  put(stream, "paths", report->design->tasks ? json_null() : paths_json(arena, report));
}

static void put_circuit(FILE *stream, const Design *design) {
  bool ends = design->latency.minimum != UNKNOWN_CYCLES;
  put(stream, "style", json_string(style_name(STYLE_ELASTIC)));
  put(stream, "likely_latency",
      ends ? bound_json(round(fmin(design->latency.likely, 0x1p53))) : json_null());
  put(stream, "components", components_json(design->circuit));
  put(stream, "buffers", buffers_json(design->circuit));
}

static void put_text(FILE *stream, const char *text) {
  json_t *value = text_or_null(text);
  json_dumpf(value, stream, STYLE);
  json_decref(value);
}

static void put_operation(Arena *arena, FILE *stream, const Report *report, NodeId id,
                          const char *block, const char *task) {
  const Design *design = report->design;
  const Node *node = graph_node(design->graph, id);
  const NodeSchedule *steps = &design->schedule->nodes[id];
  const char *opcode = opcode_traits[node->opcode].text;
  UnitClass kind = report_class(report, id);
  uint32_t unit = design->binding->unit_of[id];
  fprintf(stream, "    {\"name\": ");
  put_text(stream, node->name ? node->name : text_format(arena, "%s.%u", opcode, id));
  fprintf(stream,
          ", \"class\": \"%s\", \"start\": %u, \"asap\": %u, \"alap\": %u, \"mobility\": %u, "
          "\"unit\": ",
          node_is_access(design->graph, id) ? "memory"
          : kind == UNIT_NONE               ? "logic"
                                            : unit_kind_name(design->graph, id, kind),
          steps->start, steps->asap, steps->alap, steps->alap - steps->asap);
  put_text(stream, unit                ? unit_name(arena, design->schedule, design->binding, unit)
                   : kind == UNIT_NONE ? NULL
                                       : text_format(arena, "%s.%u", unit_class_names[kind], id));
  fprintf(stream, ", \"opcode\": \"%s\", \"width\": %u, \"line\": %u, \"block\": ", opcode,
          node->width, node->location.line);
  put_text(stream, block);
  if (task) {
    fprintf(stream, ", \"task\": ");
    put_text(stream, task);
  }
  fprintf(stream, "}");
}

static void put_operations(Arena *arena, FILE *stream, const Report *report) {
  const char *separator = "\n";
  fprintf(stream, "  \"operations\": [");
  for (uint32_t index = 0; index < design_parts(report->design).count; index++) {
    Report part = report_of_part(report, index);
    const Graph *graph = part.design->graph;
    for (BlockId block = 0; block < graph->blocks.count; block++) {
      const char *label = block_label(arena, graph, block);
      FOR_EACH (node, graph_block(graph, block)->nodes)
        if (report_lists(&part, *node)) {
          fputs(separator, stream);
          put_operation(arena, stream, &part, *node, label, report_task_name(report, index));
          separator = ",\n";
        }
    }
  }
  fprintf(stream, "\n  ]\n");
}

static json_t *sharing_json(Arena *arena, const Report *report) {
  SharingDecisions decisions = report_sharing(arena, report);
  json_t *list = json_array();
  FOR_EACH (decision, decisions)
    json_array_append_new(list, json_pack("{sssisisIsIss}", "class", decision->name, "operations",
                                          (int)decision->operations, "units", (int)decision->units,
                                          "unit_area", llround(decision->unit_area),
                                          "multiplexer_area", llround(decision->multiplexer_area),
                                          "reason", decision->reason));
  return list;
}

static void put_recurrence(FILE *stream, RecurrenceReport recurrence) {
  if (recurrence.interval)
    put(stream, "interval", json_integer(recurrence.interval));
  if (recurrence.critical_cycle.count) {
    put(stream, "iteration_bound", json_real(recurrence.iteration_bound));
    put(stream, "critical_cycle", strings_json(recurrence.critical_cycle));
  }
}

static void put_tasks(Arena *arena, FILE *stream, const Report *report) {
  const TaskDesign *design = report->design->tasks;
  json_t *tasks = json_array();
  for (uint32_t index = 0; index < design->system->tasks.count; index++) {
    Report part = report_of_part(report, index);
    json_t *task = task_json(report, index);
    json_object_set_new(task, "latency", latency_json(part.design->latency, false));
    json_object_set_new(task, "area", area_json(part.design->cost.area));
    json_object_set_new(task, "units", units_json(arena, &part));
    json_array_append_new(tasks, task);
  }
  if (design->window > 1)
    put(stream, "interval", bound_json(design->interval));
  put(stream, "bottleneck", text_or_null(report_task_name(report, design->bottleneck)));
  put(stream, "tasks", tasks);
  put(stream, "links", links_json(report));
}

void report_print_json(FILE *stream, const Report *report) {
  Arena *arena = arena_create();
  const Design *design = report->design;
  fprintf(stream, "{\n");
  put(stream, "format", json_integer(REPORT_FORMAT));
  put(stream, "top", text_or_null(design->graph->interface->module));
  put(stream, "target", text_or_null(report->settings->library->name));
  put(stream, "clock_ns", json_real(report->settings->clock / 1000.0));
  put(stream, "estimated_period_ns", json_real(report_shortest_period(report)));
  put(stream, "latency", latency_json(design->latency, false));
  Latency hinted;
  if (report_hinted_latency(arena, report, &hinted))
    put(stream, "hinted_latency", latency_json(hinted, true));
  if (report_has_one_block(report))
    put(stream, "steps", json_integer(design->schedule->blocks[ENTRY_BLOCK].length));
  if (design->circuit)
    put_circuit(stream, design);
  else
    put_scheduling(arena, stream, report);
  put(stream, "area", area_json(design->cost.area));
  if (report->measurement)
    put(stream, "measured", measurement_json(report));
  put(stream, "units", units_json(arena, report));
  put(stream, "sharing", join_lists(arena, report, sharing_json));
  if (design->tasks)
    put_tasks(arena, stream, report);
  else if (!design->circuit)
    put_recurrence(stream, report_recurrence(arena, report));
  if (report->program->dynamic)
    put(stream, "dynamic", dynamic_json(report->program->dynamic));
  put(stream, "loops", join_lists(arena, report, loops_json));
  put(stream, "pragmas", pragmas_json(arena, report));
  put(stream, "static_arrays", strings_json(report_static_arrays(arena, report)));
  if (report->program->network)
    put(stream, "network", network_json(report->program->network));
  if (report->program->systolic)
    put(stream, "systolic", systolic_json(report->program->systolic));
  put_operations(arena, stream, report);
  fprintf(stream, "}\n");
  arena_destroy(arena);
}
