// Lays each variable of few indices beside the points that it reads, or that read it first.
#include "systolic/body.h"
#include "systolic/localise_steps.h"

#include <isl/ilp.h>
#include <isl/space.h>
#include <isl/val.h>

// The function that a map is, if it is a plain one in a single piece; else NULL. It takes the map.
static isl_multi_aff *plain_function(isl_map *map) {
  if (isl_map_is_empty(map)) {
    isl_map_free(map);
    return NULL;
  }
  isl_map *hull = isl_map_from_basic_map(isl_basic_map_remove_divs(isl_map_affine_hull(map)));
  if (!isl_map_is_single_valued(hull)) {
    isl_map_free(hull);
    return NULL;
  }
  isl_pw_multi_aff *pieces = isl_pw_multi_aff_from_map(hull);
  isl_multi_aff *function = NULL;
  if (isl_pw_multi_aff_n_piece(pieces) == 1) {
    isl_set *domain = isl_pw_multi_aff_domain(isl_pw_multi_aff_copy(pieces));
    pieces = isl_pw_multi_aff_gist(pieces, domain);
    if (isl_pw_multi_aff_isa_multi_aff(pieces))
      function = isl_pw_multi_aff_as_multi_aff(isl_pw_multi_aff_copy(pieces));
  }
  isl_pw_multi_aff_free(pieces);
  for (int index = 0; function && index < isl_multi_aff_size(function); index++) {
    isl_aff *coordinate = isl_multi_aff_get_at(function, index);
    if (!function_is_plain(coordinate))
      function = isl_multi_aff_free(function);
    isl_aff_free(coordinate);
  }
  return function;
}

// Where a variable's points go, and the way back. Both are NULL where there is none.
typedef struct {
  isl_multi_aff *forward, *back;
} Embedding;

// It takes `forward`, which may be NULL.
static Embedding embedding_of(const System *system, VariableId variable, isl_multi_aff *forward) {
  if (!forward)
    return (Embedding){0};
  const char *name = system->variables.items[variable].name;
  forward = isl_multi_aff_set_tuple_name(isl_multi_aff_set_tuple_name(forward, isl_dim_in, name),
                                         isl_dim_out, name);
  isl_multi_aff *back =
      plain_function(isl_map_reverse(isl_map_from_multi_aff(isl_multi_aff_copy(forward))));
  return (Embedding){back ? forward : isl_multi_aff_free(forward), back};
}

static bool is_aligned(const System *system, VariableId variable, uint32_t rank) {
  return variable_is_local(system, variable) && index_count(system, variable) == rank;
}

static Embedding beside_source(const System *system, VariableId variable, uint32_t rank) {
  FOR_EACH (equation, system->equations)
    FOR_EACH (read, equation->reads) {
      if (equation->variable != variable || !is_aligned(system, read->variable, rank))
        continue;
      Embedding found = embedding_of(system, variable, isl_multi_aff_copy(read->point));
      if (found.forward)
        return found;
    }
  return (Embedding){0};
}

static Embedding beside_reader(const System *system, VariableId variable, uint32_t rank) {
  FOR_EACH (equation, system->equations)
    FOR_EACH (read, equation->reads) {
      if (read->variable != variable || !is_aligned(system, equation->variable, rank))
        continue;
      isl_map *readers = isl_map_reverse(nameless_reads(equation->domain, read->point));
      readers = isl_map_intersect_params(readers, isl_set_copy(system->context));
      Embedding found = embedding_of(system, variable, plain_function(isl_map_lexmin(readers)));
      if (found.forward)
        return found;
    }
  return (Embedding){0};
}

static Embedding padded_with_zeros(const System *system, VariableId variable, uint32_t rank) {
  isl_space *space = isl_set_get_space(system->variables.items[variable].domain);
  isl_multi_aff *forward = isl_multi_aff_identity_on_domain_space(isl_space_copy(space));
  isl_space *rest = isl_space_add_dims(isl_space_from_domain(space), isl_dim_out,
                                       rank - index_count(system, variable));
  return embedding_of(system, variable,
                      isl_multi_aff_flat_range_product(forward, isl_multi_aff_zero(rest)));
}

// A body has no parameters, so they get the values of this build.
static isl_aff *with_bound_parameters(const System *system, isl_aff *function) {
  function = isl_aff_align_params(function, isl_set_get_space(system->binding));
  for (int index = 0; index < isl_set_dim(system->binding, isl_dim_param); index++) {
    isl_aff *parameter =
        isl_aff_var_on_domain(isl_local_space_from_space(isl_set_get_space(system->binding)),
                              isl_dim_param, (unsigned)index);
    isl_val *term = isl_val_mul(isl_set_max_val(system->binding, parameter),
                                isl_aff_get_coefficient_val(function, isl_dim_param, index));
    isl_aff_free(parameter);
    function = isl_aff_add_constant_val(function, term);
  }
  return function;
}

static const Graph *body_of_moved_point(Arena *arena, const System *system,
                                        const Equation *equation, isl_multi_aff *back) {
  uint32_t reads = equation->reads.count, old_rank = (uint32_t)isl_multi_aff_size(back);
  Builder builder =
      body_begin(arena, system, equation, (uint32_t)isl_multi_aff_dim(back, isl_dim_in));
  NodeId *inputs = NEW_ARRAY(arena, NodeId, reads + old_rank);
  for (uint32_t read = 0; read < reads; read++)
    inputs[read] = build_input(&builder, read);
  for (uint32_t index = 0; index < old_rank; index++) {
    isl_aff *old = with_bound_parameters(system, isl_multi_aff_get_at(back, (int)index));
    inputs[reads + index] = build_plain_function(&builder, old, reads, INDEX_WIDTH);
    isl_aff_free(old);
  }
  return body_end(&builder, build_body(&builder, equation->body, inputs));
}

static isl_set *moved_set(isl_set *set, Embedding embedding) {
  return isl_set_apply(set, isl_map_from_multi_aff(isl_multi_aff_copy(embedding.forward)));
}

static void move_variable(Arena *arena, System *system, VariableId moved, Embedding embedding) {
  Variable *variable = &system->variables.items[moved];
  variable->domain = moved_set(variable->domain, embedding);
  FOR_EACH (equation, system->equations) {
    bool is_own = equation->variable == moved;
    FOR_EACH (read, equation->reads) {
      if (read->variable == moved)
        read->point =
            isl_multi_aff_pullback_multi_aff(isl_multi_aff_copy(embedding.forward), read->point);
      if (is_own)
        read->point =
            isl_multi_aff_pullback_multi_aff(read->point, isl_multi_aff_copy(embedding.back));
    }
    if (!is_own)
      continue;
    equation->domain = moved_set(equation->domain, embedding);
    equation->text = NULL; // it has the old indices
    if (equation->body)
      equation->body = body_of_moved_point(arena, system, equation, embedding.back);
  }
  isl_multi_aff_free(embedding.forward);
  isl_multi_aff_free(embedding.back);
}

typedef Embedding Placing(const System *system, VariableId variable, uint32_t rank);

static bool move_one(Arena *arena, System *system, VariableId main, Placing *place) {
  uint32_t rank = index_count(system, main);
  for (VariableId variable = 0; variable < system->variables.count; variable++) {
    if (!variable_is_local(system, variable) || index_count(system, variable) == rank)
      continue;
    Embedding embedding = place(system, variable, rank);
    if (!embedding.forward)
      continue;
    move_variable(arena, system, variable, embedding);
    system->variables.items[variable].indices = system->variables.items[main].indices;
    return true;
  }
  return false;
}

void align_variables(Arena *arena, System *system, VariableId main) {
  while (move_one(arena, system, main, beside_source) ||
         move_one(arena, system, main, beside_reader) ||
         move_one(arena, system, main, padded_with_zeros))
    continue;
}
