#include "cli/explore.h"

#include "analysis/loops.h"
#include "cli/dependencies.h"
#include "cli/input.h"

#include <stdlib.h>

static StringVector design_words(const Request *request) {
  StringVector words = {0};
  FOR_EACH (given, request->given) {
    if (!given->shapes_design)
      continue;
    PUSH(request->arena, &words, given->name);
    if (given->text)
      PUSH(request->arena, &words, given->text);
  }
  return words;
}

int run_explore(const Request *request) {
  Settings settings = load_settings(request);
  if (request->exploration.synthesizes)
    measure_check_library(request->arena, settings.library);
  if (request->exploration.synthesizes && !request->exploration.launcher.count)
    measure_require_tools(request->arena, settings.library);
  // A fault in the source is reported here, once, and not by every point.
  Input input = read_input(request, &settings);
  Graph *graph = input.program.graph;
  bool is_stepwise = settings.library->is_stepwise; // where a faster clock would be free

  Exploration exploration = request->exploration;
  exploration.source = &input.source;
  exploration.settings = &settings;
  exploration.dependencies = find_dependencies(request);
  exploration.module = graph->interface->module;
  exploration.directory = request->directory;
  exploration.options = design_words(request);
  exploration.varies_goal = !request_gives(request, "--optimize");
  exploration.varies_clock = !request->settings.clock && !is_stepwise;
  exploration.varies_units = !settings_limit_units(&settings) && !settings.scheduling.deadline;
  exploration.has_loops = !is_stepwise && loops_find(request->arena, graph).loops.count;
  exploration.varies_unrolling = exploration.has_loops && !settings.unroll;
  explore(request->arena, &exploration, request->comparison_form);
  graph_destroy(graph);
  return EXIT_SUCCESS;
}
