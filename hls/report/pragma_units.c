// Judges the pragmas about operations: ALLOCATION and BIND_OP.
#include "analysis/governed.h"
#include "report/facts.h"
#include "report/pragma_judges.h"
#include "support/text.h"

static NodeVector governed_nodes(const Trial *trial, const Graph *graph) {
  NodeVector nodes = {0};
  FOR_EACH (block, graph->blocks)
    FOR_EACH (node, block->nodes)
      if (directive_governs(graph, trial->directive, *node))
        PUSH(trial->arena, &nodes, *node);
  return nodes;
}

bool concerns_units(const Trial *trial) {
  DirectiveKind kind = trial->directive->kind;
  return (kind == DIRECTIVE_ALLOCATION || kind == DIRECTIVE_BIND_OP) &&
         governed_nodes(trial, trial->report->design->graph).count;
}

static uint32_t count_units(const Trial *trial, NodeVector nodes) {
  Map is_counted = {0};
  uint32_t count = 0;
  FOR_EACH (node, nodes) {
    const Binding *binding = trial->report->design->binding;
    uint32_t unit = binding ? binding->unit_of[*node] : 0;
    if (report_class(trial->report, *node) != UNIT_NONE)
      count += !unit || !(*map_slot(trial->arena, &is_counted, unit))++;
  }
  return count;
}

static const char *why_not_limited(const Trial *trial, NodeId node) {
  const Settings *settings = trial->report->settings;
  if (trial->report->design->circuit)
    return "an elastic circuit shares no unit";
  if (settings->unit_limits[report_class(trial->report, node)])
    return "--units overrides it";
  return scheduler_table[settings->scheduling.scheduler].ignores_units
             ? "this scheduler keeps to no limit"
             : "another ALLOCATION governs some of them";
}

DirectiveOutcome judge_allocation(const Trial *trial) {
  const Directive *directive = trial->directive;
  const char *name = directive->values[KEY_INSTANCES].word;
  if (!directive_has(directive, KEY_LIMIT))
    return MET(trial, "there is no limit");
  NodeVector nodes = governed_nodes(trial, trial->report->design->graph);
  uint32_t units = count_units(trial, nodes), limit = directive_number(directive, KEY_LIMIT, 0);
  if (!nodes.count)
    return UNMET(trial, "ALLOCATION has no effect: no unit runs an operation '%s' in its scope",
                 name);
  if (units > limit)
    return UNMET(trial, "limit=%u is not met: %s; '%s' has %u units", limit,
                 why_not_limited(trial, nodes.items[0]), name, units);
  return MET(trial, "%u operations on %u unit%s", nodes.count, units, units == 1 ? "" : "s");
}

static bool is_in_dsp_block(const Trial *trial, NodeId node) {
  const GraphCosts *costs = &report_allocation(trial->report)->costs;
  return opcode_is_multiply(node_opcode(trial->report->design->graph, node))
             ? costs->of_node[node].area.dsp > 0
             : graph_costs_adds_in_block(costs, node);
}

static DirectiveOutcome judge_bound_node(const Trial *trial, NodeId node) {
  const Directive *directive = trial->directive;
  const char *implementation = directive->values[KEY_IMPLEMENTATION].word;
  bool is_in_block = is_in_dsp_block(trial, node);
  if (implementation && !directive_says(directive, KEY_IMPLEMENTATION, "auto") &&
      is_in_block == directive_says(directive, KEY_IMPLEMENTATION, "fabric"))
    return UNMET(trial, "impl=%s is not met: on this target, such an operation goes into %s",
                 implementation, is_in_block ? "a DSP block" : "LUTs");
  uint32_t latency = report_allocation(trial->report)->of_node[node].latency;
  if (latency != directive_number(directive, KEY_LATENCY, latency))
    return UNMET(trial, "latency=%u is not met: %s; it is %u",
                 directive_number(directive, KEY_LATENCY, 0),
                 report_allocation(trial->report)->of_node[node].resource == NO_RESOURCE
                     ? "the clock needs more"
                     : "the operation is on a shared unit",
                 latency);
  return MET(trial, "in %s, with a latency of %u", is_in_block ? "DSP blocks" : "LUTs", latency);
}

DirectiveOutcome judge_binding(const Trial *trial) {
  const Directive *directive = trial->directive;
  const Graph *source = trial->report->program->graph;
  const char *name = directive->values[KEY_OPERATION].word;
  NodeVector written = governed_nodes(trial, source);
  NodeVector nodes = governed_nodes(trial, trial->report->design->graph);
  if (written.count && node_opcode(source, written.items[0]) == OP_APPLY)
    return UNMET(trial, "BIND_OP is not met: weft builds '%s' its own way, pipelined for the clock",
                 name);
  if (!nodes.count && written.count && directive_says(directive, KEY_IMPLEMENTATION, "fabric"))
    return directive_has(directive, KEY_LATENCY)
               ? UNMET(trial, "latency is not met: in LUTs, '%s' is pipelined for the clock", name)
               : MET(trial, "in LUTs");
  DirectiveOutcome outcome =
      UNMET(trial, "BIND_OP has no effect: no '%s' is left in an assignment to '%s'", name,
            directive->variable.name);
  FOR_EACH (node, nodes) {
    outcome = judge_bound_node(trial, *node);
    if (!outcome.is_met)
      break;
  }
  return outcome;
}
