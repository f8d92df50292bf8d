// Replaces a broadcast by a variable that hands the value on from point to point.
#include "support/text.h"
#include "systolic/localise_steps.h"

#include <isl/ilp.h>
#include <isl/space.h>
#include <isl/val.h>

enum { LONGEST_HOP = 4 }; // in any index

// The reads of one variable that one function describes.
typedef struct {
  VariableId source;
  isl_multi_aff *point;
  isl_set *domain; // nameless
  VECTOR(Read *) reads;
  IndexVector readers; // the variable of each
} Broadcast;

static bool reads_agree(isl_set *domain, isl_multi_aff *left, isl_multi_aff *right) {
  isl_map *by_left = nameless_reads(domain, left), *by_right = nameless_reads(domain, right);
  bool agree = isl_map_is_equal(by_left, by_right);
  isl_map_free(by_left);
  isl_map_free(by_right);
  return agree;
}

// Variables share the pipeline of an input. One of a computed value could tie their schedules, and
// the equations from `end` on are of pipelines themselves.
static Broadcast gather_broadcast(Arena *arena, const System *system, const Equation *seed,
                                  const Read *like, uint32_t end) {
  isl_space *space = isl_space_reset_tuple_id(isl_set_get_space(seed->domain), isl_dim_set);
  Broadcast broadcast = {.source = like->variable,
                         .point = isl_multi_aff_copy(like->point),
                         .domain = isl_set_empty(space)};
  const Equation *pipes = system->equations.items + end;
  bool is_shared = !variable_is_local(system, like->variable) && seed < pipes;
  FOR_EACH (equation, system->equations) {
    if (equation->variable != seed->variable &&
        !(is_shared && equation < pipes && variable_is_local(system, equation->variable)))
      continue;
    FOR_EACH (read, equation->reads) {
      if (read->variable != like->variable ||
          !reads_agree(equation->domain, read->point, like->point))
        continue;
      PUSH(arena, &broadcast.reads, read);
      PUSH(arena, &broadcast.readers, equation->variable);
      broadcast.domain =
          isl_set_union(broadcast.domain, isl_set_reset_tuple_id(isl_set_copy(equation->domain)));
    }
  }
  broadcast.domain = isl_set_coalesce(broadcast.domain);
  return broadcast;
}

static void broadcast_free(Broadcast *broadcast) {
  isl_multi_aff_free(broadcast->point);
  isl_set_free(broadcast->domain);
}

// On a face, a read may have lost a term: `a[i, 0]` where the rest of the domain has `a[i, k]`.
static Broadcast widest_broadcast(Arena *arena, const System *system, const Equation *seed,
                                  const Read *read, uint32_t end) {
  Broadcast widest = gather_broadcast(arena, system, seed, read, end);
  FOR_EACH (equation, system->equations)
    FOR_EACH (other, equation->reads) {
      if (equation->variable != seed->variable || other->variable != read->variable ||
          isl_multi_aff_plain_is_equal(other->point, widest.point) ||
          !reads_agree(seed->domain, read->point, other->point))
        continue;
      Broadcast rival = gather_broadcast(arena, system, seed, other, end);
      bool is_wider = rival.reads.count > widest.reads.count;
      broadcast_free(is_wider ? &widest : &rival);
      if (is_wider)
        widest = rival;
    }
  return widest;
}

// From each point to those that read the same value.
static isl_map *same_value(isl_set *domain, isl_multi_aff *point) {
  isl_map *reads = nameless_reads(domain, point);
  isl_map *readers = isl_map_reverse(isl_map_copy(reads));
  return isl_map_apply_range(reads, readers);
}

// The least positive distance between two points that read one value; NULL if none is short.
static isl_set *shortest_hop(const System *system, isl_set *domain, isl_multi_aff *point) {
  isl_map *pairs = same_value(domain, point);
  pairs = isl_map_intersect(pairs, isl_map_lex_lt(isl_space_domain(isl_map_get_space(pairs))));
  isl_set *hops = isl_set_project_out_all_params(
      isl_map_deltas(isl_map_intersect_params(pairs, isl_set_copy(system->context))));
  for (unsigned index = 0; index < (unsigned)isl_set_dim(hops, isl_dim_set); index++) {
    hops = isl_set_lower_bound_si(hops, isl_dim_set, index, -LONGEST_HOP);
    hops = isl_set_upper_bound_si(hops, isl_dim_set, index, LONGEST_HOP);
  }
  return isl_set_is_empty(hops) ? isl_set_free(hops) : isl_set_lexmin(hops);
}

// The points that get their value from a neighbour.
static isl_set *followers(const Broadcast *broadcast, isl_set *hop) {
  isl_map *steps = isl_map_from_multi_aff(step_back(broadcast->domain, hop));
  steps = isl_map_intersect(steps, same_value(broadcast->domain, broadcast->point));
  return isl_set_coalesce(isl_set_remove_redundancies(isl_map_domain(steps)));
}

static isl_set *entrance(const Broadcast *broadcast, isl_set *hop) {
  return isl_set_coalesce(
      isl_set_subtract(isl_set_copy(broadcast->domain), followers(broadcast, hop)));
}

static bool enters_uniformly(const System *system, const Broadcast *broadcast, isl_set *hop) {
  isl_set *first = entrance(broadcast, hop);
  isl_set *distance = uniform_distance(system, first, broadcast->point);
  bool is_uniform = distance != NULL;
  isl_set_free(first);
  isl_set_free(distance);
  return is_uniform;
}

static bool is_along_an_axis(isl_set *hop) {
  int moving = 0;
  for (int index = 0; index < isl_set_dim(hop, isl_dim_set); index++)
    moving += take_integer(isl_set_dim_max_val(isl_set_copy(hop), index)) != 0;
  return moving == 1;
}

// A computed value starts where it is made. An input follows its axis upwards if it can, and
// otherwise goes the way that allows the shorter schedule.
static bool runs_backwards(const System *system, VariableId main, const Broadcast *broadcast,
                           isl_set *forward, isl_set *backward) {
  if (variable_is_local(system, broadcast->source))
    return !enters_uniformly(system, broadcast, forward) &&
           enters_uniformly(system, broadcast, backward);
  int64_t forward_span = least_span(system, main, forward);
  if (forward_span < 0 || is_along_an_axis(forward))
    return forward_span < 0;
  int64_t backward_span = least_span(system, main, backward);
  return backward_span >= 0 && backward_span < forward_span;
}

static void add_pipe(Arena *arena, System *system, VariableId main, const Broadcast *broadcast,
                     isl_set *hop) {
  const Variable *source = &system->variables.items[broadcast->source];
  VariableId pipe = system_add_variable(
      arena, system,
      (Variable){.name = text_format(arena, "%s_pipe", source->name),
                 .kind = VARIABLE_LOCAL,
                 .type = source->type,
                 .domain = isl_set_copy(broadcast->domain),
                 .indices = system->variables.items[main].indices,
                 .location = system->variables.items[broadcast->readers.items[0]].location});
  for (uint32_t index = 0; index < broadcast->reads.count; index++) {
    Read *read = broadcast->reads.items[index];
    isl_multi_aff *same =
        isl_multi_aff_identity_on_domain_space(isl_multi_aff_get_domain_space(read->point));
    isl_multi_aff_free(read->point);
    *read = (Read){
        pipe, isl_multi_aff_set_tuple_name(same, isl_dim_out, system->variables.items[pipe].name)};
  }
  system_add_copy(arena, system, pipe, entrance(broadcast, hop), broadcast->source,
                  isl_multi_aff_copy(broadcast->point));
  system_add_copy(arena, system, pipe, followers(broadcast, hop), pipe,
                  step_back(broadcast->domain, hop));
}

static bool may_be_broadcast(const System *system, const Equation *equation, const Read *read) {
  if (!variable_is_local(system, read->variable))
    return index_count(system, read->variable) > 0;
  isl_set *distance = uniform_distance(system, equation->domain, read->point);
  bool is_uniform = distance != NULL;
  isl_set_free(distance);
  return !is_uniform;
}

static void pipe_read(Arena *arena, System *system, VariableId main, const Equation *equation,
                      const Read *read, uint32_t end) {
  Broadcast broadcast = widest_broadcast(arena, system, equation, read, end);
  isl_set *forward = shortest_hop(system, broadcast.domain, broadcast.point);
  if (forward) {
    isl_set *backward = isl_set_neg(isl_set_copy(forward));
    add_pipe(arena, system, main, &broadcast,
             runs_backwards(system, main, &broadcast, forward, backward) ? backward : forward);
    isl_set_free(forward);
    isl_set_free(backward);
  }
  broadcast_free(&broadcast);
}

static void pipe_reads(Arena *arena, System *system, VariableId main, uint32_t first, uint32_t end,
                       bool of_locals) {
  for (uint32_t index = first; index < end; index++) {
    Equation equation = system->equations.items[index];
    FOR_EACH (read, equation.reads)
      if (variable_is_local(system, equation.variable) &&
          variable_is_local(system, read->variable) == of_locals &&
          may_be_broadcast(system, &equation, read))
        pipe_read(arena, system, main, &system->equations.items[index], read, end);
  }
}

// Computed values go first, as they have no choice of direction. Where such a pipeline's entrance
// is itself a broadcast, the next round pipes that. An input may enter at any number of points.
void pipe_broadcasts(Arena *arena, System *system, VariableId main) {
  uint32_t given = system->equations.count;
  for (uint32_t round = 0, first = 0; round < index_count(system, main); round++) {
    uint32_t end = system->equations.count;
    pipe_reads(arena, system, main, first, end, true);
    first = end;
  }
  pipe_reads(arena, system, main, 0, given, false);
}
