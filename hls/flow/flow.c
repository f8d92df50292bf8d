#include "flow/budget.h"
#include "flow/constraints.h"
#include "flow/search.h"
#include "flow/verify.h"
#include "rtl/yosys_faults.h"
#include "support/text.h"

#include <string.h>

enum { TOO_LARGE_TO_REPEAT = 50000 }; // in nodes

// The scheduler does not see all that synthesis will do, such as moving a register into a DSP
// block. Where the finished netlist is too slow, the budget that it schedules by is cut.
static Design meet_clock(Flow flow, const Graph *prepared, const Plan *plan) {
  enum { MOST_CUTS = 6, PARTS = 16 };
  Picoseconds budget = flow.target.budget;
  if (prepared->nodes.count >= TOO_LARGE_TO_REPEAT) {
    flow.target.budget -= flow.target.library->is_stepwise ? 0 : 2 * budget / PARTS;
    return flow_implement(&flow, prepared, plan);
  }
  Design best = flow_implement(&flow, prepared, plan);
  for (uint32_t cut = 0;
       cut < MOST_CUTS && best.cost.longest_path > budget && !flow.target.library->is_stepwise;
       cut++) {
    flow.target.budget -= budget / PARTS;
    Design tighter = flow_implement(&flow, prepared, plan);
    bool is_better =
        tighter.cost.longest_path < best.cost.longest_path &&
        design_overrun(&tighter, flow.settings) <= design_overrun(&best, flow.settings);
    design_destroy(is_better ? &best : &tighter);
    best = is_better ? tighter : best;
  }
  return best;
}

// A shared multiplier takes a step longer than one that stands alone, which a deadline may not
// allow.
static Design meet_deadline(Flow flow, const Graph *prepared, Plan plan) {
  Design shared = meet_clock(flow, prepared, &plan);
  if (!design_overrun(&shared, flow.settings) || flow.target.library->is_stepwise)
    return shared;
  plan.shares_multipliers = false;
  Design apart = meet_clock(flow, prepared, &plan);
  bool is_better = design_overrun(&apart, flow.settings) < design_overrun(&shared, flow.settings);
  design_destroy(is_better ? &shared : &apart);
  return is_better ? apart : shared;
}

// Meeting the clock adds logic that the search did not see. If that breaks the budget, the search
// runs again with so much less.
static Design meet_budget(Arena *arena, Flow flow, const Graph *prepared) {
  enum { MOST_SEARCHES = 3 };
  Area limits = budget_limits(flow.settings);
  Settings hasty = *flow.settings;
  hasty.scheduling.is_hasty = hasty.has_budget = true;
  hasty.budget = limits;
  Design best = {0};
  for (uint32_t search = 0; search < MOST_SEARCHES; search++) {
    Plan plan = search_plan(arena, &(Flow){&hasty, flow.target, NULL, false}, prepared);
    Design next = meet_deadline(flow, prepared, plan);
    Area used = next.cost.area;
    if (search && budget_excess(used, limits) >= budget_excess(best.cost.area, limits)) {
      design_destroy(&next);
    } else {
      if (search)
        design_destroy(&best);
      best = next;
    }
    if (budget_excess(used, limits) == 0 || budget_excess(used, limits) > log(1.5))
      break;
    hasty.budget.lut *= used.lut > limits.lut ? 0.95 * limits.lut / used.lut : 1;
    hasty.budget.ff *= used.ff > limits.ff ? 0.95 * limits.ff / used.ff : 1;
  }
  return best;
}

static Target target_of(const Settings *settings) {
  Target target = {.library = settings->library,
                   .budget = library_logic_budget(settings->library, settings->clock),
                   .room = budget_room(settings),
                   .keeps_branches = settings->scheduling.scheduler == SCHEDULER_PATH_BASED};
  memcpy(target.unit_limits, settings->unit_limits, sizeof settings->unit_limits);
  return target;
}

void design_retrace(const Design *design, const Graph *graph, const Settings *settings,
                    const Watcher *watcher) {
  Arena *arena = arena_create();
  Flow flow = {settings, target_of(settings), watcher, false};
  Graph *prepared = flow_prepare(arena, &flow, graph);
  flow.target.budget = design->budget;
  Design again = flow_implement(&flow, prepared, &design->plan);
  design_destroy(&again);
  graph_destroy(prepared);
  arena_destroy(arena);
}

Design synthesize(Arena *arena, const Graph *graph, const Settings *settings) {
  Verifier *verifier = settings->verifies ? verifier_create(arena, graph) : NULL;
  Watcher watcher = {verify_stage, verifier};
  Flow flow = {settings, target_of(settings), verifier ? &watcher : NULL, true};
  Graph *prepared = flow_prepare(arena, &flow, graph);
  Design design = meet_budget(arena, (Flow){settings, flow.target, NULL, false}, prepared);
  if (settings->verifies || settings->dump_after) { // only the design that was chosen is watched
    design_destroy(&design);
    flow.target.budget = design.budget;
    Plan plan = design.plan;
    design = flow_implement(&flow, prepared, &plan);
  }
  graph_destroy(prepared);
  netlist_avoid_yosys_faults(design.netlist, settings->library);
  if (verifier)
    verify_netlist(verifier, &design);
  if (design.netlist->hidden.count &&
      graph->nodes.count < TOO_LARGE_TO_REPEAT) // less is now packed
    design.cost = netlist_cost(design.netlist, settings->library, design.budget);
  PUSH(design.netlist->arena, &design.netlist->notes,
       text_format(arena, "%s: generated by weft for %s at %g ns.", graph->interface->name,
                   settings->library->name, settings->clock / 1000.0));
  return design;
}
