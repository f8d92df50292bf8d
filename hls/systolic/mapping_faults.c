// Shows, point by point, why a schedule is illegal or a system cannot be computed.
#include "support/number.h"
#include "support/text.h"
#include "systolic/effort.h"
#include "systolic/mapping_text.h"

#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <string.h>

enum { LONGEST_SHORT_CYCLE = 32, MOST_PIECES = 128, MOST_POINTS_SHOWN = 12 };
enum { MOST_CLOSURE_OPERATIONS = 300000, MOST_OFFSETS = 20000 };

static const char *time_text(Arena *arena, const System *system, Timing timing, VariableId variable,
                             isl_set *point) {
  isl_set *time = isl_set_apply(isl_set_copy(point),
                                isl_map_from_multi_aff(time_function(system, timing, variable)));
  const char *text = point_text(arena, system, time);
  isl_set_free(time);
  return timing.count > 1 ? text : text_copy(arena, text + 1, strlen(text) - 2);
}

static void check_dependence(Arena *arena, const System *system, Timing timing,
                             const Dependence *dependence, const char *option) {
  if (!timing.items[0][dependence->reader] || !timing.items[0][dependence->read])
    return;
  isl_map *early = isl_map_intersect(
      isl_map_copy(dependence->pairs),
      isl_map_lex_le_map(isl_map_from_multi_aff(time_function(system, timing, dependence->reader)),
                         isl_map_from_multi_aff(time_function(system, timing, dependence->read))));
  if (isl_map_is_empty(early)) {
    isl_map_free(early);
    return;
  }
  ASSERT(option);
  isl_set *point = isl_set_lexmin(isl_map_domain(isl_map_copy(early)));
  isl_set *read = isl_set_apply(isl_set_copy(point), early);
  const Variable *reader = &system->variables.items[dependence->reader];
  fail_at(dependence->equation->location,
          "%s breaks the dependence of %s on %s: %s is at time %s, but reads %s, which is at time "
          "%s\nleave out %s to have a legal one found",
          option, subscripted(arena, reader->name, text_join(arena, reader->indices, ", ")),
          subscripted(arena, system->variables.items[dependence->read].name,
                      functions_text(arena, dependence->point, reader->indices)),
          point_text(arena, system, point),
          time_text(arena, system, timing, dependence->reader, point),
          point_text(arena, system, read), time_text(arena, system, timing, dependence->read, read),
          option);
}

void check_timing(Arena *arena, const System *system, Timing timing, const char *option) {
  Dependences dependences = find_dependences(arena, system, system->binding, false);
  // A variable's dependences on itself come first, since no shift can mend them.
  FOR_EACH (dependence, dependences)
    if (dependence->reader == dependence->read)
      check_dependence(arena, system, timing, dependence, option);
  FOR_EACH (dependence, dependences)
    if (dependence->reader != dependence->read)
      check_dependence(arena, system, timing, dependence, option);
  dependences_free(dependences);
}

// A point that the paths lead back to, or NULL.
static isl_set *point_on_cycle(const System *system, isl_union_map *paths) {
  isl_set *found = NULL;
  for (VariableId variable = 0; !found && variable < system->variables.count; variable++) {
    isl_space *space = isl_space_map_from_set(variable_space(system, variable));
    isl_map *own = isl_union_map_extract_map(paths, isl_space_copy(space));
    isl_set *points = isl_map_domain(isl_map_intersect(own, isl_map_identity(space)));
    if (isl_set_is_empty(points))
      isl_set_free(points);
    else
      found = isl_set_lexmin(points);
  }
  return found;
}

static isl_stat count_pieces(isl_map *map, void *count) {
  *(int *)count += isl_map_n_basic_map(map);
  isl_map_free(map);
  return isl_stat_ok;
}

// Moves to a point that this one reads, and from which `way_back` leads to the start.
static const Dependence *follow(Dependences dependences, isl_set **point, isl_set *start,
                                isl_union_map *way_back) {
  isl_union_set *returning = isl_union_set_from_set(isl_set_copy(start));
  if (way_back)
    returning = isl_union_set_apply(returning, isl_union_map_reverse(isl_union_map_copy(way_back)));
  FOR_EACH (dependence, dependences) {
    isl_union_set *next = isl_union_set_intersect(
        isl_union_set_apply(isl_union_set_from_set(isl_set_copy(*point)),
                            isl_union_map_from_map(isl_map_copy(dependence->pairs))),
        isl_union_set_copy(returning));
    if (!isl_union_set_is_empty(next)) {
      *point = isl_set_from_union_set(next);
      return dependence;
    }
  }
  fail_internal("a cycle of dependences does not close");
}

// `ways_back` has the paths that are left after each step; NULL after the last of the cycle.
static _Noreturn void fail_with_cycle(Arena *arena, const System *system, Dependences dependences,
                                      isl_set *start, isl_union_map *const *ways_back) {
  StringVector points = {0};
  const char *first = point_text(arena, system, start);
  Location location = system->location;
  isl_set *point = start;
  bool is_closed = false;
  while (!is_closed && points.count < MOST_POINTS_SHOWN) {
    isl_union_map *way_back = ways_back[points.count];
    const Dependence *step = follow(dependences, &point, start, way_back);
    if (!points.count)
      location = step->equation->location;
    PUSH(arena, &points, point_text(arena, system, point));
    is_closed = !way_back;
  }
  fail_at(location, "the system cannot be computed: %s needs itself\nthe cycle is %s -> %s%s%s",
          first, first, text_join(arena, points, " -> "), is_closed ? "" : " -> ... -> ",
          is_closed ? "" : first);
}

// Paths of each length in turn, so that the cycle shown is a shortest one.
static void refuse_short_cycle(Arena *arena, const System *system, Dependences dependences,
                               isl_union_map *steps) {
  isl_union_map *paths[LONGEST_SHORT_CYCLE + 1] = {0}; // the longest is first
  isl_union_map **longest = &paths[LONGEST_SHORT_CYCLE];
  for (int pieces = 0; longest > paths && pieces <= MOST_PIECES;) {
    isl_union_map *longer = isl_union_map_copy(steps);
    if (*longest)
      longer =
          isl_union_map_coalesce(isl_union_map_apply_range(isl_union_map_copy(*longest), longer));
    isl_set *start = point_on_cycle(system, longer);
    if (start)
      fail_with_cycle(arena, system, dependences, start, longest);
    *--longest = longer;
    pieces = 0;
    isl_union_map_foreach_map(longer, count_pieces, &pieces);
  }
  for (; *longest; longest++)
    isl_union_map_free(*longest);
}

// A point relative to an origin, and how the search came to it.
typedef struct {
  const Dependence *step; // NULL for the origin
  uint32_t previous;
  int64_t *key; // the variable, then the offset
} Visit;

// A collision only hides a walk.
static uint64_t offset_hash(const int64_t *key, uint32_t count) {
  uint64_t hash = 1;
  for (uint32_t index = 0; index < count; index++)
    hash = hash_combine(hash, (uint64_t)key[index]);
  return hash;
}

// Fails if the domains hold the walk that ends with that visit.
static void refuse_walk(Arena *arena, const System *system, Dependences dependences,
                        const Visit *visits, Visit last) {
  VECTOR(isl_union_map *) rests = {0}; // the shortest is first
  PUSH(arena, &rests, NULL);
  for (Visit visit = last; visit.step; visit = visits[visit.previous]) {
    isl_union_map *rest = isl_union_map_from_map(
        isl_map_intersect_params(isl_map_copy(visit.step->pairs), isl_set_copy(system->binding)));
    if (LAST(rests))
      rest = isl_union_map_apply_range(rest, isl_union_map_copy(LAST(rests)));
    PUSH(arena, &rests, rest);
  }
  isl_set *start = point_on_cycle(system, LAST(rests));
  isl_union_map **ways_back = NEW_ARRAY(arena, isl_union_map *, rests.count);
  for (uint32_t step = 0; step + 1 < rests.count; step++)
    ways_back[step] = rests.items[rests.count - 2 - step];
  if (start)
    fail_with_cycle(arena, system, dependences, start, ways_back);
  FOR_EACH (rest, rests)
    isl_union_map_free(*rest);
}

// Looks breadth first for constant distances that sum to zero, which is cheap where they are many.
static void refuse_zero_sum(Arena *arena, const System *system, Dependences dependences,
                            VariableId origin) {
  uint32_t count = index_count(system, origin) + 1;
  VECTOR(Visit) visits = {0};
  PUSH(arena, &visits, (Visit){NULL, 0, NEW_ARRAY(arena, int64_t, count)});
  visits.items[0].key[0] = origin;
  Map seen = {0};
  for (uint32_t at = 0; at < visits.count && visits.count < MOST_OFFSETS; at++)
    FOR_EACH (dependence, dependences) {
      if (!dependence->distance || dependence->reader != visits.items[at].key[0])
        continue;
      Visit next = {dependence, at,
                    arena_copy(arena, visits.items[at].key, count, sizeof(int64_t))};
      next.key[0] = dependence->read;
      for (uint32_t index = 1; index < count; index++)
        next.key[index] += dependence->distance[index - 1];
      if (memcmp(next.key, visits.items[0].key, count * sizeof(int64_t)) == 0) {
        refuse_walk(arena, system, dependences, visits.items, next);
        return;
      }
      if (!(*map_slot(arena, &seen, offset_hash(next.key, count)))++)
        PUSH(arena, &visits, next);
    }
}

void refuse_cycle(Arena *arena, const System *system, Dependences dependences) {
  isl_union_map *steps = isl_union_map_empty(isl_set_get_space(system->context));
  FOR_EACH (dependence, dependences)
    steps = isl_union_map_add_map(steps, isl_map_copy(dependence->pairs));
  steps = isl_union_map_intersect_params(steps, isl_set_copy(system->binding));
  refuse_short_cycle(arena, system, dependences, steps);
  for (VariableId origin = 0; origin < system->variables.count; origin++)
    refuse_zero_sum(arena, system, dependences, origin);
  isl_bool is_exact = isl_bool_false;
  effort_try(MOST_CLOSURE_OPERATIONS);
  isl_union_map *closure = isl_union_map_transitive_closure(steps, &is_exact);
  effort_resume();
  isl_set *start = closure && is_exact == isl_bool_true ? point_on_cycle(system, closure) : NULL;
  if (start) {
    isl_union_map *ways_back[MOST_POINTS_SHOWN];
    for (uint32_t step = 0; step < MOST_POINTS_SHOWN; step++)
      ways_back[step] = closure;
    fail_with_cycle(arena, system, dependences, start, ways_back);
  }
  isl_union_map_free(closure);
}
