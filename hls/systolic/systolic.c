#include "systolic/systolic.h"

#include "flow/budget.h"
#include "support/text.h"
#include "systolic/effort.h"
#include "systolic/localise.h"
#include "systolic/loops.h"
#include "systolic/nest.h"
#include "systolic/outcome.h"
#include "systolic/sure.h"

#include <math.h>

enum { LONGEST_ARGUMENT = 1 << 30 };

bool source_is_systolic(const Source *source, const Settings *settings) {
  return settings->style == STYLE_SYSTOLIC || is_sure_file(source->files.items[0]);
}

static System *read_system(Arena *arena, const Source *source, Program *program) {
  if (is_sure_file(source->files.items[0])) {
    SureBodies bodies = read_sure(arena, source, program);
    sure_compile_bodies(&bodies, source);
    return bodies.system;
  }
  *program = read_program(arena, source);
  return system_from_nests(arena, program->graph);
}

Program systolic_analyze(Arena *arena, const Source *source) {
  Program program = {0};
  System *system = read_system(arena, source, &program);
  effort_begin(EFFORT_LOCALISING, system->location);
  system_localise(arena, system);
  const SystolicWishes *wishes = &source->systolic;
  MappingRequest request = {source->schedule, wishes->projection, wishes->basis, wishes->rows,
                            wishes->columns};
  Systolic systolic = {.system = system, .mapping = map_system(arena, system, &request)};
  systolic.basis = change_basis(arena, system, &systolic.mapping);
  effort_end();
  program.systolic = arena_copy(arena, &systolic, 1, sizeof systolic);
  return program;
}

static SystolicArray build_array(Arena *arena, const Systolic *systolic, const Source *source,
                                 const Settings *settings) {
  if (settings->style != STYLE_SYSTOLIC)
    return (SystolicArray){.refusal = "--style asks for another kind of circuit"};
  static const uint32_t most_cells[] = {[GOAL_BALANCED] = 64, [GOAL_SPEED] = 256, [GOAL_AREA] = 4};
  double multipliers = budget_room(settings).dsp;
  return systolic_array_build(arena, systolic->system, &systolic->mapping,
                              (ArrayRequest){source->systolic.rows, source->systolic.columns,
                                             most_cells[settings->goal],
                                             isinf(multipliers) ? 0 : (uint32_t)multipliers});
}

static const char *find_oversized(Arena *arena, const System *system) {
  FOR_EACH (argument, system->interface->arguments)
    if (argument->length > LONGEST_ARGUMENT)
      return text_format(arena, "'%s' has more than the limit of %d elements", argument->name,
                         LONGEST_ARGUMENT);
  FOR_EACH (variable, system->variables) {
    if (variable->kind == VARIABLE_INPUT &&
        !system->interface->arguments.items[variable->argument].length)
      continue; // a pointer of C has no end
    Hull hull = system_hull(arena, system, variable->domain);
    for (uint32_t index = 0; index < hull.dimensions; index++)
      if (hull.least[index] < INT32_MIN || hull.least[index] + hull.extent[index] > INT32_MAX)
        return text_format(arena, "the indices of '%s' do not fit in 32 bits", variable->name);
  }
  return NULL;
}

// Generated loops access arrays in an order of their own, and whole.
static bool has_plain_ports(const Interface *interface) {
  FOR_EACH (argument, interface->arguments)
    if (argument_is_queued(argument) || argument_is_on_master(argument) || argument->is_volatile)
      return false;
  return !interface->source;
}

static const char *build_hardware(Arena *arena, Program *program, const Source *source,
                                  const Settings *settings) {
  Systolic *systolic = arena_copy(arena, program->systolic, 1, sizeof *systolic);
  const System *system = systolic->system;
  const char *excess = find_oversized(arena, system);
  if (excess)
    return excess;
  program->systolic = systolic;
  systolic->array = build_array(arena, systolic, source, settings);
  program->tasks = systolic->array.tasks;
  if (!program->tasks && source->systolic.rows)
    fail_at(system->location,
            "there is no array to fold: %s\nleave out --array, and the hardware is loops",
            systolic->array.refusal);
  if (program->graph && (program->tasks || !has_plain_ports(system->interface)))
    return NULL; // the graph of the C stays
  if (program->graph)
    graph_destroy(program->graph);
  program->graph = generate_loops(arena, system, &systolic->mapping, &excess);
  return excess;
}

const char *systolic_build(Arena *arena, Program *program, const Source *source,
                           const Settings *settings) {
  effort_begin(EFFORT_HARDWARE, program->systolic->system->location);
  const char *excess = build_hardware(arena, program, source, settings);
  effort_end();
  return excess;
}
