#include "flow/optimized.h"

enum { MOST_CACHED_SIZE = 200000, WORDS_IN_NODE = 8 }; // the former in nodes

void optimized_release(Optimized *optimized) {
  if (--optimized->holders)
    return;
  graph_destroy(optimized->graph);
  arena_destroy(optimized->arena);
}

static void keep_first(OptimizedCache *cache, uint32_t count) {
  while (cache->count > count)
    optimized_release(POP(cache));
}

void optimized_cache_clear(OptimizedCache *cache) { keep_first(cache, 0); }

static uint64_t size_of(const Graph *graph) {
  uint64_t size = graph->nodes.count;
  FOR_EACH (memory, graph->memories)
    size += memory->contents ? memory->length / WORDS_IN_NODE : 0;
  return size;
}

// Leaves room for one more.
static void make_room(OptimizedCache *cache) {
  uint32_t kept = 0;
  for (uint64_t size = 0; kept < cache->count && kept + 1 < MOST_CACHED; kept++) {
    size += size_of(cache->items[kept]->graph);
    if (size > MOST_CACHED_SIZE)
      break;
  }
  keep_first(cache, kept);
}

static Optimized *bring_to_front(OptimizedCache *cache, uint32_t place) {
  Optimized *used = cache->items[place];
  for (; place; place--)
    cache->items[place] = cache->items[place - 1];
  used->holders++;
  return cache->items[0] = used;
}

Optimized *optimized_obtain(const Flow *flow, const Graph *prepared, const Plan *plan) {
  OptimizedCache *cache = flow->cache;
  Arena *arena = arena_create();
  Plan reduced = plan_for_passes(arena, plan, prepared->routines.count);
  for (uint32_t place = 0; cache && place < cache->count; place++)
    if (cache->items[place]->budget == flow->target.budget &&
        plans_equal(&cache->items[place]->plan, &reduced)) {
      arena_destroy(arena);
      return bring_to_front(cache, place);
    }
  if (cache)
    make_room(cache);
  Optimized *made = NEW(arena, Optimized);
  Graph *copy = graph_rewrite(prepared, rewrite_unchanged, NULL);
  *made = (Optimized){arena, flow_optimize(arena, flow, copy, &reduced), reduced,
                      flow->target.budget, 1};
  if (!cache)
    return made;
  cache->items[cache->count++] = made;
  return bring_to_front(cache, cache->count - 1);
}
