// Rewrites the equations in the coordinates of time and space, for people to read.
#include "systolic/mapping_basis.h"

#include "support/text.h"
#include "systolic/mapping_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <isl/local_space.h>
#include <isl/space.h>
#include <isl/val.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NODES_SPELLED = 64, LONGEST_BODY = 200 };

typedef struct {
  isl_multi_aff *forward;
  isl_multi_aff *backward; // its coefficients may be fractions
  StringVector names;
} Basis;

typedef struct {
  Arena *arena;
  const System *system;
  Basis *bases; // by variable
} Speller;

// A function of the old indices, and the same as a function of the new coordinates.
typedef struct {
  isl_aff *before, *after;
} Identity;

static isl_aff *coordinate(isl_space *space, uint32_t position) {
  return isl_aff_var_on_domain(isl_local_space_from_space(space), isl_dim_set, position);
}

static void subtract_multiple(Identity *from, Identity pivot, uint32_t index) {
  isl_val *factor = isl_aff_get_coefficient_val(from->before, isl_dim_in, (int)index);
  from->before = isl_aff_sub(from->before,
                             isl_aff_scale_val(isl_aff_copy(pivot.before), isl_val_copy(factor)));
  from->after = isl_aff_sub(from->after, isl_aff_scale_val(isl_aff_copy(pivot.after), factor));
}

// A step of Gauss-Jordan elimination, with a pivot for each index so far. It takes the row, and
// says whether that gave a new pivot.
static bool add_row(Identity *pivots, uint32_t count, Identity row) {
  for (uint32_t index = 0; index < count; index++)
    if (pivots[index].before)
      subtract_multiple(&row, pivots[index], index);
  for (uint32_t index = 0; index < count; index++) {
    if (!isl_aff_involves_dims(row.before, isl_dim_in, index, 1))
      continue;
    isl_val *factor = isl_val_inv(isl_aff_get_coefficient_val(row.before, isl_dim_in, (int)index));
    row.before = isl_aff_scale_val(row.before, isl_val_copy(factor));
    row.after = isl_aff_scale_val(row.after, factor);
    for (uint32_t other = 0; other < count; other++)
      if (pivots[other].before)
        subtract_multiple(&pivots[other], row, index);
    pivots[index] = row;
    return true;
  }
  isl_aff_free(row.before);
  isl_aff_free(row.after);
  return false;
}

// Takes a pivot, whose index is now alone beside the parameters, and gives that index's value.
static isl_aff *solved(Identity pivot) {
  isl_aff *value =
      isl_aff_add_constant_val(pivot.after, isl_val_neg(isl_aff_get_constant_val(pivot.before)));
  for (int index = 0; index < isl_aff_dim(value, isl_dim_param); index++) {
    isl_aff *parameter = isl_aff_var_on_domain(isl_aff_get_domain_local_space(value), isl_dim_param,
                                               (unsigned)index);
    value = isl_aff_sub(
        value, isl_aff_scale_val(parameter,
                                 isl_aff_get_coefficient_val(pivot.before, isl_dim_param, index)));
  }
  isl_aff_free(pivot.before);
  return value;
}

// Extends the basis by indices until it tells all points apart, and inverts it.
static void complete_basis(Arena *arena, const System *system, VariableId variable, Basis *basis) {
  uint32_t count = index_count(system, variable), given = basis->names.count;
  isl_space *old_space = variable_space(system, variable);
  isl_space *wide = isl_space_add_dims(
      isl_space_set_from_params(isl_set_get_space(system->context)), isl_dim_set, given + count);
  Identity *pivots = NEW_ARRAY(arena, Identity, count + 1);
  for (uint32_t row = 0; row < given; row++)
    add_row(pivots, count,
            (Identity){isl_multi_aff_get_at(basis->forward, (int)row),
                       coordinate(isl_space_copy(wide), row)});
  for (uint32_t index = count; index--;) {
    if (!add_row(pivots, count,
                 (Identity){coordinate(isl_space_copy(old_space), index),
                            coordinate(isl_space_copy(wide), basis->names.count)}))
      continue;
    basis->forward = isl_multi_aff_flat_range_product(
        basis->forward, isl_multi_aff_from_aff(coordinate(isl_space_copy(old_space), index)));
    PUSH(arena, &basis->names, system->variables.items[variable].indices.items[index]);
  }
  basis->backward = isl_multi_aff_zero(isl_space_map_from_domain_and_range(wide, old_space));
  for (uint32_t index = 0; index < count; index++)
    basis->backward = isl_multi_aff_set_at(basis->backward, (int)index, solved(pivots[index]));
  basis->backward = isl_multi_aff_drop_dims(basis->backward, isl_dim_in, basis->names.count,
                                            given + count - basis->names.count);
}

// One that no parameter, variable or index has.
static const char *fresh_name(Arena *arena, const System *system, const char *name) {
  for (;; name = text_format(arena, "%s_", name)) {
    bool is_taken = isl_set_find_dim_by_name(system->context, isl_dim_param, name) >= 0;
    FOR_EACH (variable, system->variables) {
      is_taken |= strcmp(variable->name, name) == 0;
      FOR_EACH (index, variable->indices)
        is_taken |= strcmp(*index, name) == 0;
    }
    if (!is_taken)
      return name;
  }
}

static Basis basis_of(Arena *arena, const System *system, const Mapping *mapping,
                      VariableId variable) {
  if (!variable_is_local(system, variable)) {
    isl_multi_aff *same = isl_multi_aff_identity_on_domain_space(variable_space(system, variable));
    return (Basis){isl_multi_aff_copy(same), same, system->variables.items[variable].indices};
  }
  Basis basis = {.forward = isl_multi_aff_copy(mapping->time[variable])};
  int dimensions = isl_multi_aff_size(basis.forward);
  for (int dimension = 1; dimension <= dimensions; dimension++)
    PUSH(arena, &basis.names,
         fresh_name(arena, system, dimensions == 1 ? "t" : text_format(arena, "t%d", dimension)));
  if (mapping->place) {
    basis.forward = isl_multi_aff_flat_range_product(basis.forward,
                                                     isl_multi_aff_copy(mapping->place[variable]));
    for (uint32_t axis = 0; axis < mapping->allocation.axis_count; axis++)
      PUSH(arena, &basis.names, fresh_name(arena, system, axis ? "q" : "p"));
  }
  complete_basis(arena, system, variable, &basis);
  return basis;
}

// Takes the point, which is a function of the reader's old indices.
static const char *reference_text(const Speller *speller, VariableId reader, VariableId read,
                                  isl_multi_aff *point) {
  const Basis *own = &speller->bases[reader];
  point = isl_multi_aff_pullback_multi_aff(isl_multi_aff_copy(speller->bases[read].forward), point);
  point = isl_multi_aff_pullback_multi_aff(point, isl_multi_aff_copy(own->backward));
  const char *subscripts = functions_text(speller->arena, point, own->names);
  isl_multi_aff_free(point);
  return subscripted(speller->arena, speller->system->variables.items[read].name, subscripts);
}

// Rewrites "[a, b]" or "[a][b]" after the name of `read`, and moves past it. NULL if it cannot.
static const char *rewrite_reference(const Speller *speller, VariableId reader, VariableId read,
                                     const char **text) {
  const System *system = speller->system;
  Forms subscripts = {0};
  for (; **text == '['; ++*text) {
    ++*text;
    Forms some = read_forms(speller->arena, system, reader, text);
    if (!some.count || **text != ']')
      return NULL;
    FOR_EACH (form, some)
      PUSH(speller->arena, &subscripts, *form);
  }
  if (subscripts.count != index_count(system, read))
    return NULL;
  isl_multi_aff *point = isl_multi_aff_zero(isl_space_map_from_domain_and_range(
      variable_space(system, reader), variable_space(system, read)));
  for (uint32_t index = 0; index < subscripts.count; index++)
    point = isl_multi_aff_set_at(point, (int)index,
                                 form_function(system, reader, subscripts.items[index]));
  return reference_text(speller, reader, read, point);
}

// An index becomes its value in the new coordinates, and any other word stays.
static const char *rewrite_word(const Speller *speller, VariableId reader, const char *word) {
  StringVector indices = speller->system->variables.items[reader].indices;
  for (uint32_t index = 0; index < indices.count; index++) {
    if (strcmp(indices.items[index], word) != 0)
      continue;
    isl_aff *value = isl_multi_aff_get_at(speller->bases[reader].backward, (int)index);
    const char *text = function_text(speller->arena, value, speller->bases[reader].names);
    isl_aff_free(value);
    return text[name_length(text)] ? text_format(speller->arena, "(%s)", text) : text;
  }
  return word;
}

// Past the alternative of an `else`, or NULL where its end is not plain.
static const char *skip_alternative(const char *at) {
  for (int depth = 0; *at && (depth || !strchr("),", *at)); at++) {
    if (!depth && *at == ':')
      return NULL;
    depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
  }
  return at;
}

// What stands for a reference that ends at `*text`. The equation is one case of those that were
// written together, so it has made its choice at each `else`. NULL if it makes no such read.
static const char *resolve_reference(const char *reference, StringVector reads, bool *is_mentioned,
                                     const char **text) {
  bool is_read = false;
  for (uint32_t index = 0; index < reads.count; index++)
    if (strcmp(reads.items[index], reference) == 0)
      is_read = is_mentioned[index] = true;
  const char *next = *text + strspn(*text, " ");
  size_t length = name_length(next);
  if (length != strlen("else") || strncmp(next, "else", length) != 0)
    return is_read ? reference : NULL;
  *text = is_read ? skip_alternative(next) : next + length + strspn(next + length, " ");
  if (!*text)
    return NULL;
  return is_read ? reference : "";
}

// The equation's own text with its references rewritten; NULL unless they are just its reads.
static const char *rewrite_text(const Speller *speller, const Equation *equation,
                                StringVector reads) {
  const System *system = speller->system;
  StringVector pieces = {0};
  bool *is_mentioned = NEW_ARRAY(speller->arena, bool, reads.count + 1);
  for (const char *at = equation->text; *at;) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
      length++;
    const char *piece = text_copy(speller->arena, at, length ? length : 1);
    VariableId read = variable_named(system, at, length);
    at += length ? length : 1;
    if (read == system->variables.count)
      piece = rewrite_word(speller, equation->variable, piece);
    else
      piece = rewrite_reference(speller, equation->variable, read, &at);
    if (piece && read < system->variables.count)
      piece = resolve_reference(piece, reads, is_mentioned, &at);
    if (!piece)
      return NULL;
    PUSH(speller->arena, &pieces, piece);
  }
  return memchr(is_mentioned, false, reads.count) ? NULL : text_join(speller->arena, pieces, "");
}

static const char *as_operand(Arena *arena, const char *text, bool is_compound) {
  return is_compound ? text_format(arena, "(%s)", text) : text;
}

// A body of a few integer operators, with its conversions left out; else NULL.
static const char *body_text(Arena *arena, const Graph *body, StringVector reads) {
  if (body->blocks.count != 1 || body->nodes.count > MOST_NODES_SPELLED)
    return NULL;
  const char **texts = NEW_ARRAY(arena, const char *, body->nodes.count);
  bool *is_compound = NEW_ARRAY(arena, bool, body->nodes.count);
  for (NodeId id = 1; id < body->nodes.count; id++) {
    const Node *node = graph_node(body, id);
    const char *symbol = opcode_traits[node->opcode].verilog;
    NodeId first = node->operand_count ? node->operands[0] : NO_NODE;
    NodeId last = node->operand_count ? node->operands[node->operand_count - 1] : NO_NODE;
    if (node->opcode == OP_RETURN)
      return texts[last];
    if (node->opcode == OP_INPUT && node->attribute < reads.count) {
      texts[id] = reads.items[node->attribute];
    } else if (node->opcode == OP_CONSTANT && node->width <= 64) {
      uint32_t unused = node->width > 1 ? 64 - node->width : 0;
      texts[id] = text_format(arena, "%" PRId64, (int64_t)(node->words[0] << unused) >> unused);
    } else if (node->opcode == OP_ZERO_EXTEND || node->opcode == OP_SIGN_EXTEND ||
               (node->opcode == OP_SLICE && !node->attribute && node->width % 8 == 0)) {
      texts[id] = texts[first];
      is_compound[id] = is_compound[first];
    } else if (symbol && node->operand_count == 2 && texts[first] && texts[last] &&
               strlen(texts[first]) + strlen(texts[last]) < LONGEST_BODY) {
      texts[id] =
          text_format(arena, "%s %.2s %s", as_operand(arena, texts[first], is_compound[first]),
                      symbol, as_operand(arena, texts[last], is_compound[last]));
      is_compound[id] = true;
    }
  }
  return NULL;
}

static const char *right_side(const Speller *speller, const Equation *equation) {
  Arena *arena = speller->arena;
  StringVector reads = {0};
  FOR_EACH (read, equation->reads)
    PUSH(arena, &reads,
         reference_text(speller, equation->variable, read->variable,
                        isl_multi_aff_copy(read->point)));
  if (!equation->body)
    return text_join(arena, reads, "");
  const char *text = equation->text ? rewrite_text(speller, equation, reads) : NULL;
  if (!text)
    text = body_text(arena, equation->body, reads);
  return text ? text : text_format(arena, "f(%s)", text_join(arena, reads, ", "));
}

static const char *domain_text(const Speller *speller, const Equation *equation) {
  const System *system = speller->system;
  const Basis *basis = &speller->bases[equation->variable];
  isl_set *points = isl_set_apply(isl_set_copy(equation->domain),
                                  isl_map_from_multi_aff(isl_multi_aff_copy(basis->forward)));
  points = isl_set_coalesce(isl_set_gist_params(points, isl_set_copy(system->context)));
  // As parameters, the coordinates have all their conditions after the colon.
  for (uint32_t index = 0; index < basis->names.count; index++)
    points = isl_set_set_dim_name(points, isl_dim_set, index, basis->names.items[index]);
  points = isl_set_params(isl_set_move_dims(points, isl_dim_param,
                                            (unsigned)isl_set_dim(points, isl_dim_param),
                                            isl_dim_set, 0, basis->names.count));
  char *whole = isl_set_to_str(points);
  const char *start = strchr(whole, ':') + 1, *end = strrchr(whole, '}');
  start += strspn(start, " ");
  const char *text = text_copy(speller->arena, start, start < end ? (size_t)(end - start - 1) : 0);
  free(whole);
  isl_set_free(points);
  return text;
}

static EquationText equation_text(const Speller *speller, const Equation *equation) {
  Arena *arena = speller->arena;
  const char *left = subscripted(arena, speller->system->variables.items[equation->variable].name,
                                 text_join(arena, speller->bases[equation->variable].names, ", "));
  return (EquationText){text_format(arena, "%s = %s", left, right_side(speller, equation)),
                        domain_text(speller, equation)};
}

NewBasis change_basis(Arena *arena, const System *system, const Mapping *mapping) {
  uint32_t count = system->variables.count;
  Speller speller = {arena, system, NEW_ARRAY(arena, Basis, count)};
  NewBasis result = {.changes = NEW_ARRAY(arena, const char *, count)};
  for (VariableId variable = 0; variable < count; variable++) {
    const Variable *named = &system->variables.items[variable];
    const Basis *basis = &speller.bases[variable];
    speller.bases[variable] = basis_of(arena, system, mapping, variable);
    if (named->kind == VARIABLE_LOCAL)
      result.changes[variable] =
          text_format(arena, "(%s) = (%s)", text_join(arena, basis->names, ", "),
                      functions_text(arena, basis->forward, named->indices));
  }
  FOR_EACH (equation, system->equations)
    PUSH(arena, &result.equations, equation_text(&speller, equation));
  for (VariableId variable = 0; variable < count; variable++) {
    isl_multi_aff_free(speller.bases[variable].forward);
    isl_multi_aff_free(speller.bases[variable].backward);
  }
  return result;
}
