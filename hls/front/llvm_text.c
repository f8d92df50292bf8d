#include "front/llvm_text.h"

#include "support/file.h"
#include "support/text.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/TargetMachine.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_BRACKETS = 256 };

#define HOST_LAYOUT                                                                                \
  "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

// `place` is in the text, or NULL for the file as a whole.
static Location locate(const char *path, const char *text, const char *place) {
  Location location = {.file = path, .line = place != NULL};
  for (; place && text < place; text++)
    location.line += *text == '\n';
  return location;
}

// LLVM's parser recurses into each bracket.
static void check_nesting(const char *path, const char *text) {
  int depth = 0;
  for (const char *place = text; *place; place += *place != '\0') {
    if (*place == ';' || *place == '"')
      place = strchrnul(place + 1, *place == ';' ? '\n' : '"');
    else
      depth += (strchr("([{<", *place) != NULL) - (strchr(")]}>", *place) != NULL);
    if (depth > DEEPEST_BRACKETS)
      fail_at(locate(path, text, place), "brackets nest deeper than the limit of %d",
              DEEPEST_BRACKETS);
  }
}

// The message is "text:LINE:COLUMN: error: TEXT", and then the line.
static _Noreturn void fail_parse(const char *path, char *message) {
  Location location = {.file = path};
  char *rest = message + strcspn(message, ":");
  location.line = (uint32_t)strtoul(rest + (*rest != '\0'), &rest, 10);
  location.column = (uint32_t)strtoul(rest + (*rest != '\0'), &rest, 10);
  const char *text = strstr(rest, "error: ");
  text = text ? text + strlen("error: ") : message;
  fail_at(location,
          "%.*s\nweft reads the textual IR of LLVM 19; other releases may spell things otherwise",
          (int)strcspn(text, "\n"), text);
}

// The verifier's first line is the fault, and its second the instruction at fault, if any.
static void verify(Arena *arena, LLVMModuleRef module, const char *path, const char *text) {
  char *message;
  if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) {
    const char *line = strchrnul(message, '\n');
    int length = (int)(line - message);
    line += strspn(line, "\n ");
    const char *start = text_copy(arena, line, strcspn(line, ",\n"));
    fail_at(locate(path, text, *start ? strstr(text, start) : NULL), "the IR is not valid: %.*s",
            length, message);
  }
  LLVMDisposeMessage(message);
}

static bool is_like_host(LLVMModuleRef module) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef types[] = {LLVMInt8TypeInContext(context),      LLVMInt16TypeInContext(context),
                         LLVMInt32TypeInContext(context),     LLVMInt64TypeInContext(context),
                         LLVMFloatTypeInContext(context),     LLVMDoubleTypeInContext(context),
                         LLVMPointerTypeInContext(context, 0)};
  for (size_t index = 0; index < COUNT_OF(types); index++)
    if (LLVMABIAlignmentOfType(layout, types[index]) != LLVMStoreSizeOfType(layout, types[index]))
      return false;
  return LLVMByteOrder(layout) == LLVMLittleEndian && LLVMPointerSize(layout) == sizeof(uint64_t);
}

static void retarget(LLVMModuleRef module, const char *path, const char *text) {
  if (*LLVMGetDataLayoutStr(module) && !is_like_host(module))
    fail_at(locate(path, text, strstr(text, "target datalayout")),
            "this data layout is not that of a 64-bit little-endian machine\n"
            "compile with --target=x86_64-linux-gnu");
  LLVMSetDataLayout(module, HOST_LAYOUT);
  char *triple = LLVMGetDefaultTargetTriple();
  LLVMSetTarget(module, triple);
  LLVMDisposeMessage(triple);
  static const char *const processor[] = {"target-cpu", "target-features", "tune-cpu"};
  FOR_EACH_FUNCTION (function, module)
    for (size_t index = 0; index < COUNT_OF(processor); index++)
      LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, processor[index],
                                       (unsigned)strlen(processor[index]));
}

LLVMModuleRef read_llvm_file(Arena *arena, LLVMContextRef context, const char *path) {
  const char *text = file_read_text(arena, path);
  if (!strncmp(text, "BC\xc0\xde", strlen("BC..")))
    fail_at((Location){.file = path}, "this is bitcode, not text\nconvert it with llvm-dis");
  check_nesting(path, text);
  // Otherwise the parser aborts the program when a module with debug information is not valid.
  LLVMParseCommandLineOptions(2, (const char *[]){"weft", "-disable-auto-upgrade-debug-info"}, "");
  LLVMModuleRef module;
  char *message;
  if (LLVMParseIRInContext(context,
                           LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "text", true),
                           &module, &message))
    fail_parse(path, message);
  verify(arena, module, path, text);
  retarget(module, path, text);
  return module;
}

Location locate_definition(Arena *arena, const char *path, const char *symbol) {
  const char *text = file_read_text(arena, path), *name = text_format(arena, "@%s(", symbol);
  for (const char *line = strstr(text, "define "); line; line = strstr(line + 1, "\ndefine ")) {
    const char *place = memmem(line, strcspn(line + 1, "\n") + 1, name, strlen(name));
    if (place)
      return locate(path, text, place);
  }
  return (Location){.file = path};
}
