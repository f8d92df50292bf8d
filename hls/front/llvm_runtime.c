#include "front/llvm_runtime.h"

#include "support/embedded.h"
#include "support/text.h"

#include <fnmatch.h>
#include <llvm-c/Linker.h>
#include <string.h>

// Beside each file's bitcode, the Makefile lists the names that it defines, one a line.
static bool is_needed(const LlvmUnit *unit, const EmbeddedFile *file) {
  const char *line = embedded_text(text_format(unit->scratch, "%s.names", file->path));
  while (*line) {
    size_t length = strcspn(line, "\n");
    LLVMValueRef function =
        LLVMGetNamedFunction(unit->module, text_copy(unit->scratch, line, length));
    if (function && LLVMIsDeclaration(function) && LLVMGetFirstUse(function))
      return true;
    line += length + 1;
  }
  return false;
}

static void link_file(const LlvmUnit *unit, const EmbeddedFile *file) {
  LLVMModuleRef module = parse_bitcode(unit, file->text, file->size);
  LLVMSetTarget(module, LLVMGetTarget(unit->module));
  LLVMSetModuleDataLayout(module, unit->layout);
  FOR_EACH_FUNCTION (function, module)
    if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
      LLVMSetLinkage(function, LLVMWeakODRLinkage);
  ASSERT(!LLVMLinkModules2(unit->module, module));
}

void link_library(const LlvmUnit *unit) {
  // One file may need another.
  for (bool has_linked = true; has_linked;) {
    has_linked = false;
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
      if (fnmatch("hls/front/library/*.bc", file->path, 0) != 0 || !is_needed(unit, file))
        continue;
      link_file(unit, file);
      has_linked = true;
    }
  }
}
