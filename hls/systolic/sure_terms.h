// The C in equations: the types of terms, and their text for clang.
#pragma once

#include "systolic/sure_syntax.h"

#define INT_TYPE ((ValueType){.width = 32, .is_signed = true, .size = 4})

bool term_is(const Term *term, const char *symbol);
bool term_compares(const Term *term);
// Gives a number, operator, call, `else` or reduction its type. Refuses what C does.
void term_settle_type(Term *term);
// What C's usual arithmetic conversions make of two types.
ValueType common_type(ValueType first, ValueType second);
bool is_same_type(ValueType first, ValueType second);

const char *c_type(Arena *arena, ValueType type);
// What any text of terms needs before it.
const char *c_preamble(void);
// Is asked for the C of each read, `else` and reduction. Indices are `i0`, `i1` and so on.
typedef const char *TermSpeller(void *context, const Term *term);
const char *term_c_text(Arena *arena, const Term *term, TermSpeller *spell, void *context);
// One step of a reduction, and its value where it has no terms.
const char *reduction_c_step(Arena *arena, const Term *reduction, const char *so_far,
                             const char *next);
const char *reduction_c_identity(Arena *arena, const Term *reduction);
