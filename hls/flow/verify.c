#include "flow/verify.h"

#include "elastic/tokens.h"
#include "flow/deadlock.h"
#include "ir/verifier.h"

#include <string.h>

enum { STALL_PERCENT = 25 };

struct Verifier {
  Arena *arena;
  const Behaviour *behaviour;
};

Verifier *verifier_create(Arena *arena, const Graph *graph) {
  graph_verify(graph, "front end");
  Verifier *verifier = NEW(arena, Verifier);
  *verifier = (Verifier){arena, behaviour_record(arena, graph)};
  if (!behaviour_call_count(verifier->behaviour))
    warn_at(graph->interface->location,
            "--verify cannot check behaviour: no random call is defined and ends soon enough");
  return verifier;
}

static void require_none(Difference difference, const char *stage) {
  if (difference.text)
    fail_internal("%s changed the behaviour: in call %u of random sequence %u, %s", stage,
                  difference.call + 1, difference.sequence + 1, difference.text);
}

void verify_stage(void *context, const Graph *graph, const char *stage) {
  const Verifier *verifier = context;
  graph_verify(graph, stage);
  require_none(behaviour_check(verifier->arena, verifier->behaviour, graph), stage);
}

NetlistTrial design_trial(const Design *design, uint64_t cycle_limit, uint32_t stall_percent) {
  return (NetlistTrial){
      design->netlist, design->graph->interface, design->latency,   cycle_limit,
      stall_percent,   tasks_patience(design),   describe_deadlock, design->tasks};
}

void verify_netlist(const Verifier *verifier, const Design *design) {
  if (design->circuit)
    require_none(circuit_find_difference(verifier->arena, verifier->behaviour, design->circuit),
                 "the circuit");
  NetlistTrial trial = design_trial(design, 0, STALL_PERCENT);
  Difference difference =
      netlist_check(verifier->arena, &trial, verifier->behaviour, &(CycleCounts){0});
  if (difference.text &&
      !strncmp(difference.text, DEADLOCK, strlen(DEADLOCK))) // the depths may be the user's
    fail_at(trial.interface->location, "in a random call of --verify, " DEADLOCK "\n%s",
            difference.text + strlen(DEADLOCK "\n  "));
  require_none(difference, "the netlist");
}
