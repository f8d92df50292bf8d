#include "analysis/trails.h"

#include "analysis/loop_accesses.h"
#include "support/number.h"

#include <math.h>
#include <stdlib.h>

enum { WIDEST_GAP = 8, MOST_ROWS = 8, MOST_ACCESSES = 1024 };

// Where an access stands against the first of those that move in step with it, in the directions in
// which they move.
typedef struct {
  NodeId access;
  int64_t row, column, lane; // the last is what is left below one iteration's stride
} Place;

typedef VECTOR(Place) PlaceVector;

// Accesses whose indices differ only by constants.
typedef struct {
  const Linear *form; // of the first
  int64_t stride, row_stride;
  PlaceVector places;
} Group;

typedef VECTOR(Group) GroupVector;

static bool is_steady(const LoopForest *forest, const Linear *form, const Loop *loop,
                      const Loop *scope) {
  FOR_EACH (term, *form)
    if (term->loop ? !loop_contains(forest, term->loop, loop->header)
                   : term_varies_in(forest, *term, scope))
      return false;
  return true;
}

static Place place_in(const Group *group, NodeId access, const Linear *form) {
  int64_t offset = (int64_t)form->constant - group->form->constant;
  int64_t row = group->row_stride ? llround((double)offset / (double)group->row_stride) : 0;
  offset -= row * group->row_stride;
  int64_t column = (int64_t)floor((double)offset / (double)group->stride);
  return (Place){access, row, column, offset - column * group->stride};
}

static void join_group(Arena *arena, GroupVector *groups, Group wanted, NodeId access) {
  Group *group = NULL;
  FOR_EACH (other, *groups)
    group = linear_same_terms(other->form, wanted.form) ? other : group;
  if (!group) {
    PUSH(arena, groups, wanted);
    group = &LAST(*groups);
  }
  PUSH(arena, &group->places, place_in(group, access, wanted.form));
}

static int compare_places(const void *first, const void *second) {
  const Place *left = first, *right = second;
  if (left->lane != right->lane)
    return left->lane < right->lane ? -1 : 1;
  if (left->column != right->column)
    return left->column < right->column ? -1 : 1;
  return left->access < right->access ? -1 : 1;
}

// Taps come from the one furthest behind.
static void count_loads(const Graph *graph, Trail *trail) {
  enum { NEAR = 2 };
  const Tap *store = NULL;
  FOR_EACH_REVERSE (tap, trail->taps)
    if (node_opcode(graph, tap->access) == OP_STORE) {
      store = tap;
    } else {
      trail->load_count++;

      trail->is_recurrent |=
          store && tap->columns > store->columns && tap->columns - store->columns <= NEAR;
    }
}

// The places are of one lane, in the order of their columns.
static void add_trail(Arena *arena, const Graph *graph, const Group *group, PlaceVector places,
                      TrailVector *trails) {
  Place lead = LAST(places);
  FOR_EACH (place, places)
    lead.row = MAX(lead.row, place->row);
  Trail trail = {graph_node(graph, lead.access)->attribute, *group->form, .rows = 0};
  trail.index.constant = (int32_t)(trail.index.constant + lead.row * group->row_stride +
                                   lead.column * group->stride + lead.lane);
  FOR_EACH (place, places) {
    if (lead.row - place->row > MOST_ROWS)
      return;
    PUSH(arena, &trail.taps,
         (Tap){place->access, (uint32_t)(lead.row - place->row),
               (uint32_t)(lead.column - place->column)});
    trail.rows = MAX(trail.rows, LAST(trail.taps).rows);
    trail.columns = MAX(trail.columns, LAST(trail.taps).columns);
  }
  count_loads(graph, &trail);
  if (trail.load_count > 1 || trail.is_recurrent)
    PUSH(arena, trails, trail);
}

static void split_group(Arena *arena, const Graph *graph, const Group *group, int64_t widest_gap,
                        TrailVector *trails) {
  PlaceVector places = group->places;
  qsort(places.items, places.count, sizeof *places.items, compare_places);
  for (uint32_t first = 0, end = 1; end <= places.count; end++) {
    const Place *last = &places.items[end - 1];
    if (end < places.count && last[1].lane == last->lane &&
        last[1].column - last->column <= widest_gap)
      continue;
    add_trail(arena, graph, group, (PlaceVector){places.items + first, end - first, 0}, trails);
    first = end;
  }
}

// Whether a store that is none of its taps may change a word on its way through the trail.
static bool is_disturbed(Linearity *linearity, const Loop *loop, const Trail *trail,
                         NodeVector accesses) {
  Map is_tap = {0};
  FOR_EACH (tap, trail->taps)
    *map_slot(linearity->arena, &is_tap, tap->access) = true;
  FOR_EACH (store, accesses) {
    if (node_opcode(linearity->forest->graph, *store) != OP_STORE || map_get(&is_tap, *store))
      continue;
    FOR_EACH (tap, trail->taps)
      if (linear_may_equal_during(linearity, loop, access_form(linearity, tap->access),
                                  access_form(linearity, *store)))
        return true;
  }
  return false;
}

TrailVector find_trails(Linearity *linearity, const Loop *loop, NodeVector accesses,
                        bool spans_rows) {
  const Graph *graph = linearity->forest->graph;
  TrailVector trails = {0};
  if (!accesses.count || accesses.count > MOST_ACCESSES ||
      node_is_volatile(graph, accesses.items[0]))
    return trails;
  // Without speculation, a trail must read no word that its taps would not.
  bool is_exact = !memory_allows_speculation(
      graph_memory(graph, graph_node(graph, accesses.items[0])->attribute));
  const Loop *scope = spans_rows ? loop->parent : loop;
  GroupVector groups = {0};
  FOR_EACH (access, accesses) {
    const Node *node = graph_node(graph, *access);
    const Linear *form = access_form(linearity, *access);
    Group group = {form, linear_stride(form, loop),
                   spans_rows && !is_exact ? linear_stride(form, scope) : 0, .places = {0}};
    if (group.stride && (!is_exact || node_is_value(graph, node->operands[PREDICATE], 1)) &&
        is_steady(linearity->forest, form, loop, scope))
      join_group(linearity->arena, &groups, group, *access);
  }
  FOR_EACH (group, groups)
    split_group(linearity->arena, graph, group, is_exact ? 1 : WIDEST_GAP, &trails);
  TrailVector sound = {0};
  FOR_EACH (trail, trails)
    if (!is_disturbed(linearity, loop, trail, accesses))
      PUSH(linearity->arena, &sound, *trail);
  return sound;
}
