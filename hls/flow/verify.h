// What `--verify` does: it holds each stage to the IR's rules and to random calls of the front
// end's graph. Any difference is an internal error.
#pragma once

#include "flow/flow.h"

typedef struct Verifier Verifier;

Verifier *verifier_create(Arena *arena, const Graph *graph);
// For a Watcher whose context is the verifier.
void verify_stage(void *context, const Graph *graph, const char *stage);
void verify_netlist(const Verifier *verifier, const Design *design);
