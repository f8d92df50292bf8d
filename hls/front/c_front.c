// The front end for C and LLVM IR, stage by stage: clang, LLVM's passes, pointer analysis, and the
// graph.
#include "front/c_front.h"

#include "front/c_compile.h"
#include "front/c_declaration.h"
#include "front/llvm_arrays.h"
#include "front/llvm_check.h"
#include "front/llvm_debug.h"
#include "front/llvm_edit.h"
#include "front/llvm_entry.h"
#include "front/llvm_float.h"
#include "front/llvm_globals.h"
#include "front/llvm_listing.h"
#include "front/llvm_lower.h"
#include "front/llvm_objects.h"
#include "front/llvm_passes.h"
#include "front/llvm_records.h"
#include "front/llvm_signature.h"
#include "front/llvm_streams.h"
#include "front/llvm_vectors.h"
#include "front/llvm_volatile.h"
#include "front/pragma_interface.h"
#include "front/pragma_loops.h"
#include "front/pragma_pointers.h"
#include "front/sequences.h"
#include "front/split_arguments.h"
#include "support/text.h"

static void allow_reassociation(const LlvmUnit *unit) {
  FOR_EACH_FUNCTION (function, unit->module)
    FOR_EACH_INSTRUCTION (instruction, function) {
      LLVMOpcode opcode = value_opcode(instruction);
      if (opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul)
        LLVMSetFastMathFlags(instruction,
                             LLVMGetFastMathFlags(instruction) | LLVMFastMathAllowReassoc);
    }
}

// Leaves only scalar code, which throws no exception and has one thread.
static void make_plain(LlvmUnit *unit) {
  check_large_types(unit);
  // After -O0 every function has these two, and LLVM's passes would skip it.
  FOR_EACH_FUNCTION (function, unit->module)
    if (has_attribute(function, "optnone")) {
      remove_attribute(function, "optnone");
      remove_attribute(function, "noinline");
    }
  run_passes(unit, "function(lower-invoke,lower-atomic)");
  scalarize_vectors(unit);
  if (unit->source->reassociates)
    allow_reassociation(unit);
}

// Gives the unit its module, top and interface, and returns whether the top came as LLVM IR.
static bool read_files(LlvmUnit *unit) {
  const char *file = link_sources(unit);
  Parser *parser = parser_create(unit->scratch, unit->source);
  unit->interface = is_llvm_file(file)
                        ? read_signature(unit, file)
                        : read_declaration(unit->arena, parser, file, value_name(unit->top));
  unit->interface->directives = read_directives(unit->arena, parser);
  parser_destroy(parser);
  refuse_repeated_directives(unit->arena, unit->interface);
  attach_arguments(unit->arena, unit->interface);
  return is_llvm_file(file);
}

void warn_of_directives(const Interface *interface) {
  FOR_EACH (directive, interface->directives)
    if (directive->refusal)
      warn_at(directive->location, "this pragma is ignored: %s", directive->refusal);
    else if (directive->remark)
      warn_at(directive->location, "%s", directive->remark);
}

Listing list_c(Arena *arena, const Source *source) {
  LlvmUnit unit = unit_create(arena, source);
  read_files(&unit);
  interface_name_ports(arena, unit.interface);
  make_plain(&unit);
  Listing listing = list_top(&unit);
  unit_destroy(&unit);
  return listing;
}

void flatten_top(LlvmUnit *unit) {
  make_plain(unit);
  fit_top_to_interface(unit);
  mark_array_members(unit);
  flatten_program(unit);
}

// Leaves one function, and settles its ports, so that they do not depend on what the optimiser
// finds.
static void settle_interface(LlvmUnit *unit, GlobalVector *globals, bool is_top_llvm) {
  flatten_top(unit);
  keep_read_globals(unit, globals);
  if (is_top_llvm)
    finish_pointer_arguments(unit);
  classify_streams(unit);
  settle_volatile_accesses(unit);
  classify_pointer_arguments(unit);
  settle_records(unit);
  classify_sequences(unit);
  follow_array_pragmas(unit);
  resolve_promised_pointers(unit);
  settle_attachments(unit->arena, unit->interface);
  interface_name_ports(unit->arena, unit->interface);
}

static Graph *build_graph(LlvmUnit *unit) {
  if (!unit->source->is_verbatim)
    simplify_program(unit);
  expand_floats(unit);
  check_instructions(unit);
  show_debug_records(unit, true);
  Graph *graph = graph_create(unit->interface, unit->source->is_verbatim);
  lower_top(unit, graph);
  attach_loop_wishes(unit->arena, graph);
  settle_sequences(graph);
  split_arguments(unit->arena, graph);
  return graph;
}

Graph *build_generated_top(LlvmUnit *unit) {
  settle_interface(unit, &(GlobalVector){0}, false);
  return build_graph(unit);
}

Program read_c(Arena *arena, const Source *source) {
  LlvmUnit unit = unit_create(arena, source);
  bool is_top_llvm = read_files(&unit);
  Program program = {.language = LANGUAGE_C,
                     .symbol = text_format(arena, "%s", value_name(unit.top)),
                     .globals = list_globals(&unit)};
  settle_interface(&unit, &program.globals, is_top_llvm);
  warn_of_directives(unit.interface);
  warn_of_hidden_results(&unit);
  program.graph = build_graph(&unit);
  unit_destroy(&unit);
  return program;
}
