// Makes one loop of an outer loop and the one inside it, so that the pipeline never drains between
// them. Each new iteration runs the inner body, after the outer loop's head if it is the first, and
// before its tail if it is the last.
#include "analysis/chances.h"
#include "analysis/induction.h"
#include "analysis/loop_accesses.h"
#include "analysis/traffic.h"
#include "ir/compose.h"
#include "opt/edit.h"
#include "opt/passes.h"
#include "support/number.h"

#include <math.h>

typedef struct {
  Arena *arena, *lasting;
  LoopForest forest;
  Rewriter rewriter;
  // Of the nest at hand:
  const Loop *outer, *inner;
  BlockId head, tail;
  NodeId is_first, is_active, again;
  NodeVector entry_arguments, next_arguments;
} Flattener;

// The cycles that the ports of the busiest memory need for one pass through a loop's blocks.
static double port_cycles(Arena *arena, const LoopForest *forest, const Loop *loop) {
  const NodeVector *accesses = loop_accesses(arena, forest, loop);
  uint64_t most = 1;
  for (MemoryId memory = 0; memory < forest->graph->memories.count; memory++) {
    const Memory *described = graph_memory(forest->graph, memory);
    if (described->kind == MEMORY_ARGUMENT || !described->is_read_only)
      most = MAX(most, divide_up(accesses[memory].count, ARRAY_PORTS));
  }
  return (double)most;
}

static double count_costly(const Graph *graph, const Loop *loop) {
  double count = 0;
  FOR_EACH (block, loop->blocks)
    FOR_EACH (id, graph_block(graph, *block)->nodes) {
      Opcode opcode = node_opcode(graph, *id);
      count += opcode_is_multiply(opcode) || opcode_is_divide(opcode) || opcode == OP_APPLY;
    }
  return count;
}

// Flattened, every iteration keeps ports and units free for the head and the tail.
static bool flattening_pays(const Optimizer *optimizer, const LoopForest *forest,
                            const Loop *outer) {
  enum { USUAL_DRAIN = 4 };
  const Loop *inner = outer->children.items[0];
  double trips = loop_facts(optimizer->graph, inner)->likely_trips;
  double together = port_cycles(optimizer->scratch, forest, outer),
         alone = port_cycles(optimizer->scratch, forest, inner);
  double units = fmax(count_costly(optimizer->graph, outer), 1) /
                 fmax(count_costly(optimizer->graph, inner), 1);
  return !loop_is_seldom_entered(forest, inner) &&
         trips * together * sqrt(units) <= trips * alone + together + USUAL_DRAIN;
}

// A promise about the iterations of one loop does not hold for those of a nest.
static bool is_wanted(const Optimizer *optimizer, const LoopForest *forest, const Loop *outer) {
  const LoopFacts *facts = loop_facts(optimizer->graph, outer);
  const LoopWishes *own = loop_wishes(facts),
                   *inner = loop_wishes(loop_facts(optimizer->graph, outer->children.items[0]));
  if ((own->flatten && !directive_is_on(own->flatten)) ||
      (inner->flatten && !directive_is_on(inner->flatten)) ||
      (own->pipeline && !directive_is_on(own->pipeline)) || facts->holds_rare_arms)
    return false;
  bool is_one_pipeline = own->pipeline && own->pipeline == inner->pipeline; // in the source
  if (own->flatten || inner->flatten || is_one_pipeline)
    return true;
  return !inner->promises.count &&
         flattening_pays(optimizer, forest, outer) !=
             plan_for_loop(optimizer->plan, facts->identity).flattens_otherwise;
}

static bool is_flattenable(const Optimizer *optimizer, const LoopForest *forest,
                           const Loop *outer) {
  const Graph *graph = optimizer->graph;
  if (!loop_is_simple(outer) || outer->children.count != 1 || outer->blocks.count != 3)
    return false;
  const Loop *inner = outer->children.items[0];
  const LoopFacts *facts = loop_facts(graph, inner);
  return loop_is_single(inner) && inner->header == outer->blocks.items[1] &&
         facts->levels + 1 < DEEPEST_NEST && facts->depth == loop_facts(graph, outer)->depth + 1 &&
         loop_latch(graph, outer) == LAST(outer->blocks) && is_wanted(optimizer, forest, outer);
}

// A new parameter, whose next value is filled in later.
static NodeId add_carried(Flattener *flattener, NodeId first_value, const char *name) {
  Builder *builder = &flattener->rewriter.builder;
  NodeId parameter =
      build_parameter(builder, builder->block, node_width(builder->graph, first_value));
  graph_name_node(builder->graph, parameter, name);
  PUSH(flattener->arena, &flattener->entry_arguments, first_value);
  PUSH(flattener->arena, &flattener->next_arguments, NO_NODE);
  return parameter;
}

// The head's values are computed again in every iteration, to the same result. A load that cannot
// be repeated happens in the first and is kept.
static void copy_head(Flattener *flattener) {
  Rewriter *rewriter = &flattener->rewriter;
  Builder *builder = &rewriter->builder;
  const Graph *graph = builder->graph;
  const NodeVector *accesses =
      loop_accesses(flattener->arena, &flattener->forest, flattener->outer);
  FOR_EACH (id, graph_block(graph, flattener->head)->nodes) {
    Node node = *graph_node(graph, *id);
    bool is_kept = node.opcode == OP_LOAD &&
                   (!memory_allows_speculation(graph_memory(graph, node.attribute)) ||
                    accesses_include_store(graph, accesses[node.attribute]));
    NodeId copy =
        rewriter_copy(rewriter, *id, is_kept || !node.width ? flattener->is_first : NO_NODE);
    if (is_kept) {
      NodeId kept = add_carried(flattener, build_constant(builder, node.width, 0), node.name);
      copy = LAST(flattener->next_arguments) =
          build_select(builder, flattener->is_first, copy, kept);
    }
    rewriter->copies[*id] = copy;
  }
}

// A counter that fills its bits comes back to zero by itself.
static bool wraps_to_start(const Flattener *flattener, uint32_t position) {
  const Graph *graph = flattener->forest.graph;
  uint32_t width =
      node_width(graph, graph_block(graph, flattener->inner->header)->parameters.items[position]);
  uint64_t trips = loop_facts(graph, flattener->inner)->trip_count;
  return trips && induction_step(graph, flattener->inner, position) && !(trips & low_mask(width)) &&
         node_is_value(graph, flattener->is_active, 1);
}

// A parameter that always starts from the same value is set back to it as the inner loop ends. Any
// other takes its first value in the first iteration.
static void copy_body(Flattener *flattener) {
  Rewriter *rewriter = &flattener->rewriter;
  Builder *builder = &rewriter->builder;
  const Graph *graph = builder->graph;
  const Loop *inner = flattener->inner;
  NodeVector parameters = graph_block(graph, inner->header)->parameters;
  NodeVector firsts = rewriter_arguments(rewriter, inner->entries.items[0]), values = {0};
  uint32_t base = flattener->next_arguments.count;
  for (uint32_t position = 0; position < parameters.count; position++) {
    NodeId first = firsts.items[position];
    bool is_fixed = !loop_defines(&flattener->forest, flattener->outer,
                                  loop_first_value(graph, inner, position));
    NodeId value = add_carried(
        flattener, is_fixed ? first : build_constant(builder, node_width(graph, first), 0),
        graph_node(graph, parameters.items[position])->name);
    if (!is_fixed) {
      value = build_select(builder, flattener->is_first, first, value);
      firsts.items[position] = NO_NODE;
    }
    PUSH(flattener->arena, &values, value);
  }
  rewriter_bind(rewriter, inner->header, values);
  rewriter_copy_nodes(rewriter, inner->header, flattener->is_active);
  flattener->again = build_and(builder, flattener->is_active,
                               rewriter_operand(rewriter, inner->back_edges.items[0], PREDICATE));
  for (uint32_t position = 0; position < parameters.count; position++) {
    NodeId next = rewriter_value(rewriter, loop_next_value(graph, inner, position));
    if (firsts.items[position] && !wraps_to_start(flattener, position))
      next = build_select(builder, flattener->again, next, firsts.items[position]);
    flattener->next_arguments.items[base + position] = next;
  }
}

// Returns whether the tail runs.
static NodeId enter_tail(Flattener *flattener) {
  Rewriter *rewriter = &flattener->rewriter;
  Builder *builder = &rewriter->builder;
  const Graph *graph = builder->graph;
  NodeVector edges = flattener->forest.incoming[flattener->tail], conditions = {0};
  FOR_EACH (edge, edges)
    PUSH(flattener->arena, &conditions,
         graph_node(graph, *edge)->block == flattener->head
             ? rewriter_operand(rewriter, *edge, PREDICATE)
             : build_and(builder, flattener->is_active,
                         rewriter_operand(rewriter, *edge, PREDICATE)));
  bind_join(flattener->arena, rewriter, edges, conditions);
  FOR_EACH (exit, flattener->outer->exits)
    if (graph_node(graph, *exit)->block != flattener->tail)
      return build_tree(builder, OP_OR, conditions.items, conditions.count);
  return build_not(builder, flattener->again);
}

static LoopFacts joined_facts(const Flattener *flattener) {
  const Graph *graph = flattener->forest.graph;
  LoopFacts facts = *loop_facts(graph, flattener->outer),
            inner = *loop_facts(graph, flattener->inner);
  bool is_always_entered = node_is_value(graph, flattener->is_active, 1);
  inner.level_trips[inner.levels] =
      inner.levels ? inner.level_trips[inner.levels] : inner.trip_count;
  for (uint32_t level = 0; level <= inner.levels; level++) {
    bool is_countable = is_always_entered && inner.level_trips[level] <= INT32_MAX;
    facts.level_trips[level] = is_countable ? inner.level_trips[level] : 0;
  }
  facts.levels = inner.levels + 1;
  facts.identity = inner.identity; // whose plan says how the body is to be scheduled
  facts.level_trips[facts.levels] = facts.trip_count;
  facts.likely_trips *= inner.likely_trips;
  if (graph_has_traffic(graph)) // an iteration is spent where the inner loop is skipped, too
    facts.likely_trips =
        (block_runs(graph, flattener->head) + exits_traffic(graph, flattener->inner->back_edges)) /
        exits_traffic(graph, flattener->outer->entries);
  facts.law = NULL;
  facts.is_foreseen &= inner.is_foreseen;
  facts.wishes = wishes_join(flattener->lasting, inner.wishes, facts.wishes);
  if (facts.hinted_most > 0 || inner.hinted_most > 0) {
    TripRange outside = loop_trip_range(&facts, true), inside = loop_trip_range(&inner, true);
    facts.hinted_least = outside.least * inside.least;
    facts.hinted_most = outside.most * inside.most;
  }
  facts.copies = facts.copies ? facts.copies * MAX(inner.copies, 1U) : inner.copies;
  if (!is_always_entered ||
      __builtin_mul_overflow(facts.trip_count, inner.trip_count, &facts.trip_count))
    facts.trip_count = 0;
  if (__builtin_mul_overflow(facts.trip_bound, inner.trip_bound, &facts.trip_bound))
    facts.trip_bound = 0;
  return facts;
}

static void close_loop(Flattener *flattener, NodeVector outer_values, NodeId tail_runs) {
  Rewriter *rewriter = &flattener->rewriter;
  Builder *builder = &rewriter->builder;
  const Graph *graph = builder->graph;
  NodeId back_edge = flattener->outer->back_edges.items[0], *next = flattener->next_arguments.items;
  FOR_EACH (exit, flattener->outer->exits) {
    BlockId source = graph_node(graph, *exit)->block;
    rewriter_copy(rewriter, *exit,
                  source == flattener->tail   ? tail_runs
                  : source == flattener->head ? NO_NODE
                                              : flattener->is_active);
  }
  next[0] = build_not(builder, flattener->again);
  for (uint32_t position = 0; position < outer_values.count; position++)
    next[1 + position] =
        build_select(builder, flattener->again, outer_values.items[position],
                     rewriter_operand(rewriter, back_edge, FIRST_ARGUMENT + position));
  NodeId repeats = rewriter_operand(rewriter, back_edge, PREDICATE);
  if (tail_runs != next[0])
    repeats = build_and(builder, tail_runs, repeats);
  build_jump(builder, builder->block, build_or(builder, flattener->again, repeats),
             flattener->next_arguments);
}

static void flatten(Flattener *flattener, const Loop *outer) {
  Rewriter *rewriter = &flattener->rewriter;
  Builder *builder = &rewriter->builder;
  Graph *graph = builder->graph;
  Block head = *graph_block(graph, outer->header);
  flattener->outer = outer;
  flattener->inner = outer->children.items[0];
  flattener->head = outer->header;
  flattener->tail = LAST(outer->blocks);
  flattener->entry_arguments = flattener->next_arguments = (NodeVector){0};
  *builder = (Builder){graph, graph_add_block(graph, head.location), head.location};
  flattener->is_first = add_carried(flattener, build_bit(builder, true), "first");
  NodeVector outer_values = rewriter_arguments(rewriter, outer->entries.items[0]);
  for (uint32_t position = 0; position < outer_values.count; position++)
    outer_values.items[position] = add_carried(flattener, outer_values.items[position], NULL);
  rewriter_bind(rewriter, flattener->head, outer_values);
  copy_head(flattener);
  flattener->is_active = rewriter_operand(rewriter, flattener->inner->entries.items[0], PREDICATE);
  copy_body(flattener);
  NodeId tail_runs = enter_tail(flattener);
  rewriter_copy_nodes(rewriter, flattener->tail, tail_runs);
  close_loop(flattener, outer_values, tail_runs);
  FOR_EACH (block, outer->blocks)
    rewriter_replace_block(rewriter, *block);
  retarget_jump(graph, outer->entries.items[0], builder->block, flattener->entry_arguments);
  merge_exits(flattener->arena, graph, builder->block);
  graph_block(graph, builder->block)->loop = joined_facts(flattener);
  graph_block(graph, builder->block)->name = head.name;
}

bool flatten_nests(Optimizer *optimizer) {
  Arena *arena = optimizer->scratch;
  Flattener flattener = {.arena = arena,
                         .lasting = optimizer->arena,
                         .forest = loops_find(arena, optimizer->graph),
                         .rewriter = rewriter_begin(arena, optimizer->graph)};
  bool changed = false;
  FOR_EACH (loop, flattener.forest.loops)
    if (is_flattenable(optimizer, &flattener.forest, *loop) &&
        loop_has_preheader(&flattener.forest, *loop)) {
      flatten(&flattener, *loop);
      changed = true;
    }
  return changed;
}
