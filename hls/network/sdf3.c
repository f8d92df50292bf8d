// Only actors, ports, channels and execution times are read. The schema is not fetched, and a
// document type is refused, so there are no entities to expand.
#include "network/sdf3.h"

#include "network/repetitions.h"
#include "support/file.h"
#include "support/map.h"
#include "support/text.h"

#include <inttypes.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LARGEST_FILE_MEGABYTES = 32 };

typedef struct {
  uint64_t rate;
  bool is_output, is_connected;
} DeclaredPort;

typedef struct {
  Arena *arena;
  const char *path;
  Network *network;
  StringVector actor_names;
  StringMap actor_numbers, port_numbers; // each one more than an index
  VECTOR(DeclaredPort) ports;
} Reader;

static Location place_of(const Reader *reader, const xmlNode *element) {
  long line = xmlGetLineNo(element);
  return (Location){.file = reader->path, .line = line > 0 ? (uint32_t)line : 0};
}

static bool is_named(const xmlNode *node, const char *name) {
  return node->type == XML_ELEMENT_NODE && strcasecmp((const char *)node->name, name) == 0;
}

// The first of that name from `node` on, or NULL.
static const xmlNode *find_element(const xmlNode *node, const char *name) {
  while (node && !is_named(node, name))
    node = node->next;
  return node;
}

#define FOR_EACH_CHILD(child, parent, name)                                                        \
  for (const xmlNode *child = find_element((parent)->children, name); child;                       \
       child = find_element(child->next, name))

// NULL where it is not set.
static const char *optional_text(const Reader *reader, const xmlNode *element, const char *name) {
  for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next)
    if (strcasecmp((const char *)attribute->name, name) == 0)
      return text_format(reader->arena, "%s",
                         attribute->children ? (const char *)attribute->children->content : "");
  return NULL;
}

static const char *required_text(const Reader *reader, const xmlNode *element, const char *name) {
  const char *text = optional_text(reader, element, name);
  if (!text || !*text)
    fail_at(place_of(reader, element), "this <%s> has no %s", (const char *)element->name, name);
  return text;
}

static uint64_t read_number(const Reader *reader, const xmlNode *element, const char *name,
                            uint64_t least) {
  const char *text = required_text(reader, element, name);
  char *end;
  long long number = strtoll(text, &end, 10);
  if (end == text || end[strspn(end, " ")] || number < (long long)least ||
      number > (long long)MAXIMUM_FIRINGS)
    fail_at(place_of(reader, element),
            "%s is '%s', not a whole number from %" PRIu64 " to %" PRIu64 "%s", name, text, least,
            MAXIMUM_FIRINGS,
            strchr(text, ',') ? "\nweft reads synchronous graphs, not cyclo-static ones" : "");
  return (uint64_t)number;
}

static const char *port_key(const Reader *reader, ActorId actor, const char *port) {
  return text_format(reader->arena, "%u %s", actor, port);
}

static void read_port(Reader *reader, ActorId actor, const xmlNode *element) {
  const char *name = required_text(reader, element, "name");
  const char *type = required_text(reader, element, "type");
  bool is_output = strcasecmp(type, "out") == 0;
  if (!is_output && strcasecmp(type, "in") != 0)
    fail_at(place_of(reader, element), "the type of a port is 'in' or 'out', not '%s'", type);
  uint32_t *number =
      string_map_slot(reader->arena, &reader->port_numbers, port_key(reader, actor, name));
  if (*number)
    fail_at(place_of(reader, element), "'%s' has a port '%s' already",
            reader->actor_names.items[actor], name);
  PUSH(reader->arena, &reader->ports,
       (DeclaredPort){read_number(reader, element, "rate", 1), .is_output = is_output});
  *number = reader->ports.count;
}

static void read_actor(Reader *reader, const xmlNode *element) {
  Actor actor = {.name = required_text(reader, element, "name"),
                 .location = place_of(reader, element)};
  uint32_t *number = string_map_slot(reader->arena, &reader->actor_numbers, actor.name);
  if (*number)
    fail_at(actor.location, "there is an actor '%s' already, on line %u", actor.name,
            reader->network->actors.items[*number - 1].location.line);
  PUSH(reader->arena, &reader->network->actors, actor);
  PUSH(reader->arena, &reader->actor_names, actor.name);
  *number = reader->actor_names.count;
  FOR_EACH_CHILD(port, element, "port") { read_port(reader, *number - 1, port); }
}

static ActorId find_actor(const Reader *reader, const xmlNode *element, const char *key) {
  const char *name = required_text(reader, element, key);
  uint32_t number = string_map_get(&reader->actor_numbers, name);
  if (number)
    return number - 1;
  const char *nearest = text_nearest(name, reader->actor_names);
  fail_at(place_of(reader, element), "there is no actor '%s'%s", name,
          nearest ? text_format(reader->arena, "\ndid you mean '%s'?", nearest) : "");
}

static ArcEnd read_end(const Reader *reader, const xmlNode *channel, bool is_source) {
  ArcEnd end = {.actor = find_actor(reader, channel, is_source ? "srcActor" : "dstActor"),
                .port = required_text(reader, channel, is_source ? "srcPort" : "dstPort")};
  const char *actor = reader->actor_names.items[end.actor];
  Location place = place_of(reader, channel);
  uint32_t number = string_map_get(&reader->port_numbers, port_key(reader, end.actor, end.port));
  if (!number)
    fail_at(place, "'%s' has no port '%s'", actor, end.port);
  DeclaredPort *port = &reader->ports.items[number - 1];
  if (port->is_output != is_source)
    fail_at(place, "this channel %s the port '%s' of '%s', which is an %s",
            is_source ? "leaves" : "enters", end.port, actor, is_source ? "input" : "output");
  if (port->is_connected)
    fail_at(place, "the port '%s' of '%s' has a channel already\ngive each channel its own ports",
            end.port, actor);
  port->is_connected = true;
  end.rate = port->rate;
  end.is_rate_given = true;
  return end;
}

static void read_channel(const Reader *reader, const xmlNode *channel) {
  Arc arc = {.source = read_end(reader, channel, true), .location = place_of(reader, channel)};
  arc.target = read_end(reader, channel, false);
  if (optional_text(reader, channel, "initialTokens"))
    arc.initial_tokens = read_number(reader, channel, "initialTokens", 0);
  PUSH(reader->arena, &reader->network->arcs, arc);
}

// On the last processor that is marked as the default, else on the first.
static void read_execution_time(const Reader *reader, const xmlNode *properties) {
  Actor *actor = &reader->network->actors.items[find_actor(reader, properties, "actor")];
  const xmlNode *chosen = NULL;
  FOR_EACH_CHILD(processor, properties, "processor") {
    const xmlNode *time = find_element(processor->children, "executionTime");
    const char *mark = optional_text(reader, processor, "default");
    if (time && (!chosen || (mark && (strcasecmp(mark, "true") == 0 || strcmp(mark, "1") == 0))))
      chosen = time;
  }
  if (chosen)
    actor->cycles = read_number(reader, chosen, "time", 0);
}

static const xmlNode *only_child(const Reader *reader, const xmlNode *parent, const char *name) {
  const xmlNode *child = find_element(parent->children, name);
  if (!child)
    fail_at(place_of(reader, parent),
            "this <%s> has no <%s>\nweft reads the synchronous graphs of SDF3, as in "
            "<sdf3 type=\"sdf\"><applicationGraph><sdf>",
            (const char *)parent->name, name);
  const xmlNode *second = find_element(child->next, name);
  if (second)
    fail_at(place_of(reader, second), "a second <%s>\nweft reads one graph a file", name);
  return child;
}

static void read_document(Reader *reader, const xmlNode *root) {
  if (!is_named(root, "sdf3"))
    fail_at(place_of(reader, root), "this is not an SDF3 file: it starts with <%s>, not <sdf3>",
            (const char *)root->name);
  const xmlNode *application = only_child(reader, root, "applicationGraph");
  const xmlNode *graph = only_child(reader, application, "sdf");
  reader->network->location = place_of(reader, graph);
  for (const xmlNode *child = graph->children; child; child = child->next)
    if (is_named(child, "actor"))
      read_actor(reader, child);
    else if (child->type == XML_ELEMENT_NODE && !is_named(child, "channel"))
      fail_at(place_of(reader, child), "<sdf> holds <actor> and <channel>, not <%s>",
              (const char *)child->name);
  FOR_EACH_CHILD(channel, graph, "channel") { read_channel(reader, channel); }
  FOR_EACH_CHILD(all, application, "sdfProperties") {
    FOR_EACH_CHILD(properties, all, "actorProperties") { read_execution_time(reader, properties); }
  }
}

static void refuse_malformed(void *parser, const xmlError *error) {
  if (error->level == XML_ERR_FATAL)
    fail_at((Location){((xmlParserCtxt *)parser)->_private, error->line, error->int2},
            "the XML is malformed: %.*s", (int)strcspn(error->message, "\n"), error->message);
}

static void refuse_document_type(void *parser, const xmlChar *name, const xmlChar *public_name,
                                 const xmlChar *address) {
  (void)name, (void)public_name, (void)address;
  fail_at((Location){((xmlParserCtxt *)parser)->_private, .line = xmlSAX2GetLineNumber(parser)},
          "weft reads no document type or entities\nremove the <!DOCTYPE>");
}

bool is_sdf3_file(const char *path) { return strcasecmp(path_extension(path), ".xml") == 0; }

Network *sdf3_read(Arena *arena, const char *path) {
  Location file = {.file = path};
  const char *text = file_read_text(arena, path);
  size_t size = strlen(text);
  if (size > (size_t)LARGEST_FILE_MEGABYTES << 20)
    fail_at(file, "the file is larger than %d MB, the most XML that weft reads",
            LARGEST_FILE_MEGABYTES);
  xmlParserCtxt *parser = xmlNewParserCtxt();
  ASSERT(parser);
  parser->_private = (void *)path;
  parser->sax->serror = (xmlStructuredErrorFunc)refuse_malformed;
  parser->sax->internalSubset = refuse_document_type;
  xmlDoc *document =
      xmlCtxtReadMemory(parser, text, (int)size, NULL, NULL, XML_PARSE_NONET | XML_PARSE_BIG_LINES);
  if (!document || !xmlDocGetRootElement(document))
    fail_at(file, "the file holds no XML that weft can read");
  Reader reader = {arena, path, .network = NEW(arena, Network)};
  reader.network->name = path_stem(arena, path);
  read_document(&reader, xmlDocGetRootElement(document));
  network_list_arcs(arena, reader.network);
  xmlFreeDoc(document);
  xmlFreeParserCtxt(parser);
  return reader.network;
}
