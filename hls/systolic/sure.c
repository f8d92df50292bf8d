#include "systolic/sure.h"

#include "front/generated_code.h"
#include "support/file.h"
#include "systolic/effort.h"
#include "systolic/sure_syntax.h"

// Inputs and outputs in the order of their declarations, as the arguments of a C function.
static Interface *make_interface(Arena *arena, const Source *source, SureFile *file,
                                 const System *system) {
  Interface *interface = NEW(arena, Interface);
  interface->name = source->top ? source->top : path_stem(arena, file->location.file);
  interface->location = file->location;
  bool has_output = false;
  FOR_EACH (declaration, file->declarations) {
    if (declaration->kind == VARIABLE_LOCAL)
      continue;
    bool is_output = declaration->kind == VARIABLE_OUTPUT, is_array = declaration->indices.count;
    has_output |= is_output;
    declaration->argument = interface->arguments.count;
    PUSH(arena, &interface->arguments,
         (Argument){.name = declaration->name,
                    .kind = is_array    ? ARGUMENT_ARRAY
                            : is_output ? ARGUMENT_POINTER
                                        : ARGUMENT_SCALAR,
                    .type = declaration->type,
                    .length = is_array ? system_hull(arena, system, declaration->domain).size : 0,
                    .is_read = is_array || !is_output,
                    .is_written = is_output,
                    .location = declaration->location});
  }
  if (!has_output)
    fail_at(file->location,
            "these equations have no output\ndeclare one, as in `output int y[N];`");
  interface_name_ports(arena, interface);
  return interface;
}

SureBodies read_sure(Arena *arena, const Source *source, Program *program) {
  if (source->files.count > 1)
    fail_usage("a system of equations is one file\nleave out %s", source->files.items[1]);
  SureFile file = sure_parse(arena, source);
  System *system = NEW(arena, System);
  *system = (System){.isl = effort_context(), .location = file.location};
  effort_begin(EFFORT_EQUATIONS, file.location);
  sure_check(arena, &file, system);
  system->interface = make_interface(arena, source, &file, system);
  SureBodies bodies = sure_lower(arena, &file, system);
  GeneratedCode code = {.text = sure_reference(arena, &file, system), .top = SURE_REFERENCE};
  *program = (Program){.language = LANGUAGE_C,
                       .symbol = code.top,
                       .generated = arena_copy(arena, &code, 1, sizeof code)};
  return bodies;
}
