#include "analysis/dependence.h"

#include "analysis/guards.h"

#include "support/number.h"

typedef struct {
  uint32_t identity;
  int64_t least, most; // of the counts at which the access happens; the latter may be UNBOUNDED
  int32_t stride;      // of the index
} Level;

// The part of an index that counts no enclosing loop.
typedef struct {
  uint64_t key;
  int32_t coefficient;
  int64_t most;
  uint32_t depth; // of the innermost enclosing loop in which it changes
} Symbol;

typedef struct Subscript {
  int32_t constant;
  uint32_t depth;             // of the access
  bool follows_inner_loop;    // so if that is flattened, it runs with the loop's last iteration
  Level levels[DEEPEST_NEST]; // innermost first
  VECTOR(Symbol) symbols;
  const Encounter *encounters; // with the later accesses, by place; or NULL
  uint32_t place;
  uint32_t forwarded;                 // iterations whose stores a load need not wait for
  VECTOR(const Directive *) promises; // about its memory, in its innermost loop
} Subscript;

static uint32_t varying_depth(const LoopForest *forest, Term term, const Loop *loop) {
  while (loop && !term_varies_in(forest, term, loop))
    loop = loop->parent;
  return loop ? loop->depth : 0;
}

static Level level_of(Linearity *linearity, NodeId access, const Loop *loop) {
  const Graph *graph = linearity->forest->graph;
  CountRange counts = counts_under(linearity, loop, node_operand(graph, access, PREDICATE));
  return (Level){loop_facts(graph, loop)->identity, counts.least, counts.most,
                 linear_stride(access_form(linearity, access), loop)};
}

static const Subscript *describe(Arena *arena, Linearity *linearity, NodeId access) {
  const LoopForest *forest = linearity->forest;
  const Graph *graph = forest->graph;
  const Linear *form = access_form(linearity, access);
  BlockId block = graph_node(graph, access)->block;
  const Loop *innermost = forest->innermost[block], *loop = innermost;
  Subscript *subscript = NEW(arena, Subscript);
  *subscript = (Subscript){form->constant, loop ? loop->depth : 0, loop && loop->header != block,
                           .symbols = {0}};
  for (uint32_t level = 0; level < DEEPEST_NEST && loop; level++, loop = loop->parent)
    subscript->levels[level] = level_of(linearity, access, loop);
  const Memory *memory = graph_memory(graph, graph_node(graph, access)->attribute);
  if (innermost)
    FOR_EACH (promise, loop_wishes(loop_facts(graph, innermost))->promises)
      if (directive_names(*promise, memory->name, memory->location))
        PUSH(arena, &subscript->promises, *promise);
  FOR_EACH (term, *form) {
    if (term->loop && loop_contains(forest, term->loop, block) &&
        term->loop->depth + DEEPEST_NEST > subscript->depth)
      continue;
    PUSH(arena, &subscript->symbols,
         (Symbol){pair_key(term->node, term->loop ? term->loop->header : 0), term->coefficient,
                  term_most(graph, *term), varying_depth(forest, *term, innermost)});
  }
  return subscript;
}

void subscripts_record(Arena *arena, Graph *graph) {
  Arena *scratch = arena_create();
  LoopForest forest = loops_find(scratch, graph);
  Linearity linearity = linearity_begin(scratch, &forest);
  linearity.opens_subscripts = true;
  FOR_EACH (block, graph->blocks)
    FOR_EACH (node, block->nodes)
      if (node_is_access(graph, *node))
        graph_node(graph, *node)->subscript = describe(arena, &linearity, *node);
  FOR_EACH (loop, forest.loops)
    loop_facts(graph, *loop)->depth = (*loop)->depth;
  arena_destroy(scratch);
}

// Two accesses of a block, which stands for the source loops from depth `outer` to `inner`. In a
// block that is no loop, `outer` is `inner + 1`.
typedef struct {
  const Subscript *earlier, *later;
  uint32_t outer, inner;
  const uint64_t *trips; // of the flattened loops, innermost first; zero where not constant
} Pair;

static const Level *level_at(const Subscript *subscript, uint32_t depth) {
  return depth <= subscript->depth && subscript->depth - depth < DEEPEST_NEST
             ? &subscript->levels[subscript->depth - depth]
             : NULL;
}

// Adds the symbols, of which those that change at `changing` or deeper are not the same for both.
static void add_symbols(Equation *equation, const Pair *pair, uint32_t changing) {
  uint32_t one = 0, other = 0;
  const Subscript *left = pair->earlier, *right = pair->later;
  while (one < left->symbols.count || other < right->symbols.count) {
    const Symbol *first = one < left->symbols.count ? &left->symbols.items[one] : NULL;
    const Symbol *second = other < right->symbols.count ? &right->symbols.items[other] : NULL;
    if (first && second && first->key == second->key &&
        MAX(first->depth, second->depth) < changing) {
      equation_add(equation, (int64_t)first->coefficient - second->coefficient, first->most);
      one++, other++;
    } else if (first && (!second || first->key <= second->key)) {
      equation_add(equation, first->coefficient, first->most);
      one++;
    } else if (second) {
      equation_add(equation, -(int64_t)second->coefficient, second->most);
      other++;
    }
  }
}

// The later access's count at a level is the earlier one's plus `step`, or anything, or anything
// greater by up to HORIZON.
#define ANY_STEP INT64_MIN
#define STEP_AHEAD (INT64_MIN + 1)

enum { HORIZON = 1 << 20 }; // no hardware has so many iterations under way

static bool add_counts(Equation *equation, int64_t stride, int64_t least, int64_t most) {
  equation->constant += stride * least;
  equation_add(equation, stride, most == UNBOUNDED ? most : MAX(most - least, 0));
  return least <= most;
}

// Returns false if no counts are that far apart.
static bool add_level(Equation *equation, const Pair *pair, uint32_t depth, int64_t step) {
  const Level *first = level_at(pair->earlier, depth), *second = level_at(pair->later, depth);
  if (!first && !second)
    return true;
  const Level absent = {(first ? first : second)->identity, 0, UNBOUNDED, 0};
  first = first ? first : &absent;
  second = second ? second : &absent;
  if (step == ANY_STEP || first->identity != second->identity)
    return add_counts(equation, first->stride, first->least, first->most) &&
           add_counts(equation, -(int64_t)second->stride, second->least, second->most);
  if (step == STEP_AHEAD)
    return add_counts(equation, (int64_t)first->stride - second->stride, first->least,
                      first->most) &&
           add_counts(equation, -(int64_t)second->stride, 1,
                      MIN(second->most - first->least, HORIZON));
  equation->constant -= second->stride * step;
  int64_t most = second->most == UNBOUNDED ? UNBOUNDED : second->most - step;
  return add_counts(equation, (int64_t)first->stride - second->stride,
                    MAX(first->least, second->least - step), MIN(first->most, most));
}

// An access outside a flattened loop runs with its first iteration or its last.
static bool place_allows(const Pair *pair, uint32_t depth, int64_t step) {
  int64_t most = (int64_t)pair->trips[pair->inner - depth] - 1;
  if (step == ANY_STEP || most < 0)
    return true;
  int64_t lows[2] = {0, 0}, highs[2] = {most, most};
  for (uint32_t side = 0; side < 2; side++) {
    const Subscript *subscript = side ? pair->later : pair->earlier;
    if (subscript->depth < depth)
      lows[side] = highs[side] = subscript->follows_inner_loop ? most : 0;
  }
  if (step == STEP_AHEAD)
    return highs[1] > lows[0];
  return lows[1] - highs[0] <= step && step <= highs[1] - lows[0];
}

// `steps` is innermost first, like the trips.
static bool may_meet_at(const Pair *pair, const int64_t *steps) {
  Equation equation = {.constant = (int64_t)pair->earlier->constant - pair->later->constant};
  uint32_t changing = UINT32_MAX, deepest = MAX(pair->earlier->depth, pair->later->depth);
  for (uint32_t depth = deepest > DEEPEST_NEST ? deepest - DEEPEST_NEST : 1;
       depth <= MAX(deepest, pair->inner); depth++) {
    bool is_counted = depth >= pair->outer && depth <= pair->inner;
    int64_t step = is_counted ? steps[pair->inner - depth] : 0;
    changing = step ? MIN(changing, depth) : changing;
    if (!add_level(&equation, pair, depth, step) ||
        (is_counted && !place_allows(pair, depth, step)))
      return false;
  }
  add_symbols(&equation, pair, changing);
  return equation_may_hold(&equation);
}

// Tries each way in which the counts from `level` out can be `distance` iterations apart: at each
// level, the count either does or does not wrap.
static bool may_meet_within(const Pair *pair, int64_t *steps, uint32_t level, int64_t distance) {
  if (level == pair->inner - pair->outer) {
    steps[level] = distance;
    return may_meet_at(pair, steps);
  }
  if (!pair->trips[level]) {
    // The loop may run only once, so the next one out may be any distance on, up to this one.
    for (int64_t wraps = 0; wraps <= distance; wraps++) {
      steps[level] = wraps ? ANY_STEP : distance;
      if (may_meet_within(pair, steps, level + 1, wraps))
        return true;
    }
    return false;
  }
  int64_t trips = (int64_t)pair->trips[level];
  steps[level] = distance % trips;
  if (may_meet_within(pair, steps, level + 1, distance / trips))
    return true;
  steps[level] -= trips;
  return distance % trips && may_meet_within(pair, steps, level + 1, distance / trips + 1);
}

bool subscript_is_affine(const Graph *graph, NodeId access) {
  const Node *node = graph_node(graph, access);
  FOR_EACH (symbol, node->subscript->symbols)
    if (symbol->depth >= graph_block(graph, node->block)->loop.depth)
      return false;
  return true;
}

// Accesses that were one before banking share a subscript.
static Subscript *own_subscript(Arena *arena, Graph *graph, NodeId access) {
  Subscript *own = arena_copy(arena, graph_node(graph, access)->subscript, 1, sizeof *own);
  graph_node(graph, access)->subscript = own;
  return own;
}

void subscripts_note_encounters(Arena *arena, Graph *graph, NodeVector accesses,
                                const Encounter *encounters) {
  for (uint32_t place = 0; place < accesses.count; place++) {
    Subscript *subscript = own_subscript(arena, graph, accesses.items[place]);
    subscript->place = place;
    subscript->encounters = encounters + (size_t)place * accesses.count;
  }
}

void subscript_note_forwarding(Arena *arena, Graph *graph, NodeId load, uint32_t iterations) {
  own_subscript(arena, graph, load)->forwarded = iterations;
}

// No pipeline holds more iterations. Each loop of unknown length multiplies the cases to try.
enum { FARTHEST = 128, FARTHEST_UNCOUNTED = 24 };

bool access_has_promise(const Graph *graph, NodeId access, const Directive *promise) {
  const Node *node = graph_node(graph, access);
  const LoopFacts *facts = &graph_block(graph, node->block)->loop;
  // Unrolling puts different iterations of the source into one.
  if (facts->levels || (facts->copies > 1 && directive_says(promise, KEY_TYPE, "intra")))
    return false;
  FOR_EACH (own, node->subscript->promises)
    if (*own == promise)
      return true;
  return false;
}

static bool promise_covers(const Graph *graph, const Directive *promise, NodeId earlier,
                           NodeId later, bool is_within_iteration) {
  const char *direction = node_opcode(graph, earlier) == OP_LOAD ? "war"
                          : node_opcode(graph, later) == OP_LOAD ? "raw"
                                                                 : "waw";
  return directive_says(promise, KEY_TYPE, "intra") == is_within_iteration &&
         (!directive_has(promise, KEY_DIRECTION) ||
          directive_says(promise, KEY_DIRECTION, direction)) &&
         access_has_promise(graph, earlier, promise) && access_has_promise(graph, later, promise);
}

// No promise parts two accesses that have the very same index.
static bool is_promised_apart(const Graph *graph, NodeId first, NodeId second) {
  FOR_EACH (promise, graph_node(graph, first)->subscript->promises)
    if (directive_says(*promise, KEY_DEPENDENT, "false") &&
        promise_covers(graph, *promise, first, second, true))
      return node_operand(graph, first, INDEX) != node_operand(graph, second, INDEX);
  return false;
}

// Lengthens a distance as far as the user promises, or makes it zero.
static uint32_t promised_distance(const Graph *graph, NodeId earlier, NodeId later,
                                  uint32_t distance) {
  uint32_t copies = MAX(graph_block(graph, graph_node(graph, earlier)->block)->loop.copies, 1U);
  FOR_EACH (promise, graph_node(graph, earlier)->subscript->promises) {
    if (!promise_covers(graph, *promise, earlier, later, false))
      continue;
    if (!directive_has(*promise, KEY_DISTANCE) && directive_says(*promise, KEY_DEPENDENT, "false"))
      return 0;
    distance = MAX(distance, MIN(directive_number(*promise, KEY_DISTANCE, 1) / copies, FARTHEST));
  }
  return distance;
}

bool accesses_may_meet(const Graph *graph, NodeId first, NodeId second) {
  if (is_promised_apart(graph, first, second))
    return false;
  Pair pair = {graph_node(graph, first)->subscript, graph_node(graph, second)->subscript,
               .outer = 1};
  return pair.earlier->encounters ? pair.earlier->encounters[pair.later->place].is_in_one_iteration
                                  : may_meet_at(&pair, NULL);
}

static const LoopFacts *loop_around(const Graph *graph, NodeId access) {
  return &graph_block(graph, graph_node(graph, access)->block)->loop;
}

static Pair pair_in_loop(const Graph *graph, NodeId earlier, NodeId later) {
  const LoopFacts *facts = loop_around(graph, earlier);
  return (Pair){graph_node(graph, earlier)->subscript, graph_node(graph, later)->subscript,
                facts->depth, facts->depth + facts->levels, facts->level_trips};
}

// In a later iteration, one level has a greater count, and those around it have the same.
static bool may_meet_later(const Pair *pair) {
  int64_t steps[DEEPEST_NEST] = {0};
  for (uint32_t level = 0; level <= pair->inner - pair->outer; level++) {
    steps[level] = STEP_AHEAD;
    if (may_meet_at(pair, steps))
      return true;
    steps[level] = ANY_STEP;
  }
  return false;
}

static uint32_t distance_in_memory(const Graph *graph, NodeId earlier, NodeId later) {
  const LoopFacts *facts = loop_around(graph, earlier);
  Pair pair = pair_in_loop(graph, earlier, later);
  if (pair.earlier->encounters)
    return MIN(pair.earlier->encounters[pair.later->place].distance, (uint32_t)FARTHEST);
  if (!facts->depth) // it was no loop then, so the subscripts do not say what changes in it
    return 1;
  int64_t steps[DEEPEST_NEST];
  for (uint32_t level = 0; level <= facts->levels; level++)
    steps[level] = ANY_STEP;
  if (!may_meet_at(&pair, steps))
    return 0;
  uint32_t distance = 1, farthest = FARTHEST;
  for (uint32_t level = 0; level < facts->levels; level++)
    farthest = facts->level_trips[level] ? farthest : FARTHEST_UNCOUNTED;
  if (!may_meet_later(&pair))
    return farthest;
  while (distance < farthest && !may_meet_within(&pair, steps, 0, distance))
    distance++;
  return distance;
}

uint32_t access_distance(const Graph *graph, NodeId earlier, NodeId later) {
  uint32_t distance = distance_in_memory(graph, earlier, later);
  distance = distance ? promised_distance(graph, earlier, later, distance) : 0;
  return distance ? MAX(distance, graph_node(graph, later)->subscript->forwarded + 1) : 0;
}

bool access_may_follow(const Graph *graph, NodeId earlier, NodeId later) {
  Pair pair = pair_in_loop(graph, earlier, later);
  return (!loop_around(graph, earlier)->depth || may_meet_later(&pair)) &&
         access_distance(graph, earlier, later);
}
