// A DEPENDENCE may name a pointer, such as a parameter of a function that is inlined. If that
// always points into one array, the promise is about the array.
#pragma once

#include "front/llvm_unit.h"

// Once all calls are inlined.
void resolve_promised_pointers(LlvmUnit *unit);
