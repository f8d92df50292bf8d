// clang drops HLS pragmas unread, so they are taken from its preprocessor's output. libclang then
// reads two texts made from that. One has only the macros, and spells out each option's value. The
// other has only the code, with a probe in place of each pragma: an enum that mentions the values,
// so that they are looked up and evaluated in the pragma's own scope.
#include "front/pragma_reader.h"

#include "front/c_compile.h"
#include "front/c_types.h"
#include "front/pragma_rules.h"
#include "front/pragma_syntax.h"
#include "support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROBE "weft_probe_"
#define PREFIX_PROBE "if (sizeof(enum { " PROBE

typedef struct {
  const char *text;
  uint32_t pragma; // counting from 1; zero for any other line
} Line;

// A function's definition, a loop, an `if` or a `switch`.
typedef struct {
  CXCursor cursor;
  uint32_t start, end; // offsets
} Region;

typedef VECTOR(Region) RegionVector;

typedef struct {
  Arena *arena;
  CXIndex index;
  VECTOR(Line) lines;
  VECTOR(Pragma) pragmas;
} Reader;

typedef struct {
  Reader *reader;
  const char *code;     // with its probes; NULL for a file as written
  RegionVector regions; // in the order of the text, so a function comes before its loops
  RegionVector branches;
} Outline;

typedef struct {
  CXTranslationUnit parsed;
  bool has_pragma, has_subject;
} Mentions;

static void note_mentions(Mentions *mentions, const char *text) {
  mentions->has_pragma |= strcasestr(text, "pragma") != NULL;
  mentions->has_subject |= strcasestr(text, "hls") || strcasestr(text, "unroll");
}

static void note_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  (void)stack, (void)depth;
  Mentions *mentions = data;
  if (clang_Location_isInSystemHeader(clang_getLocationForOffset(mentions->parsed, file, 0)))
    return;
  size_t size = 0;
  const char *text = clang_getFileContents(mentions->parsed, file, &size);
  for (size_t at = 0; text && at < size; at += strlen(text + at) + 1) // clang skips a NUL
    note_mentions(mentions, text + at);
}

static bool may_have_pragmas(const Source *source, CXTranslationUnit parsed) {
  Mentions mentions = {.parsed = parsed};
  clang_getInclusions(parsed, note_file, &mentions);
  FOR_EACH (flag, source->compiler_flags)
    note_mentions(&mentions, *flag);
  return mentions.has_pragma && mentions.has_subject;
}

static bool starts_with(const char *text, const char *prefix) {
  return !strncmp(text, prefix, strlen(prefix));
}

static void preprocess(Reader *reader, const Source *source, const char *file) {
  Arena *arena = reader->arena;
  Command command = {.words = clang_words(arena, source), .package = "clang-19"};
  command_add(arena, &command, "-E", "-dD", file, NULL);
  CommandResult result = command_run(arena, &command);
  if (result.status)
    fail_at((Location){.file = file}, "clang could not preprocess this file");
  for (char *rest = result.output; rest;) {
    Line line = {strsep(&rest, "\n"), 0};
    Pragma pragma;
    if (starts_with(line.text, "#pragma ") &&
        pragma_split(arena, line.text + strlen("#pragma "), &pragma)) {
      PUSH(arena, &reader->pragmas, pragma);
      line.pragma = reader->pragmas.count;
    }
    PUSH(arena, &reader->lines, line);
  }
}

static bool is_about_macro(Line line) {
  return starts_with(line.text, "#define ") || starts_with(line.text, "#undef ");
}

#define TEXT_NAME "pragmas.c"

static CXTranslationUnit parse_text(const Reader *reader, const char *text, StringVector words) {
  struct CXUnsavedFile file = {TEXT_NAME, text, strlen(text)};
  Command command = {.words = words};
  command_add(reader->arena, &command, "-undef", "-ferror-limit=0", "-fno-spell-checking", NULL);
  CXTranslationUnit parsed = NULL;
  clang_parseTranslationUnit2FullArgv(reader->index, TEXT_NAME, command.words.items,
                                      (int)command.words.count, &file, 1, CXTranslationUnit_None,
                                      &parsed);
  ASSERT(parsed);
  return parsed;
}

static const char *probe_name(Reader *reader, const Pragma *pragma, const PragmaOption *option) {
  return text_format(reader->arena, PROBE "%td_%td", pragma - reader->pragmas.items,
                     option - pragma->options.items);
}

// The option that a declaration is the probe of, or NULL.
static PragmaOption *probed_option(const Reader *reader, CXCursor cursor, Pragma **pragma) {
  const char *name = take_string(reader->arena, clang_getCursorSpelling(cursor));
  if (!starts_with(name, PROBE))
    return NULL;
  char *rest;
  unsigned long number = strtoul(name + strlen(PROBE), &rest, 10);
  if (number >= reader->pragmas.count || !*rest)
    return NULL;
  *pragma = &reader->pragmas.items[number];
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

static void expand_macros(Reader *reader, StringVector words) {
  Arena *arena = reader->arena;
  StringVector text = {0};
  PUSH(arena, &text, "#define WEFT_QUOTE(...) #__VA_ARGS__");
  PUSH(arena, &text, "#define WEFT_EXPAND(...) WEFT_QUOTE(__VA_ARGS__)");
  FOR_EACH (line, reader->lines) {
    if (is_about_macro(*line))
      PUSH(arena, &text, line->text);
    if (!line->pragma)
      continue;
    const Pragma *pragma = &reader->pragmas.items[line->pragma - 1];
    FOR_EACH (option, pragma->options)
      PUSH(arena, &text,
           text_format(arena, "__const char *%s = WEFT_EXPAND(%s);",
                       probe_name(reader, pragma, option), option->value));
  }
  CXTranslationUnit parsed = parse_text(reader, text_join(arena, text, "\n"), words);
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
      Pragma *pragma = &reader->pragmas.items[line->pragma - 1];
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

static Declaration read_variable(Arena *arena, CXCursor cursor) {
  Declaration variable = {.name = take_string(arena, clang_getCursorSpelling(cursor)),
                          .location = source_location(arena, clang_getCursorLocation(cursor)),
                          .is_parameter = cursor.kind == CXCursor_ParmDecl,
                          .is_global = clang_getCursorSemanticParent(cursor).kind ==
                                       CXCursor_TranslationUnit};
  variable.location.column = 0;
  CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
  if (type.kind == CXType_Pointer) {
    variable.dimension_count++;
    type = clang_getPointeeType(type);
  }
  for (; is_array(type) && variable.dimension_count < MOST_DIMENSIONS;
       type = clang_getArrayElementType(type))
    variable.dimensions[variable.dimension_count++] =
        type.kind == CXType_ConstantArray ? (uint64_t)clang_getArraySize(type) : 0;
  long long size = clang_Type_getSizeOf(type);
  variable.element_size = size > 0 ? (uint64_t)size : 0;
  return variable;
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
      pragma->directive.variable = read_variable(
          reader->arena, clang_Cursor_isNull(definition) ? parts.reference : definition);
    return;
  }
  CXEvalResult result = clang_Cursor_Evaluate(parts.expression);
  option->is_constant = result && clang_EvalResult_getKind(result) == CXEval_Int;
  option->number = option->is_constant ? clang_EvalResult_getAsLongLong(result) : 0;
  clang_EvalResult_dispose(result);
}

static uint32_t offset_of(CXSourceLocation location) {
  unsigned offset;
  clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
  return offset;
}

static bool is_function(const Region *region) {
  return region->cursor.kind == CXCursor_FunctionDecl;
}

static bool is_probe(const Outline *outline, CXCursor statement) {
  return outline->code &&
         starts_with(outline->code + offset_of(clang_getCursorLocation(statement)), PREFIX_PROBE);
}

static enum CXChildVisitResult add_region(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  Outline *outline = data;
  if (cursor.kind == CXCursor_EnumConstantDecl)
    read_probe(outline->reader, cursor);
  bool is_branch = cursor.kind == CXCursor_SwitchStmt ||
                   (cursor.kind == CXCursor_IfStmt && !is_probe(outline, cursor));
  if (is_branch || cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt ||
      cursor.kind == CXCursor_DoStmt ||
      (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor))) {
    CXSourceRange extent = clang_getCursorExtent(cursor);
    PUSH(outline->reader->arena, is_branch ? &outline->branches : &outline->regions,
         (Region){cursor, offset_of(clang_getRangeStart(extent)),
                  offset_of(clang_getRangeEnd(extent))});
  }
  return CXChildVisit_Recurse;
}

static Outline find_outline(Reader *reader, CXTranslationUnit parsed, const char *code) {
  Outline outline = {.reader = reader, .code = code};
  clang_visitChildren(clang_getTranslationUnitCursor(parsed), add_region, &outline);
  return outline;
}

static Location start_of(Arena *arena, const Region *region) {
  return source_location(arena, clang_getCursorLocation(region->cursor));
}

static SourceSpan span_of(Arena *arena, CXCursor cursor) {
  CXSourceRange extent = clang_getCursorExtent(cursor);
  return (SourceSpan){source_location(arena, clang_getRangeStart(extent)),
                      source_location(arena, clang_getRangeEnd(extent))};
}

typedef struct {
  CXCursor body;
  uint32_t children_left;
} BodySearch;

static enum CXChildVisitResult find_body(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  BodySearch *search = data;
  search->body = cursor;
  return --search->children_left ? CXChildVisit_Continue : CXChildVisit_Break;
}

// All of a statement that comes before its body.
static SourceSpan span_of_test(Arena *arena, CXCursor statement) {
  BodySearch search = {statement, statement.kind == CXCursor_DoStmt   ? 1
                                  : statement.kind == CXCursor_IfStmt ? 2
                                                                      : UINT32_MAX};
  clang_visitChildren(statement, find_body, &search);
  SourceSpan span = {span_of(arena, statement).first, span_of(arena, search.body).first};
  span.last.column--;
  return span;
}

static enum CXChildVisitResult find_first_name(CXCursor cursor, CXCursor parent,
                                               CXClientData data) {
  (void)parent;
  if (cursor.kind != CXCursor_DeclRefExpr)
    return CXChildVisit_Recurse;
  *(CXCursor *)data = clang_getCursorReferenced(cursor);
  return CXChildVisit_Break;
}

typedef struct {
  Arena *arena;
  Directive *directive;
} AssignmentSearch;

static enum CXChildVisitResult add_assignment(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  AssignmentSearch *search = data;
  CXCursor target = cursor;
  if (cursor.kind == CXCursor_CompoundAssignOperator ||
      clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign)
    clang_visitChildren(cursor, find_first_name, &target);
  if (target.kind == CXCursor_VarDecl || target.kind == CXCursor_ParmDecl) {
    Declaration variable = read_variable(search->arena, target);
    if (directive_names(search->directive, variable.name, variable.location))
      PUSH(search->arena, &search->directive->assignments, span_of(search->arena, cursor));
  }
  return CXChildVisit_Recurse;
}

// A loop is known by its place, and all the loops of one use of a macro have the same.
static bool shares_place(RegionVector regions, const Region *loop) {
  return (loop[-1].start == loop->start && !is_function(loop - 1)) ||
         (loop != &LAST(regions) && loop[1].start == loop->start && !is_function(loop + 1));
}

static void attach(Arena *arena, Directive *directive, RegionVector written, uint32_t function,
                   uint32_t innermost) {
  const Region *region = &written.items[function];
  directive->function = take_string(arena, clang_getCursorSpelling(region->cursor));
  directive->function_location = start_of(arena, region);
  if (directive->kind == DIRECTIVE_BIND_OP)
    clang_visitChildren(region->cursor, add_assignment, &(AssignmentSearch){arena, directive});
  region = &written.items[innermost];
  directive->scope = span_of(arena, region->cursor);
  if (is_function(region))
    return;
  directive->loop = start_of(arena, region);
  if (directive->kind == DIRECTIVE_DISTRIBUTION)
    directive->test = span_of_test(arena, region->cursor);
  if (shares_place(written, region) && !directive->refusal)
    directive->refusal = "its loop comes from a macro that has several, which weft cannot tell "
                         "apart\nwrite the loop out";
}

// The probed text has lost the columns, so places come from the same region of the file as written.
static void place_pragmas(Reader *reader, RegionVector probed, RegionVector written) {
  IndexVector open = {0};
  uint32_t next = 0;
  FOR_EACH (pragma, reader->pragmas) {
    if (probed.count != written.count) {
      pragma->directive.refusal = "a pragma of this file stands within a statement or declaration\n"
                                  "put each between the statements of a body";
      continue;
    }
    for (;; next++) {
      bool has_begun = next < probed.count && probed.items[next].start < pragma->offset;
      uint32_t offset = has_begun ? probed.items[next].start : pragma->offset;
      while (open.count && probed.items[LAST(open)].end <= offset)
        open.count--;
      if (!has_begun)
        break;
      PUSH(reader->arena, &open, next);
    }
    if (open.count && is_function(&probed.items[open.items[0]]))
      attach(reader->arena, &pragma->directive, written, open.items[0],
             pragma->precedes_loop && next < probed.count ? next : LAST(open));
  }
}

// Where the next statement starts, past other pragmas and an `else`.
static uint32_t next_statement(const char *code, uint32_t offset) {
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

static bool is_about_branch(const Pragma *pragma) {
  FOR_EACH (option, pragma->options)
    if (option->rule && option->rule->key == KEY_BRANCH)
      return true;
  return false;
}

static void place_branch_pragmas(Reader *reader, const char *code, RegionVector probed,
                                 RegionVector written) {
  uint32_t next = 0;
  FOR_EACH (pragma, reader->pragmas) {
    if (!is_about_branch(pragma))
      continue;
    while (next < probed.count && probed.items[next].start < pragma->offset)
      next++;
    bool is_before_one = next < probed.count && probed.count == written.count &&
                         probed.items[next].start == next_statement(code, pragma->offset);
    pragma->directive.test =
        is_before_one ? span_of_test(reader->arena, written.items[next].cursor) : (SourceSpan){0};
  }
}

// As from a header that another file includes too.
static bool is_among(DirectiveVector known, const Directive *directive) {
  FOR_EACH (other, known)
    if (locations_share_line(other->location, directive->location) &&
        !strcmp(other->text, directive->text))
      return true;
  return false;
}

static void finish_pragmas(Reader *reader, CXTranslationUnit probed, DirectiveVector *directives) {
  Arena *arena = reader->arena;
  DirectiveVector earlier = *directives;
  CXFile file = clang_getFile(probed, TEXT_NAME);
  FOR_EACH (pragma, reader->pragmas) {
    CXSourceLocation place = clang_getLocationForOffset(probed, file, pragma->offset);
    pragma->directive.location = source_location(arena, place);
    pragma->directive.location.column = 0;
    pragma_finish(arena, pragma);
    if (!clang_Location_isInSystemHeader(place) && !is_among(earlier, &pragma->directive))
      PUSH(arena, directives, pragma->directive);
  }
}

void read_pragmas(Arena *arena, const Source *source, const char *file, CXIndex index,
                  CXTranslationUnit parsed, DirectiveVector *directives) {
  if (!may_have_pragmas(source, parsed))
    return;
  Reader reader = {.arena = arena, .index = index};
  preprocess(&reader, source, file);
  if (!reader.pragmas.count)
    return;
  const Source no_flags = {0}; // since their macros are in the text
  expand_macros(&reader, clang_words(arena, &no_flags));
  FOR_EACH (pragma, reader.pragmas)
    pragma_match_options(arena, pragma);
  const char *code = write_probed_code(&reader);
  CXTranslationUnit probed = parse_text(&reader, code, clang_words(arena, &no_flags));
  Outline outline = find_outline(&reader, probed, code); // which also reads the probes
  Outline written = find_outline(&reader, parsed, NULL);
  place_pragmas(&reader, outline.regions, written.regions);
  place_branch_pragmas(&reader, code, outline.branches, written.branches);
  finish_pragmas(&reader, probed, directives);
  clang_disposeTranslationUnit(probed);
}
