#include "opt/passes.h"

#include "analysis/address_trace.h"
#include "analysis/dependence.h"
#include "analysis/traffic.h"

bool run_pass(Optimizer *optimizer, Pass *pass) {
  Arena *callers = optimizer->scratch;
  optimizer->scratch = arena_create();
  bool changed = pass(optimizer);
  arena_destroy(optimizer->scratch);
  optimizer->scratch = callers;
  if (changed) {
    optimizer->graph = graph_tidy(optimizer->graph);
    traffic_balance(optimizer->graph);
  }
  return changed;
}

void optimizer_rewrite(Optimizer *optimizer, RewriteStep *step, void *context) {
  Graph *rewritten = graph_rewrite(optimizer->graph, step, context);
  graph_destroy(optimizer->graph);
  optimizer->graph = rewritten;
}

void limit_growth(const Graph *graph, Location location, const char *cause) {
  if (graph->nodes.count > MOST_OPERATIONS)
    fail_at(location,
            "%s takes the design past the limit of %d operations\nunroll or partition less", cause,
            MOST_OPERATIONS);
}

bool trace_dependences(Optimizer *optimizer) {
  if (!optimizer->target->keeps_branches)
    trace_addresses(optimizer->arena, optimizer->graph);
  return false;
}

bool record_subscripts(Optimizer *optimizer) {
  subscripts_record(optimizer->arena, optimizer->graph);
  return false;
}
