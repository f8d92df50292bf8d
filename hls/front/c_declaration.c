#include "front/c_declaration.h"

#include "front/c_compile.h"
#include "front/c_types.h"
#include "front/pragma_reader.h"
#include "support/text.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

enum { MAXIMUM_ARGUMENT_LENGTH = 1 << 30 };

static Location cursor_location(Arena *arena, CXCursor cursor) {
  return source_location(arena, clang_getCursorLocation(cursor));
}

// Strips the dimensions of an array, multiplying them into the argument's length.
static CXType read_dimensions(const Subject *subject, CXType type, Argument *argument) {
  for (; is_array(type); type = clang_getArrayElementType(type)) {
    argument->kind = ARGUMENT_ARRAY;
    argument->is_written &= !clang_isConstQualifiedType(type);
    uint64_t length = type.kind == CXType_ConstantArray ? (uint64_t)clang_getArraySize(type) : 0;
    if (length > MAXIMUM_ARGUMENT_LENGTH || argument->length * length > MAXIMUM_ARGUMENT_LENGTH)
      fail_at(subject->location,
              "%s has more than the limit of %d elements\npass a part of it in each call",
              subject->description, MAXIMUM_ARGUMENT_LENGTH);
    argument->length *= length;
  }
  argument->is_written &= !clang_isConstQualifiedType(type);
  return type;
}

static ValueType read_element(const Subject *subject, CXType type, Argument *argument) {
  CXType word = stream_word_type(type);
  if (word.kind == CXType_Invalid)
    return read_value_type(subject, type);
  if (argument->kind != ARGUMENT_POINTER)
    fail_at(subject->location, "%s is %s\npass a pointer to each stream", subject->description,
            argument->kind == ARGUMENT_ARRAY ? "an array of streams" : "a copy of a stream");
  argument->kind = ARGUMENT_STREAM;
  return read_value_type(subject, word);
}

static Argument read_argument(Arena *arena, CXCursor cursor, uint32_t index) {
  Argument argument = {.name = take_string(arena, clang_getCursorSpelling(cursor)),
                       .is_read = true,
                       .location = cursor_location(arena, cursor)};
  if (!*argument.name)
    argument.name = text_format(arena, "argument%u", index);
  Subject subject = {arena, text_format(arena, "argument '%s'", argument.name), argument.location};
  CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
  if (type.kind != CXType_Pointer && !is_array(type)) {
    argument.type = read_element(&subject, clang_getCursorType(cursor), &argument);
    return argument;
  }
  argument.kind = ARGUMENT_POINTER;
  argument.is_written = true;
  if (type.kind == CXType_Pointer)
    type = clang_getPointeeType(type);
  else
    argument.length = 1;
  argument.type = read_element(&subject, read_dimensions(&subject, type, &argument), &argument);
  return argument;
}

static Interface *read_function(Arena *arena, CXCursor function, const char *name) {
  Interface *interface = NEW(arena, Interface);
  interface->name = text_format(arena, "%s", name);
  interface->location = cursor_location(arena, function);
  if (clang_Cursor_isVariadic(function))
    fail_at(interface->location, "the top function takes a variable number of arguments\n"
                                 "give it a fixed list of them");
  for (int index = 0; index < clang_Cursor_getNumArguments(function); index++)
    PUSH(arena, &interface->arguments,
         read_argument(arena, clang_Cursor_getArgument(function, index), index));
  CXType result = clang_getCursorResultType(function);
  if (clang_getCanonicalType(result).kind != CXType_Void)
    interface->result =
        read_value_type(&(Subject){arena, "the result", interface->location}, result);
  return interface;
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

struct Parser {
  const Source *source;
  StringVector words;
  CXIndex index;
  CXTranslationUnit *parsed; // for each file; NULL for LLVM IR and after a failure
  pthread_t thread;
};

static void *parse(void *data) {
  Parser *parser = data;
  StringVector files = parser->source->files;
  for (uint32_t index = 0; index < files.count; index++)
    if (!is_llvm_file(files.items[index]))
      clang_parseTranslationUnit2FullArgv(parser->index, files.items[index], parser->words.items,
                                          (int)parser->words.count, NULL, 0, CXTranslationUnit_None,
                                          &parser->parsed[index]);
  return NULL;
}

Parser *parser_start(Arena *arena, const Source *source) {
  Parser *parser = NEW(arena, Parser);
  *parser = (Parser){.source = source,
                     .words = clang_words(arena, source),
                     .index = clang_createIndex(false, false),
                     .parsed = NEW_ARRAY(arena, CXTranslationUnit, source->files.count)};
  // The thread inherits a full mask, so that it takes none of the signals that command_run awaits.
  sigset_t all, earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &earlier);
  ASSERT(!pthread_create(&parser->thread, NULL, parse, parser));
  pthread_sigmask(SIG_SETMASK, &earlier, NULL);
  return parser;
}

void parser_wait(Parser *parser) { pthread_join(parser->thread, NULL); }

static CXTranslationUnit parsed_file(const Parser *parser, const char *file) {
  uint32_t index = 0;
  while (strcmp(parser->source->files.items[index], file) != 0)
    index++;
  if (!parser->parsed[index])
    fail_at((Location){.file = file}, "libclang could not read this file");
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

static CXCursor definition_in(const Parser *parser, const char *file, const char *name) {
  Search search = {name, clang_getNullCursor()};
  clang_visitChildren(clang_getTranslationUnitCursor(parsed_file(parser, file)), find_definition,
                      &search);
  return search.found;
}

CXCursor parser_find_function(Arena *arena, const Parser *parser, const char *name,
                              const char **file) {
  CXCursor first = clang_getNullCursor();
  FOR_EACH (path, parser->source->files) {
    CXCursor found = definition_in(parser, *path, name);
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

Interface *read_declaration(Arena *arena, Parser *parser, const char *file, const char *name) {
  CXCursor found = definition_in(parser, file, name);
  if (clang_Cursor_isNull(found))
    fail_at((Location){.file = file},
            "no function is declared as '%s'\nremove the attribute or label that renames it", name);
  return read_function(arena, found, name);
}

void parser_destroy(Parser *parser) {
  for (uint32_t index = 0; index < parser->source->files.count; index++)
    clang_disposeTranslationUnit(parser->parsed[index]);
  clang_disposeIndex(parser->index);
}
