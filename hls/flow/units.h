// The function units of a design, as --units and the reports count them.
#pragma once

#include "flow/flow.h"

// UNIT_NONE for a node that needs no function unit.
UnitClass design_unit_class(const Design *part, const Library *library, NodeId node);
// Whether the node is the first on its unit, or has logic of its own.
bool design_opens_unit(const Design *part, NodeId node);
// Adds those of each class, shared or not.
void design_count_units(const Design *design, const Library *library,
                        uint32_t counts[UNIT_CLASS_COUNT]);
