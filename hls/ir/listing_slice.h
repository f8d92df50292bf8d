// The part of a listing that one value depends on.
#pragma once

#include "ir/listing.h"

// For each statement, whether it may feed what has that name: a variable, one version of it, an
// array, an output, or `return`. The decisions that lead to such a statement feed it too.
// Without a name all are kept, and an unknown one is an error.
bool *listing_slice(const Listing *listing, const char *name);

// Lists those of the names that are near the one asked for.
_Noreturn void fail_unknown_name(Arena *arena, const char *what, const char *name,
                                 StringVector names);
