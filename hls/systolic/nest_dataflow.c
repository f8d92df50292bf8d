// Which store, argument or earlier value each load and each parameter of a nest gets.
#include "support/number.h"
#include "support/text.h"
#include "systolic/nest_analysis.h"

#include <isl/space.h>
#include <isl/val.h>

static const Memory *memory_of(const Nests *nests, NodeId access) {
  return graph_memory(nests->graph, graph_node(nests->graph, access)->attribute);
}

static bool same_memory(const Nests *nests, NodeId left, NodeId right) {
  return memory_of(nests, left) == memory_of(nests, right);
}

// An access that data decides on is taken to happen wherever it could, inside the array.
static isl_map *accessed_elements(const Nests *nests, NodeId access) {
  const Node *node = graph_node(nests->graph, access);
  const Memory *memory = memory_of(nests, access);
  isl_pw_aff *index = number_in(nests, node->block, node->operands[INDEX], false);
  if (!index)
    refuse_as_not_affine(nests, node->location,
                         text_format(nests->arena, "this index of '%s'", memory->name),
                         node->operands[INDEX]);
  isl_map *all = isl_map_intersect_domain(
      isl_map_from_pw_aff(index), points_where(nests, node->block, node->operands[PREDICATE]));
  isl_map *inside = isl_map_upper_bound_val(isl_map_copy(all), isl_dim_out, 0,
                                            isl_val_int_from_ui(nests->isl, memory->length - 1));
  if (node->opcode == OP_STORE && is_affine(nests, node->operands[PREDICATE]) &&
      !isl_map_is_subset(all, inside))
    fail_at(node->location, "this store goes outside '%s'", memory->name);
  isl_map_free(all);
  return isl_map_coalesce(isl_map_remove_redundancies(inside));
}

void find_elements(Nests *nests) {
  const Graph *graph = nests->graph;
  FOR_EACH (block, nests->forest.dominators.order)
    FOR_EACH (id, graph_block(graph, *block)->nodes)
      if (node_is_access(graph, *id) && !reads_table(graph, *id))
        nests->facts[*id].elements = accessed_elements(nests, *id);
}

// From an access's points to vectors that are in the order of the program: for each loop, where it
// stands and its iteration; then where the access stands.
static isl_map *times(const Nests *nests, NodeId access) {
  uint32_t deepest = 0;
  FOR_EACH (loop, nests->forest.loops)
    deepest = MAX(deepest, (*loop)->depth);
  BlockId block = graph_node(nests->graph, access)->block;
  uint32_t depth = block_depth(nests, block), length = 2 * deepest + 1;
  isl_map *map = isl_map_universe(isl_space_alloc(nests->isl, 0, depth, length));
  for (const Loop *loop = nests->forest.innermost[block]; loop; loop = loop->parent) {
    uint32_t level = loop->depth - 1;
    map = isl_map_fix_si(map, isl_dim_out, 2 * level, (int)nests->orders[loop->header]);
    map = isl_map_equate(map, isl_dim_in, (int)level, isl_dim_out, 2 * (int)level + 1);
  }
  for (uint32_t index = 2 * depth; index < length; index++)
    map = isl_map_fix_si(map, isl_dim_out, index, (int)nests->facts[access].order);
  return map;
}

// From the points of an access to the points of a store that name the same element, and come
// before or after it.
static isl_map *meetings(const Nests *nests, NodeId access, NodeId store, bool is_before) {
  isl_map *same = isl_map_apply_range(isl_map_copy(nests->facts[access].elements),
                                      isl_map_reverse(isl_map_copy(nests->facts[store].elements)));
  isl_map *own = times(nests, access), *other = times(nests, store);
  return isl_map_intersect(isl_map_detect_equalities(same), is_before
                                                                ? isl_map_lex_gt_map(own, other)
                                                                : isl_map_lex_lt_map(own, other));
}

isl_set *last_writes(const Nests *nests, NodeId store) {
  isl_set *last = isl_map_domain(isl_map_copy(nests->facts[store].elements));
  FOR_EACH (other, nests->stores)
    if (same_memory(nests, store, *other))
      last = simplified(isl_set_subtract(
          last, simplified(isl_map_domain(meetings(nests, store, *other, false)))));
  return last;
}

// It takes the map.
static void add_origin(Nests *nests, NodeId id, Origin origin) {
  if (isl_map_is_empty(origin.map))
    isl_map_free(origin.map);
  else
    PUSH(nests->arena, &nests->facts[id].origins, origin);
}

// `points` goes to those of the effect or exit that hands the value over.
static void add_handed_value(Nests *nests, NodeId id, isl_map *points, NodeId giver, NodeId value) {
  BlockId block = graph_node(nests->graph, giver)->block;
  add_origin(
      nests, id,
      (Origin){ORIGIN_NODE, value, isl_map_apply_range(points, latest_point(nests, block, value))});
}

static void find_load_origins(Nests *nests, NodeId load) {
  isl_map *own = times(nests, load), *latest = isl_map_empty(isl_map_get_space(own));
  isl_map_free(own);
  FOR_EACH (store, nests->stores)
    if (same_memory(nests, load, *store))
      latest = isl_map_union(
          latest, isl_map_apply_range(isl_map_lexmax(meetings(nests, load, *store, true)),
                                      times(nests, *store)));
  latest = isl_map_lexmax(latest);
  FOR_EACH (store, nests->stores)
    if (same_memory(nests, load, *store))
      add_handed_value(
          nests, load,
          isl_map_apply_range(isl_map_copy(latest), isl_map_reverse(times(nests, *store))), *store,
          stored_word(nests, *store));
  const Memory *memory = memory_of(nests, load);
  isl_map *elements = nests->facts[load].elements;
  add_origin(nests, load,
             (Origin){memory->kind == MEMORY_ARGUMENT ? ORIGIN_ARGUMENT : ORIGIN_NOWHERE,
                      memory->argument,
                      isl_map_subtract_domain(isl_map_copy(elements),
                                              simplified(isl_map_domain(latest)))});
  isl_set *off =
      isl_set_subtract(isl_set_copy(nests->domains[graph_node(nests->graph, load)->block]),
                       isl_map_domain(isl_map_copy(elements)));
  add_origin(nests, load, (Origin){ORIGIN_NOWHERE, 0, isl_map_from_domain(off)});
}

static void find_parameter_origins(Nests *nests, NodeId parameter) {
  const Graph *graph = nests->graph;
  BlockId block = graph_node(graph, parameter)->block;
  uint32_t position = 0;
  while (graph_block(graph, block)->parameters.items[position] != parameter)
    position++;
  FOR_EACH (jump, nests->forest.incoming[block])
    add_handed_value(nests, parameter, isl_map_reverse(jump_map(nests, *jump)), *jump,
                     node_operand(graph, *jump, FIRST_ARGUMENT + position));
}

OriginVector origins_of(Nests *nests, NodeId id) {
  if (!nests->facts[id].has_origins)
    (node_opcode(nests->graph, id) == OP_LOAD ? find_load_origins : find_parameter_origins)(nests,
                                                                                            id);
  nests->facts[id].has_origins = true;
  return nests->facts[id].origins;
}
