#include "front/pragma_probes.h"

#include "front/c_compile.h"
#include "front/c_types.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define PROBE "weft_probe_"
#define TEXT_NAME "pragmas.c"

typedef struct {
  const char *text;
  uint32_t pragma; // counting from 1; zero for any other line
} Line;

typedef struct {
  Arena *arena;
  CXIndex index;
  VECTOR(Line) lines;
  ProbedFile file;
} Reader;

static bool starts_with(const char *text, const char *prefix) {
  return !strncmp(text, prefix, strlen(prefix));
}

static void split_lines(Reader *reader, char *text) {
  while (text) {
    Line line = {strsep(&text, "\n"), 0};
    Pragma pragma;
    if (starts_with(line.text, "#pragma ") &&
        pragma_split(reader->arena, line.text + strlen("#pragma "), &pragma)) {
      PUSH(reader->arena, &reader->file.pragmas, pragma);
      line.pragma = reader->file.pragmas.count;
    }
    PUSH(reader->arena, &reader->lines, line);
  }
}

static bool is_about_macro(Line line) {
  return starts_with(line.text, "#define ") || starts_with(line.text, "#undef ");
}

static CXTranslationUnit parse_text(const Reader *reader, const char *text) {
  struct CXUnsavedFile file = {TEXT_NAME, text, strlen(text)};
  Command command = clang_for_synthesis(reader->arena, &(Source){0}); // -D is in the text
  command_add(reader->arena, &command, "-undef", "-ferror-limit=0", "-fno-spell-checking", NULL);
  CXTranslationUnit parsed = NULL;
  clang_parseTranslationUnit2FullArgv(reader->index, TEXT_NAME, command.words.items,
                                      (int)command.words.count, &file, 1, CXTranslationUnit_None,
                                      &parsed);
  ASSERT(parsed);
  return parsed;
}

static const char *probe_name(Reader *reader, const Pragma *pragma, const PragmaOption *option) {
  return text_format(reader->arena, PROBE "%td_%td", pragma - reader->file.pragmas.items,
                     option - pragma->options.items);
}

// The option that a declaration is the probe of, or NULL.
static PragmaOption *probed_option(const Reader *reader, CXCursor cursor, Pragma **pragma) {
  const char *name = cursor_name(reader->arena, cursor);
  if (!starts_with(name, PROBE))
    return NULL;
  char *rest;
  unsigned long number = strtoul(name + strlen(PROBE), &rest, 10);
  if (number >= reader->file.pragmas.count || !*rest)
    return NULL;
  *pragma = &reader->file.pragmas.items[number];
  number = strtoul(rest + 1, NULL, 10);
  return number < (*pragma)->options.count ? &(*pragma)->options.items[number] : NULL;
}

static enum CXChildVisitResult read_expansion(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  Reader *reader = data;
  Pragma *pragma;
  PragmaOption *option = probed_option(reader, cursor, &pragma);
  CXEvalResult result = option ? clang_Cursor_Evaluate(cursor) : NULL;
  if (result && clang_EvalResult_getKind(result) == CXEval_StrLiteral)
    option->expanded = text_format(reader->arena, "%s", clang_EvalResult_getAsStr(result));
  clang_EvalResult_dispose(result);
  return CXChildVisit_Continue;
}

static void expand_macros(Reader *reader) {
  Arena *arena = reader->arena;
  StringVector text = {0};
  PUSH(arena, &text, "#define WEFT_QUOTE(...) #__VA_ARGS__");
  PUSH(arena, &text, "#define WEFT_EXPAND(...) WEFT_QUOTE(__VA_ARGS__)");
  FOR_EACH (line, reader->lines) {
    if (is_about_macro(*line))
      PUSH(arena, &text, line->text);
    if (!line->pragma)
      continue;
    const Pragma *pragma = &reader->file.pragmas.items[line->pragma - 1];
    FOR_EACH (option, pragma->options)
      PUSH(arena, &text,
           text_format(arena, "__const char *%s = WEFT_EXPAND(%s);",
                       probe_name(reader, pragma, option), option->value));
  }
  CXTranslationUnit parsed = parse_text(reader, text_join(arena, text, "\n"));
  clang_visitChildren(clang_getTranslationUnitCursor(parsed), read_expansion, reader);
  clang_disposeTranslationUnit(parsed);
}

// Where a single statement must follow, the probe joins that one.
static const char *write_probes(Reader *reader, const Pragma *pragma, char before) {
  bool is_prefix = pragma->precedes_loop || !strchr("{};:", before);
  StringVector probes = {0};
  FOR_EACH (option, pragma->options)
    if (option->expression)
      PUSH(reader->arena, &probes,
           text_format(reader->arena,
                       is_prefix ? "if (sizeof(enum { %s = sizeof((%s), 0) })) ; else"
                                 : "enum { %s = sizeof((%s), 0) };",
                       probe_name(reader, pragma, option), option->expression));
  return text_format(reader->arena, " %s", text_join(reader->arena, probes, " "));
}

static const char *write_probed_code(Reader *reader) {
  StringVector text = {0};
  uint32_t offset = 0;
  char last = ';'; // of the code so far
  FOR_EACH (line, reader->lines) {
    const char *written = is_about_macro(*line) ? "" : line->text;
    if (line->pragma) {
      Pragma *pragma = &reader->file.pragmas.items[line->pragma - 1];
      pragma->offset = offset;
      written = write_probes(reader, pragma, last);
    } else if (*written != '#') {
      for (const char *at = written; *at; at++)
        last = (char)(isspace((unsigned char)*at) ? last : *at);
    }
    PUSH(reader->arena, &text, written);
    offset += strlen(written) + 1;
  }
  return text_join(reader->arena, text, "\n");
}

typedef struct {
  CXCursor expression, reference;
  uint32_t brackets;
} ProbeParts;

// The probe's first brackets are those of sizeof, and the second hold the value.
static enum CXChildVisitResult find_parts(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  ProbeParts *parts = data;
  if (cursor.kind == CXCursor_ParenExpr && ++parts->brackets == 2)
    parts->expression = cursor;
  if (cursor.kind == CXCursor_DeclRefExpr)
    parts->reference = clang_getCursorReferenced(cursor);
  return CXChildVisit_Recurse;
}

static void read_probe(Reader *reader, CXCursor cursor) {
  Pragma *pragma;
  PragmaOption *option = probed_option(reader, cursor, &pragma);
  if (!option || !option->expression)
    return;
  ProbeParts parts = {clang_getNullCursor(), clang_getNullCursor(), 0};
  clang_visitChildren(cursor, find_parts, &parts);
  if (option_is_variable(option)) {
    CXCursor definition = clang_getCursorDefinition(parts.reference);
    if (parts.reference.kind == CXCursor_VarDecl || parts.reference.kind == CXCursor_ParmDecl)
      pragma->directive.variable = read_declared_variable(
          reader->arena, clang_Cursor_isNull(definition) ? parts.reference : definition);
    return;
  }
  CXEvalResult result = clang_Cursor_Evaluate(parts.expression);
  option->is_constant = result && clang_EvalResult_getKind(result) == CXEval_Int;
  option->number = option->is_constant ? clang_EvalResult_getAsLongLong(result) : 0;
  clang_EvalResult_dispose(result);
}

static enum CXChildVisitResult find_probes(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  if (cursor.kind == CXCursor_EnumConstantDecl)
    read_probe(data, cursor);
  return CXChildVisit_Recurse;
}

ProbedFile probe_pragmas(Arena *arena, CXIndex index, char *preprocessed) {
  Reader reader = {.arena = arena, .index = index};
  split_lines(&reader, preprocessed);
  if (!reader.file.pragmas.count)
    return reader.file;
  expand_macros(&reader);
  FOR_EACH (pragma, reader.file.pragmas)
    pragma_match_options(arena, pragma);
  reader.file.code = write_probed_code(&reader);
  reader.file.parsed = parse_text(&reader, reader.file.code);
  clang_visitChildren(clang_getTranslationUnitCursor(reader.file.parsed), find_probes, &reader);
  return reader.file;
}

CXSourceLocation pragma_place(const ProbedFile *file, const Pragma *pragma) {
  return clang_getLocationForOffset(file->parsed, clang_getFile(file->parsed, TEXT_NAME),
                                    pragma->offset);
}

bool is_probe_at(const char *code, uint32_t offset) {
  return starts_with(code + offset, "if (sizeof(enum { " PROBE);
}

uint32_t next_statement(const char *code, uint32_t offset) {
  for (;;) {
    offset += strspn(code + offset, " \t\n");
    if (code[offset] == '#' || starts_with(code + offset, "enum { " PROBE))
      offset += strcspn(code + offset, "\n");
    else if (starts_with(code + offset, "else") && isspace((uint8_t)code[offset + strlen("else")]))
      offset += strlen("else");
    else
      return offset;
  }
}
