// A file of recurrence equations as typed trees, with names resolved and parameters bound.
#pragma once

#include "front/front.h"
#include "systolic/sure_bodies.h"

enum { MOST_SURE_INDICES = 8, LARGEST_PARAMETER = 1 << 30 };

typedef enum {
  TERM_NUMBER,
  TERM_PARAMETER,
  TERM_INDEX,
  TERM_READ,      // its operands are the subscripts
  TERM_OPERATOR,  // of C, with one to three operands
  TERM_CAST,      // to its type
  TERM_CALL,      // of min, max, abs or a function of <math.h>
  TERM_ELSE,      // a read, and the value where that lies outside the variable
  TERM_REDUCTION, // the condition on its index, and what is combined
} TermKind;

typedef struct Term {
  TermKind kind;
  const char *text; // the literal, name or operator
  ValueType type;
  VECTOR(struct Term *) operands;
  uint32_t number; // of the parameter or declaration, or the position of the index
  int64_t value;   // of an integer or parameter
  uint32_t height;
  Location location;
  const char *index;  // its name, for a reduction
  const char *source; // as written, for an `else` and its operands, and what a reduction combines
  // The checker fills in the rest. Sets and functions start from the indices in scope.
  isl_multi_aff *point; // of a read
  isl_set *points;      // where a read lies inside its variable; or a reduction's terms, if any
} Term;

typedef struct {
  const char *name;
  int64_t value;
} SureParameter;

typedef struct {
  const char *name;
  VariableKind kind;
  ValueType type;
  StringVector indices;
  Term *condition;
  bool is_read;
  uint32_t argument;
  Location location;
  isl_set *domain; // from the checker
} SureVariable;

typedef struct {
  uint32_t declaration;
  Term *condition, *value;
  StringVector indices;
  const char *source; // of the value
  Location location;
  isl_set *domain; // from the checker
} Definition;

typedef struct {
  VECTOR(SureParameter) parameters;
  VECTOR(SureVariable) declarations;
  VECTOR(Definition) definitions;
  Location location;
} SureFile;

SureFile sure_parse(Arena *arena, const Source *source);

// Refuses what is not affine, and a point that has no value or two. Fills in the file's sets, and
// the system's binding and context.
void sure_check(Arena *arena, SureFile *file, System *system);
// Whether the set is empty under the binding. If so, the context shrinks so that it always is.
bool sure_rule_out(System *system, isl_set *set);

// Gives the system its variables, and equations that lack their bodies.
SureBodies sure_lower(Arena *arena, const SureFile *file, System *system);

// C whose function SURE_REFERENCE evaluates the equations on demand, without a schedule.
const char *sure_reference(Arena *arena, const SureFile *file, const System *system);
#define SURE_REFERENCE "weft_equations"
