#include "sim/native_actors.h"

#include "front/c_compile.h"
#include "front/llvm_instances.h"
#include "sim/intercept.h"

void write_native_actors(Arena *arena, FILE *out, const GeneratedCode *code,
                         const CommandResult *compiled) {
  if (!code->instances.count)
    return;
  LlvmUnit unit = unit_create(arena, NULL);
  FOR_EACH (file, code->files)
    link_actor_file(&unit, read_bitcode(&unit, compiled[file - code->files.items], *file), *file);
  char *text = LLVMPrintModuleToString(join_modules(make_instances(&unit, code->instances)));
  fputs(text, out);
  LLVMDisposeMessage(text);
  unit_destroy(&unit);
}

bool write_native_network(Arena *arena, FILE *out, const GeneratedCode *code,
                          const Interface *interface, bool has_testbench) {
  Interface renamed = {.name = code->top};
  FOR_EACH (argument, interface->arguments)
    PUSH(arena, &renamed.arguments,
         (Argument){.name = generated_parameter(arena, renamed.arguments.count),
                    .kind = argument->kind,
                    .type = argument->type});
  bool has_top = intercept_top(arena, out, code->text, &renamed);
  if (has_testbench)
    fprintf(out, "__typeof__(%s) weft_exported __asm__(\"%s\") __attribute__((alias(\"%s\")));\n",
            code->top, interface->module, code->top);
  return has_top;
}
