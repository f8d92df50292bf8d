// Each line is one statement, made of words. A line may name a node or block that comes later, so
// a first pass declares them all and a second fills in the nodes' attributes and operands.
#include "ir/parser.h"

#include "ir/builder.h"
#include "ir/printer.h"
#include "ir/verifier.h"
#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// A line, and how far it has been read.
typedef struct {
  const char *start, *next;
  uint32_t number;
} Cursor;

typedef struct {
  char *text; // empty at the end of the line
  Location location;
} Word;

// A node whose line has been read as far as its opcode.
typedef struct {
  Cursor rest;
  Location location;
} Pending;

typedef struct {
  Arena *arena;
  const char *file;
  Cursor cursor;
  Graph *graph;
  Interface *interface;
  StringMap labels;        // one more than the number of what each stands for
  VECTOR(Pending) pending; // for each node from 1
  VECTOR(Location) block_lines;
  VECTOR(uint64_t) contents; // of the latest memory
  Location memory_line;
} Parser;

static Word next_word(Parser *parser) {
  Cursor *cursor = &parser->cursor;
  cursor->next += strspn(cursor->next, " \t\r,");
  size_t length = strcspn(cursor->next, " \t\r,;\n");
  Word word = {text_copy(parser->arena, cursor->next, length),
               {parser->file, cursor->number, (uint32_t)(cursor->next - cursor->start) + 1}};
  cursor->next += length;
  return word;
}

static bool accept(Parser *parser, const char *text) {
  Cursor before = parser->cursor;
  if (!strcmp(next_word(parser).text, text))
    return true;
  parser->cursor = before;
  return false;
}

static _Noreturn void fail_expected(Word word, const char *wanted) {
  if (*word.text)
    fail_at(word.location, "expected %s, not '%s'", wanted, word.text);
  fail_at(word.location, "expected %s before the end of the line", wanted);
}

static uint64_t to_number(Word word, uint64_t largest) {
  char *end;
  errno = 0;
  uint64_t value = strtoull(word.text, &end, 10);
  if (!isdigit((unsigned char)*word.text) || *end)
    fail_expected(word, "a number");
  if (errno || value > largest)
    fail_at(word.location, "%s is above the limit of %" PRIu64, word.text, largest);
  return value;
}

static Bits to_bits(Word word, uint32_t width) {
  Bits value;
  if (!width || !bits_parse(width, word.text, &value))
    fail_at(word.location, "'%s' is not a number of %u bits", word.text, width);
  return value;
}

// Cuts `:NUMBER` off the end of a word.
static uint32_t split_number(Word word, uint32_t largest, const char *wanted) {
  char *colon = strrchr(word.text, ':');
  if (!colon)
    fail_expected(word, wanted);
  *colon = '\0';
  word.location.column += (uint32_t)(colon + 1 - word.text);
  return (uint32_t)to_number((Word){colon + 1, word.location}, largest);
}

static char *unescape(Parser *parser, const char *text, size_t length) {
  char *result = NEW_ARRAY(parser->arena, char, length + 1), *next = result;
  for (size_t i = 0; i < length; i++) {
    if (text[i] == '\\' && i + 2 < length) {
      *next++ = (char)strtol((char[]){text[i + 1], text[i + 2], '\0'}, NULL, 16);
      i += 2;
    } else {
      *next++ = text[i];
    }
  }
  return result;
}

// Returns the name in the label: what is left without its sigil and its number, or NULL.
static const char *define_label(Parser *parser, Word word, char sigil, uint32_t number) {
  if (*word.text != sigil)
    fail_expected(word, text_format(parser->arena, "a label that starts with %c", sigil));
  uint32_t *slot = string_map_slot(parser->arena, &parser->labels, word.text);
  if (*slot)
    fail_at(word.location, "%s is defined twice", word.text);
  *slot = number + 1;
  const char *name = word.text + 1;
  size_t length = strlen(name), stem = length;
  while (stem && isdigit((unsigned char)name[stem - 1]))
    stem--;
  if (!stem)
    return NULL;
  return unescape(parser, name, stem < length && name[stem - 1] == '.' ? stem - 1 : length);
}

static uint32_t find_label(Parser *parser, Word word, char sigil) {
  if (*word.text != sigil)
    fail_expected(word, text_format(parser->arena, "a label that starts with %c", sigil));
  uint32_t number = string_map_get(&parser->labels, word.text);
  if (!number)
    fail_at(word.location, "%s is not defined", word.text);
  return number - 1;
}

static uint64_t parse_field(Parser *parser, const char *name, uint64_t largest) {
  return accept(parser, name) ? to_number(next_word(parser), largest) : 0;
}

// Counting from 1; zero if the next word is none of them.
static uint32_t accept_any(Parser *parser, const char *const *names) {
  for (uint32_t index = 0; names[index]; index++)
    if (accept(parser, names[index]))
      return index + 1;
  return 0;
}

static uint32_t parse_kind(Parser *parser, const char *const *names) {
  uint32_t number = accept_any(parser, names);
  if (!number)
    fail_expected(next_word(parser), text_format(parser->arena, "a kind, such as %s", names[0]));
  return number - 1;
}

// The optional place in the source, and then nothing more.
static Location parse_ending(Parser *parser) {
  Location location = NOWHERE;
  if (accept(parser, "at")) {
    Word word = next_word(parser);
    location.column = split_number(word, UINT32_MAX, "FILE:LINE:COLUMN");
    location.line = split_number(word, UINT32_MAX, "FILE:LINE:COLUMN");
    location.file = unescape(parser, word.text, strlen(word.text));
  }
  if (!accept(parser, ""))
    fail_expected(next_word(parser), "the end of the line");
  return location;
}

static ValueType parse_type(Parser *parser) {
  ValueType type = {.is_signed = accept(parser, "signed")};
  type.is_float = accept(parser, "float");
  type.width = (uint32_t)parse_field(parser, "width", MAXIMUM_WIDTH);
  type.size = (uint32_t)parse_field(parser, "size", UINT32_MAX);
  return type;
}

static void parse_function(Parser *parser) {
  Word name = next_word(parser);
  parser->interface = NEW(parser->arena, Interface);
  parser->interface->name = unescape(parser, name.text, strlen(name.text));
  parser->interface->result = parse_type(parser);
  parser->interface->may_fail = accept(parser, "may_fail");
  parser->interface->location = parse_ending(parser);
  parser->graph->interface = parser->interface;
}

static void parse_argument(Parser *parser) {
  Word label = next_word(parser);
  Argument argument = {.name =
                           define_label(parser, label, '$', parser->interface->arguments.count)};
  argument.kind = (ArgumentKind)parse_kind(parser, argument_kind_names);
  argument.type = parse_type(parser);
  argument.length = parse_field(parser, "length", UINT32_MAX);
  argument.is_read = accept(parser, "read");
  argument.is_written = accept(parser, "written");
  argument.is_volatile = accept(parser, "volatile");
  argument.location = parse_ending(parser);
  if (!argument.name || !argument.type.width)
    fail_at(label.location, "an argument needs a name and a width");
  PUSH(parser->arena, &parser->interface->arguments, argument);
}

static void finish_memory(Parser *parser) {
  if (!parser->contents.count)
    return;
  Memory *memory = &LAST(parser->graph->memories);
  uint32_t words = parser->contents.count / words_for_width(memory->width);
  if (words != memory->length)
    fail_at(parser->memory_line, "the memory has %" PRIu64 " words, but its contents have %u",
            memory->length, words);
  memory->contents = parser->contents.items;
  memset(&parser->contents, 0, sizeof parser->contents);
}

static void parse_memory(Parser *parser) {
  finish_memory(parser);
  Word label = next_word(parser);
  Memory memory = {.name = define_label(parser, label, '@', parser->graph->memories.count)};
  memory.kind = (MemoryKind)parse_kind(parser, memory_kind_names);
  if (memory.kind == MEMORY_ARGUMENT)
    memory.argument = find_label(parser, next_word(parser), '$');
  memory.width = (uint32_t)parse_field(parser, "width", MAXIMUM_WIDTH);
  memory.length = parse_field(parser, "length", UINT32_MAX);
  memory.is_read_only = accept(parser, "read_only");
  memory.is_scalar = accept(parser, "scalar");
  memory.is_volatile = accept(parser, "volatile");
  memory.channel = (Channel)accept_any(parser, channel_names);
  memory.location = parse_ending(parser);
  graph_add_memory(parser->graph, memory);
  parser->memory_line = label.location;
}

static void parse_contents(Parser *parser) {
  while (!accept(parser, "")) {
    Bits word = to_bits(next_word(parser), LAST(parser->graph->memories).width);
    for (uint32_t i = 0; i < words_for_width(word.width); i++)
      PUSH(parser->arena, &parser->contents, word.words[i]);
  }
}

static double parse_real(Parser *parser) {
  Word word = next_word(parser);
  char *end;
  double value = strtod(word.text, &end);
  if (end == word.text || *end)
    fail_expected(word, "a number");
  return value;
}

static void parse_block(Parser *parser) {
  BlockId id = parser->block_lines.count ? graph_add_block(parser->graph, NOWHERE) : ENTRY_BLOCK;
  Block *block = graph_block(parser->graph, id);
  Word label = next_word(parser);
  PUSH(parser->arena, &parser->block_lines, label.location);
  block->name = define_label(parser, label, '^', id);
  block->loop.identity = (uint32_t)parse_field(parser, "loop", UINT32_MAX);
  block->loop.trip_count = parse_field(parser, "trips", UINT64_MAX);
  block->loop.likely_trips = accept(parser, "likely") ? parse_real(parser) : 0;
  block->loop.levels = (uint32_t)parse_field(parser, "levels", UINT32_MAX);
  block->location = parse_ending(parser);
}

static Opcode to_opcode(Word word) {
  for (Opcode opcode = OP_CONSTANT + 1; opcode < OPCODE_COUNT; opcode++)
    if (!strcmp(word.text, opcode_traits[opcode].text))
      return opcode;
  fail_expected(word, "an operation");
}

static void declare_node(Parser *parser) {
  Word first = next_word(parser), operation = first;
  Node node = {.block = NO_BLOCK};
  if (*first.text == '%') {
    node.width = split_number(first, MAXIMUM_WIDTH, "%LABEL:WIDTH");
    node.name = define_label(parser, first, '%', parser->graph->nodes.count);
    if (!accept(parser, "="))
      fail_expected(next_word(parser), "'='");
    operation = next_word(parser);
  }
  node.opcode = to_opcode(operation);
  if (node.opcode != OP_INPUT && node.opcode != OP_SIGNAL) {
    if (!parser->block_lines.count)
      fail_at(first.location, "the operation is in no block\nput a line 'block ^0' before it");
    node.block = parser->block_lines.count - 1;
  }
  graph_add_node(parser->graph, &node);
  PUSH(parser->arena, &parser->pending, (Pending){parser->cursor, first.location});
}

static void parse_statement(Parser *parser) {
  if (accept(parser, "verbatim")) {
    parser->graph->is_verbatim = true;
    parse_ending(parser);
  } else if (!parser->interface && accept(parser, "function")) {
    parse_function(parser);
  } else if (parser->interface && accept(parser, "argument")) {
    parse_argument(parser);
  } else if (accept(parser, "memory")) {
    parse_memory(parser);
  } else if (parser->graph->memories.count && accept(parser, "contents")) {
    parse_contents(parser);
  } else if (accept(parser, "block")) {
    parse_block(parser);
  } else if (!accept(parser, "")) {
    declare_node(parser);
  }
}

static uint32_t parse_attribute(Parser *parser, char sigil) {
  Word word = next_word(parser);
  if (sigil != '#')
    return find_label(parser, word, sigil);
  if (*word.text != sigil)
    fail_expected(word, "#NUMBER");
  word.text++;
  return (uint32_t)to_number(word, UINT32_MAX);
}

static NodeId to_operand(Parser *parser, Word word) {
  if (*word.text == '%')
    return find_label(parser, word, '%');
  uint32_t width = split_number(word, MAXIMUM_WIDTH, "%LABEL or VALUE:WIDTH");
  return build_bits(&(Builder){parser->graph, ENTRY_BLOCK, NOWHERE}, to_bits(word, width));
}

static void complete_node(Parser *parser, NodeId id) {
  Graph *graph = parser->graph;
  parser->cursor = parser->pending.items[id - 1].rest;
  char sigil = attribute_sigil(node_opcode(graph, id));
  if (sigil)
    graph_node(graph, id)->attribute = parse_attribute(parser, sigil);
  NodeVector operands = {0};
  for (;;) {
    Cursor before = parser->cursor;
    Word word = next_word(parser);
    if (!*word.text || !strcmp(word.text, "at")) {
      parser->cursor = before;
      break;
    }
    PUSH(graph->arena, &operands, to_operand(parser, word));
  }
  Node *node = graph_node(graph, id);
  if (node->opcode == OP_APPLY)
    node->routine = graph->routines.items[node->attribute];
  node->operands = operands.items;
  node->operand_count = operands.count;
  node->location = parse_ending(parser);
}

static void verify(const Parser *parser) {
  GraphFault fault = graph_find_fault(parser->graph);
  if (!fault.message)
    return;
  Location location = {.file = parser->file};
  if (fault.node && fault.node <= parser->pending.count)
    location = parser->pending.items[fault.node - 1].location;
  else if (fault.block < parser->block_lines.count)
    location = parser->block_lines.items[fault.block];
  fail_at(location, "%s", fault.message);
}

static bool next_line(Parser *parser) {
  const char *end = parser->cursor.start + strcspn(parser->cursor.start, "\n");
  parser->cursor = (Cursor){end + 1, end + 1, parser->cursor.number + 1};
  return *end;
}

static void finish_graph(Parser *parser) {
  finish_memory(parser);
  for (NodeId id = 1; id <= parser->pending.count; id++)
    complete_node(parser, id);
  if (parser->interface)
    interface_name_ports(parser->arena, parser->interface);
  verify(parser);
}

// A graph of its own, with its own labels, up to a line `end`.
static void parse_routine(Parser *parser) {
  Word label = next_word(parser);
  define_label(parser, label, '&', parser->graph->routines.count);
  parse_ending(parser);
  Parser body = {.arena = parser->arena,
                 .file = parser->file,
                 .cursor = parser->cursor,
                 .graph = graph_create_in(parser->arena, NULL, false)};
  for (;;) {
    if (!next_line(&body))
      fail_at(label.location, "the routine has no line 'end'");
    if (accept(&body, "end"))
      break;
    parse_statement(&body);
  }
  parse_ending(&body);
  parser->cursor = body.cursor;
  finish_graph(&body);
  PUSH(parser->graph->arena, &parser->graph->routines, body.graph);
}

Graph *graph_parse(Arena *arena, const char *file, const char *text) {
  Parser parser = {
      .arena = arena, .file = file, .cursor = {text, text, 1}, .graph = graph_create(NULL, false)};
  do {
    if (accept(&parser, "routine"))
      parse_routine(&parser);
    else
      parse_statement(&parser);
  } while (next_line(&parser));
  finish_graph(&parser);
  return parser.graph;
}
