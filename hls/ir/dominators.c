// Lengauer and Tarjan's algorithm with path compression, on blocks numbered in depth-first
// preorder.
#include "ir/dominators.h"

#include "support/number.h"

typedef struct {
  BlockVector preorder, reverse_postorder;
  uint32_t *number; // of each block in preorder, from 1; zero if unreachable
  uint32_t *caller; // for each number, the one that the search came from
} Search;

// Exits are followed last to first, so that the first one's target comes first in the order.
static Search search_blocks(Arena *arena, const Graph *graph) {
  Search search = {.number = NEW_ARRAY(arena, uint32_t, graph->blocks.count),
                   .caller = NEW_ARRAY(arena, uint32_t, graph->blocks.count + 1)};
  uint32_t *followed = NEW_ARRAY(arena, uint32_t, graph->blocks.count);
  BlockVector path = {0}, postorder = {0};
  PUSH(arena, &path, ENTRY_BLOCK);
  PUSH(arena, &search.preorder, ENTRY_BLOCK);
  search.number[ENTRY_BLOCK] = 1;
  while (path.count) {
    BlockId block = LAST(path);
    NodeVector exits = graph_block(graph, block)->exits;
    if (followed[block] == exits.count) {
      PUSH(arena, &postorder, POP(&path));
      continue;
    }
    const Node *exit = graph_node(graph, exits.items[exits.count - ++followed[block]]);
    if (exit->opcode != OP_JUMP || search.number[exit->attribute])
      continue;
    PUSH(arena, &path, exit->attribute);
    PUSH(arena, &search.preorder, exit->attribute);
    search.number[exit->attribute] = search.preorder.count;
    search.caller[search.preorder.count] = search.number[block];
  }
  FOR_EACH_REVERSE (block, postorder)
    PUSH(arena, &search.reverse_postorder, *block);
  return search;
}

BlockVector graph_reverse_postorder(Arena *arena, const Graph *graph) {
  return search_blocks(arena, graph).reverse_postorder;
}

static BlockVector *find_predecessors(Arena *arena, const Graph *graph, BlockVector order) {
  BlockVector *predecessors = NEW_ARRAY(arena, BlockVector, graph->blocks.count);
  FOR_EACH (block, order) {
    FOR_EACH (exit, graph_block(graph, *block)->exits) {
      if (node_opcode(graph, *exit) != OP_JUMP)
        continue;
      BlockVector *known = &predecessors[graph_node(graph, *exit)->attribute];
      if (!known->count || LAST(*known) != *block)
        PUSH(arena, known, *block);
    }
  }
  return predecessors;
}

// The part of the search tree that has been worked through, indexed by number.
typedef struct {
  uint32_t *semidominator, *ancestor, *best, *path;
} Forest;

// The vertex with the least semidominator between this one and its root, the root excluded.
static uint32_t least_on_path(Forest *forest, uint32_t vertex) {
  uint32_t depth = 0;
  for (uint32_t at = vertex; forest->ancestor[forest->ancestor[at]]; at = forest->ancestor[at])
    forest->path[depth++] = at;
  while (depth) {
    uint32_t at = forest->path[--depth], above = forest->ancestor[at];
    if (forest->semidominator[forest->best[above]] < forest->semidominator[forest->best[at]])
      forest->best[at] = forest->best[above];
    forest->ancestor[at] = forest->ancestor[above];
  }
  return forest->best[vertex];
}

// For each number, that of its immediate dominator.
static uint32_t *find_parents(Arena *arena, const Search *search, const BlockVector *predecessors) {
  uint32_t size = search->preorder.count + 1;
  Forest forest = {NEW_ARRAY(arena, uint32_t, size), NEW_ARRAY(arena, uint32_t, size),
                   NEW_ARRAY(arena, uint32_t, size), NEW_ARRAY(arena, uint32_t, size)};
  uint32_t *semidominator = forest.semidominator, *parent = NEW_ARRAY(arena, uint32_t, size);
  // Linked lists of the vertices that have a given semidominator.
  uint32_t *waiting = NEW_ARRAY(arena, uint32_t, size), *next = NEW_ARRAY(arena, uint32_t, size);
  for (uint32_t vertex = 1; vertex < size; vertex++)
    semidominator[vertex] = forest.best[vertex] = vertex;
  for (uint32_t vertex = size - 1; vertex > 1; vertex--) {
    FOR_EACH (block, predecessors[search->preorder.items[vertex - 1]]) {
      uint32_t least = least_on_path(&forest, search->number[*block]);
      semidominator[vertex] = MIN(semidominator[vertex], semidominator[least]);
    }
    next[vertex] = waiting[semidominator[vertex]];
    waiting[semidominator[vertex]] = vertex;
    uint32_t caller = forest.ancestor[vertex] = search->caller[vertex];
    for (uint32_t other = waiting[caller]; other; other = next[other]) {
      uint32_t least = least_on_path(&forest, other);
      parent[other] = semidominator[least] < semidominator[other] ? least : caller;
    }
    waiting[caller] = 0;
  }
  for (uint32_t vertex = 2; vertex < size; vertex++)
    if (parent[vertex] != semidominator[vertex])
      parent[vertex] = parent[parent[vertex]];
  return parent;
}

static void number_tree(Arena *arena, Dominators *tree, uint32_t block_count) {
  tree->tree_first = NEW_ARRAY(arena, uint32_t, block_count);
  tree->tree_size = NEW_ARRAY(arena, uint32_t, block_count);
  FOR_EACH_REVERSE (block, tree->order) {
    tree->tree_size[*block]++;
    if (*block != ENTRY_BLOCK)
      tree->tree_size[tree->parent[*block]] += tree->tree_size[*block];
  }
  uint32_t *placed_below = NEW_ARRAY(arena, uint32_t, block_count);
  FOR_EACH (block, tree->order) {
    if (*block == ENTRY_BLOCK)
      continue;
    BlockId parent = tree->parent[*block];
    tree->tree_first[*block] = tree->tree_first[parent] + 1 + placed_below[parent];
    placed_below[parent] += tree->tree_size[*block];
  }
}

Dominators dominators_find(Arena *arena, const Graph *graph) {
  uint32_t count = graph->blocks.count;
  Search search = search_blocks(arena, graph);
  Dominators tree = {.order = search.reverse_postorder,
                     .position = NEW_ARRAY(arena, uint32_t, count),
                     .parent = NEW_ARRAY(arena, BlockId, count),
                     .predecessors = find_predecessors(arena, graph, search.reverse_postorder)};
  const uint32_t *parents = find_parents(arena, &search, tree.predecessors);
  for (BlockId block = 0; block < count; block++) {
    uint32_t parent = parents[search.number[block]];
    tree.parent[block] = parent ? search.preorder.items[parent - 1] : NO_BLOCK;
    tree.position[block] = UINT32_MAX;
  }
  for (uint32_t i = 0; i < tree.order.count; i++)
    tree.position[tree.order.items[i]] = i;
  number_tree(arena, &tree, count);
  return tree;
}

BlockVector *dominance_frontiers(Arena *arena, const Graph *graph, const Dominators *dominators) {
  BlockVector *frontiers = NEW_ARRAY(arena, BlockVector, graph->blocks.count);
  FOR_EACH (join, dominators->order)
    FOR_EACH (predecessor, dominators->predecessors[*join])
      for (BlockId block = *predecessor;
           block != dominators->parent[*join] &&
           (!frontiers[block].count || LAST(frontiers[block]) != *join);
           block = dominators->parent[block])
        PUSH(arena, &frontiers[block], *join);
  return frontiers;
}
