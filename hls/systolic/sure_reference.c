// The C that `weft sim` runs. It follows the trees as they were written, so that it also checks
// how they are cut into cases, serialised and localised. A point is visited twice on an explicit
// stack: once to ask for the points that it reads, and once to compute it.
#include "front/generated_code.h"
#include "support/text.h"
#include "systolic/sure_terms.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  Arena *arena;
  const SureFile *file;
  const System *system;
  FILE *out;
} Writer;

static const char *const runtime =
    "void *calloc(__SIZE_TYPE__, __SIZE_TYPE__), *realloc(void *, __SIZE_TYPE__), free(void *);\n"
    "typedef struct { void (*visit)(long, _Bool); char *is_known; long at; _Bool has_asked; } "
    "Demand;\n"
    "static Demand *demands;\n"
    "static long demand_count, demand_room;\n"
    "static void ask(void (*visit)(long, _Bool), char *is_known, long at) {\n"
    "  if (is_known[at]) return;\n"
    "  if (demand_count == demand_room)\n"
    "    demands = realloc(demands, (demand_room = 2 * demand_room + 64) * sizeof *demands);\n"
    "  demands[demand_count++] = (Demand){visit, is_known + at, at, 0};\n"
    "}\n"
    "static void answer(void) {\n"
    "  while (demand_count) {\n"
    "    Demand top = demands[demand_count - 1];\n"
    "    demands[demand_count - 1].has_asked = 1;\n"
    "    demand_count -= *top.is_known || top.has_asked;\n"
    "    if (!*top.is_known) top.visit(top.at, top.has_asked);\n"
    "    *top.is_known |= top.has_asked;\n"
    "  }\n"
    "}\n";

static const SureVariable *declaration_at(const Writer *writer, uint32_t number) {
  return &writer->file->declarations.items[number];
}

static const char *spell(void *context, const Term *term);

static const char *c_text(Writer *writer, const Term *term) {
  return term ? term_c_text(writer->arena, term, spell, writer) : "1";
}

// A call of `at` or `has` for the variable that is read.
static const char *locate(Writer *writer, const char *function, const Term *read) {
  StringVector subscripts = {0};
  FOR_EACH (operand, read->operands)
    PUSH(writer->arena, &subscripts, c_text(writer, *operand));
  return text_format(writer->arena, "%s%u(%s)", function, read->number,
                     text_join(writer->arena, subscripts, ", "));
}

static const char *reduction_loop(Writer *writer, const Term *term) {
  Hull hull = system_hull(writer->arena, writer->system, term->points);
  uint32_t index = term->number;
  return text_format(writer->arena, "for (int i%u = %" PRId64 "; i%u < %" PRId64 "; i%u++) if (%s)",
                     index, hull.least[index], index, hull.least[index] + hull.extent[index], index,
                     c_text(writer, term->operands.items[0]));
}

static const char *spell(void *context, const Term *term) {
  Writer *writer = context;
  Arena *arena = writer->arena;
  if (term->kind == TERM_READ)
    return text_format(arena, "values%u[%s]", term->number, locate(writer, "at", term));
  const Term *first = term->operands.items[0];
  const char *last = c_text(writer, LAST(term->operands)), *type = c_type(arena, term->type);
  if (term->kind == TERM_ELSE)
    return text_format(arena, "(%s ? %s : %s)", locate(writer, "has", first), c_text(writer, first),
                       last);
  return text_format(arena,
                     "({ %s so_far = %s; _Bool has_begun = 0; %s { %s next = %s; so_far = "
                     "has_begun ? %s : next; has_begun = 1; } so_far; })",
                     type, reduction_c_identity(arena, term), reduction_loop(writer, term), type,
                     last, reduction_c_step(arena, term, "so_far", "next"));
}

// Statements that ask for the points that a term reads.
static const char *demands_of(Writer *writer, const Term *term) {
  Arena *arena = writer->arena;
  if (term->kind == TERM_READ)
    return declaration_at(writer, term->number)->kind == VARIABLE_INPUT
               ? ""
               : text_format(arena, "ask(visit%u, is_known%u, %s); ", term->number, term->number,
                             locate(writer, "at", term));
  StringVector parts = {0};
  FOR_EACH (operand, term->operands)
    PUSH(arena, &parts, demands_of(writer, *operand));
  const char *all = text_join(arena, parts, "");
  if (parts.count && term->kind == TERM_ELSE)
    return text_format(arena, "if (%s) { %s} else { %s} ",
                       locate(writer, "has", term->operands.items[0]), parts.items[0], LAST(parts));
  return *all && term->kind == TERM_REDUCTION
             ? text_format(arena, "%s { %s} ", reduction_loop(writer, term), all)
             : all;
}

static const char *index_list(Arena *arena, const char *type, uint32_t count) {
  StringVector indices = {0};
  while (indices.count < count)
    PUSH(arena, &indices, text_format(arena, "%si%u", type, indices.count));
  return text_join(arena, indices, ", ");
}

static void write_variable(Writer *writer, uint32_t number, Hull hull) {
  Arena *arena = writer->arena;
  const SureVariable *declaration = declaration_at(writer, number);
  const char *indices = hull.dimensions ? index_list(arena, "long ", hull.dimensions) : "void",
             *at = "0";
  for (uint32_t index = 0; index < hull.dimensions; index++)
    at = text_format(arena, "(%s * %" PRId64 " + (i%u - %" PRId64 "))", at, hull.extent[index],
                     index, hull.least[index]);
  fprintf(writer->out,
          "static %s *values%u;\nstatic char *is_known%u;\nstatic void visit%u(long, _Bool);\n",
          c_type(arena, declaration->type), number, number, number);
  fprintf(writer->out, "static long at%u(%s) { return %s; }\n", number, indices, at);
  fprintf(writer->out, "static _Bool has%u(%s) { return %s; }\n", number, indices,
          c_text(writer, declaration->condition));
}

// A point of the hull that lies outside the domain is left alone.
static void write_visit(Writer *writer, uint32_t number, Hull hull) {
  FILE *out = writer->out;
  fprintf(out, "static void visit%u(long at, _Bool has_asked) {\n  long rest = at;\n", number);
  for (uint32_t index = hull.dimensions; index-- > 0;)
    fprintf(out, "  int i%u = rest %% %" PRId64 " + %" PRId64 "; rest /= %" PRId64 ";\n", index,
            hull.extent[index], hull.least[index], hull.extent[index]);
  fprintf(out, "  if (!has%u(%s)) return;\n", number,
          index_list(writer->arena, "", hull.dimensions));
  FOR_EACH (definition, writer->file->definitions)
    if (definition->declaration == number)
      fprintf(out, "%s  if (%s) { if (has_asked) values%u[at] = %s; else { %s} }\n",
              line_marker(writer->arena, definition->location),
              c_text(writer, definition->condition), number, c_text(writer, definition->value),
              demands_of(writer, definition->value));
  fputs("}\n", out);
}

static void write_header(const Writer *writer) {
  Arena *arena = writer->arena;
  StringVector parameters = {0};
  FOR_EACH (argument, writer->system->interface->arguments)
    PUSH(arena, &parameters,
         text_format(arena, "%s %s%s", c_type(arena, argument->type),
                     argument->kind == ARGUMENT_SCALAR ? "" : "*",
                     generated_parameter(arena, parameters.count)));
  fprintf(writer->out, "%svoid " SURE_REFERENCE "(%s) {\n",
          line_marker(arena, writer->file->location), text_join(arena, parameters, ", "));
}

static void write_top(const Writer *writer, const Hull *hulls) {
  FILE *out = writer->out;
  uint32_t count = writer->file->declarations.count;
  write_header(writer);
  for (uint32_t number = 0; number < count; number++) {
    const SureVariable *declaration = declaration_at(writer, number);
    bool is_input = declaration->kind == VARIABLE_INPUT;
    if (declaration->kind == VARIABLE_LOCAL)
      fprintf(out, "  values%u = calloc(%" PRIu64 "u, %u);\n", number, hulls[number].size,
              declaration->type.size);
    else
      fprintf(out, "  values%u = %s%s;\n", number,
              is_input && !declaration->indices.count ? "&" : "",
              generated_parameter(writer->arena, declaration->argument));
    if (!is_input)
      fprintf(out, "  is_known%u = calloc(%" PRIu64 "u, 1);\n", number, hulls[number].size);
  }
  for (uint32_t number = 0; number < count; number++)
    if (declaration_at(writer, number)->kind == VARIABLE_OUTPUT)
      fprintf(out,
              "  for (long at = 0; at < %" PRIu64
              "; at++) { ask(visit%u, is_known%u, at); answer(); }\n",
              hulls[number].size, number, number);
  for (uint32_t number = 0; number < count; number++) {
    fprintf(out, "  free(is_known%u);\n", number);
    if (declaration_at(writer, number)->kind == VARIABLE_LOCAL)
      fprintf(out, "  free(values%u);\n", number);
  }
  fputs("}\n", out);
}

const char *sure_reference(Arena *arena, const SureFile *file, const System *system) {
  char *buffer;
  size_t size;
  Writer writer = {arena, file, system, open_memstream(&buffer, &size)};
  ASSERT(writer.out);
  fprintf(writer.out, "%s%s", c_preamble(), runtime);
  Hull *hulls = NEW_ARRAY(arena, Hull, file->declarations.count);
  for (uint32_t number = 0; number < file->declarations.count; number++) {
    hulls[number] = system_hull(arena, system, declaration_at(&writer, number)->domain);
    write_variable(&writer, number, hulls[number]);
  }
  for (uint32_t number = 0; number < file->declarations.count; number++)
    if (declaration_at(&writer, number)->kind != VARIABLE_INPUT)
      write_visit(&writer, number, hulls[number]);
  write_top(&writer, hulls);
  fclose(writer.out);
  const char *text = text_copy(arena, buffer, size);
  free(buffer);
  return text;
}
