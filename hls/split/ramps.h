// Given the values of one iteration of a loop that is one block, finds for how many more each of
// them goes on by a fixed step. Those iterations need not be run.
#pragma once

#include "ir/node_values.h"

typedef struct {
  const NodeValues *values; // only narrow nodes are asked about
  const bool *is_known;     // for each node; one that is not known has no step
  uint64_t *steps;          // for each node of the block, modulo 2^width
  BlockId block;
  uint64_t reach; // the further iterations for which all steps so far hold
} Ramps;

uint64_t ramp_step(const Ramps *ramps, NodeId id);
// Sets the step of a pure node from those of its operands, and lowers the reach to where it holds.
void ramps_follow(Ramps *ramps, NodeId id);
void ramps_keep_steady(Ramps *ramps, NodeId id);
// Lowers the reach so that the node stays from zero to `most` without wrapping round. Returns its
// step as a signed number.
int64_t ramps_keep_within(Ramps *ramps, NodeId id, uint64_t most);
