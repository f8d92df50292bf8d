// Every value is a vector of single bits, so that no path is seen between bits that have none.
#include "rtl/template_logic.h"

#include "ir/compose.h"
#include "support/number.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef NodeVector Word; // the lowest bit first

enum { DEEPEST_NESTING = 32, SPARE_BITS = 64 };

typedef struct {
  const char *name;
  SignalKind kind; // a wire only if `assign` may drive it
  Word bits;
} Variable;

typedef struct {
  Generator *generator;
  Builder *builder;
  Arena *arena;
  Instance instance;
  const TemplatePin *pins;
  const char *token; // in the template's text
  size_t length;
  VECTOR(Variable) variables;
  uint32_t depth, widest; // no constant or word passes the largest parameter by much
  const char *fault;
} Reader;

// Tokens

static bool is_word_character(char character) {
  return isalnum((unsigned char)character) || character == '_' || character == '\'';
}

static void advance(Reader *reader) {
  const char *text = reader->token + reader->length;
  while (isspace((unsigned char)*text) || !strncmp(text, "//", 2))
    text += *text == '/' ? strcspn(text, "\n") : 1;
  size_t length = 0;
  while (is_word_character(text[length]))
    length++;
  if (!length && *text)
    length = strchr("&|=!<", *text) && (text[1] == *text || text[1] == '=') ? 2 : 1;
  reader->token = text;
  reader->length = length;
}

static bool is_at(const Reader *reader, const char *token) {
  return *reader->token == *token && !strncmp(reader->token, token, reader->length) &&
         !token[reader->length];
}

static bool accept(Reader *reader, const char *token) {
  bool is_there = is_at(reader, token);
  if (is_there)
    advance(reader);
  return is_there;
}

// The text then seems to end, so that every loop does.
static void reject(Reader *reader) {
  reader->fault = reader->fault ? reader->fault : reader->token;
  reader->token = "";
  reader->length = 0;
}

static bool require(Reader *reader, bool holds) {
  if (!holds)
    reject(reader);
  return holds;
}

// The tokens of a text, in order.
static void expect(Reader *reader, const char *tokens) {
  Reader wanted = {.token = tokens};
  for (advance(&wanted); wanted.length; advance(&wanted), advance(reader))
    require(reader, reader->length == wanted.length &&
                        !strncmp(reader->token, wanted.token, wanted.length));
}

static const char *read_name(Reader *reader) {
  require(reader, isalpha((unsigned char)*reader->token));
  const char *name = text_copy(reader->generator->netlist->arena, reader->token, reader->length);
  advance(reader);
  return name;
}

// Constants

static bool accept_number(Reader *reader, uint32_t *value) {
  FOR_EACH (parameter, reader->instance.parameters)
    if (accept(reader, parameter->name)) {
      *value = parameter->value;
      return true;
    }
  if (!isdigit((unsigned char)*reader->token))
    return false;
  bool is_bit = is_at(reader, "1'b0") || is_at(reader, "1'b1");
  char *end;
  unsigned long number = strtoul(reader->token + (is_bit ? strlen("1'b") : 0), &end, 10);
  bool is_plain = require(reader, end == reader->token + reader->length && number <= SPARE_BITS);
  *value = is_plain ? (uint32_t)number : 0;
  advance(reader);
  return true;
}

// A number, or the difference of two.
static uint32_t read_constant(Reader *reader) {
  uint32_t value = 0, less = 0;
  bool is_enclosed = accept(reader, "(");
  require(reader,
          accept_number(reader, &value) && (!accept(reader, "-") || accept_number(reader, &less)));
  if (is_enclosed)
    expect(reader, ")");
  return require(reader, less <= value) ? value - less : 0;
}

// Expressions

static Word word_of(const Reader *reader, Net bit) {
  return (Word){arena_copy(reader->arena, &bit, 1, sizeof bit), 1, 1};
}

static Net bit_of(const Reader *reader, Word word, uint32_t index) {
  return index < word.count ? word.items[index] : build_bit(reader->builder, false);
}

static Net reduce(Reader *reader, Opcode opcode, Word word) {
  return require(reader, word.count) ? build_tree(reader->builder, opcode, word.items, word.count)
                                     : build_bit(reader->builder, false);
}

static void append(Reader *reader, Word *word, Word high) {
  if (require(reader, word->count + high.count <= reader->widest))
    FOR_EACH (bit, high)
      PUSH(reader->arena, word, *bit);
}

static Variable read_variable(Reader *reader) {
  FOR_EACH (variable, reader->variables)
    if (accept(reader, variable->name))
      return *variable;
  reject(reader);
  return (Variable){0};
}

static Word read_expression(Reader *reader);

// After the brace.
static Word read_concatenation(Reader *reader) {
  Word word = {0};
  Reader ahead = *reader;
  uint32_t count;
  if (is_at(reader, "(") || (accept_number(&ahead, &count) && is_at(&ahead, "{"))) {
    count = read_constant(reader);
    for (Word repeated = read_expression(reader); count; count--)
      append(reader, &word, repeated);
  } else {
    do {
      Word high = word;
      word = (Word){0};
      append(reader, &word, read_expression(reader));
      append(reader, &word, high);
    } while (accept(reader, ","));
  }
  expect(reader, "}");
  return word;
}

static Word read_primary(Reader *reader) {
  Word word = {0};
  uint32_t value;
  if (accept(reader, "{"))
    return read_concatenation(reader);
  if (accept(reader, "(")) {
    word = read_expression(reader);
    expect(reader, ")");
  } else if (accept_number(reader, &value)) {
    for (; value || !word.count; value /= 2)
      PUSH(reader->arena, &word, build_bit(reader->builder, value % 2));
  } else {
    word = read_variable(reader).bits;
  }
  if (!accept(reader, "["))
    return word;
  uint32_t high = read_constant(reader), low = accept(reader, ":") ? read_constant(reader) : high;
  expect(reader, "]");
  if (!require(reader, low <= high && high < word.count))
    return word;
  return (Word){word.items + low, high - low + 1, high - low + 1};
}

static Word read_unary(Reader *reader) {
  if (accept(reader, "&"))
    return word_of(reader, reduce(reader, OP_AND, read_primary(reader)));
  if (accept(reader, "|"))
    return word_of(reader, reduce(reader, OP_OR, read_primary(reader)));
  if (accept(reader, "!"))
    return word_of(reader, build_not(reader->builder, reduce(reader, OP_OR, read_primary(reader))));
  if (!accept(reader, "~"))
    return read_primary(reader);
  Word word = read_primary(reader), inverse = {0};
  FOR_EACH (bit, word)
    PUSH(reader->arena, &inverse, build_not(reader->builder, *bit));
  return inverse;
}

static Word combine(Reader *reader, Opcode opcode, Word left, Word right) {
  Builder *builder = reader->builder;
  Word result = {0};
  if (opcode == OP_EQUAL || opcode == OP_NOT_EQUAL) {
    Net differs = reduce(reader, OP_OR, combine(reader, OP_XOR, left, right));
    return word_of(reader, opcode == OP_EQUAL ? build_not(builder, differs) : differs);
  }
  Net carry = build_bit(builder, false);
  for (uint32_t index = 0; index < MAX(left.count, right.count); index++) {
    Net first = bit_of(reader, left, index);
    Net bit = build_binary(builder, opcode == OP_ADD ? OP_XOR : opcode, first,
                           bit_of(reader, right, index));
    PUSH(reader->arena, &result,
         opcode == OP_ADD ? build_binary(builder, OP_XOR, bit, carry) : bit);
    carry = opcode == OP_ADD ? build_select(builder, bit, carry, first) : carry;
  }
  return result;
}

static Word shift_left(const Reader *reader, Word word, uint32_t amount) {
  Word result = {0};
  for (uint32_t index = 0; index < word.count; index++)
    PUSH(reader->arena, &result, bit_of(reader, word, index - amount));
  return result;
}

enum { LOGICAL_OPERATORS = 2 };

// From the loosest. The logical ones are for single bits only.
static const struct {
  const char *token;
  Opcode opcode;
} binary_operators[] = {{"||", OP_OR},        {"&&", OP_AND},        {"|", OP_OR},
                        {"^", OP_XOR},        {"&", OP_AND},         {"==", OP_EQUAL},
                        {"!=", OP_NOT_EQUAL}, {"<<", OP_SHIFT_LEFT}, {"+", OP_ADD}};

static Word read_binary(Reader *reader, uint32_t level) {
  if (level == COUNT_OF(binary_operators))
    return read_unary(reader);
  Opcode opcode = binary_operators[level].opcode;
  Word word = read_binary(reader, level + 1);
  while (accept(reader, binary_operators[level].token)) {
    word = opcode == OP_SHIFT_LEFT ? shift_left(reader, word, read_constant(reader))
                                   : combine(reader, opcode, word, read_binary(reader, level + 1));
    require(reader, level >= LOGICAL_OPERATORS || word.count == 1);
  }
  return word;
}

// After the question mark.
static Word read_choice(Reader *reader, Net condition) {
  Word if_set = read_expression(reader), result = {0};
  expect(reader, ":");
  Word if_clear = read_expression(reader);
  for (uint32_t index = 0; index < MAX(if_set.count, if_clear.count); index++)
    PUSH(reader->arena, &result,
         build_select(reader->builder, condition, bit_of(reader, if_set, index),
                      bit_of(reader, if_clear, index)));
  return result;
}

static Word read_expression(Reader *reader) {
  require(reader, ++reader->depth <= DEEPEST_NESTING);
  Word word = read_binary(reader, 0);
  if (accept(reader, "?"))
    word = read_choice(reader, reduce(reader, OP_OR, word));
  reader->depth--;
  return word;
}

// Declarations and statements

// A range, if there is one, and a name. The bits are still to be filled in.
static Variable read_variable_head(Reader *reader, SignalKind kind) {
  uint32_t width = 1;
  if (accept(reader, "[")) {
    width += read_constant(reader);
    expect(reader, ":0]");
  }
  return (Variable){read_name(reader), kind, {NEW_ARRAY(reader->arena, Net, width), width, width}};
}

static Net add_bit(const Reader *reader, Variable variable, uint32_t index) {
  const char *role = variable.bits.count == 1
                         ? variable.name
                         : text_format(reader->arena, "%s%u", variable.name, index);
  return add_signal_of(reader->generator, reader->instance.name, variable.kind, PART_CONTROLLER, 1,
                       role);
}

// NULL if the port is not connected.
static Net *find_pin(const Reader *reader, Variable port) {
  Generator *generator = reader->generator;
  for (const TemplatePin *pin = reader->pins; pin->port; pin++)
    if (!strcmp(pin->port, port.name))
      return pin->bits;
  if (port.bits.count != 1 || port.kind != SIGNAL_INPUT)
    return NULL;
  if (!strcmp(port.name, "ap_clk"))
    return &generator->netlist->clock;
  if (!strcmp(port.name, "ap_rst"))
    return &generator->netlist->reset;
  if (strcmp(port.name, "ap_ce") != 0)
    return NULL;
  Net enable = generator->clock_enable ? generator->clock_enable : build_bit(reader->builder, true);
  return word_of(reader, enable).items;
}

static void read_port(Reader *reader) {
  bool is_output = accept(reader, "output");
  expect(reader, is_output ? "wire" : "input wire");
  Variable port = read_variable_head(reader, is_output ? SIGNAL_WIRE : SIGNAL_INPUT);
  Net *bits = find_pin(reader, port);
  if (!bits) {
    reject(reader);
    return;
  }
  for (uint32_t index = port.bits.count; index--;) {
    if (is_output && !bits[index])
      bits[index] = add_bit(reader, port, index);
    port.bits.items[index] = bits[index];
    PUSH(reader->generator->netlist->arena, &reader->instance.connections,
         (Connection){port.name, bits[index], is_output});
  }
  PUSH(reader->arena, &reader->variables, port);
}

static void read_declaration(Reader *reader, SignalKind kind) {
  Variable variable = read_variable_head(reader, kind);
  expect(reader, "=");
  Word value = read_expression(reader);
  for (uint32_t index = 0; index < variable.bits.count; index++)
    variable.bits.items[index] =
        kind == SIGNAL_REGISTER ? add_bit(reader, variable, index) : bit_of(reader, value, index);
  PUSH(reader->arena, &reader->variables, variable);
}

// The left side of an assignment, and its sign.
static Word read_target(Reader *reader, SignalKind kind) {
  Variable target = read_variable(reader);
  expect(reader, kind == SIGNAL_REGISTER ? "<=" : "=");
  return require(reader, target.kind == kind) ? target.bits : (Word){0};
}

static void read_assignment(Reader *reader, SignalKind kind, Net condition) {
  Word target = read_target(reader, kind), value = read_expression(reader);
  for (uint32_t index = 0; index < target.count; index++)
    netlist_assign(reader->generator->netlist, target.items[index], condition,
                   bit_of(reader, value, index));
}

static void read_always(Reader *reader) {
  expect(reader, "always @(posedge ap_clk) if (ap_rst)");
  Word target = read_target(reader, SIGNAL_REGISTER), value = read_expression(reader);
  for (uint32_t index = 0; index < target.count; index++) {
    Net reset = bit_of(reader, value, index);
    if (require(reader, node_is_constant(reader->builder->graph, reset)))
      netlist_set_reset(reader->generator->netlist, target.items[index], reset);
  }
  expect(reader, "; else if");
  read_assignment(reader, SIGNAL_REGISTER, reduce(reader, OP_OR, read_primary(reader)));
}

static void read_module(Reader *reader) {
  while (reader->length && !is_at(reader, "input")) // the parameters are all given
    advance(reader);
  do
    read_port(reader);
  while (accept(reader, ","));
  expect(reader, ");");
  while (!reader->fault && !accept(reader, "endmodule")) {
    if (accept(reader, "wire"))
      read_declaration(reader, SIGNAL_DRIVEN);
    else if (accept(reader, "reg"))
      read_declaration(reader, SIGNAL_REGISTER);
    else if (accept(reader, "assign"))
      read_assignment(reader, SIGNAL_WIRE, build_bit(reader->builder, true));
    else
      read_always(reader);
    expect(reader, ";");
  }
}

const char *lay_module_text(Generator *generator, const char *text, Instance instance,
                            const TemplatePin *pins) {
  Reader reader = {generator, &generator->builder,     generator->arena, instance, pins,
                   text,      .widest = SPARE_BITS + 1};
  FOR_EACH (parameter, instance.parameters)
    reader.widest = MAX(reader.widest, parameter->value + SPARE_BITS);
  advance(&reader);
  read_module(&reader);
  PUSH(generator->netlist->arena, &generator->netlist->open_instances, reader.instance);
  return reader.fault;
}

void lay_template(Generator *generator, const char *template, const char *name,
                  const InstanceParameter *parameters, const TemplatePin *pins) {
  Instance instance = {template, name, .location = generator->builder.location};
  for (; parameters && parameters->name; parameters++)
    PUSH(generator->netlist->arena, &instance.parameters, *parameters);
  const char *fault =
      lay_module_text(generator, template_text(generator->arena, template), instance, pins);
  if (fault)
    fail_internal("the template %s cannot be read at `%.20s`", template, fault);
}
