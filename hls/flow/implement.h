// The way from a prepared graph to a netlist, for one plan.
#pragma once

#include "flow/stages.h"

// Leaves the graph as it is.
Design flow_implement(const Flow *flow, const Graph *prepared, const Plan *plan);
