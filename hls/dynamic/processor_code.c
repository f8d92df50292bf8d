// Prints the steps that name one processor. Each test carries its odds, so that the flow knows what
// is likely and can give the processor's expected cycles.
#include "dynamic/processor_code.h"

#include "dynamic/odds.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>

enum { UNSIGNED_WIDTH = 32 };

typedef struct {
  Arena *arena;
  Glue *glue;
  const StepProgram *program;
  uint32_t processor;
  const char **procedure_names;
  Odds odds;
} Printer;

static void print_steps(const Printer *printer, Steps steps);

static bool is_own(const Printer *printer, ProcessorSet processors) {
  return processors & processor_bit(printer->processor);
}

static const char *queue_name(const Printer *printer, uint32_t queue) {
  return text_format(printer->arena, "weft_queue%u", queue);
}

static bool uses_queue(const Printer *printer, uint32_t queue) {
  return transfer_involves(&printer->program->transfers.items[queue], printer->processor);
}

static const char *queue_list(const Printer *printer, const Procedure *procedure,
                              const char *type) {
  StringVector names = {0};
  for (uint32_t queue = procedure->first_queue; queue < procedure->end_queue; queue++)
    if (uses_queue(printer, queue))
      PUSH(printer->arena, &names,
           text_format(printer->arena, "%s%s", type, queue_name(printer, queue)));
  return names.count || !*type ? text_join(printer->arena, names, ", ") : "void";
}

static ValueType control_type(const Printer *printer, const Step *step) {
  return cast_arc(printer->program->structure->cast, step->construct->control)->type.word;
}

// The bits of a word beyond the token's width may hold anything.
static const char *control_bits(const Printer *printer, const Step *step) {
  return text_format(printer->arena, "(%s & %#" PRIx64 "U)", step->code,
                     low_mask(control_type(printer, step).width));
}

// A negative count is zero.
static const char *control_count(const Printer *printer, const Step *step) {
  ValueType type = control_type(printer, step);
  const char *bits = control_bits(printer, step);
  return type.is_signed
             ? text_format(printer->arena, "(%s >> %u ? 0 : %s)", bits, type.width - 1, bits)
             : bits;
}

static const char *with_chance(const Printer *printer, const char *test, double chance) {
  return text_format(printer->arena, "__builtin_expect_with_probability(%s, 1, %.17g)", test,
                     fmin(1, fmax(0, chance)));
}

static void print_block(const Printer *printer, const Step *step, const char *head, Steps body) {
  glue_line(printer->glue, step->location, "%s {", head);
  print_steps(printer, body);
  glue_line(printer->glue, step->location, "}");
}

// The first test stands apart, since its odds are not those of the later ones.
static void print_for(const Printer *printer, const Step *step) {
  const Distribution *counts = &step->construct->distribution;
  double entries = distribution_chance_above(counts, 0);
  double rounds = distribution_mean_groups(counts, 0, step->count);
  ValueType type = control_type(printer, step);
  const char *test =
      text_format(printer->arena, "%s < %s", step->counter, control_count(printer, step));
  glue_line(printer->glue, step->location, "unsigned %s%s = 0; if (%s) do {",
            type.width - type.is_signed < UNSIGNED_WIDTH ? "" : "long long ", step->counter,
            with_chance(printer, test, entries));
  print_steps(printer, step->bodies.items[0]);
  glue_line(printer->glue, step->location, "%s += %" PRIu64 "; } while (%s);", step->counter,
            step->count, with_chance(printer, test, rounds > 0 ? 1 - (entries / rounds) : 0));
}

static void print_turn(const Printer *printer, const Step *step) {
  const Distribution *counts = &step->construct->distribution;
  double rounds = distribution_mean_groups(counts, 0, step->count);
  const char *test = text_format(printer->arena, "%s + %u < %s", step->counter, step->index,
                                 control_count(printer, step));
  double chance =
      rounds > 0 ? distribution_mean_groups(counts, step->index, step->count) / rounds : 0;
  print_block(printer, step,
              text_format(printer->arena, "if (%s)", with_chance(printer, test, chance)),
              step->bodies.items[0]);
}

// Any value that names no other branch takes the last.
static void print_case(const Printer *printer, const Step *step) {
  Odds odds = step->construct->recurs ? printer->odds : (Odds){.inner = 1};
  double left = odds.inner + odds.leaf;
  for (uint32_t branch = 0; branch < step->bodies.count; branch++) {
    Printer inner = *printer;
    inner.odds = odds_within(printer->program->structure, step->construct, branch, odds);
    double runs = inner.odds.inner + inner.odds.leaf;
    const char *test = with_chance(
        printer, text_format(printer->arena, "%s == %u", control_bits(printer, step), branch),
        left > 0 ? runs / left : 0);
    left -= runs;
    print_block(&inner, step,
                branch + 1 == step->bodies.count
                    ? "else"
                    : text_format(printer->arena, "%sif (%s)", branch ? "else " : "", test),
                step->bodies.items[branch]);
  }
}

static void print_do_while(const Printer *printer, const Step *step) {
  const char *test = text_format(printer->arena, "%s %s 0", control_bits(printer, step),
                                 step->construct->repeats_on ? "!=" : "==");
  glue_line(printer->glue, step->location, "for (;;) {");
  print_steps(printer, step->bodies.items[0]);
  glue_line(
      printer->glue, step->location, "if (!%s) break;",
      with_chance(printer, test, 1 - (1 / distribution_mean(&step->construct->distribution))));
  print_steps(printer, step->bodies.items[1]);
  glue_line(printer->glue, step->location, "}");
}

static void print_step(const Printer *printer, const Step *step) {
  Printer inner = *printer;
  switch (step->kind) {
  case STEP_WORK:
    if (step->code)
      glue_line(printer->glue, step->location, "%s", step->code);
    break;
  case STEP_SEND:
  case STEP_RECEIVE:
    glue_line(printer->glue, step->location, "%s",
              move_words(printer->arena, printer->glue, queue_name(printer, step->index),
                         step->kind == STEP_SEND, step->code,
                         printer->program->transfers.items[step->index].words));
    break;
  case STEP_REPEAT:
    print_block(printer, step,
                text_format(printer->arena, "for (int %s = 0; %s < %" PRIu64 "; %s++)",
                            step->counter, step->counter, step->count, step->counter),
                step->bodies.items[0]);
    break;
  case STEP_FOR:
    print_for(printer, step);
    break;
  case STEP_TURN:
    print_turn(printer, step);
    break;
  case STEP_CASE:
    print_case(printer, step);
    break;
  case STEP_DO_WHILE:
    print_do_while(printer, step);
    break;
  case STEP_CALL:
    glue_line(printer->glue, step->location, "%s(%s);", printer->procedure_names[step->index],
              queue_list(printer, printer->program->procedures.items[step->index], ""));
    break;
  case STEP_DEPTH:
  case STEP_DEEPER:
    inner.odds = odds_at_level(step->construct, step->index);
    print_steps(&inner, step->bodies.items[0]);
    break;
  }
}

static void print_steps(const Printer *printer, Steps steps) {
  FOR_EACH (step, steps)
    if (is_own(printer, step->processors))
      print_step(printer, step);
}

static void print_procedure(const Printer *printer, const Procedure *procedure, Location location) {
  FOR_EACH (entry, procedure->variables) {
    const Variable *variable = *entry;
    bool is_static = !procedure->recursion && !glue_fits_stack(variable->type, variable->words);
    if (is_own(printer, variable->users))
      glue_declare_array(printer->glue, location, variable->name, variable->type, variable->words,
                         is_static);
  }
  print_steps(printer, procedure->steps);
}

// A procedure calls only itself and later ones.
static void print_recursions(Printer *printer) {
  glue_outside(printer->glue, true);
  for (uint32_t index = printer->program->procedures.count; --index;) {
    const Procedure *procedure = printer->program->procedures.items[index];
    const Construct *recursion = procedure->recursion;
    if (!is_own(printer, procedure->processors))
      continue;
    printer->procedure_names[index] = glue_name(printer->glue, recursion->name);
    printer->odds = odds_from_level(recursion, procedure->levels_above);
    glue_line(printer->glue, recursion->location, "static void %s(%s) {",
              printer->procedure_names[index], queue_list(printer, procedure, "void *"));
    print_procedure(printer, procedure, recursion->location);
    glue_line(printer->glue, recursion->location, "}");
  }
  glue_outside(printer->glue, false);
}

static void add_streams(const Printer *printer, Interface *interface) {
  const Network *network = printer->program->structure->cast->network;
  for (ActorId id = 0; id < network->actors.count; id++) {
    const Actor *actor = &network->actors.items[id];
    if (!actor_is_boundary(actor) || printer->program->stream_processors[id] != printer->processor)
      continue;
    bool is_output = actor->kind == ACTOR_OUTPUT;
    TokenType type =
        network->arcs.items[(is_output ? actor->inputs : actor->outputs).items[0]].type;
    glue_line(printer->glue, actor->location, "void *%s = %s;", stream_name(printer->arena, id),
              glue_stream(printer->glue, actor->name, type, is_output, actor->location));
  }
  for (uint32_t queue = 0; queue < printer->program->transfers.count; queue++) {
    const Transfer *transfer = &printer->program->transfers.items[queue];
    if (!uses_queue(printer, queue))
      continue;
    glue_line(printer->glue, transfer->location, "void *%s = %s;", queue_name(printer, queue),
              glue_stream(printer->glue, transfer->name, transfer->type,
                          transfer->sender == printer->processor, transfer->location));
    LAST(interface->arguments).keeps_order = true;
  }
}

void write_statics(Glue *glue, const StepProgram *program) {
  glue_outside(glue, true);
  FOR_EACH (declaration, program->statics)
    glue_line(glue, program->structure->cast->network->location, "%s", *declaration);
  glue_outside(glue, false);
}

Interface *write_processor_code(Arena *arena, Glue *glue, const StepProgram *program,
                                uint32_t processor, const char *name) {
  Location location = program->structure->cast->network->location;
  Printer printer = {arena, glue, program, processor,
                     .procedure_names = NEW_ARRAY(arena, const char *, program->procedures.count)};
  print_recursions(&printer);
  Interface *interface = glue_function(glue, name, location);
  add_streams(&printer, interface);
  print_procedure(&printer, program->procedures.items[0], location);
  return interface;
}
