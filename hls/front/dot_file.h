// A DOT file as nodes and edges with attributes, for readers that give them a meaning of their own.
#pragma once

#include "support/diagnostic.h"
#include "support/vector.h"

#define NO_DOT_NODE UINT32_MAX

typedef struct {
  const char *name, *text;    // the text is NULL where the attribute is not set
  const struct DotFile *file; // these say where it is written
  uint32_t tail, head;        // a node's has no tail, and the graph's neither
} DotAttribute;

typedef VECTOR(DotAttribute) DotAttributes;

typedef struct {
  const char *name;
  DotAttributes attributes;
  bool has_shuffled_group; // `{b a} -> node`, where cgraph has lost the order written
  Location location;
} DotFileNode;

typedef struct {
  uint32_t tail, head;
  bool is_grouped;          // written with a group, as in `a -> {b c}`
  DotAttributes attributes; // the ports are `tailport` and `headport`
  Location location;        // that of its head, if it is grouped
} DotFileEdge;

typedef struct DotFile {
  const char *path, *text;
  DotAttributes attributes;
  VECTOR(DotFileNode) nodes; // in the order of their first mention
  VECTOR(DotFileEdge) edges; // in the order written
} DotFile;

typedef enum { DOT_OF_GRAPH, DOT_OF_NODE, DOT_OF_EDGE } DotOwner;

typedef struct {
  const char *name;
  DotOwner owner;
} DotKey;

typedef VECTOR(DotKey) DotKeys;

// Refuses an attribute that is one letter away from a key, or that stands on the wrong thing.
DotFile dot_file_read(Arena *arena, const char *path, const DotKey *keys, size_t key_count);
// Whether the text sets an attribute of one of these names, without parsing it.
bool dot_text_sets(const char *text, const char *const *names, size_t name_count);

// In any letter case.
DotAttribute dot_attribute(DotAttributes attributes, const char *name);
// Of one that is set. This reads the text again, so it is for errors only.
Location dot_attribute_location(DotAttribute attribute);
// Refuses anything but a whole number in the range.
uint32_t dot_attribute_number(DotAttribute attribute, uint32_t least, uint32_t most,
                              uint32_t otherwise);
// The file that a text names, seen from the directory of the file that has the attribute.
const char *dot_attribute_path(Arena *arena, DotAttribute attribute, const char *text);
