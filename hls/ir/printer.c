#include "ir/printer.h"

#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *const argument_kind_names[] = {"scalar", "pointer", "array", "stream", NULL};
const char *const memory_kind_names[] = {"local", "static", "argument", NULL};
const char *const channel_names[] = {"stream", "sequence", "bus", "requests", NULL};

enum { DECIMAL_BITS = 20, WORDS_PER_LINE = 8 };

typedef struct {
  FILE *stream;
  Arena *arena;
  const Graph *graph;
  bool has_locations;
} Printer;

char attribute_sigil(Opcode opcode) {
  switch (opcode) {
  case OP_INPUT:
  case OP_OUTPUT:
    return '$';
  case OP_LOAD:
  case OP_STORE:
    return '@';
  case OP_APPLY:
    return '&';
  case OP_JUMP:
    return '^';
  case OP_SLICE:
  case OP_SIGNAL:
    return '#';
  default:
    return 0;
  }
}

// Any text as one word.
static void print_text(const Printer *printer, const char *text) {
  for (; *text; text++)
    if (isalnum((unsigned char)*text) || strchr("_./-[]", *text))
      fputc(*text, printer->stream);
    else
      fprintf(printer->stream, "\\%02x", (unsigned char)*text);
}

static void print_label(const Printer *printer, char sigil, const char *name, uint32_t number) {
  fputc(sigil, printer->stream);
  if (name) {
    print_text(printer, name);
    fputc('.', printer->stream);
  }
  fprintf(printer->stream, "%u", number);
}

static void end_line(const Printer *printer, Location location) {
  if (printer->has_locations && location.file) {
    fputs(" at ", printer->stream);
    print_text(printer, location.file);
    fprintf(printer->stream, ":%u:%u", location.line, location.column);
  }
  fputc('\n', printer->stream);
}

static void print_number(const Printer *printer, Bits value) {
  Bits negated = bits_negate(value);
  if (value.width > 8 && bits_is_negative(value) &&
      bits_is_zero(bits_shift_right(negated, DECIMAL_BITS, false)))
    fprintf(printer->stream, "-%" PRIu64, negated.words[0]);
  else if (bits_is_zero(bits_shift_right(value, DECIMAL_BITS, false)))
    fprintf(printer->stream, "%" PRIu64, value.words[0]);
  else
    fprintf(printer->stream, "0x%s", bits_to_text(printer->arena, value, 16));
}

static void print_operand(const Printer *printer, NodeId id) {
  const Node *node = graph_node(printer->graph, id);
  if (id != NO_NODE && node->opcode == OP_CONSTANT) {
    print_number(printer, constant_bits(printer->graph, id));
    fprintf(printer->stream, ":%u", node->width);
  } else {
    print_label(printer, '%', node->name, id);
  }
}

static void print_attribute(const Printer *printer, char sigil, uint32_t attribute) {
  const Graph *graph = printer->graph;
  const char *name = NULL;
  if (sigil == '$')
    name = graph->interface->arguments.items[attribute].name;
  else if (sigil == '@')
    name = graph_memory(graph, attribute)->name;
  else if (sigil == '&')
    name = graph->routines.items[attribute]->interface->name;
  else if (sigil == '^')
    name = graph_block(graph, attribute)->name;
  fputc(' ', printer->stream);
  print_label(printer, sigil, name, attribute);
}

static void print_node(const Printer *printer, NodeId id) {
  const Node *node = graph_node(printer->graph, id);
  if (node->block != NO_BLOCK)
    fputs("  ", printer->stream);
  if (node->width || node->name) {
    print_label(printer, '%', node->name, id);
    fprintf(printer->stream, ":%u = ", node->width);
  }
  fputs(opcode_traits[node->opcode].text, printer->stream);
  char sigil = attribute_sigil(node->opcode);
  if (sigil)
    print_attribute(printer, sigil, node->attribute);
  for (uint32_t i = 0; i < node->operand_count; i++) {
    fputs(i || sigil ? ", " : " ", printer->stream);
    print_operand(printer, node->operands[i]);
  }
  end_line(printer, node->location);
}

static void print_field(const Printer *printer, const char *name, uint64_t value) {
  if (value)
    fprintf(printer->stream, " %s %" PRIu64, name, value);
}

static void print_flag(const Printer *printer, const char *name, bool is_set) {
  if (is_set)
    fprintf(printer->stream, " %s", name);
}

static void print_block(const Printer *printer, BlockId id) {
  const Block *block = graph_block(printer->graph, id);
  fputs("\nblock", printer->stream);
  print_attribute(printer, '^', id);
  print_field(printer, "loop", block->loop.identity);
  print_field(printer, "trips", block->loop.trip_count);
  if (block->loop.likely_trips != 0)
    fprintf(printer->stream, " likely %.17g", block->loop.likely_trips);
  print_field(printer, "levels", block->loop.levels);
  end_line(printer, block->location);
  FOR_EACH (node, block->parameters)
    print_node(printer, *node);
  FOR_EACH (node, block->nodes)
    print_node(printer, *node);
  FOR_EACH (node, block->exits)
    print_node(printer, *node);
}

static void print_memory(const Printer *printer, MemoryId id) {
  const Memory *memory = graph_memory(printer->graph, id);
  fputs("memory", printer->stream);
  print_attribute(printer, '@', id);
  fprintf(printer->stream, " %s", memory_kind_names[memory->kind]);
  if (memory->kind == MEMORY_ARGUMENT)
    print_attribute(printer, '$', memory->argument);
  print_field(printer, "width", memory->width);
  print_field(printer, "length", memory->length);
  print_flag(printer, "read_only", memory->is_read_only);
  print_flag(printer, "scalar", memory->is_scalar);
  print_flag(printer, "volatile", memory->is_volatile);
  if (memory->channel)
    print_flag(printer, channel_names[memory->channel - 1], true);
  end_line(printer, memory->location);
  for (uint64_t index = 0; memory->contents && index < memory->length; index++) {
    fputs(index % WORDS_PER_LINE ? ", " : "  contents ", printer->stream);
    print_number(printer, memory_initial_word(memory, index));
    if ((index + 1) % WORDS_PER_LINE == 0 || index + 1 == memory->length)
      fputc('\n', printer->stream);
  }
}

static void print_type(const Printer *printer, ValueType type) {
  print_flag(printer, "signed", type.is_signed);
  print_flag(printer, "float", type.is_float);
  print_field(printer, "width", type.width);
  print_field(printer, "size", type.size);
}

static void print_interface(const Printer *printer, const Interface *interface) {
  fputs("function ", printer->stream);
  print_text(printer, interface->name);
  print_type(printer, interface->result);
  print_flag(printer, "may_fail", interface->may_fail);
  end_line(printer, interface->location);
  for (uint32_t i = 0; i < interface->arguments.count; i++) {
    const Argument *argument = &interface->arguments.items[i];
    fputs("argument", printer->stream);
    print_attribute(printer, '$', i);
    fprintf(printer->stream, " %s", argument_kind_names[argument->kind]);
    print_type(printer, argument->type);
    print_field(printer, "length", argument->length);
    print_flag(printer, "read", argument->is_read);
    print_flag(printer, "written", argument->is_written);
    print_flag(printer, "volatile", argument->is_volatile);
    end_line(printer, argument->location);
  }
}

static void print_graph(FILE *stream, const Graph *graph, bool has_locations) {
  Printer printer = {stream, arena_create(), graph, has_locations};
  if (graph->is_verbatim)
    fputs("verbatim\n", stream);
  if (graph->interface)
    print_interface(&printer, graph->interface);
  for (uint32_t routine = 0; routine < graph->routines.count; routine++) {
    fputs("routine", stream);
    print_attribute(&printer, '&', routine);
    fputc('\n', stream);
    print_graph(stream, graph->routines.items[routine], has_locations);
    fputs("end\n", stream);
  }
  for (MemoryId memory = 0; memory < graph->memories.count; memory++)
    print_memory(&printer, memory);
  for (NodeId node = 1; node < graph->nodes.count; node++)
    if (node_opcode(graph, node) == OP_INPUT || node_opcode(graph, node) == OP_SIGNAL)
      print_node(&printer, node);
  for (BlockId block = 0; block < graph->blocks.count; block++)
    print_block(&printer, block);
  arena_destroy(printer.arena);
}

void graph_print(FILE *stream, const Graph *graph) { print_graph(stream, graph, false); }

const char *graph_text(Arena *arena, const Graph *graph, bool has_locations) {
  char *text;
  size_t length;
  FILE *stream = open_memstream(&text, &length);
  ASSERT(stream);
  print_graph(stream, graph, has_locations);
  fclose(stream);
  const char *copy = text_copy(arena, text, length);
  free(text);
  return copy;
}

void graph_print_node(FILE *stream, const Graph *graph, NodeId id) {
  Printer printer = {stream, arena_create(), graph, false};
  print_node(&printer, id);
  arena_destroy(printer.arena);
}
