// The way from a graph to the netlist of an elastic circuit.
#pragma once

#include "elastic/circuit.h"
#include "flow/stages.h"

// Refuses what has no elastic circuit.
void elastic_check_input(const Program *program, const Settings *settings);
// Gives a design whose graph is optimised its circuit, its latency and its netlist.
void elastic_build(const Flow *flow, Design *design, const Target *target);
// The circuit of a graph that no pass has improved, without buffers, for a picture. The caller
// destroys `*prepared`, which it refers to.
const Circuit *elastic_sketch(Arena *arena, const Graph *graph, const Settings *settings,
                              Graph **prepared);
// There is no search: the plan is what the pragmas and the options ask for.
Design elastic_choose(Arena *arena, Flow flow, const Graph *prepared);
