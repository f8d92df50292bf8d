// The first contents of a static memory: a global's initialiser, or what a constant local is given.
#pragma once

#include "front/llvm_lower.h"

// In the form of Memory.contents.
const uint64_t *initial_contents(Lowering *lowering, ObjectId object);
