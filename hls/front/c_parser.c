#include "front/c_parser.h"

#include "front/c_compile.h"
#include "front/c_types.h"
#include "front/pragma_reader.h"

#include <string.h>

struct Parser {
  const Source *source;
  CXIndex index;
  CXTranslationUnit *parsed; // for each file; NULL for LLVM IR
};

Parser *parser_create(Arena *arena, const Source *source) {
  Parser *parser = NEW(arena, Parser);
  *parser = (Parser){.source = source,
                     .index = clang_createIndex(false, false),
                     .parsed = NEW_ARRAY(arena, CXTranslationUnit, source->files.count)};
  StringVector words = clang_for_synthesis(arena, source).words;
  for (uint32_t index = 0; index < source->files.count; index++) {
    const char *file = source->files.items[index];
    if (!is_llvm_file(file) && clang_parseTranslationUnit2FullArgv(
                                   parser->index, file, words.items, (int)words.count, NULL, 0,
                                   CXTranslationUnit_None, &parser->parsed[index]))
      fail_at((Location){.file = file}, "libclang could not read this file");
  }
  return parser;
}

typedef struct {
  const char *name;
  CXCursor found;
} Search;

static enum CXChildVisitResult find_definition(CXCursor cursor, CXCursor parent,
                                               CXClientData data) {
  (void)parent;
  Search *search = data;
  if (cursor.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor))
    return CXChildVisit_Continue;
  CXString name = clang_getCursorSpelling(cursor);
  if (!strcmp(clang_getCString(name), search->name))
    search->found = cursor;
  clang_disposeString(name);
  return CXChildVisit_Continue;
}

static CXTranslationUnit parsed_file(const Parser *parser, const char *file) {
  uint32_t index = 0;
  while (strcmp(parser->source->files.items[index], file) != 0)
    index++;
  return parser->parsed[index];
}

DirectiveVector read_directives(Arena *arena, const Parser *parser) {
  DirectiveVector directives = {0};
  FOR_EACH (file, parser->source->files)
    if (!is_llvm_file(*file))
      read_pragmas(arena, parser->source, *file, parser->index, parsed_file(parser, *file),
                   &directives);
  return directives;
}

CXCursor parser_find_in_file(const Parser *parser, const char *file, const char *name) {
  Search search = {name, clang_getNullCursor()};
  clang_visitChildren(clang_getTranslationUnitCursor(parsed_file(parser, file)), find_definition,
                      &search);
  return search.found;
}

CXCursor parser_find_function(Arena *arena, const Parser *parser, const char *name,
                              const char **file) {
  CXCursor first = clang_getNullCursor();
  FOR_EACH (path, parser->source->files) {
    CXCursor found = parser_find_in_file(parser, *path, name);
    if (clang_Cursor_isNull(found))
      continue;
    if (clang_Cursor_isNull(first)) {
      first = found;
      *file = *path;
    } else if (!locations_share_line(cursor_location(arena, first),
                                     cursor_location(arena, found))) {
      fail_at(cursor_location(arena, found),
              "%s has a function '%s' too\nrename the one that is not meant", *file, name);
    }
  }
  return first;
}

void parser_destroy(Parser *parser) {
  for (uint32_t index = 0; index < parser->source->files.count; index++)
    clang_disposeTranslationUnit(parser->parsed[index]);
  clang_disposeIndex(parser->index);
}
