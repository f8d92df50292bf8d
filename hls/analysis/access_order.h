// Proves that each call's accesses of an array have the indices 0, 1, 2 and so on.
#pragma once

#include "analysis/polynomial.h"

// The accesses are all those of one memory, block by block, before branches become predicates.
// Returns one whose place in the order is not proven, or NO_NODE.
NodeId find_access_out_of_order(Polynomials *polynomials, NodeVector accesses);
