// How the tools treat a family of FPGAs, as runtime/NAME.family says in lines of a key and a value.
#pragma once

#include "tech/library.h"

typedef struct {
  const char *name;
  StringVector lines;
} FamilyTools;

// Fails where weft has no tools for the library's family.
FamilyTools family_load(Arena *arena, const Library *library);
// NULL where the family has no such key.
const char *family_value(const FamilyTools *family, const char *key);
// What one cell of that type counts for.
Area family_cell_area(Arena *arena, const FamilyTools *family, const char *type);
