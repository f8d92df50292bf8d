// Chooses a design within the constraints, and finishes it for printing.
#include "flow/budget.h"
#include "flow/constraints.h"
#include "flow/elastic.h"
#include "flow/optimized.h"
#include "flow/search.h"
#include "flow/tasks.h"
#include "flow/tighten.h"
#include "flow/verify.h"
#include "rtl/yosys_faults.h"
#include "shell/shell.h"
#include "support/text.h"

#include <string.h>

// A shared multiplier takes a step longer than one that stands alone, which a deadline may not
// allow.
static Design meet_deadline(Arena *arena, Flow flow, const Graph *prepared, Plan plan) {
  Design shared = meet_clock(arena, flow, prepared, &plan);
  if (!design_overrun(&shared, flow.settings) || flow.target.library->is_stepwise)
    return shared;
  plan.shares_multipliers = false;
  Design apart = meet_clock(arena, flow, prepared, &plan);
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
    Plan plan = search_plan(arena, &(Flow){&hasty, flow.target, .cache = flow.cache}, prepared);
    Design next = meet_deadline(arena, flow, prepared, plan);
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

Target settings_target(const Settings *settings) {
  Target target = {.library = settings->library,
                   .budget = library_logic_budget(settings->library, settings->clock),
                   .room = budget_room(settings),
                   .keeps_branches = settings->scheduling.scheduler == SCHEDULER_PATH_BASED,
                   .is_elastic = settings->style == STYLE_ELASTIC};
  memcpy(target.unit_limits, settings->unit_limits, sizeof settings->unit_limits);
  return target;
}

void design_retrace(const Design *design, const Graph *graph, const Settings *settings,
                    const Watcher *watcher) {
  Arena *arena = arena_create();
  Flow flow = {settings, settings_target(settings), .watcher = watcher};
  Graph *prepared = flow_prepare(arena, &flow, graph);
  flow.target.budget = design->budget;
  Design again = flow_implement(&flow, prepared, &design->plan);
  design_destroy(&again);
  graph_destroy(prepared);
  arena_destroy(arena);
}

static void add_shell(Design *design, const Interface *interface, const Library *library) {
  design->shell = shell_build(interface, library, design->netlist);
  NetlistCost cost = netlist_cost(design->shell, library, design->budget);
  design->cost.area = area_add(design->cost.area, cost.area);
  design->shell_charges = cost.charges;
  netlist_avoid_yosys_faults(design->shell, library);
}

static Design build_core(Arena *arena, const Graph *graph, const Settings *settings,
                         Verifier *verifier) {
  Watcher watcher = {verify_stage, verifier};
  Flow flow = {settings, settings_target(settings), verifier ? &watcher : NULL, .dumps = true};
  Graph *prepared = flow_prepare(arena, &flow, graph);
  OptimizedCache cache = {0};
  Flow unwatched = {settings, flow.target, .cache = &cache};
  Design design = flow.target.is_elastic ? elastic_choose(arena, unwatched, prepared)
                                         : meet_budget(arena, unwatched, prepared);
  optimized_cache_clear(&cache);
  if (settings->verifies || settings->dump_after) { // only the design that was chosen is watched
    design_destroy(&design);
    flow.target.budget = design.budget;
    Plan plan = design.plan;
    design = flow_implement(&flow, prepared, &plan);
  }
  graph_destroy(prepared);
  return design;
}

static Verifier *verifier_for(Arena *arena, const Graph *graph, const Settings *settings) {
  return settings->verifies ? verifier_create(arena, graph) : NULL;
}

Design synthesize_core(Arena *arena, const Graph *graph, const Settings *settings) {
  return build_core(arena, graph, settings, NULL);
}

static Design finish(Arena *arena, Design design, const Graph *graph, const Settings *settings,
                     const Verifier *verifier) {
  netlist_avoid_yosys_faults(design.netlist, settings->library);
  if (verifier)
    verify_netlist(verifier, &design);
  if (design.netlist->hidden.count &&
      graph->nodes.count < TOO_LARGE_TO_REPEAT) // less is now packed
    design.cost = netlist_cost(design.netlist, settings->library, design.budget);
  if (interface_has_shell(graph->interface))
    add_shell(&design, graph->interface, settings->library);
  Netlist *top = design.shell ? design.shell : design.netlist;
  PUSH(top->arena, &top->notes,
       text_format(arena, "%s: generated by weft for %s at %g ns.", graph->interface->name,
                   settings->library->name, settings->clock / 1000.0));
  return design;
}

static Design synthesize(Arena *arena, const Graph *graph, const Settings *settings) {
  Verifier *verifier = verifier_for(arena, graph, settings);
  return finish(arena, build_core(arena, graph, settings, verifier), graph, settings, verifier);
}

Design synthesize_program(Arena *arena, const Program *program, const Settings *settings) {
  const Graph *graph = program->graph;
  if (settings->style == STYLE_ELASTIC)
    elastic_check_input(program, settings);
  if (!program->tasks || settings->style == STYLE_ELASTIC)
    return synthesize(arena, graph, settings);
  Design joined = synthesize_tasks(arena, program->tasks, settings);
  if (program->tasks->is_optional) {
    Verifier *verifier = verifier_for(arena, graph, settings);
    Design plain = build_core(arena, graph, settings, verifier);
    bool pays = design_badness(&joined, settings) < design_badness(&plain, settings);
    design_destroy(pays ? &plain : &joined);
    return finish(arena, pays ? joined : plain, graph, settings, verifier);
  }
  return finish(arena, joined, graph, settings, verifier_for(arena, graph, settings));
}
