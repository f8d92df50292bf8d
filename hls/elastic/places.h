// Control flow in the shape that steers and merges have: each branch goes two ways, and each edge
// is a place of its own. Place N is block N, and the next one is where all returns meet.
#pragma once

#include "analysis/loops.h"

typedef uint32_t PlaceId;

#define NO_PLACE UINT32_MAX

typedef struct {
  BlockId block;
  NodeId exit;      // that it stands for, or NO_NODE
  NodeId condition; // of its branch, or NO_NODE
  PlaceId ways[2];  // for each value of that condition
  // The places that run in turn with it, each once for each run of the one before, itself included.
  // Each dominates the next, and what lies between two has no other way in or out.
  const IndexVector *peers;
  uint32_t rank; // among those
  // Where two ways meet: the branch whose condition says which is taken, or NO_PLACE. For the
  // header of a loop, that is the branch of the run before.
  PlaceId decider;
  IndexVector sources; // its predecessors; with a decider, for each value of the condition
} Place;

typedef struct {
  Place *items;
  PlaceId end;
  Dominators dominators; // of places
} Places;

Places places_find(Arena *arena, const LoopForest *forest);

// Whether the edge between them closes a cycle.
static inline bool place_retreats(const Places *places, PlaceId from, PlaceId to) {
  return places->dominators.position[from] >= places->dominators.position[to];
}
