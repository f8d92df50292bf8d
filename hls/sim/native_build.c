#include "sim/native_build.h"

#include "front/c_includes.h"
#include "sim/bench.h"
#include "sim/intercept.h"
#include "sim/native_actors.h"
#include "sim/runtime_files.h"
#include "support/file.h"
#include "support/installation.h"
#include "support/text.h"
#include "support/tool.h"

#include <string.h>

// exp, log, sin, cos and pow as the hardware computes them.
#define MATHS_OBJECT "maths.o"

typedef struct {
  Arena *arena;
  const Simulation *simulation;
  const Interface *interface;
  const char *directory;
  OutputSet *outputs;
  StringVector units;    // the names of the preprocessed files
  StringVector included; // the testbench and all that it includes
  bool has_top;
} NativeBuild;

bool program_is_whole(const Program *program) {
  return !program->generated && strcmp(program->graph->interface->name, "main") == 0;
}

bool native_draws_inputs(const Simulation *simulation) {
  return !simulation->testbench && !program_is_whole(simulation->program);
}

bool native_watches(const Argument *argument) {
  return argument->kind == ARGUMENT_ARRAY &&
         (!argument->length || argument_is_queued(argument) || argument_is_on_master(argument));
}

static Command clang_command(Arena *arena) {
  Command command = {.package = "clang-19"};
  command_add(arena, &command, WEFT_LLVM_BINARIES "/clang", "-w", "-fsigned-char",
              "-ffp-contract=off", "-fno-builtin", DEEP_BRACES, "-isystem", include_directory,
              NULL);
  return command;
}

static CommandResult require_compiled(CommandResult result) {
  if (result.status == 0)
    return result;
  for (const char *line = result.errors; *line;) {
    size_t length = strcspn(line, "\n");
    if (line[0] != '.' || line[strspn(line, ".")] != ' ') // not from the list of includes
      fprintf(stderr, "%.*s\n", (int)length, line);
    line += length + (line[length] != '\0');
  }
  const char *advice = "";
  if (strstr(result.errors, "libclang_rt"))
    advice = "\ninstall the sanitizers: sudo apt-get install libclang-rt-19-dev";
  else if (strstr(result.errors, "undefined reference"))
    advice = "\nthe testbench needs a main function, and must #include the source to call a "
             "static one";
  fail_at(NOWHERE, "cannot compile the C to run it natively%s", advice);
}

static bool is_in_testbench(const NativeBuild *build, const char *path) {
  FOR_EACH (included, build->included)
    if (are_same_file(*included, path))
      return true;
  return false;
}

static FILE *begin_unit(NativeBuild *build, const char *name) {
  PUSH(build->arena, &build->units, name);
  return outputs_add(build->outputs, name);
}

static void add_llvm_unit(NativeBuild *build, const char *path, bool is_testbench) {
  Arena *arena = build->arena;
  const char *name = text_format(arena, "source%u.ll", build->units.count);
  build->has_top |= intercept_llvm_top(arena, begin_unit(build, name), path,
                                       build->simulation->program, is_testbench);
  if (is_testbench)
    PUSH(arena, &build->included, path);
}

static void add_unit(NativeBuild *build, const char *path, bool is_testbench) {
  if (is_llvm_file(path)) {
    add_llvm_unit(build, path, is_testbench);
    return;
  }
  Arena *arena = build->arena;
  Command command = clang_command(arena);
  FOR_EACH (flag, build->simulation->source->compiler_flags)
    command_add(arena, &command, *flag, NULL);
  command_add(arena, &command, "-E", "-H", "-x", "c", path, NULL);
  CommandResult result = require_compiled(command_run(arena, &command));
  const char *name = text_format(arena, "source%u.i", build->units.count);
  FILE *out = begin_unit(build, name);
  if (build->simulation->program->generated)
    fputs(result.output, out);
  else
    build->has_top |= intercept_top(arena, out, result.output, build->interface);
  if (is_testbench) {
    PUSH(arena, &build->included, path);
    add_listed_includes(arena, &build->included, result.errors);
  } else {
    fputs("#pragma weak main\n", out); // gives way to the testbench's
  }
}

static void add_sanitizers(Arena *arena, Command *command) {
  // Shifting into or out of the sign bit wraps, natively as in hardware.
  command_add(arena, command, "-gline-tables-only", "-fdebug-compilation-dir=.",
              "-fsanitize=address,undefined", "-fsanitize-recover=address",
              "-fno-sanitize=shift-base,function", "-fsanitize-coverage=bb,no-prune,trace-pc",
              NULL);
}

// With the sanitizers' marks, which the copies keep, but before their passes.
static void add_actors(NativeBuild *build, const GeneratedCode *code) {
  Arena *arena = build->arena;
  CommandResult *compiled = NEW_ARRAY(arena, CommandResult, code->files.count);
  for (uint32_t index = 0; index < code->files.count; index++) {
    Command command = clang_command(arena);
    add_sanitizers(arena, &command);
    FOR_EACH (flag, build->simulation->source->compiler_flags)
      command_add(arena, &command, *flag, NULL);
    command_add(arena, &command, "-femit-all-decls", "-fno-discard-value-names", "-Xclang",
                "-disable-llvm-passes", "-emit-llvm", "-c", "-o", "-", "-x", "c",
                code->files.items[index], NULL);
    compiled[index] = require_compiled(command_run(arena, &command));
  }
  write_native_actors(arena, begin_unit(build, "actors.ll"), code, compiled);
}

static void add_generated_code(NativeBuild *build, const GeneratedCode *code) {
  add_actors(build, code);
  build->has_top = write_native_network(build->arena, begin_unit(build, "network.c"), code,
                                        build->interface, build->simulation->testbench);
}

static void write_sources(NativeBuild *build) {
  const Simulation *simulation = build->simulation;
  build->outputs = outputs_begin(build->arena, build->directory);
  if (simulation->testbench)
    add_unit(build, simulation->testbench, true);
  if (simulation->program->generated)
    add_generated_code(build, simulation->program->generated);
  else
    FOR_EACH (file, simulation->source->files)
      if (!is_in_testbench(build, *file))
        add_unit(build, *file, false);
  if (!build->has_top)
    fail_at(build->interface->location,
            "cannot find the body of `%s` in the native build\n"
            "the testbench must not rename or hide it with a macro",
            build->interface->name);
  add_embedded_files(build->outputs, "hls/sim/runtime/*.o");
  add_embedded_files(build->outputs, MATHS_OBJECT);
  outputs_commit(build->outputs);
}

// It was compiled with weft, and is not instrumented.
static void add_runtime(const NativeBuild *build, Command *link) {
  static const char *const objects[] = {MATHS_OBJECT, "recorder.o", "watcher.o", "random_calls.o"};
  size_t count = COUNT_OF(objects) - !native_draws_inputs(build->simulation);
  for (size_t index = 0; index < count; index++)
    command_add(build->arena, link, objects[index], NULL);
}

static void add_instrumentation(const NativeBuild *build, Command *command) {
  Arena *arena = build->arena;
  add_sanitizers(arena, command);
  intercept_library(arena, command);
  // A testbench's uninitialised arrays then hold the same on every run.
  command_add(arena, command,
              native_draws_inputs(build->simulation) ? "-Wl,--wrap=main"
                                                     : "-ftrivial-auto-var-init=pattern",
              NULL);
  FOR_EACH (argument, build->interface->arguments)
    if (native_watches(argument) || (argument->kind == ARGUMENT_POINTER && argument->is_written &&
                                     interface_can_stall(build->interface)))
      command_add(arena, command, "-fsanitize-coverage=trace-loads,trace-stores", NULL);
}

const char *native_build(Arena *arena, const Simulation *simulation, const char *directory) {
  NativeBuild build = {.arena = arena,
                       .simulation = simulation,
                       .interface = simulation->program->graph->interface,
                       .directory = directory};
  if (simulation->testbench && program_is_whole(simulation->program))
    fail_usage("a testbench cannot call main\nleave out --testbench: the program runs once");
  write_sources(&build);
  Command command = clang_command(arena);
  command.directory = directory;
  if (program_find(arena, NULL, "ld.gold")) // which takes half the time
    command_add(arena, &command, "-fuse-ld=gold", NULL);
  add_instrumentation(&build, &command);
  FOR_EACH (unit, build.units)
    command_add(arena, &command, *unit, NULL);
  add_runtime(&build, &command);
  command_add(arena, &command, "-lm", "-o", "program", NULL);
  require_compiled(tool_run(arena, command, (const char *[]){"program", NULL}));
  return path_join(arena, directory, "program");
}
