// Folds the storage of a local variable by the lifetimes of its points.
#pragma once

#include "systolic/mapping.h"

// Its entry in the mapping's `moduli`, from the times and the dependences.
int64_t *storage_moduli(Arena *arena, const System *system, const Mapping *mapping,
                        VariableId variable);
