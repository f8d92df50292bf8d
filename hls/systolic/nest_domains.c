// The points at which each block of a nest runs.
#include "analysis/induction.h"
#include "systolic/nest_analysis.h"

#include <isl/space.h>

enum { MOST_TRIPS = 1 << 24, MOST_DOMAIN_PARTS = 32 };

isl_set *simplified(isl_set *set) {
  return isl_set_coalesce(isl_set_remove_redundancies(isl_set_detect_equalities(set)));
}

static int shared_depth(const Nests *nests, BlockId left, BlockId right) {
  const Loop *loop = nests->forest.innermost[left];
  while (loop && !loop_contains(&nests->forest, loop, right))
    loop = loop->parent;
  return loop ? (int)loop->depth : 0;
}

static isl_set *all_points(const Nests *nests, uint32_t depth) {
  return isl_set_universe(isl_space_set_alloc(nests->isl, 0, depth));
}

// All the pairs that agree in their first indices. It takes both sets.
static isl_map *agreeing(isl_set *from, isl_set *to, int indices) {
  isl_map *map = isl_map_from_domain_and_range(from, to);
  for (int index = 0; index < indices; index++)
    map = isl_map_equate(map, isl_dim_in, index, isl_dim_out, index);
  return map;
}

// A value's block dominates its use, so it ran in the same iteration of the loops that they share.
isl_map *latest_point(const Nests *nests, BlockId block, NodeId value) {
  BlockId home = graph_node(nests->graph, value)->block;
  int shared = shared_depth(nests, block, home);
  isl_set *from = isl_set_copy(nests->domains[block]);
  if (shared == (int)block_depth(nests, home))
    return agreeing(from, all_points(nests, (uint32_t)shared), shared);
  return isl_map_lexmax(agreeing(from, isl_set_copy(nests->domains[home]), shared));
}

isl_multi_aff *iterations_on(const Nests *nests, uint32_t depth, int count) {
  isl_multi_aff *same =
      isl_multi_aff_identity_on_domain_space(isl_space_set_alloc(nests->isl, 0, depth));
  int last = (int)depth - 1;
  return isl_multi_aff_set_at(same, last,
                              isl_aff_add_constant_si(isl_multi_aff_get_at(same, last), count));
}

isl_map *jump_map(const Nests *nests, NodeId jump) {
  const Node *node = graph_node(nests->graph, jump);
  BlockId target = node->attribute;
  int shared = shared_depth(nests, node->block, target), depth = (int)block_depth(nests, target);
  isl_map *map =
      agreeing(isl_set_copy(nests->facts[jump].when), all_points(nests, (uint32_t)depth), shared);
  if (shared < depth)
    return isl_map_fix_si(map, isl_dim_out, (unsigned)shared, 0);
  if (!exit_retreats(&nests->forest, jump))
    return map;
  return isl_map_apply_range(map, isl_map_from_multi_aff(iterations_on(nests, (uint32_t)depth, 1)));
}

static Location place_of_exit(const Nests *nests, NodeId exit) {
  const Node *node = graph_node(nests->graph, exit);
  const Loop *loop = nests->forest.innermost[node->block];
  return node->location.line ? node->location
         : loop              ? graph_block(nests->graph, loop->header)->location
                             : nests->graph->interface->location;
}

static isl_set *points_taking(const Nests *nests, NodeId exit, const char *what) {
  NodeId predicate = node_operand(nests->graph, exit, PREDICATE);
  if (!is_affine(nests, predicate))
    refuse_as_not_affine(nests, place_of_exit(nests, exit), what, predicate);
  return points_where(nests, graph_node(nests->graph, exit)->block, predicate);
}

static bool runs_each_time(const Nests *nests, const Loop *loop, BlockId block) {
  BlockId latch = graph_node(nests->graph, loop->back_edges.items[0])->block;
  return nests->forest.innermost[block] == loop &&
         dominates(&nests->forest.dominators, block, latch);
}

// Each way out must be tested in every iteration that gets that far.
static void check_exits(const Nests *nests, const Loop *loop) {
  const Graph *graph = nests->graph;
  Location location = graph_block(graph, loop->header)->location;
  if (!loop->exits.count)
    fail_at(location, "this loop never ends" NEST_HINT);
  bool is_regular = loop_is_simple(loop);
  FOR_EACH (exit, loop->exits)
    is_regular = is_regular && runs_each_time(nests, loop, graph_node(graph, *exit)->block);
  if (!is_regular)
    fail_at(location, "this loop can be left early, by break, return or goto" NEST_HINT);
}

static void set_domain(Nests *nests, BlockId block, isl_set *domain) {
  isl_set_free(nests->domains[block]);
  nests->domains[block] = domain;
}

static void evaluate_iterations(Nests *nests, const Loop *loop, isl_set *points) {
  BlockVector blocks = {0};
  FOR_EACH (block, loop->blocks)
    if (runs_each_time(nests, loop, *block)) {
      set_domain(nests, *block, isl_set_copy(points));
      PUSH(nests->arena, &blocks, *block);
    }
  evaluate_loop(nests, loop, blocks);
}

// The iterations that would end the loop, if it came to them.
static isl_set *stopping_points(Nests *nests, const Loop *loop, isl_set *candidates) {
  check_exits(nests, loop);
  evaluate_iterations(nests, loop, candidates);
  isl_set *stops = isl_set_empty(isl_set_get_space(candidates));
  FOR_EACH (exit, loop->exits)
    stops = isl_set_union(stops, points_taking(nests, *exit, "the end of this loop"));
  return stops;
}

// It takes the points at which the loop is entered.
static isl_set *iterations(Nests *nests, const Loop *loop, isl_set *entries) {
  unsigned own = loop->depth - 1;
  isl_set *candidates = isl_set_eliminate(entries, isl_dim_set, own, 1);
  candidates = isl_set_lower_bound_si(candidates, isl_dim_set, own, 0);
  candidates = isl_set_upper_bound_si(candidates, isl_dim_set, own, MOST_TRIPS);
  isl_map *later =
      agreeing(stopping_points(nests, loop, candidates), isl_set_copy(candidates), (int)own);
  later = isl_map_order_lt(later, isl_dim_in, (int)own, isl_dim_out, (int)own);
  isl_set *domain = simplified(isl_set_subtract(candidates, simplified(isl_map_range(later))));
  isl_set *endless = isl_set_fix_si(isl_set_copy(domain), isl_dim_set, own, MOST_TRIPS);
  if (!isl_set_is_empty(endless))
    fail_at(graph_block(nests->graph, loop->header)->location,
            "this loop does not end within %d iterations" NEST_HINT, MOST_TRIPS);
  isl_set_free(endless);
  evaluate_iterations(nests, loop, domain);
  return domain;
}

static isl_set *block_domain(Nests *nests, BlockId block) {
  isl_set *domain = all_points(nests, block_depth(nests, block));
  if (block == ENTRY_BLOCK)
    return domain;
  domain = isl_set_complement(domain);
  FOR_EACH (jump, nests->forest.incoming[block])
    if (!exit_retreats(&nests->forest, *jump))
      domain = isl_set_union(domain, isl_map_range(jump_map(nests, *jump)));
  domain = simplified(domain);
  const Loop *loop = nests->forest.innermost[block];
  if (loop && loop->header == block)
    domain = iterations(nests, loop, domain);
  if (loop && isl_set_n_basic_set(domain) > MOST_DOMAIN_PARTS)
    fail_at(graph_block(nests->graph, loop->header)->location,
            "the conditions in this loop cut it into more than %d parts" NEST_HINT,
            MOST_DOMAIN_PARTS);
  return domain;
}

// Whether it marked any that were not.
static bool mark_carried_values(Nests *nests, const Loop *loop) {
  const Graph *graph = nests->graph;
  NodeVector parameters = graph_block(graph, loop->header)->parameters;
  bool has_more = false;
  for (uint32_t position = 0; loop_is_simple(loop) && position < parameters.count; position++) {
    if (!nests->facts[parameters.items[position]].steers && !induction_step(graph, loop, position))
      continue;
    NodeFacts *first = &nests->facts[loop_first_value(graph, loop, position)];
    NodeFacts *next = &nests->facts[loop_next_value(graph, loop, position)];
    has_more |= !first->steers || !next->steers;
    first->steers = next->steers = true;
  }
  return has_more;
}

// Operands have lower numbers than their users, so one sweep downwards finds all.
static void mark_operands(Nests *nests) {
  const Graph *graph = nests->graph;
  for (NodeId id = graph->nodes.count - 1; id > NO_NODE; id--) {
    const Node *node = graph_node(graph, id);
    if (node->block == NO_BLOCK || reads_table(graph, id))
      continue;
    uint32_t steering = node_is_access(graph, id)           ? INDEX + 1
                        : node_kind(graph, id) == KIND_EXIT ? PREDICATE + 1
                        : nests->facts[id].steers           ? node->operand_count
                                                            : 0;
    for (uint32_t index = 0; index < steering; index++)
      nests->facts[node->operands[index]].steers = true;
  }
}

void find_domains(Nests *nests) {
  for (bool has_more = true; has_more;) {
    mark_operands(nests);
    has_more = false;
    FOR_EACH (loop, nests->forest.loops)
      has_more |= mark_carried_values(nests, *loop);
  }
  FOR_EACH (block, nests->forest.dominators.order) {
    set_domain(nests, *block, block_domain(nests, *block));
    evaluate_block(nests, *block);
    FOR_EACH (exit, graph_block(nests->graph, *block)->exits)
      nests->facts[*exit].when = points_taking(nests, *exit, "this branch");
  }
}
