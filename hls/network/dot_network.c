#include "network/dot_network.h"

#include "front/dot_label.h"
#include "network/ports.h"
#include "network/subnetworks.h"
#include "support/file.h"
#include "support/map.h"
#include "support/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NESTED_FILES = 32, MOST_TOKENS = 1 << 30 };

static const DotKey keys[] = {
    {"source", DOT_OF_GRAPH}, {"function", DOT_OF_NODE},     {"network", DOT_OF_NODE},
    {"cycles", DOT_OF_NODE},  {"distribution", DOT_OF_NODE}, {"processor", DOT_OF_NODE},
    {"produce", DOT_OF_EDGE}, {"consume", DOT_OF_EDGE},      {"delay", DOT_OF_EDGE},
    {"init", DOT_OF_EDGE},    {"sample", DOT_OF_NODE},
};

typedef struct {
  Arena *arena;
  NetworkFiles files;
  StringMap numbers; // of each real path: its place among the networks plus one, or 1 for C
  VECTOR(Network *) networks;
  uint32_t depth;
} Reader;

static uint32_t *file_number(Reader *reader, const char *path, const DotAttribute *naming) {
  char real[PATH_MAX];
  if (!realpath(path, real)) {
    const char *cause = strerror(errno);
    fail_at(naming ? dot_attribute_location(*naming) : NOWHERE, "cannot read %s: %s", path, cause);
  }
  return string_map_slot(reader->arena, &reader->numbers, text_format(reader->arena, "%s", real));
}

static void add_c_file(Reader *reader, const char *path, const DotAttribute *naming) {
  if (!is_c_file(path))
    fail_at(naming ? dot_attribute_location(*naming) : (Location){.file = path},
            "%s is not C\nthe code of a network's actors is in .c files", path);
  uint32_t *number = file_number(reader, path, naming);
  if (!*number)
    PUSH(reader->arena, &reader->files.c_files, path);
  *number = 1;
}

static void add_sources(Reader *reader, DotAttribute list) {
  for (const char *start = list.text; start && *(start += strspn(start, ", \t\r\n"));) {
    size_t length = strcspn(start, ",");
    while (strchr(" \t\r\n", start[length - 1]))
      length--;
    const char *name = text_copy(reader->arena, start, length);
    add_c_file(reader, dot_attribute_path(reader->arena, list, name), &list);
    start += length;
  }
}

static Network *read_file(Reader *reader, const char *path, const DotAttribute *naming);

static Actor read_actor(const DotFileNode *node) {
  Actor actor = {
      .name = node->name,
      .function = dot_attribute(node->attributes, "function").text,
      .cycles = dot_attribute_number(dot_attribute(node->attributes, "cycles"), 1, UINT32_MAX, 0),
      .attributes = node->attributes,
      .location = node->location};
  bool is_subnetwork = dot_attribute(node->attributes, "network").text;
  if (is_subnetwork && actor.function)
    fail_at(node->location, "'%s' has both a function and a network\nkeep one", node->name);
  const char *text = dot_attribute(node->attributes, "label").text;
  const DotLabel *label = text && !actor.function ? dot_label_find(text) : NULL;
  if (is_subnetwork)
    actor.kind = ACTOR_SUBNETWORK;
  else if (label && label->form == FORM_INPUT)
    actor.kind = ACTOR_INPUT;
  else if (label && label->form == FORM_OUTPUT)
    actor.kind = ACTOR_OUTPUT;
  return actor;
}

// A port may be followed by a compass point, which is for drawing.
static ArcEnd read_end(Arena *arena, const DotFileEdge *edge, ActorId actor, const char *port_key,
                       const char *rate_key) {
  const char *port = dot_attribute(edge->attributes, port_key).text;
  DotAttribute rate = dot_attribute(edge->attributes, rate_key);
  return (ArcEnd){.actor = actor,
                  .port = port ? text_copy(arena, port, strcspn(port, ":")) : NULL,
                  .rate = dot_attribute_number(rate, 1, MOST_TOKENS, 1),
                  .is_rate_given = rate.text};
}

static Arc read_arc(Arena *arena, const DotFile *file, const DotFileEdge *edge) {
  Arc arc = {.source = read_end(arena, edge, edge->tail, "tailport", "produce"),
             .target = read_end(arena, edge, edge->head, "headport", "consume"),
             .initial_tokens =
                 dot_attribute_number(dot_attribute(edge->attributes, "delay"), 0, MOST_TOKENS, 0),
             .attributes = edge->attributes,
             .location = edge->location};
  arc.source.is_order_lost = edge->is_grouped;
  arc.target.is_order_lost = file->nodes.items[edge->head].has_shuffled_group;
  if (arc.initial_tokens)
    PUSH(arena, &arc.initial_runs,
         (InitialRun){arc.initial_tokens, dot_attribute(edge->attributes, "init")});
  return arc;
}

static void check_boundary(const Network *network, const Actor *actor) {
  if (actor->kind == ACTOR_INPUT && actor->inputs.count)
    fail_at(network->arcs.items[actor->inputs.items[0]].location,
            "this arc leads to the input '%s'\ntokens only leave an input", actor->name);
  if (actor->kind != ACTOR_OUTPUT)
    return;
  if (actor->outputs.count)
    fail_at(network->arcs.items[actor->outputs.items[0]].location,
            "this arc leaves the output '%s'\nstart it at the actor that feeds the output",
            actor->name);
  if (actor->inputs.count != 1)
    fail_at(actor->location, "%u arcs lead to the output '%s'\nit takes exactly one",
            actor->inputs.count, actor->name);
}

static void read_subnetwork(Reader *reader, Network *network, Actor *actor) {
  DotAttribute file = dot_attribute(actor->attributes, "network");
  actor->body = read_file(reader, dot_attribute_path(reader->arena, file, file.text), &file);
  FOR_EACH (inner, actor->body->actors)
    if (actor_is_boundary(inner))
      PUSH(reader->arena, &actor->ports,
           (ActorPort){inner->name, inner->kind == ACTOR_OUTPUT, .rate = 1,
                       .location = inner->location});
  match_ports(reader->arena, network, actor);
}

// Each file is read once, however often it is named.
static Network *read_file(Reader *reader, const char *path, const DotAttribute *naming) {
  Arena *arena = reader->arena;
  if (naming && !is_dot_file(path))
    fail_at(dot_attribute_location(*naming), "%s is not DOT\na subnetwork is a .dot or .gv file",
            path);
  uint32_t *number = file_number(reader, path, naming);
  if (*number)
    return reader->networks.items[*number - 1];
  if (naming && reader->depth == MOST_NESTED_FILES)
    fail_at(dot_attribute_location(*naming),
            "networks nest more than %d deep, the most that weft reads", MOST_NESTED_FILES);
  Network *network = NEW(arena, Network);
  *network = (Network){.name = path_stem(arena, path), .location.file = path};
  PUSH(arena, &reader->networks, network);
  *number = reader->networks.count;

  DotFile file = dot_file_read(arena, path, keys, COUNT_OF(keys));
  add_sources(reader, dot_attribute(file.attributes, "source"));
  FOR_EACH (node, file.nodes)
    PUSH(arena, &network->actors, read_actor(node));
  FOR_EACH (edge, file.edges)
    PUSH(arena, &network->arcs, read_arc(arena, &file, edge));
  network_list_arcs(arena, network);
  reader->depth++;
  FOR_EACH (actor, network->actors) {
    check_boundary(network, actor);
    if (actor->kind == ACTOR_SUBNETWORK)
      read_subnetwork(reader, network, actor);
  }
  reader->depth--;
  return network;
}

bool source_is_network(Arena *arena, const Source *source) {
  static const char *const marks[] = {"function", "network", "produce", "consume", "distribution"};
  bool is_network = false;
  FOR_EACH (path, source->files)
    is_network = is_network || (is_dot_file(*path) && dot_text_sets(file_read_text(arena, *path),
                                                                    marks, COUNT_OF(marks)));
  return is_network;
}

// Without this, a forgotten C file would give the analysis of a network whose rates are all one.
static void require_code_or_rates(const Network *network) {
  FOR_EACH (arc, network->arcs)
    if (arc->source.is_rate_given || arc->target.is_rate_given)
      return;
  FOR_EACH (actor, network->actors)
    if (actor->function)
      fail_at(actor->location,
              "no C file is given for the function '%s'\n"
              "name it on the command line, or in the graph as source=\"actors.c\"",
              actor->function);
}

NetworkFiles read_dot_network(Arena *arena, const Source *source) {
  Reader reader = {.arena = arena};
  const char *top = NULL;
  FOR_EACH (path, source->files)
    if (!is_dot_file(*path))
      add_c_file(&reader, *path, NULL);
    else if (top)
      fail_usage("a design is one network\ngive only one of %s and %s; a network names its "
                 "subnetworks itself",
                 top, *path);
    else
      top = *path;
  ASSERT(top);
  Network *network = open_subnetworks(arena, read_file(&reader, top, NULL));
  if (source->top)
    network->name = source->top;
  if (!reader.files.c_files.count)
    require_code_or_rates(network);
  reader.files.network = network;
  return reader.files;
}
