// An actor works on its tokens where they lie in a buffer, if a firing's never wrap round its end.
// Otherwise they are copied through an array of the firing's own.
#include "network/looped_code.h"

#include "network/actor_code.h"
#include "network/initial_tokens.h"
#include "support/text.h"

#include <inttypes.h>

enum { MOST_FURTHER_APPEARANCES = 2000 }; // each is a copy of its actor's call

// One end of an arc.
typedef struct {
  const char *index; // of the next word; NULL where that is always the first
  bool is_in_place;
} Cursor;

typedef struct {
  const char *name; // NULL where the arc is a stream
  uint64_t words;
  Cursor head, tail;
} Buffer;

typedef struct {
  Arena *arena;
  Glue *glue;
  const Network *network;
  const char **streams; // by actor
  Buffer *buffers;      // by arc
} Writer;

static Cursor declare_cursor(const Writer *writer, const Arc *arc, uint64_t size, uint64_t rate,
                             uint64_t start, const char *role) {
  bool is_aligned = size % rate == 0 && start % rate == 0;
  Cursor cursor = {.is_in_place = is_aligned && arc->source.actor != arc->target.actor};
  if (cursor.is_in_place && size == rate)
    return cursor;
  cursor.index = glue_name(writer->glue, role);
  glue_line(writer->glue, arc->location, "%sunsigned %s = %" PRIu64 ";",
            arc->initial_tokens ? "static " : "", cursor.index, start * arc->type.words);
  return cursor;
}

// A buffer without initial tokens is empty between iterations, so it is a local variable.
static Buffer declare_buffer(const Writer *writer, const Arc *arc, uint64_t size) {
  Buffer buffer = {.words = arc_words(arc, size)};
  const char *text = arc_name(writer->arena, writer->network, arc);
  buffer.name =
      glue_array(writer->glue, arc->location, text, arc->type, buffer.words, arc->initial_tokens);
  buffer.head = declare_cursor(writer, arc, size, arc->target.rate, 0, "head");
  buffer.tail =
      declare_cursor(writer, arc, size, arc->source.rate, arc->initial_tokens % size, "tail");
  return buffer;
}

static const char *loop_over(const Writer *writer, uint64_t count) {
  return text_format(writer->arena, "for (unsigned long i = 0; i < %" PRIu64 "; i++)", count);
}

// A reset restores static scalars, but not static arrays.
static void load_initial_tokens(const Writer *writer) {
  Glue *glue = writer->glue;
  const Network *network = writer->network;
  glue_line(glue, network->location, "static _Bool has_begun; if (!has_begun) { has_begun = 1;");
  FOR_EACH (arc, network->arcs) {
    uint64_t words = arc->initial_tokens * arc->type.words;
    if (!words)
      continue;
    uint64_t stored = initial_words_are_equal(arc) ? 1 : words;
    glue_line(glue, arc->location,
              "{ static const %s initial[%" PRIu64 "] = %s; %s %s[i] = initial[%s]; }",
              glue_word_type(glue, arc->type), stored,
              glue_words(glue, arc->type, arc->initial_words, stored), loop_over(writer, words),
              writer->buffers[arc - network->arcs.items].name, stored > 1 ? "i" : "0");
  }
  glue_line(glue, network->location, "}");
}

static Cursor cursor_of(const Writer *writer, ArcId id, bool is_put) {
  return is_put ? writer->buffers[id].tail : writer->buffers[id].head;
}

static const char *advance(const Writer *writer, ArcId id, Cursor cursor, uint64_t words) {
  if (!cursor.index)
    return "";
  return text_format(writer->arena, "%s = %s == %" PRIu64 " ? 0 : %s + %" PRIu64 ";", cursor.index,
                     cursor.index, writer->buffers[id].words - words, cursor.index, words);
}

static void move_stream_words(const Writer *writer, ActorId node, const char *place,
                              uint64_t words) {
  const Actor *actor = &writer->network->actors.items[node];
  glue_line(writer->glue, actor->location, "%s %s", loop_over(writer, words),
            glue_move(writer->glue, writer->streams[node], actor->kind == ACTOR_OUTPUT,
                      text_format(writer->arena, "%s[i]", place)));
}

// Between an arc and the words of a firing, which may be the arc's own.
static void move_words(const Writer *writer, ArcId id, bool is_put, const char *place,
                       bool is_own) {
  const Arc *arc = &writer->network->arcs.items[id];
  const char *buffer = writer->buffers[id].name;
  uint64_t words = (is_put ? arc->source : arc->target).rate * arc->type.words;
  Cursor cursor = cursor_of(writer, id, is_put);
  if (!buffer) {
    move_stream_words(writer, arc_stream_node(writer->network, arc), place, words);
  } else if (is_own) {
    glue_line(writer->glue, arc->location, "%s", advance(writer, id, cursor, words));
  } else {
    const char *held =
        text_format(writer->arena, "%s[%s]", buffer, cursor.index ? cursor.index : "i");
    const char *passed = text_format(writer->arena, "%s[i]", place);
    glue_line(writer->glue, arc->location, "%s { %s = %s; %s }", loop_over(writer, words),
              is_put ? held : passed, is_put ? passed : held, advance(writer, id, cursor, 1));
  }
}

static uint32_t port_at(const Writer *writer, ArcId id, bool is_put) {
  const Arc *arc = &writer->network->arcs.items[id];
  return (is_put ? arc->source : arc->target).port_index;
}

// For each port: where its words are, and the arc in whose buffer that is, plus one.
typedef struct {
  StringVector names;
  uint32_t *homes;
} Places;

static Places declare_places(const Writer *writer, const Actor *actor) {
  Places places = {.homes = NEW_ARRAY(writer->arena, uint32_t, actor->ports.count)};
  for (int is_put = 0; is_put <= 1; is_put++)
    FOR_EACH (id, is_put ? actor->outputs : actor->inputs)
      if (cursor_of(writer, *id, is_put).is_in_place)
        places.homes[port_at(writer, *id, is_put)] = *id + 1;
  FOR_EACH (port, actor->ports) {
    uint32_t home = places.homes[places.names.count];
    const char *name = home ? glue_name(writer->glue, port->name)
                            : glue_array(writer->glue, actor->location, port->name, port->type,
                                         port_words(port), false);
    const char *index = home ? cursor_of(writer, home - 1, port->is_output).index : NULL;
    if (home)
      glue_line(writer->glue, actor->location, "%s *%s = %s + %s;",
                glue_word_type(writer->glue, port->type), name, writer->buffers[home - 1].name,
                index ? index : "0");
    PUSH(writer->arena, &places.names, name);
  }
  return places;
}

static void move_tokens(const Writer *writer, IndexVector arcs, bool is_put, Places places) {
  FOR_EACH (id, arcs) {
    uint32_t port = port_at(writer, *id, is_put);
    move_words(writer, *id, is_put, places.names.items[port], places.homes[port] == *id + 1);
  }
}

static void write_firing(const Writer *writer, ActorId id) {
  const Actor *actor = &writer->network->actors.items[id];
  Places places = declare_places(writer, actor);
  move_tokens(writer, actor->inputs, false, places);
  if (actor_is_boundary(actor))
    move_stream_words(writer, id, places.names.items[0], port_words(actor->ports.items));
  else
    glue_line(writer->glue, actor->location, "%s", glue_firing(writer->glue, actor, places.names));
  move_tokens(writer, actor->outputs, true, places);
}

static Location first_location(const Network *network, const LoopedSchedule *schedule) {
  while (schedule->actor == NO_ACTOR && schedule->body.count)
    schedule = schedule->body.items;
  return schedule->actor == NO_ACTOR ? network->location
                                     : network->actors.items[schedule->actor].location;
}

static void write_schedule(const Writer *writer, const LoopedSchedule *schedule) {
  if (schedule->actor != NO_ACTOR && actor_is_bare_stream(writer->network, schedule->actor))
    return;
  Location location = first_location(writer->network, schedule);
  if (schedule->count > 1)
    glue_line(writer->glue, location,
              "for (unsigned long firing = 0; firing < %" PRIu64 "; firing++)", schedule->count);
  glue_line(writer->glue, location, "{");
  if (schedule->actor != NO_ACTOR)
    write_firing(writer, schedule->actor);
  FOR_EACH (part, schedule->body)
    write_schedule(writer, part);
  glue_line(writer->glue, location, "}");
}

void write_looped_code(Arena *arena, Glue *glue, const Network *network,
                       const NetworkSchedule *schedule) {
  uint64_t appearances = looped_appearances(&schedule->schedule);
  if (appearances > network->actors.count + MOST_FURTHER_APPEARANCES)
    fail_at(network->location,
            "the schedule names actors %" PRIu64 " times, and weft builds at most %u\n"
            "add initial tokens to its cycles, or give the rates larger common factors",
            appearances, network->actors.count + MOST_FURTHER_APPEARANCES);
  Writer writer = {arena, glue, network, NEW_ARRAY(arena, const char *, network->actors.count),
                   NEW_ARRAY(arena, Buffer, network->arcs.count)};
  glue_function(glue, network->name, network->location);
  for (ActorId id = 0; id < network->actors.count; id++) {
    const Actor *actor = &network->actors.items[id];
    if (actor_is_boundary(actor))
      writer.streams[id] = glue_stream(glue, actor->name, actor->ports.items[0].type,
                                       actor->kind == ACTOR_OUTPUT, actor->location);
  }
  for (ArcId id = 0; id < network->arcs.count; id++)
    if (!arc_is_stream(network, &network->arcs.items[id]))
      writer.buffers[id] =
          declare_buffer(&writer, &network->arcs.items[id], schedule->buffers.of_arc[id]);
  load_initial_tokens(&writer);
  write_schedule(&writer, &schedule->schedule);
}
