// What the labels of a data-flow graph mean.
#pragma once

#include "ir/opcode.h"
#include "support/arena.h"

enum { MOST_DOT_OPERANDS = 3 };

// How a node's operands reach its one operation.
typedef enum {
  FORM_INPUT,
  FORM_OUTPUT,
  FORM_CONSTANT,
  FORM_WRAPPING, // at the node's width: no bit of the result depends on a higher bit
  FORM_NEGATION,
  FORM_DIVISION,
  FORM_SHIFT,
  FORM_COMPARISON,
  FORM_REVERSED_COMPARISON,
  FORM_SELECTION,
  FORM_LOAD,  // in a bare graph: copies an input of its own
  FORM_STORE, // in a bare graph: copies its operand to an output of its own
} DotForm;

typedef struct {
  const char *spellings[6]; // the first is the usual one
  DotForm form;
  uint32_t operand_count;
  Opcode opcode, signed_opcode;
} DotLabel;

// In any letter case; NULL where there is no such label.
const DotLabel *dot_label_find(const char *text);
// The usual spellings, for a message.
const char *dot_label_list(Arena *arena);
bool dot_label_commutes(const DotLabel *label);
bool dot_label_compares(const DotLabel *label);
