// One row for each operation that a graph's node may be. docs/graphs.md has the same table.
#include "front/dot_label.h"

#include "support/text.h"

#include <strings.h>

static const DotLabel labels[] = {
    {{"input", "in"}, .form = FORM_INPUT},
    {{"output", "out"}, FORM_OUTPUT, .operand_count = 1},
    {{"const", "constant"}, .form = FORM_CONSTANT},
    {{"add", "+"}, FORM_WRAPPING, 2, OP_ADD, OP_ADD},
    {{"sub", "subtract", "-"}, FORM_WRAPPING, 2, OP_SUBTRACT, OP_SUBTRACT},
    {{"mul", "mult", "multiply", "*"}, FORM_WRAPPING, 2, OP_MULTIPLY, OP_SIGNED_MULTIPLY},
    {{"div", "divide", "/"}, FORM_DIVISION, 2, OP_DIVIDE, OP_SIGNED_DIVIDE},
    {{"rem", "mod", "%"}, FORM_DIVISION, 2, OP_REMAINDER, OP_SIGNED_REMAINDER},
    {{"neg", "negate"}, FORM_NEGATION, 1, OP_SUBTRACT, OP_SUBTRACT},
    {{"and", "&"}, FORM_WRAPPING, 2, OP_AND, OP_AND},
    {{"or", "|"}, FORM_WRAPPING, 2, OP_OR, OP_OR},
    {{"xor", "^"}, FORM_WRAPPING, 2, OP_XOR, OP_XOR},
    {{"not", "~"}, FORM_WRAPPING, 1, OP_NOT, OP_NOT},
    {{"shl", "lsl", "sll", "<<"}, FORM_SHIFT, 2, OP_SHIFT_LEFT, OP_SHIFT_LEFT},
    {{"shr", ">>"}, FORM_SHIFT, 2, OP_SHIFT_RIGHT, OP_SIGNED_SHIFT_RIGHT},
    {{"asr", "ashr", "sra"}, FORM_SHIFT, 2, OP_SIGNED_SHIFT_RIGHT, OP_SIGNED_SHIFT_RIGHT},
    {{"lsr", "lshr", "srl"}, FORM_SHIFT, 2, OP_SHIFT_RIGHT, OP_SHIFT_RIGHT},
    {{"eq", "beq", "=="}, FORM_COMPARISON, 2, OP_EQUAL, OP_EQUAL},
    {{"ne", "neq", "bne", "!="}, FORM_COMPARISON, 2, OP_NOT_EQUAL, OP_NOT_EQUAL},
    {{"lt", "les", "less", "blt", "<"}, FORM_COMPARISON, 2, OP_LESS, OP_SIGNED_LESS},
    {{"le", "leq", "ble", "<="}, FORM_COMPARISON, 2, OP_LESS_EQUAL, OP_SIGNED_LESS_EQUAL},
    {{"gt", "greater", "bgt", ">"}, FORM_REVERSED_COMPARISON, 2, OP_LESS, OP_SIGNED_LESS},
    {{"ge", "geq", "bge", ">="}, FORM_REVERSED_COMPARISON, 2, OP_LESS_EQUAL, OP_SIGNED_LESS_EQUAL},
    {{"select", "mux"}, FORM_SELECTION, 3, OP_SELECT, OP_SELECT},
    {{"copy", "mov"}, FORM_WRAPPING, 1, OP_COPY, OP_COPY},
    {{"load", "lod", "memr", "imp"}, FORM_LOAD, 0, OP_COPY, OP_COPY},
    {{"store", "str", "memw", "exp"}, FORM_STORE, 1, OP_COPY, OP_COPY},
};

const DotLabel *dot_label_find(const char *text) {
  for (const DotLabel *label = labels; label < labels + COUNT_OF(labels); label++)
    for (const char *const *spelling = label->spellings; *spelling; spelling++)
      if (strcasecmp(text, *spelling) == 0)
        return label;
  return NULL;
}

const char *dot_label_list(Arena *arena) {
  StringVector names = {0};
  for (const DotLabel *label = labels; label < labels + COUNT_OF(labels); label++)
    PUSH(arena, &names, label->spellings[0]);
  return text_join(arena, names, ", ");
}

bool dot_label_commutes(const DotLabel *label) { return opcode_traits[label->opcode].commutes; }

bool dot_label_compares(const DotLabel *label) {
  return opcode_traits[label->opcode].kind == KIND_COMPARISON;
}
