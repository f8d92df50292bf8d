// Dynamic programming over the stretches of the order. A stretch is a loop that runs as often as
// the common factor of its repetitions, so a queue between its two halves holds that fraction of an
// iteration's tokens.
#include "network/nesting.h"

#include "support/number.h"

// A longer order is nested piece by piece.
enum { LONGEST_PIECE = 1250 };

typedef struct {
  uint64_t runs;
  uint64_t tokens; // of an iteration, on the queues that go forwards within it
  uint64_t memory; // of those queues, less their initial tokens
  uint32_t split;  // the first place of its second half
} Stretch;

typedef struct {
  Arena *arena;
  const RateGraph *graph;
  const LoopedSchedule *firings;
  IndexVector piece;
  uint32_t *places; // by node; past the piece for one outside it
  Stretch *stretches;
} Nesting;

static Stretch *stretch_at(const Nesting *nesting, uint32_t first, uint32_t last) {
  return &nesting->stretches[last * (last + 1) / 2 + first];
}

static const RateNode *node_at(const Nesting *nesting, uint32_t place) {
  return &nesting->graph->nodes.items[nesting->piece.items[place]];
}

// A second half that runs no more often than the whole is no loop of its own, and the same schedule
// has a later split too. So the search ends there.
static void choose_split(const Nesting *nesting, uint32_t first, uint32_t last) {
  Stretch *whole = stretch_at(nesting, first, last);
  uint64_t least = UINT64_MAX; // memory times runs, which spares a division
  for (uint32_t split = last; split > first; split--) {
    const Stretch *left = stretch_at(nesting, first, split - 1);
    const Stretch *right = stretch_at(nesting, split, last);
    uint64_t cost =
        (left->memory + right->memory) * whole->runs + whole->tokens - left->tokens - right->tokens;
    if (cost < least) {
      least = cost;
      whole->split = split;
    }
    if (right->runs == whole->runs)
      break;
  }
  whole->memory = least / whole->runs;
}

static void solve_stretches_to(const Nesting *nesting, uint32_t last) {
  const RateGraph *graph = nesting->graph;
  FOR_EACH (input, node_at(nesting, last)->inputs) {
    const RateQueue *queue = &graph->queues.items[*input];
    if (nesting->places[queue->source] < last)
      stretch_at(nesting, nesting->places[queue->source], last)->tokens +=
          queue_tokens(graph, queue);
  }
  uint64_t runs = stretch_at(nesting, last, last)->runs = node_at(nesting, last)->repetitions;
  uint64_t into_last = 0;
  for (uint32_t first = last; first--;) {
    Stretch *stretch = stretch_at(nesting, first, last);
    into_last += stretch->tokens;
    stretch->tokens = into_last + stretch_at(nesting, first, last - 1)->tokens;
    stretch->runs = runs = greatest_common_divisor(node_at(nesting, first)->repetitions, runs);
    choose_split(nesting, first, last);
  }
}

// Where initial tokens let the second half go first, its queues need no room beyond those.
static bool is_better_reversed(const Nesting *nesting, uint32_t first, uint32_t last) {
  const RateGraph *graph = nesting->graph;
  const Stretch *whole = stretch_at(nesting, first, last);
  int64_t saving = 0;
  for (uint32_t place = whole->split; place <= last; place++) {
    FOR_EACH (input, node_at(nesting, place)->inputs) {
      const RateQueue *queue = &graph->queues.items[*input];
      if (nesting->places[queue->source] < first || nesting->places[queue->source] >= whole->split)
        continue;
      if (queue->initial < queue_tokens(graph, queue) / whole->runs)
        return false;
      saving += (int64_t)queue_tokens(graph, queue);
    }
    FOR_EACH (output, node_at(nesting, place)->outputs) {
      const RateQueue *queue = &graph->queues.items[*output];
      if (nesting->places[queue->target] >= first && nesting->places[queue->target] < whole->split)
        saving -= (int64_t)queue_tokens(graph, queue);
    }
  }
  return saving > 0;
}

// The loop runs `outer_runs` times in an iteration.
static void append_stretch(const Nesting *nesting, uint32_t first, uint32_t last,
                           LoopedSchedule *loop, uint64_t outer_runs) {
  const Stretch *stretch = stretch_at(nesting, first, last);
  if (first == last) {
    looped_append(nesting->arena, loop, nesting->firings[nesting->piece.items[first]],
                  stretch->runs / outer_runs);
  } else if (stretch->runs != outer_runs) {
    LoopedSchedule inner = looped_empty();
    append_stretch(nesting, first, last, &inner, stretch->runs);
    looped_append(nesting->arena, loop, inner, stretch->runs / outer_runs);
  } else if (is_better_reversed(nesting, first, last)) {
    append_stretch(nesting, stretch->split, last, loop, outer_runs);
    append_stretch(nesting, first, stretch->split - 1, loop, outer_runs);
  } else {
    append_stretch(nesting, first, stretch->split - 1, loop, outer_runs);
    append_stretch(nesting, stretch->split, last, loop, outer_runs);
  }
}

static void append_piece(Nesting *nesting, LoopedSchedule *schedule) {
  Arena *scratch = arena_create();
  uint32_t count = nesting->piece.count;
  nesting->stretches = NEW_ARRAY(scratch, Stretch, count * (count + 1) / 2);
  for (uint32_t node = 0; node < nesting->graph->nodes.count; node++)
    nesting->places[node] = UINT32_MAX;
  for (uint32_t place = 0; place < count; place++)
    nesting->places[nesting->piece.items[place]] = place;
  for (uint32_t last = 0; last < count; last++)
    solve_stretches_to(nesting, last);
  append_stretch(nesting, 0, count - 1, schedule, 1);
  arena_destroy(scratch);
}

LoopedSchedule nest_loops(Arena *arena, const RateGraph *graph, IndexVector order,
                          const LoopedSchedule *firings) {
  Nesting nesting = {arena, graph, firings, .places = NEW_ARRAY(arena, uint32_t, order.count)};
  LoopedSchedule schedule = looped_empty();
  for (uint32_t start = 0; start < order.count; start += LONGEST_PIECE) {
    nesting.piece = (IndexVector){.items = order.items + start,
                                  .count = MIN(order.count - start, (uint32_t)LONGEST_PIECE)};
    append_piece(&nesting, &schedule);
  }
  return schedule;
}
