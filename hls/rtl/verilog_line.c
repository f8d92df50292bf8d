// Lines of Verilog: gathered piece by piece, then indented, wrapped and given their comments.
#include "rtl/verilog_module.h"
#include "support/number.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>

enum { LINE_LENGTH = 100, INDENT = 2, CONTINUATION = 4, SHORTEST_PIECE = 24 };

static void put_list(Module *module, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t room = module->line.capacity - module->line.count;
  size_t length =
      (size_t)vsnprintf(room ? module->line.items + module->line.count : NULL, room, format, again);
  va_end(again);
  if (length >= room) {
    RESERVE(module->arena, &module->line, 2 * (module->line.count + length + 1));
    vsnprintf(module->line.items + module->line.count, length + 1, format, arguments);
  }
  module->line.count += (uint32_t)length;
}

void put(Module *module, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_list(module, format, arguments);
  va_end(arguments);
}

void put_range(Module *module, uint32_t width) {
  if (width > 1)
    put(module, "[%u:0] ", width - 1);
}

// The space to break at: after the loosest operator that fits. The length if there is none.
static size_t find_break(const char *text, size_t length, size_t room) {
  static const char loosest_first[] = ";,:?|^&=+-";
  size_t best = length;
  int depth = 0, best_cost = 0;
  for (size_t i = 1; i < length && (i <= room || best == length); i++) {
    depth += (strchr("({", text[i - 1]) != NULL) - (strchr(")}", text[i - 1]) != NULL);
    if (text[i] != ' ' || i < SHORTEST_PIECE)
      continue;
    const char *mark = strchr(loosest_first, text[i - 1]);
    int cost = mark ? (depth * (int)sizeof loosest_first) + (int)(mark - loosest_first) : INT16_MAX;
    if (best == length || cost <= best_cost) {
      best = i;
      best_cost = cost;
    }
  }
  return best;
}

long stream_offset(const Module *module) { return module->index ? ftell(module->stream) : 0; }

void index_line(Module *module, NodeId node, NodeId value) {
  if (!module->index)
    return;
  PUSH(module->index->arena, &module->index->passages,
       (Passage){node, value, .start = stream_offset(module)});
  module->open_passages++;
}

static void close_passages(Module *module) {
  long end = module->open_passages ? stream_offset(module) : 0;
  for (; module->open_passages; module->open_passages--)
    module->index->passages.items[module->index->passages.count - module->open_passages].end = end;
}

void index_lines_since(Module *module, NodeId node, long start) {
  if (module->index)
    PUSH(module->index->arena, &module->index->passages,
         (Passage){node, NO_NODE, start, stream_offset(module)});
}

void new_paragraph(Module *module) { module->owes_blank_line = true; }

static void begin_line(Module *module) {
  if (module->owes_blank_line)
    fputc('\n', module->stream);
  module->owes_blank_line = false;
}

// Leaves the last piece without its newline.
static void print_wrapped(Module *module) {
  const char *text = module->line.items;
  size_t length = module->line.count;
  for (uint32_t indent = module->depth * INDENT; length;) {
    size_t room = LINE_LENGTH - indent;
    size_t piece = length <= room ? length : find_break(text, length, room);
    fprintf(module->stream, "%*s%.*s%s", (int)indent, "", (int)piece, text,
            piece < length ? "\n" : "");
    piece = MIN(piece + 1, length);
    text += piece;
    length -= piece;
    indent = (module->depth * INDENT) + CONTINUATION;
  }
  module->line.count = 0;
}

void end_line(Module *module) {
  begin_line(module);
  print_wrapped(module);
  fputc('\n', module->stream);
  close_passages(module);
}

// Tools take a comment that starts with one of these words as an order.
static bool starts_like_directive(const char *text) {
  static const char *const words[] = {"ambit",    "cadence",   "pragma",
                                      "synopsys", "synthesis", "verilator"};
  while (*text && !isgraph((unsigned char)*text))
    text++;
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (!strncasecmp(text, words[i], strlen(words[i])))
      return true;
  return false;
}

// A control character could end the comment, and a backslash could join the next line to it.
static void print_comment_text(FILE *stream, const char *text) {
  const char *quote = starts_like_directive(text) || strchr(text, '\\') ? "\"" : "";
  fprintf(stream, " %s", quote);
  for (; *text; text++)
    fputc(iscntrl((unsigned char)*text) ? ' ' : *text, stream);
  fputs(quote, stream);
}

void end_line_with(Module *module, const char *comment, Location location) {
  bool has_place = location.file && location.line, has_text = comment && *comment;
  if (!comment && !has_place) {
    end_line(module);
    return;
  }
  const char *file = has_place ? location.file : "", *slash = strrchr(file, '/');
  file = slash ? slash + 1 : file;
  size_t indent = (size_t)module->depth * INDENT;
  size_t length = (has_text ? strlen(comment) : 0) + strlen(file) + strlen("  // , :1234");
  bool is_beside = module->line.count && indent + module->line.count + length <= LINE_LENGTH;
  begin_line(module);
  if (is_beside)
    print_wrapped(module);
  fprintf(module->stream, "%*s//", is_beside ? INDENT : (int)indent, "");
  if (has_text)
    print_comment_text(module->stream, comment);
  if (has_place) {
    fputs(has_text ? "," : "", module->stream);
    print_comment_text(module->stream, file);
    fprintf(module->stream, ":%u", location.line);
  }
  fputc('\n', module->stream);
  if (module->line.count)
    end_line(module);
  close_passages(module);
}

void print_line(Module *module, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_list(module, format, arguments);
  va_end(arguments);
  end_line(module);
}

void print_directive(Module *module, const char *text) {
  begin_line(module);
  fprintf(module->stream, "%s\n", text);
}
