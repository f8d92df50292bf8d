#include "systolic/array.h"

#include "support/text.h"
#include "systolic/array_parts.h"

enum { MOST_STEPS = 1 << 30, MOST_BANK_WORDS = 1 << 22 };

// Feeders and drains go through an argument in an order of their own.
static const char *find_unfit_argument(Arena *arena, const Interface *interface) {
  if (interface->source)
    return "an argument is partitioned";
  if (interface->control != CONTROL_HANDSHAKE || interface->call_interval)
    return "its calls may overlap";
  FOR_EACH (argument, interface->arguments)
    if (argument->is_volatile || argument->kind == ARGUMENT_STREAM ||
        (argument->kind == ARGUMENT_ARRAY && !argument_ram_ports(argument)))
      return text_format(arena, "'%s' is not a plain RAM", argument->name);
  return NULL;
}

static const char *find_excess(Arena *arena, const Fold *fold) {
  if (fold->refusal)
    return fold->refusal;
  if (fold->cells[AXIS_ROW] * fold->cells[AXIS_COLUMN] > MOST_ARRAY_CELLS)
    return text_format(arena, "it would have more than %d cells", MOST_ARRAY_CELLS);
  return fold->steps > MOST_STEPS ? "it would take more than 2^30 steps" : NULL;
}

static void add_queue(ArrayParts *parts, uint32_t *queue, const Variable *variable,
                      const char *event, int64_t depth) {
  if (*queue == NO_QUEUE)
    *queue = tasks_add_tokens(parts->arena, parts->tasks,
                              text_format(parts->arena, "%s_%s", variable->name, event),
                              (uint64_t)depth);
}

// Returns whether they are of a size that can be built. No queue is ever full.
static bool plan_banks(ArrayParts *parts, const Traffic *traffic, Banks *banks) {
  const Variable *variable = traffic->variable;
  Handover *handover = &parts->handovers[variable->argument];
  if (variable->kind == VARIABLE_OUTPUT)
    add_queue(parts, &handover->computed, variable, "computed", parts->fold.phases);
  else if (fold_moves_in_phases(&parts->fold, traffic))
    add_queue(parts, &handover->streamed, variable, "streamed", parts->fold.phases);
  else
    add_queue(parts, &handover->fed, variable, "fed", 1);
  *banks = fold_banks(parts->arena, &parts->fold, traffic);
  return banks->length <= MOST_BANK_WORDS;
}

static bool plan_traffic(ArrayParts *parts) {
  const CellProgram *program = parts->program;
  uint32_t count = parts->tasks->interface->arguments.count + 1;
  parts->handovers = NEW_ARRAY(parts->arena, Handover, count);
  for (uint32_t index = 0; index < count; index++)
    parts->handovers[index] = (Handover){NO_QUEUE, NO_QUEUE, NO_QUEUE};
  parts->of_feed = NEW_ARRAY(parts->arena, Banks, program->feeds.count);
  parts->of_drain = NEW_ARRAY(parts->arena, Banks, program->drains.count);
  bool fits = true;
  for (uint32_t index = 0; index < program->feeds.count; index++)
    fits &= plan_banks(parts, &program->feeds.items[index], &parts->of_feed[index]);
  for (uint32_t index = 0; index < program->drains.count; index++)
    fits &= plan_banks(parts, &program->drains.items[index].traffic, &parts->of_drain[index]);
  return fits;
}

static SystolicArray describe(const ArrayParts *parts) {
  const Fold *fold = &parts->fold;
  SystolicArray array = {
      .tasks = parts->tasks, .steps = (uint64_t)fold->steps, .points = parts->program->points};
  for (uint32_t axis = 0; axis < MOST_ARRAY_AXES; axis++) {
    array.cells[axis] = (uint32_t)fold->cells[axis];
    array.tiles[axis] = (uint64_t)fold->tiles[axis];
    array.skews[axis] = (uint32_t)fold->skews[axis];
  }
  return array;
}

SystolicArray systolic_array_build(Arena *arena, const System *system, const Mapping *mapping,
                                   ArrayRequest request) {
  const char *refusal =
      mapping->place ? find_unfit_argument(arena, system->interface) : mapping->why_no_array;
  if (refusal)
    return (SystolicArray){.refusal = refusal};
  CellProgram program = cell_program_find(arena, system, mapping);
  if (program.refusal)
    return (SystolicArray){.refusal = program.refusal};
  ArrayParts parts = {arena, &program, fold_choose(&program, request),
                      .tasks = NEW(arena, TaskSystem)};
  refusal = find_excess(arena, &parts.fold);
  if (refusal)
    return (SystolicArray){.refusal = refusal};
  *parts.tasks = (TaskSystem){.interface = system->interface, .is_sized = true};
  if (!plan_traffic(&parts))
    return (SystolicArray){.refusal = "a bank would have more than 2^22 words"};
  add_cells(&parts);
  for (uint32_t index = 0; index <= system->interface->arguments.count; index++)
    add_mover(&parts, index);
  return describe(&parts);
}
