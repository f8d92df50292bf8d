// Overlaps the cuts of all paths into few states, without making any path slower.
//
// A cut may move up from the end of its interval to wherever it is free: where the paths through it
// need no more cuts than they did. None can need fewer, so it is enough to compare the mean over
// the paths, and that comes from dynamic programming over the items, however many paths there are.
#include "schedule/path_model.h"
#include "support/heap.h"

// One cut of one state's paths, and the items where it is free.
typedef struct {
  IndexVector places; // latest first
  bool is_met;
} Demand;

typedef struct {
  Arena *arena;
  const PathModel *model;
  TreeGrower *grower;
  double *cuts_after;        // for each item, the mean of the paths from a state that starts there
  VECTOR(double) cuts_below; // the same for each visit of the tree at hand
  bool *is_state;
  VECTOR(Demand) demands;
  IndexVector *demands_at; // for each item
  uint32_t *unmet_at;      // how many of those are still open
  Heap due;                // demands, by their latest place
} Overlap;

static PathTree grow_and_count(Overlap *overlap, uint32_t item) {
  const Graph *graph = overlap->model->graph;
  PathTree tree = path_tree_grow(overlap->grower, item);
  overlap->cuts_below.count = 0;
  FOR_EACH (visit, tree)
    PUSH(overlap->arena, &overlap->cuts_below,
         visit->kind == VISIT_CUT ? 1 + overlap->cuts_after[visit->item] : 0);
  double *cuts = overlap->cuts_below.items;
  for (uint32_t index = tree.count; --index;) {
    NodeId exit = tree.items[index].exit;
    uint32_t ways = exit ? graph_block(graph, graph_node(graph, exit)->block)->exits.count : 1;
    cuts[tree.items[index].parent] += cuts[index] / ways;
  }
  return tree;
}

static bool is_free(const Overlap *overlap, PathTree tree, uint32_t index) {
  const double rounding = 1e-10;
  return index && tree.items[index].kind != VISIT_ENDS &&
         1 + overlap->cuts_after[tree.items[index].item] <=
             overlap->cuts_below.items[index] + rounding;
}

static void add_demand(Overlap *overlap, PathTree tree, uint32_t leaf) {
  Demand demand = {0};
  for (uint32_t index = leaf; index; index = tree.items[index].parent) {
    if (!is_free(overlap, tree, index))
      continue;
    if (overlap->is_state[tree.items[index].item])
      return;
    PUSH(overlap->arena, &demand.places, tree.items[index].item);
  }
  FOR_EACH (place, demand.places) {
    PUSH(overlap->arena, &overlap->demands_at[*place], overlap->demands.count);
    overlap->unmet_at[*place]++;
  }
  heap_push(overlap->arena, &overlap->due, tree.items[leaf].item, overlap->demands.count);
  PUSH(overlap->arena, &overlap->demands, demand);
}

static void add_state(Overlap *overlap, uint32_t item) {
  overlap->is_state[item] = true;
  FOR_EACH (index, overlap->demands_at[item]) {
    Demand *demand = &overlap->demands.items[*index];
    FOR_EACH (place, demand->places)
      overlap->unmet_at[*place] -= !demand->is_met;
    demand->is_met = true;
  }
  PathTree tree = grow_and_count(overlap, item);
  for (uint32_t index = 0; index < tree.count; index++)
    if (tree.items[index].kind == VISIT_CUT)
      add_demand(overlap, tree, index);
}

// Cuts that have a place in common are a clique. The cut that can wait least takes its largest.
static void cover_demands(Overlap *overlap) {
  while (overlap->due.count) {
    Demand demand = overlap->demands.items[heap_pop(&overlap->due).index];
    if (demand.is_met)
      continue;
    uint32_t best = demand.places.items[0];
    FOR_EACH (place, demand.places)
      best = overlap->unmet_at[*place] > overlap->unmet_at[best] ? *place : best;
    add_state(overlap, best);
  }
}

// Each path stops at the first state that it can enter for free, so that least is copied.
static PathTree prune(Overlap *overlap, uint32_t item) {
  PathTree tree = grow_and_count(overlap, item), kept = {0};
  uint32_t *numbers = NEW_ARRAY(overlap->arena, uint32_t, tree.count); // from one, if it runs
  for (uint32_t index = 0; index < tree.count; index++) {
    Visit visit = tree.items[index];
    if (index && !numbers[visit.parent])
      continue;
    visit.parent = index ? numbers[visit.parent] - 1 : 0;
    if (is_free(overlap, tree, index) && overlap->is_state[visit.item])
      visit.kind = VISIT_CUT;
    PUSH(overlap->arena, &kept, visit);
    numbers[index] = visit.kind == VISIT_RUNS ? kept.count : 0;
  }
  return kept;
}

PathTree *path_cuts_choose(Arena *arena, const PathModel *model) {
  uint32_t count = model->items.count;
  Overlap overlap = {arena,
                     model,
                     tree_grower_create(arena, model),
                     NEW_ARRAY(arena, double, count),
                     .is_state = NEW_ARRAY(arena, bool, count),
                     .demands_at = NEW_ARRAY(arena, IndexVector, count),
                     .unmet_at = NEW_ARRAY(arena, uint32_t, count)};
  for (uint32_t item = count; item--;) {
    grow_and_count(&overlap, item);
    overlap.cuts_after[item] = overlap.cuts_below.items[0];
  }
  bool *is_entered = NEW_ARRAY(arena, bool, count);
  FOR_EACH (block, model->forest.dominators.order)
    if (model->starts_paths[*block]) {
      is_entered[model->first_item[*block]] = true;
      add_state(&overlap, model->first_item[*block]);
    }
  cover_demands(&overlap);
  PathTree *trees = NEW_ARRAY(arena, PathTree, count);
  for (uint32_t item = 0; item < count; item++) {
    if (is_entered[item])
      trees[item] = prune(&overlap, item);
    FOR_EACH (visit, trees[item])
      if (visit->kind == VISIT_CUT)
        is_entered[visit->item] = true;
  }
  return trees;
}
