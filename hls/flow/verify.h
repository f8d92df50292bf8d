// What `--verify` does: it holds each stage to the IR's rules and to random calls of the front
// end's graph. Any difference is an internal error.
#pragma once

#include "flow/flow.h"
#include "rtl/netlist_check.h"

typedef struct Verifier Verifier;

Verifier *verifier_create(Arena *arena, const Graph *graph);
// For a Watcher whose context is the verifier.
void verify_stage(void *context, const Graph *graph, const char *stage);
NetlistTrial design_trial(const Design *design, uint64_t cycle_limit, uint32_t stall_percent);
void verify_netlist(const Verifier *verifier, const Design *design);
