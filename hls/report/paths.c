#include "report/paths.h"

#include "report/facts.h"
#include "rtl/generate.h"
#include "schedule/path_lengths.h"
#include "support/text.h"

#include <inttypes.h>

static bool has_paths(const Report *report) {
  return report->settings->scheduling.scheduler == SCHEDULER_PATH_BASED;
}

static json_t *path_json(Arena *arena, const Schedule *schedule, const ControlPath *path) {
  json_t *states = json_array();
  FOR_EACH (exit, path->exits) {
    const char *label =
        block_label(arena, schedule->graph, graph_node(schedule->graph, *exit)->block);
    for (uint32_t step = 0; step <= schedule->nodes[*exit].start; step++)
      json_array_append_new(states, json_sprintf("%s_s%u", label, step));
  }
  return json_pack("{sIsosb}", "cycles", (json_int_t)path->cycles, "states", states, "returns",
                   node_opcode(schedule->graph, LAST(path->exits)) == OP_RETURN);
}

json_t *paths_json(Arena *arena, const Report *report) {
  if (!has_paths(report))
    return json_null();
  ControlPaths paths = control_paths_find(arena, report->design->schedule);
  json_t *list = paths.listed.count ? json_array() : json_null();
  FOR_EACH (path, paths.listed)
    json_array_append_new(list, path_json(arena, report->design->schedule, path));
  return json_pack("{sosIsIso}", "count",
                   paths.count > INT64_MAX ? json_null() : json_integer((json_int_t)paths.count),
                   "min_cycles", (json_int_t)paths.least_cycles, "max_cycles",
                   (json_int_t)paths.most_cycles, "list", list);
}

void print_paths(Arena *arena, FILE *stream, const Report *report) {
  enum { MOST_PRINTED = 16 };
  if (!has_paths(report))
    return;
  ControlPaths paths = control_paths_find(arena, report->design->schedule);
  fprintf(stream, "  states   %u\n  paths    %" PRIu64 "%s", report_count_states(report),
          paths.count, paths.count == UINT64_MAX ? " or more" : "");
  if (paths.count > MOST_PRINTED) {
    fprintf(stream, ", %s; %" PRIu64 " to %" PRIu64 " cycles\n",
            paths.listed.count ? "listed in the JSON report" : "too many to list",
            paths.least_cycles, paths.most_cycles);
    return;
  }
  StringVector cycles = {0};
  FOR_EACH (path, paths.listed)
    PUSH(arena, &cycles, text_format(arena, "%" PRIu64, path->cycles));
  fprintf(stream, "; cycles: %s\n", text_join(arena, cycles, ", "));
}
