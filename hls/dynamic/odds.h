// What the tests in a processor's C are told of their odds.
#pragma once

#include "dynamic/constructs.h"

// How often some code runs in inner calls of the recursion around it, and how often in leaves; in
// any unit.
typedef struct {
  double inner, leaf;
} Odds;

// Of the calls at one level, and of all from that level down.
Odds odds_at_level(const Construct *recursion, uint32_t level);
Odds odds_from_level(const Construct *recursion, uint32_t level);
Odds odds_within(const Structure *structure, const Construct *construct, uint32_t branch,
                 Odds odds);
