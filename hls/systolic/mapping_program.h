// An integer program whose unknowns are the coefficients of affine functions. Farkas' lemma turns
// "not negative at any point of this polyhedron" into a few constraints, whatever its size.
#pragma once

#include "systolic/system.h"

// A multiple of an unknown. In a function it belongs to a column: 0 is the constant, then come the
// parameters and the indices.
typedef struct {
  uint32_t unknown;
  int64_t factor;
  uint32_t column;
} Term;

typedef VECTOR(Term) Terms;

enum { UNKNOWN_ONE }; // stands for the number 1

typedef struct {
  Arena *arena;
  const System *system;
  uint32_t last_unknown;
  VECTOR(Terms) zero, not_negative;
} IntegerProgram;

// The first of so many new ones.
uint32_t add_unknowns(IntegerProgram *program, uint32_t count);
void require_zero(IntegerProgram *program, Terms sum);
void require_not_negative(IntegerProgram *program, Terms sum);
// Takes the points.
void require_not_negative_on(IntegerProgram *program, isl_set *points, Terms function);
// The lexicographically least solution, by unknown, or NULL. There must be a least if there is any.
int64_t *least_solution(const IntegerProgram *program);

// SUM(arena, {unknown, factor}, ...)
#define SUM(arena, ...)                                                                            \
  terms_copy(arena, (Term[]){__VA_ARGS__}, sizeof((Term[]){__VA_ARGS__}) / sizeof(Term))
static inline Terms terms_copy(Arena *arena, const Term *terms, uint32_t count) {
  return (Terms){arena_copy(arena, terms, count, sizeof(Term)), count, count};
}
