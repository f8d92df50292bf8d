// Turns ARRAY_PARTITION, BIND_STORAGE and RESOURCE into the wishes for an array. An array has no
// words yet, so its partition counts bytes. A pragma may then name a parameter that sees the array
// in another shape, or only a row of it.
#pragma once

#include "ir/interface.h"

bool directive_is_for_arrays(const Directive *directive);

// The size is in bytes, and zero if it is unknown.
ArrayWishes *wishes_begin(Arena *arena, uint64_t size);
// These two give NULL, or why the array cannot have what the pragma asks.
const char *wish_for_variable(Arena *arena, ArrayWishes *wishes, Directive *directive);
const char *wish_for_argument(Arena *arena, ArrayWishes *wishes, Directive *directive,
                              Argument *argument);

// What the size of a word must divide, so that it lies in one part.
uint64_t wishes_grain(const ArrayWishes *wishes);
const ArrayWishes *wishes_in_words(Arena *arena, const ArrayWishes *wishes, uint32_t word_size);
