// Folds the storage of local variables by the lifetimes of their points.
#pragma once

#include "systolic/mapping.h"

// The mapping's `moduli`, from its times and dependences.
int64_t **fold_storage(Arena *arena, const System *system, const Mapping *mapping);
