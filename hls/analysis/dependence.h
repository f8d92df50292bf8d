// Which loads and stores of a block may touch the same word, and how many iterations apart.
//
// Narrowing and flattening hide how an index moves, so each access is first given a Subscript: its
// index in terms of the loops around it. That stays true as long as the access is only rebuilt.
#pragma once

#include "analysis/linear.h"

// Gives every access a subscript, which lives in the arena.
void subscripts_record(Arena *arena, Graph *graph);

// Whether two accesses of one memory in a block may touch one word in one run of the block.
bool accesses_may_meet(const Graph *graph, NodeId first, NodeId second);
// For a block that is a loop, a lower bound on the iterations (one or more) after which `later` may
// touch a word that `earlier` touched; zero if it never does.
uint32_t access_distance(const Graph *graph, NodeId earlier, NodeId later);
// Whether it does so in any later iteration. That bound stops at the length of a pipeline.
bool access_may_follow(const Graph *graph, NodeId earlier, NodeId later);

// Whether those take a DEPENDENCE at its word for this access.
bool access_has_promise(const Graph *graph, NodeId access, const Directive *promise);

// Whether only the counters of its block's loops move an access's index while those run.
bool subscript_is_affine(const Graph *graph, NodeId access);

// What is found out about a loop once it has its final form. Its accesses then stay where they are.

// How two accesses meet in fact.
typedef struct {
  bool is_in_one_iteration;
  uint32_t distance; // as access_distance gives it
} Encounter;

// The table has a row for each earlier access, and in that a column for each later one.
void subscripts_note_encounters(Arena *arena, Graph *graph, NodeVector accesses,
                                const Encounter *encounters);
// The load gets the words of the stores of so many iterations before it in another way.
void subscript_note_forwarding(Arena *arena, Graph *graph, NodeId load, uint32_t iterations);
