#include "front/dot_locate.h"

#include "front/dot_scanner.h"
#include "support/map.h"
#include "support/text.h"

#include <string.h>

// Nodes and edges go by their index plus one here, so that zero is none.
typedef struct {
  Arena *arena, *scratch;
  DotFile *file;
  StringMap nodes;
  IndexVector nameless; // cgraph replaces a name that starts with `%`; the first such node is last
  char *buffer;
  Map first_edges; // for each pair of nodes, a list of the edges not yet met
  uint32_t *next_edges;
} Directory;

static Directory make_directory(Arena *arena, DotFile *file) {
  Arena *scratch = arena_create();
  Directory directory = {arena, scratch, file,
                         .buffer = NEW_ARRAY(scratch, char, strlen(file->text) + 1),
                         .next_edges = NEW_ARRAY(scratch, uint32_t, file->edges.count)};
  for (uint32_t index = file->nodes.count; index--;) {
    const char *name = file->nodes.items[index].name;
    if (*name == '%')
      PUSH(scratch, &directory.nameless, index);
    else
      *string_map_slot(scratch, &directory.nodes, name) = index + 1;
  }
  for (uint32_t index = file->edges.count; index--;) {
    const DotFileEdge *edge = &file->edges.items[index];
    uint32_t *first =
        map_slot(scratch, &directory.first_edges, pair_key(edge->tail + 1, edge->head + 1));
    directory.next_edges[index] = *first;
    *first = index + 1;
  }
  return directory;
}

// Zero for a name that is spelt with escapes.
static uint32_t node_number(Directory *directory, DotToken token) {
  memcpy(directory->buffer, token.text, token.length);
  directory->buffer[token.length] = '\0';
  uint32_t number = string_map_get(&directory->nodes, directory->buffer);
  if (number || *token.text != '%' || !directory->nameless.count)
    return number;
  uint32_t index = POP(&directory->nameless);
  DotFileNode *node = &directory->file->nodes.items[index];
  node->name = text_copy(directory->arena, token.text, token.length);
  return *string_map_slot(directory->scratch, &directory->nodes, node->name) = index + 1;
}

static void locate_edge(Directory *directory, uint32_t tail, uint32_t head, Location location) {
  uint32_t *first = map_slot(directory->scratch, &directory->first_edges, pair_key(tail, head));
  if (!*first)
    return;
  directory->file->edges.items[*first - 1].location = location;
  *first = directory->next_edges[*first - 1];
}

// cgraph takes the nodes of `{b a}` in the order of their first mention in the file.
typedef struct {
  uint32_t last_node;
  bool is_shuffled, follows_shuffled;
} Group;

static void follow_braces(Group *group, const DotScanner *scanner) {
  char kind = scanner->current.kind;
  if (kind == DOT_ARROW)
    group->follows_shuffled = scanner->previous.kind == '}' && group->is_shuffled;
  if (kind == '{' || kind == '}')
    group->last_node = 0;
  group->is_shuffled &= kind != '{';
  group->follows_shuffled &= kind != '}';
}

static void skim(Directory *directory) {
  DotFile *file = directory->file;
  Group group = {0};
  uint32_t tail = 0; // the node that was named last
  Location tail_location = NOWHERE;
  for (DotScanner scanner = dot_scanner(file->path, file->text); dot_advance(&scanner);) {
    follow_braces(&group, &scanner);
    if (!dot_is_at_node(&scanner))
      continue;
    uint32_t number = node_number(directory, scanner.current);
    bool is_head = scanner.previous.kind == DOT_ARROW;
    if (is_head)
      locate_edge(directory, tail, number, tail_location);
    tail = number;
    tail_location = scanner.current.location;
    if (!number)
      continue;
    DotFileNode *node = &file->nodes.items[number - 1];
    if (!node->location.line || (scanner.next.kind == '[' && !is_head))
      node->location = scanner.current.location;
    node->has_shuffled_group |= group.follows_shuffled;
    group.follows_shuffled &= !is_head;
    group.is_shuffled |= number < group.last_node;
    group.last_node = number;
  }
}

void dot_locate_all(Arena *arena, DotFile *file) {
  Directory directory = make_directory(arena, file);
  skim(&directory);
  arena_destroy(directory.scratch);
  FOR_EACH (edge, file->edges) {
    edge->is_grouped = !edge->location.line;
    if (edge->is_grouped)
      edge->location = file->nodes.items[edge->head].location;
  }
}

static bool is_at_attribute(const DotScanner *scanner, const char *name) {
  return scanner->current.kind == '=' && dot_token_is(scanner->previous, name);
}

Location dot_locate_name(const DotFile *file, const char *name) {
  for (DotScanner scanner = dot_scanner(file->path, file->text); dot_advance(&scanner);)
    if (is_at_attribute(&scanner, name))
      return scanner.previous.location;
  return (Location){.file = file->path};
}

static bool token_names(const DotFile *file, DotToken token, uint32_t node) {
  return node == NO_DOT_NODE ? !token.text
                             : token.text && dot_token_is(token, file->nodes.items[node].name);
}

Location dot_attribute_location(DotAttribute attribute) {
  const DotFile *file = attribute.file;
  Location first = {.file = file->path}; // serves where the value is a default or shared
  DotToken tail = {0}, head = {0};       // of the node or edge that was named last
  for (DotScanner scanner = dot_scanner(file->path, file->text); dot_advance(&scanner);) {
    if (scanner.current.kind == DOT_KEYWORD)
      tail = head = (DotToken){0};
    if (dot_is_at_node(&scanner)) {
      tail = scanner.previous.kind == DOT_ARROW ? head : (DotToken){0};
      head = scanner.current;
    }
    if (!is_at_attribute(&scanner, attribute.name) || !dot_token_is(scanner.next, attribute.text))
      continue;
    if (token_names(file, tail, attribute.tail) && token_names(file, head, attribute.head))
      return scanner.next.location;
    if (!first.line)
      first = scanner.next.location;
  }
  return first.line || attribute.head == NO_DOT_NODE ? first
                                                     : file->nodes.items[attribute.head].location;
}

Location dot_locate_text(Arena *arena, const DotFile *file, uint32_t line, const char *text) {
  Location location = {.file = file->path, .line = 1};
  const char *start = file->text, *end = strchrnul(start, '\n');
  for (; location.line < line && *end && end[1]; location.line++) {
    start = end + 1;
    end = strchrnul(start, '\n');
  }
  const char *copy = text_copy(arena, start, (size_t)(end - start));
  const char *found = *text ? strstr(copy, text) : NULL;
  if (found && !strstr(found + 1, text))
    location.column = (uint32_t)(found - copy) + 1;
  return location;
}
