// Indices as polynomials of the second degree in the graph's values, modulo 2^32. Unlike a linear
// form, one knows nothing of loops, and it can hold `row * width`.
#pragma once

#include "analysis/loops.h"
#include "analysis/range.h"

enum { MOST_MONOMIALS = 16 };

// The factors are unsigned values, the greater node first; NO_NODE stands for one.
typedef struct {
  NodeId factors[2];
  uint32_t coefficient;
} Monomial;

typedef struct {
  Monomial items[MOST_MONOMIALS];
  uint32_t count;
  bool is_unknown; // it grew too long, or its degree too high
} Polynomial;

typedef struct {
  Arena *arena;
  const LoopForest *forest;
  const Range *ranges; // of nodes, or NULL
  Map numbers;         // of the forms that are known, from a node and its valid bits
  VECTOR(Polynomial) forms;
} Polynomials;

Polynomials *polynomials_begin(Arena *arena, const LoopForest *forest);
// Of a value's extension to 32 bits, or its truncation.
Polynomial polynomial_of(Polynomials *polynomials, NodeId value, bool is_signed);

Polynomial polynomial_constant(uint32_t value);
// `left + factor * right`
Polynomial polynomial_add(Polynomial left, uint32_t factor, const Polynomial *right);

static inline bool polynomial_is_zero(const Polynomial *polynomial) {
  return !polynomial->count && !polynomial->is_unknown;
}

// Gives what is to stand for a factor.
typedef Polynomial Substitution(const void *context, NodeId factor);
Polynomial polynomial_substitute(const Polynomial *polynomial, Substitution *substitution,
                                 const void *context);
Polynomial polynomial_factor(NodeId value);

bool values_are_equal(Polynomials *polynomials, NodeId first, NodeId second);
