#include "flow/elastic.h"

#include "elastic/buffers.h"
#include "elastic/hardware.h"
#include "elastic/held_conditions.h"
#include "elastic/steering.h"
#include "elastic/timing.h"
#include "flow/moves.h"
#include "flow/random_plan.h"
#include "flow/tighten.h"
#include "flow/widths.h"
#include "ir/task_system.h"
#include "support/number.h"

void elastic_check_input(const Program *program, const Settings *settings) {
  if (settings->library->is_stepwise)
    fail_usage("the %s target counts control steps, which an elastic circuit does not have\n"
               "use another --target, or --style static",
               settings->library->name);
  if (program->tasks && !program->tasks->is_optional)
    fail_at(program->graph->interface->location,
            "--style elastic builds one circuit, and this design is made of tasks\n"
            "use --style static for an actor network or a DATAFLOW region");
}

// The cycles that the slowest block would take if its components fired one after another.
static uint32_t longest_block(const Design *design, const Target *target) {
  const Graph *graph = design->graph;
  uint32_t *cycles = NEW_ARRAY(design->arena, uint32_t, graph->blocks.count), longest = 0;
  FOR_EACH (component, design->circuit->components) {
    if (component->kind == COMPONENT_OPERATOR)
      cycles[component->block] +=
          operator_timing(graph, component->node, design->allocation, target).latency;
    else
      cycles[component->block] += component->kind >= COMPONENT_BUFFER ? 2 : 0;
    longest = MAX(longest, cycles[component->block]);
  }
  return longest;
}

void elastic_build(const Flow *flow, Design *design, const Target *target) {
  Arena *arena = design->arena;
  Circuit *circuit = circuit_from_graph(arena, design->graph, target);
  circuit_hold_conditions(circuit);
  Allocation *allocation = NEW(arena, Allocation);
  *allocation = allocate(arena, design->graph, target, &design->plan);
  Pace pace = buffer_circuit(circuit, allocation, target);
  circuit_verify(circuit);
  if (flow_dumps(flow, CIRCUIT_STAGE))
    circuit_print(stdout, circuit);
  design->circuit = circuit;
  design->allocation = allocation;
  design->longest_block = longest_block(design, target);
  design->latency = pace.latency;
  design->paces = pace.of_loop;
  design->netlist = circuit_netlist(circuit, allocation, target);
}

const Circuit *elastic_sketch(Arena *arena, const Graph *graph, const Settings *settings,
                              Graph **prepared) {
  Flow flow = {.settings = settings, .target = settings_target(settings)};
  *prepared =
      flow_run_stage(arena, &flow, flow_prepare(arena, &flow, graph), &(Plan){0}, "subscripts");
  return circuit_from_graph(arena, *prepared, &flow.target);
}

// With no estimate of where the time goes, every loop counts as hot.
static Plan widen(Arena *arena, Linearity *linearity, const Plan *plan, uint32_t copies) {
  SiteVector sites = {0};
  FOR_EACH (loop, linearity->forest->loops)
    PUSH(arena, &sites, (Site){.linearity = linearity, .loop = *loop, .is_hot = true});
  return plans_of_width(arena, plan, sites, copies).items[0];
}

static Plan plan_as_asked(Arena *arena, const Settings *settings, const Graph *prepared) {
  LoopForest forest = loops_find(arena, prepared);
  Linearity linearity = linearity_begin(arena, &forest);
  uint32_t loop_count = forest.loops.count + 1;
  Plan plan = {NEW_ARRAY(arena, LoopPlan, loop_count), loop_count,
               .spending = settings->goal == GOAL_SPEED  ? SPEND_ON_COPIES
                           : settings->goal == GOAL_AREA ? SPEND_NOTHING
                                                         : SPEND_ON_WINDOWS};
  pin_plan(&forest, &plan);
  if (prepared->is_verbatim)
    return plan;
  if (settings->plan_seed)
    return random_plan(arena, &linearity, plan, settings->plan_seed);
  return settings->unroll && forest.loops.count ? widen(arena, &linearity, &plan, settings->unroll)
                                                : plan;
}

Design elastic_choose(Arena *arena, Flow flow, const Graph *prepared) {
  Plan plan = plan_as_asked(arena, flow.settings, prepared);
  return meet_clock(arena, flow, prepared, &plan);
}
