// The values of parameters, from -D or from their defaults.
#pragma once

#include "systolic/sure_syntax.h"

// `preset` is NULL for a parameter without a default.
int64_t parameter_value(const Source *source, const char *name, const Term *preset,
                        Location location);
void warn_of_unused_bindings(Arena *arena, const Source *source, const StringMap *parameters);
