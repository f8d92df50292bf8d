#include "flow/tighten.h"

#include "flow/constraints.h"

// The scheduler does not see all that synthesis will do, such as moving a register into a DSP
// block. Where the finished netlist is too slow, the budget that it schedules by is cut.
Design meet_clock(Flow flow, const Graph *prepared, const Plan *plan) {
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
