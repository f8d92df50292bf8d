// Runs a circuit token by token, with components firing in a random order. Each pipe holds one.
#pragma once

#include "elastic/circuit.h"
#include "ir/equivalence.h"

// A deadlock is a difference too, and so is a token that a call leaves behind.
Difference circuit_find_difference(Arena *arena, const Behaviour *behaviour,
                                   const Circuit *circuit);
