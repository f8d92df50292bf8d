// The C front end, stage by stage: clang, LLVM's passes, pointer analysis, and the graph.
#include "front/c_compile.h"
#include "front/c_declaration.h"
#include "front/llvm_check.h"
#include "front/llvm_debug.h"
#include "front/llvm_entry.h"
#include "front/llvm_lower.h"
#include "front/llvm_objects.h"
#include "front/llvm_passes.h"

static void allow_reassociation(const Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module)
    FOR_EACH_INSTRUCTION (instruction, function) {
      LLVMOpcode opcode = value_opcode(instruction);
      if (opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul)
        LLVMSetFastMathFlags(instruction,
                             LLVMGetFastMathFlags(instruction) | LLVMFastMathAllowReassoc);
    }
}

Program read_c(Arena *arena, const Source *source) {
  Unit unit = {
      .arena = arena, .scratch = arena_create(), .source = source, .context = LLVMContextCreate()};
  unit.builder = LLVMCreateBuilderInContext(unit.context);
  Parser *parser = parser_start(unit.scratch, source);
  CommandResult *compiled = compile_sources(unit.scratch, source);
  parser_wait(parser);
  const char *top_file = link_sources(&unit, source, compiled);
  unit.interface = read_declaration(arena, parser, top_file, value_name(unit.top));
  if (source->reassociates)
    allow_reassociation(&unit);
  fit_top_to_interface(&unit);
  flatten_program(&unit);
  // The ports are settled first, so that they do not depend on what the optimiser finds.
  classify_pointer_arguments(&unit);
  interface_name_ports(arena, unit.interface);
  if (!source->is_verbatim)
    simplify_program(&unit);
  check_instructions(&unit);
  show_debug_records(&unit, true);
  Graph *graph = graph_create(unit.interface, source->is_verbatim);
  lower_top(&unit, graph);
  LLVMDisposeBuilder(unit.builder);
  LLVMContextDispose(unit.context);
  arena_destroy(unit.scratch);
  return (Program){.language = LANGUAGE_C, .graph = graph};
}
