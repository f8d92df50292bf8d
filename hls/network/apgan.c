// APGAN: merges the two adjacent clusters whose repetitions share the greatest factor, unless that
// makes a cycle. Clusters are kept in topological order, so the search for a cycle stays between
// the two.
#include "network/orders.h"
#include "support/disjoint_sets.h"
#include "support/heap.h"
#include "support/number.h"

typedef struct {
  uint64_t repetitions;
  uint32_t place;                  // in the order
  uint32_t visit;                  // the last search that reached it
  IndexVector members, successors; // nodes
} Cluster;

typedef struct {
  Arena *arena;
  Cluster *clusters;
  uint32_t *merged_into; // by cluster, for disjoint_find; itself while it stands
  IndexVector order;     // a cluster that no longer stands keeps some place
  IndexVector pending;
  uint32_t visit;
} Grouping;

// Whether a path leads from one to the other through a third. If not, all that `from` reaches on
// the way is marked.
static bool has_detour(Grouping *grouping, uint32_t from, uint32_t to) {
  Cluster *clusters = grouping->clusters;
  grouping->visit++;
  grouping->pending.count = 0;
  PUSH(grouping->arena, &grouping->pending, from);
  while (grouping->pending.count) {
    uint32_t here = POP(&grouping->pending);
    FOR_EACH (successor, clusters[here].successors) {
      uint32_t there = disjoint_find(grouping->merged_into, *successor);
      if (there == to && here != from)
        return true;
      if (clusters[there].place >= clusters[to].place || clusters[there].visit == grouping->visit)
        continue;
      clusters[there].visit = grouping->visit;
      PUSH(grouping->arena, &grouping->pending, there);
    }
  }
  return false;
}

// Moves `from`, and then all that is marked, behind the rest up to `to`.
static void reorder(Grouping *grouping, uint32_t from, uint32_t to) {
  Cluster *clusters = grouping->clusters;
  uint32_t *order = grouping->order.items;
  uint32_t first = clusters[from].place, last = clusters[to].place, next = first;
  IndexVector *moved = &grouping->pending;
  for (uint32_t place = first; place <= last; place++)
    if (place == first || clusters[order[place]].visit == grouping->visit)
      PUSH(grouping->arena, moved, order[place]);
    else
      order[next++] = order[place];
  FOR_EACH (cluster, *moved)
    order[next++] = *cluster;
  for (uint32_t place = first; place <= last; place++)
    clusters[order[place]].place = place;
}

// Keeps each successor once, and none that is inside.
static void prune_successors(Grouping *grouping, uint32_t index) {
  Cluster *clusters = grouping->clusters;
  IndexVector *successors = &clusters[index].successors;
  clusters[index].visit = ++grouping->visit;
  uint32_t kept = 0;
  FOR_EACH (successor, *successors) {
    uint32_t there = disjoint_find(grouping->merged_into, *successor);
    if (clusters[there].visit != grouping->visit)
      successors->items[kept++] = there;
    clusters[there].visit = grouping->visit;
  }
  successors->count = kept;
}

static void merge(Grouping *grouping, uint32_t from, uint32_t to) {
  Cluster *first = &grouping->clusters[from], *second = &grouping->clusters[to];
  reorder(grouping, from, to);
  grouping->merged_into[to] = from;
  first->repetitions = greatest_common_divisor(first->repetitions, second->repetitions);
  FOR_EACH (member, second->members)
    PUSH(grouping->arena, &first->members, *member);
  FOR_EACH (successor, second->successors)
    PUSH(grouping->arena, &first->successors, *successor);
  prune_successors(grouping, from);
}

// A key may be stale, but only too good. A queue with a detour is not needed again, since the
// queues of the detour join the same clusters.
static void group_all(Grouping *grouping, const RateGraph *graph) {
  Cluster *clusters = grouping->clusters;
  Heap heap = {0};
  for (uint32_t queue = 0; queue < graph->queues.count; queue++)
    heap_push(grouping->arena, &heap, INT64_MIN, queue);
  while (heap.count) {
    HeapEntry entry = heap_pop(&heap);
    uint32_t from = disjoint_find(grouping->merged_into, graph->queues.items[entry.index].source);
    uint32_t to = disjoint_find(grouping->merged_into, graph->queues.items[entry.index].target);
    if (from == to)
      continue;
    int64_t key =
        -(int64_t)greatest_common_divisor(clusters[from].repetitions, clusters[to].repetitions);
    if (key != entry.key)
      heap_push(grouping->arena, &heap, key, entry.index);
    else if (!has_detour(grouping, from, to))
      merge(grouping, from, to);
  }
}

IndexVector apgan_order(Arena *arena, const RateGraph *graph) {
  Grouping grouping = {.arena = arena_create()};
  grouping.merged_into = disjoint_sets(grouping.arena, graph->nodes.count);
  grouping.clusters = NEW_ARRAY(grouping.arena, Cluster, graph->nodes.count);
  for (uint32_t node = 0; node < graph->nodes.count; node++) {
    grouping.clusters[node] = (Cluster){graph->nodes.items[node].repetitions, .place = node};
    PUSH(grouping.arena, &grouping.clusters[node].members, node);
    PUSH(grouping.arena, &grouping.order, node);
  }
  FOR_EACH (queue, graph->queues)
    PUSH(grouping.arena, &grouping.clusters[queue->source].successors, queue->target);
  group_all(&grouping, graph);
  IndexVector order = {0};
  FOR_EACH (cluster, grouping.order)
    if (grouping.merged_into[*cluster] == *cluster)
      FOR_EACH (member, grouping.clusters[*cluster].members)
        PUSH(arena, &order, *member);
  arena_destroy(grouping.arena);
  return order;
}
