// A search tree that is built and freed by recursion, and a list that lasts from call to call.
#include <stdlib.h>

typedef struct Node {
  struct Node *left, *right;
  int key;
} Node;

static Node *history;

static Node *insert(Node *node, int key) {
  if (!node) {
    node = calloc(1, sizeof *node);
    node->key = key;
  } else if (key < node->key) {
    node->left = insert(node->left, key);
  } else {
    node->right = insert(node->right, key);
  }
  return node;
}

static int *drain(Node *node, int *next) {
  if (!node)
    return next;
  next = drain(node->left, next);
  *next = node->key;
  next = drain(node->right, next + 1);
  free(node);
  return next;
}

unsigned heap_tree(int keys[6]) {
  Node *root = NULL, *latest = malloc(sizeof *latest);
  *latest = (Node){history, NULL, keys[0]};
  history = latest;
  for (int i = 0; i < 6; i++)
    root = insert(root, keys[i]);
  drain(root, keys);
  unsigned total = 0;
  for (const Node *node = history; node; node = node->left)
    total = total * 3 + (unsigned)node->key;
  return total;
}
