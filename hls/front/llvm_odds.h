// The odds of the successors of a branch or switch, which LLVM's passes keep up as weights.
#pragma once

#include "front/llvm_unit.h"

// A chance for each successor; NULL where the terminator has none.
const double *read_odds(const LlvmUnit *unit, LLVMValueRef terminator);
// The odds need only be in proportion.
void set_odds(const LlvmUnit *unit, LLVMValueRef terminator, const double *odds);
// For a conditional branch.
void set_chance(const LlvmUnit *unit, LLVMValueRef branch, unsigned successor, double chance);

// LLVM takes a branch without odds for an even one when it merges it with another. So a branch
// that nothing is known of can be given odds that leave the other's alone, and read as none.
void set_neutral_odds(const LlvmUnit *unit, LLVMValueRef branch, unsigned usual_successor);

// Puts the odds where no pass looks, but where copies of the terminator get them too; or back.
void hide_odds(const LlvmUnit *unit, LLVMValueRef terminator, bool hides);

// How often a recursive call is made for each call from outside; negative where unknown.
double read_call_count(const LlvmUnit *unit, LLVMValueRef call);
void set_call_count(const LlvmUnit *unit, LLVMValueRef call, double count);
