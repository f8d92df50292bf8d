// Chooses the stores that get a queue of indices, and how long each queue is.
#pragma once

#include "elastic/order.h"

enum { COMPARED_BITS = 12 }; // indices that agree in these are taken to be the same

// Sets `queue_slots` for those stores of a memory that would hold up a load of an innermost loop.
// `arrivals` is from estimate_arrivals, and the accesses are all of that memory.
void choose_queues(Order *order, const uint32_t *arrivals, NodeVector accesses);
// For each node, about how many cycles its value takes from the start of an iteration.
const uint32_t *estimate_arrivals(Arena *arena, const LoopForest *forest, const Target *target);

// Whether an access compares its index with those in a store's queue. If not, it waits until the
// queue is empty.
bool access_searches_queue(const Order *order, NodeId access, NodeId store);
