// DOT networks: ports, initial tokens, dynamic constructs, and their schedules. There is no C, so
// every token is an int.
// seeds: tests/fuzzers/network/* examples/dynamic/*.dot
#include "harness.h"
#include "network_analyses.h"

#include "dynamic/dynamic.h"
#include "network/dot_network.h"
#include "network/initial_tokens.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The text is stored under this name, which is the only subnetwork that it may have.
#define OWN_NAME "tree.dot"

static char directory[] = "/tmp/network_fuzzer.XXXXXX";
static char own_path[sizeof directory + sizeof OWN_NAME];

static void remove_files(void) {
  unlink(own_path);
  rmdir(directory);
}

// Blanks out each mention of the C and of a table, whose files are not there.
static const char *store(Arena *arena, const char *text) {
  if (!*own_path) {
    ASSERT(mkdtemp(directory) && !atexit(remove_files));
    snprintf(own_path, sizeof own_path, "%s/" OWN_NAME, directory);
  }
  char *copy = arena_copy(arena, text, strlen(text) + 1, 1);
  for (char *word; (word = strcasestr(copy, "source")) || (word = strcasestr(copy, "table"));)
    memset(word, 'z', strlen("table"));
  FILE *file = fopen(own_path, "w");
  ASSERT(file && fputs(copy, file) >= 0 && !fclose(file));
  return own_path;
}

static bool names_other_files(Arena *arena, const char *path) {
  DotFile file = dot_file_read(arena, path, NULL, 0);
  FOR_EACH (node, file.nodes) {
    const char *inner = dot_attribute(node->attributes, "network").text;
    const char *law = dot_attribute(node->attributes, "distribution").text;
    if ((inner && strcmp(inner, OWN_NAME) != 0) || (law && strcasestr(law, "table")))
      return true;
  }
  return dot_attribute(file.attributes, "source").text;
}

static void give_types(Arena *arena, Network *network) {
  enum { MOST_INITIAL_TOKENS = 1000 };
  FOR_EACH (arc, network->arcs) {
    arc->type = plain_token(arena, 32, true);
    if (arc->initial_tokens <= MOST_INITIAL_TOKENS)
      arc->initial_words = read_initial_words(arena, arc);
  }
}

static void schedule_constructs(Arena *arena, const Network *network) {
  Cast cast = cast_actors(arena, network);
  give_types(arena, cast.network);
  Structure structure = find_constructs(arena, &cast);
  Firings firings = find_firings(arena, &structure);
  ActorCost *costs = NEW_ARRAY(arena, ActorCost, cast.parts.count);
  for (ActorId actor = 0; actor < cast.parts.count; actor++)
    costs[actor] = (ActorCost){actor * 37 % 50, .has_state = actor % 7 == 6};
  ASSERT(share_processors(arena, &firings, costs, (NetworkWishes){.processors = 4}).top->length >=
         0);
}

void fuzz_text(Arena *arena, const char *text, const char *path) {
  Source source = {0};
  path = store(arena, text);
  if (names_other_files(arena, path))
    return;
  PUSH(arena, &source.files, path);
  // A network with functions must have C, but this is not compiled.
  PUSH(arena, &source.files, "examples/dynamic/actors.c");
  Network *network = read_dot_network(arena, &source).network;
  if (network_is_dynamic(network, &source)) {
    schedule_constructs(arena, network);
  } else if (is_quick_to_analyse(arena, network)) {
    give_types(arena, network);
    analyse(arena, network, NULL);
  }
}
