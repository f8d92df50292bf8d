// Pointer arguments to structs that hold arrays. To index such a member is not to index the
// pointer.
#pragma once

#include "front/llvm_points_to.h"

// Before inlining, which loses the address of a first member.
void mark_array_members(const LlvmUnit *unit);
// Whether every access of a pointer argument is within the first struct.
bool stays_within_record(PointsTo *analysis, uint32_t argument);
// Takes the marks away. A struct is one wide word, so where it is indexed in many places, the
// function gets a local copy to work on, which can be a RAM.
void settle_records(const LlvmUnit *unit);
