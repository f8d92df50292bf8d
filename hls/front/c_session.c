#include "front/c_session.h"

#include "front/c_compile.h"
#include "front/c_front.h"
#include "front/c_parser.h"
#include "front/llvm_instances.h"
#include "front/llvm_single_tokens.h"
#include "front/pragma_loops.h"
#include "support/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct CSession {
  Source source;
  LlvmUnit unit; // the user's files, linked
  Parser *parser;
  DirectiveVector directives;
  StringMap signature_numbers; // by function, counting from 1
  VECTOR(Signature *) signatures;
  ActorInstanceVector instances;
  Map stateless_numbers;      // from a signature to its one instance, counting from 1
  StringMap instance_numbers; // by symbol, likewise
};

CSession *c_session_open(Arena *arena, const Source *source) {
  CSession *session = NEW(arena, CSession);
  session->source = *source;
  LlvmUnit *unit = &session->unit;
  *unit = unit_create(arena, &session->source);
  FOR_EACH (file, source->files) {
    Command command = bitcode_command(unit->scratch, source, *file);
    // An actor may be a static function that nothing calls.
    command_add(unit->scratch, &command, "-femit-all-decls", NULL);
    link_actor_file(unit, read_bitcode(unit, command_run(unit->scratch, &command), *file), *file);
  }
  resolve_aliases(unit->module);
  session->parser = parser_create(unit->scratch, unit->source);
  Interface all = {.directives = read_directives(arena, session->parser)};
  refuse_repeated_directives(arena, &all);
  session->directives = all.directives;
  FOR_EACH (directive, session->directives)
    if (directive->kind == DIRECTIVE_INTERFACE)
      directive->refusal = "the ports of a network are its input and output nodes";
  return session;
}

void c_session_close(CSession *session) {
  parser_destroy(session->parser);
  unit_destroy(&session->unit);
}

const Signature *c_session_signature(CSession *session, const char *function, Location use) {
  Arena *arena = session->unit.arena;
  uint32_t *number = string_map_slot(arena, &session->signature_numbers, function);
  if (*number)
    return session->signatures.items[*number - 1];
  Signature *signature = read_actor_signature(arena, session->parser, function);
  if (!signature)
    fail_at(use,
            "there is no function '%s' in %s\ncheck its spelling, or give the file that defines it",
            function, text_join(arena, session->source.files, ", "));
  signature->has_state = actor_has_state(&session->unit, signature);
  PUSH(arena, &session->signatures, signature);
  *number = session->signatures.count;
  return signature;
}

const char *c_session_add_instance(CSession *session, const Signature *signature,
                                   IndexVector single_tokens) {
  Arena *arena = session->unit.arena;
  uint32_t *number = map_slot(arena, &session->stateless_numbers, address_key(signature));
  if (!*number || signature->has_state) {
    const char *symbol = text_format(arena, "weft_actor%u", session->instances.count);
    PUSH(arena, &session->instances, (ActorInstance){.symbol = symbol, .signature = signature});
    *number = *string_map_slot(arena, &session->instance_numbers, symbol) =
        session->instances.count;
  }
  ActorInstance *instance = &session->instances.items[*number - 1];
  if (single_tokens.count > instance->single_tokens.count)
    instance->single_tokens = single_tokens;
  return instance->symbol;
}

// From a file without a name, so nothing is left of it however the run ends.
static LLVMModuleRef compile_text(const LlvmUnit *unit, const char *text) {
  int file = memfd_create("generated", 0);
  if (file < 0 || dprintf(file, "%s", text) < 0)
    fail_at(NOWHERE, "cannot make a file for generated C: %s", strerror(errno));
  const char *path = text_format(unit->scratch, "/dev/fd/%d", file);
  Command command = bitcode_command(unit->scratch, &(Source){0}, path);
  command_add(unit->scratch, &command, DEEP_BRACES, NULL);
  command.processor_seconds = 0; // what the text comes from has limits of its own
  CommandResult compiled = command_run(unit->scratch, &command);
  close(file);
  if (compiled.status == 1)
    fail_internal("clang refused the C that weft wrote\n%s", compiled.errors);
  return read_bitcode(unit, compiled, path);
}

static LLVMModuleRef with_instances(const CSession *session, LLVMModuleRef module,
                                    ModuleVector instances) {
  Arena *scratch = session->unit.scratch;
  ModuleVector modules = {0};
  PUSH(scratch, &modules, module);
  FOR_EACH_FUNCTION (function, module) {
    uint32_t number = string_map_get(&session->instance_numbers, value_name(function));
    if (number)
      PUSH(scratch, &modules, LLVMCloneModule(instances.items[number - 1]));
  }
  return join_modules(modules);
}

// A task's reports leave out the pragmas of other tasks.
static DirectiveVector directives_for(const CSession *session, const LlvmUnit *unit,
                                      bool wants_all) {
  StringMap functions = {0};
  FOR_EACH_FUNCTION (function, unit->module)
    *string_map_slot(unit->scratch, &functions, written_name(unit->scratch, function)) = true;
  DirectiveVector directives = {0};
  FOR_EACH (directive, session->directives)
    if (wants_all || (!directive->refusal &&
                      (!directive->function || string_map_get(&functions, directive->function))))
      PUSH(unit->arena, &directives, *directive);
  return directives;
}

// For one module, which it takes over.
static LlvmUnit begin_part(const CSession *session, LLVMModuleRef module, const char *top) {
  const LlvmUnit *shared = &session->unit;
  return (LlvmUnit){.arena = shared->arena,
                    .scratch = arena_create(),
                    .source = shared->source,
                    .context = shared->context,
                    .module = module,
                    .layout = LLVMGetModuleDataLayout(module),
                    .builder = shared->builder,
                    .top = LLVMGetNamedFunction(module, top)};
}

static void end_part(const LlvmUnit *unit) {
  LLVMClearInsertionPosition(unit->builder);
  LLVMSetCurrentDebugLocation2(unit->builder, NULL);
  LLVMDisposeModule(unit->module);
  arena_destroy(unit->scratch);
}

static void check_instances(const CSession *session, ModuleVector modules) {
  FOR_EACH (instance, session->instances)
    if (instance->single_tokens.count) {
      LlvmUnit unit =
          begin_part(session, LLVMCloneModule(modules.items[instance - session->instances.items]),
                     instance->symbol);
      refuse_indexed_tokens(&unit, instance->signature, instance->single_tokens);
      end_part(&unit);
    }
}

static Graph *build_top(const CSession *session, LLVMModuleRef module, GeneratedTop top,
                        bool is_first) {
  LlvmUnit unit = begin_part(session, module, top.symbol);
  unit.interface = top.interface;
  top.interface->directives = directives_for(session, &unit, is_first);
  Graph *graph = build_generated_top(&unit);
  end_part(&unit);
  return graph;
}

static Graph **build_tops(const CSession *session, ModuleVector instances, const char *text,
                          const GeneratedTop *tops, uint32_t top_count) {
  LlvmUnit generated = session->unit;
  generated.module = compile_text(&generated, text);
  StringVector symbols = {0};
  for (uint32_t index = 0; index < top_count; index++)
    PUSH(generated.scratch, &symbols, tops[index].symbol);
  ModuleVector pieces = split_module(&generated, symbols);
  Graph **graphs = NEW_ARRAY(generated.arena, Graph *, top_count);
  for (uint32_t index = 0; index < top_count; index++)
    graphs[index] = build_top(session, with_instances(session, pieces.items[index], instances),
                              tops[index], index == 0);
  return graphs;
}

Graph **c_session_build(CSession *session, const char *text, const GeneratedTop *tops,
                        uint32_t top_count) {
  ModuleVector instances = make_instances(&session->unit, session->instances);
  check_instances(session, instances);
  return build_tops(session, instances, text, tops, top_count);
}

Graph **c_text_build(Arena *arena, const Source *source, const char *text, const GeneratedTop *tops,
                     uint32_t top_count) {
  CSession session = {.unit = unit_create(arena, source)};
  Graph **graphs = build_tops(&session, (ModuleVector){0}, text, tops, top_count);
  unit_destroy(&session.unit);
  return graphs;
}

const GeneratedCode *c_session_code(const CSession *session, const char *text, const char *top) {
  GeneratedCode code = {session->source.files, session->instances, text, top};
  return arena_copy(session->unit.arena, &code, 1, sizeof code);
}
