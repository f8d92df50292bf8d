// Where an inner loop's bounds come from a table, as for sparse rows, each run of it waits for a
// load. The words are fetched one outer iteration ahead instead.
#include "opt/build_linear.h"
#include "opt/passes.h"

enum { MOST_WORDS = 4, DEEPEST_LOOK = 5 };

typedef struct {
  NodeId load, held;
  Linear first, next; // the indices of its first word, and of that of the next iteration
} Word;

typedef struct {
  Linearity *linearity;
  const Loop *loop;
  Word items[MOST_WORDS];
  uint32_t count;
} Bounds;

static void add_word(Bounds *bounds, NodeId load) {
  const LoopForest *forest = bounds->linearity->forest;
  const Memory *memory = graph_memory(forest->graph, graph_node(forest->graph, load)->attribute);
  const Linear *index = access_form(bounds->linearity, load);
  int32_t stride = linear_stride(index, bounds->loop);
  Linear counted = {0, 1, {{NO_NODE, bounds->loop, stride}}};
  Word word = {.load = load};
  FOR_EACH (known, *bounds)
    if (known->load == load)
      return;
  if (bounds->count < MOST_WORDS && memory->is_read_only && memory_allows_speculation(memory) &&
      stride && linear_is_affine_in(forest, index, bounds->loop) &&
      linear_combine(index, -1, &counted, &word.first) &&
      linear_combine(index, 1, &(Linear){.constant = stride}, &word.next) &&
      linear_is_buildable(forest, &word.first, loop_preheader(forest->graph, bounds->loop)) &&
      linear_is_buildable(forest, &word.next, bounds->loop->header))
    bounds->items[bounds->count++] = word;
}

static void find_words(Bounds *bounds, NodeId value, uint32_t depth) {
  const Node *node = graph_node(bounds->linearity->forest->graph, value);
  if (node->block != bounds->loop->header || depth > DEEPEST_LOOK)
    return;
  if (node->opcode == OP_LOAD)
    add_word(bounds, value);
  else
    for (uint32_t index = 0; index < node->operand_count; index++)
      find_words(bounds, node->operands[index], depth + 1);
}

static NodeId load_in(const Bounds *bounds, Builder builder, const Word *word,
                      const Linear *index) {
  NodeId place = build_linear(&builder, bounds->linearity->forest, index);
  return build_load(&builder, graph_node(builder.graph, word->load)->attribute,
                    build_bit(&builder, true), place);
}

// One row's end is the next one's start.
static NodeId next_value(const Bounds *bounds, Builder builder, const Word *word) {
  FOR_EACH (other, *bounds)
    if (graph_node(builder.graph, other->load)->attribute ==
            graph_node(builder.graph, word->load)->attribute &&
        linear_equal(access_form(bounds->linearity, other->load), &word->next))
      return other->held;
  return load_in(bounds, builder, word, &word->next);
}

static void hold_words(Graph *graph, Bounds *bounds) {
  const Loop *loop = bounds->loop;
  Location location = graph_node(graph, bounds->items[0].load)->location;
  Builder before = {graph, loop_preheader(graph, loop), location},
          inside = {graph, loop->header, location};
  FOR_EACH (word, *bounds) {
    graph_add_argument(graph, loop->entries.items[0], load_in(bounds, before, word, &word->first));
    word->held = build_parameter(&inside, loop->header, node_width(graph, word->load));
    graph_name_node(graph, word->held, graph_node(graph, word->load)->name);
    graph_add_argument(graph, loop->back_edges.items[0], word->held);
  }
  // The next values come last, since building an index may add a parameter.
  uint32_t first = graph_node(graph, loop->back_edges.items[0])->operand_count - bounds->count;
  for (uint32_t index = 0; index < bounds->count; index++) {
    NodeId next = next_value(bounds, inside, &bounds->items[index]);
    graph_node(graph, loop->back_edges.items[0])->operands[first + index] = next;
  }
  FOR_EACH (word, *bounds)
    graph_replace(graph, word->load, word->held);
}

bool fetch_bounds_ahead(Optimizer *optimizer) {
  if (optimizer->plan->spending == SPEND_NOTHING)
    return false;
  LoopForest forest = loops_find(optimizer->scratch, optimizer->graph);
  Linearity linearity = linearity_begin(optimizer->scratch, &forest);
  bool changed = false;
  FOR_EACH (each, forest.loops) {
    const Loop *loop = *each;
    if (!loop_is_simple(loop) || loop->children.count != 1)
      continue;
    Bounds bounds = {.linearity = &linearity, .loop = loop};
    NodeId entry = loop->children.items[0]->entries.items[0];
    find_words(&bounds, node_operand(optimizer->graph, entry, PREDICATE), 0);
    if (bounds.count)
      hold_words(optimizer->graph, &bounds);
    changed |= bounds.count > 0;
  }
  return changed;
}
