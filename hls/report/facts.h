// What all forms of the report say about a design.
#pragma once

#include "report/report.h"

// The scheduler's verdict on all blocks together.
typedef struct {
  bool is_proven; // each block has the optimum
  double bound;   // of a lone block, in steps or under a deadline in cost; else zero
} Verdict;

const Allocation *report_allocation(const Report *report);
// Whether its schedule is that of a single block.
bool report_has_one_block(const Report *report);
Verdict report_verdict(const Report *report);
// A class of units, or the array whose ports these are.
const char *report_resource_name(const Report *report, uint32_t resource);

// Whether the reports list the node among the operations.
bool report_lists(const Report *report, NodeId node);
// UNIT_NONE for a node that needs no function unit.
UnitClass report_class(const Report *report, NodeId node);
// Whether the node is the first on its unit, or has logic of its own.
bool report_opens_unit(const Report *report, NodeId node);
typedef struct {
  const char *name;
  uint32_t count;
  bool is_usual; // an ALU or a multiplier
} UnitCount;

typedef VECTOR(UnitCount) UnitCounts;

// The function units of each class, and then of each routine.
UnitCounts report_list_units(Arena *arena, const Report *report);
// The function units of each class, shared or not.
void report_count_units(const Report *report, uint32_t counts[UNIT_CLASS_COUNT]);

// Of the controller: one for each step of each block.
uint32_t report_count_states(const Report *report);

// The static arrays that reset does not restore.
StringVector report_static_arrays(Arena *arena, const Report *report);
// The shortest clock period that the estimated longest path allows, in nanoseconds.
double report_shortest_period(const Report *report);
