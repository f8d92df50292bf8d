#include "network/actor_bodies.h"

#include "network/actor_code.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>

typedef struct {
  Arena *arena;
  Glue *glue;
  const Actor *actor;
  StringVector *streams; // by port
  StringVector places;   // likewise
} Body;

// Of any one input, or output; at least one.
static uint64_t most_words(const Actor *actor, bool of_outputs) {
  uint64_t most = 1;
  FOR_EACH (port, actor->ports)
    if (port->is_output == of_outputs)
      most = MAX(most, port_words(port));
  return most;
}

// The step that reads the last words also computes, and writes the first.
uint64_t steps_in_firing(const Actor *actor) {
  return most_words(actor, false) + most_words(actor, true) - 1;
}

static void add_streams(Body *body, const Network *network, bool is_output) {
  FOR_EACH (id, is_output ? body->actor->outputs : body->actor->inputs) {
    const Arc *arc = &network->arcs.items[*id];
    uint32_t index = (is_output ? arc->source : arc->target).port_index;
    const ActorPort *port = &body->actor->ports.items[index];
    const char *name =
        is_output && (actor_is_boundary(body->actor) || body->streams[index].count)
            ? text_format(body->arena, "%s_%u", port->name, body->streams[index].count + 1)
            : port->name;
    PUSH(body->arena, &body->streams[index],
         glue_stream(body->glue, name, port->type, is_output, port->location));
  }
}

static Body begin_body(Arena *arena, Glue *glue, const Network *network, const Actor *actor) {
  Body body = {arena, glue, actor, .streams = NEW_ARRAY(arena, StringVector, actor->ports.count)};
  glue_function(glue, actor->name, actor->location);
  add_streams(&body, network, false);
  add_streams(&body, network, true);
  FOR_EACH (port, actor->ports)
    PUSH(arena, &body.places,
         glue_array(glue, actor->location, port->name, port->type,
                    actor_is_boundary(actor) ? 1 : port_words(port), false));
  return body;
}

static void move_word(const Body *body, uint32_t port, const char *index) {
  const char *word = text_format(body->arena, "%s[%s]", body->places.items[port], index);
  FOR_EACH (stream, body->streams[port])
    glue_line(body->glue, body->actor->location, "%s",
              glue_move(body->glue, *stream, body->actor->ports.items[port].is_output, word));
}

// The ports move their words side by side.
static void move_all_words(const Body *body, bool is_output) {
  const Actor *actor = body->actor;
  glue_line(body->glue, actor->location, "for (unsigned long i = 0; i < %" PRIu64 "; i++) {",
            most_words(actor, is_output));
  for (uint32_t port = 0; port < actor->ports.count; port++)
    if (actor->ports.items[port].is_output == is_output) {
      glue_line(body->glue, actor->location, "if (i < %" PRIu64 ") {",
                port_words(&actor->ports.items[port]));
      move_word(body, port, "i");
      glue_line(body->glue, actor->location, "}");
    }
  glue_line(body->glue, actor->location, "}");
}

void write_whole_firing(Arena *arena, Glue *glue, const Network *network, const Actor *actor) {
  Body body = begin_body(arena, glue, network, actor);
  move_all_words(&body, false);
  glue_line(glue, actor->location, "%s", glue_firing(glue, actor, body.places));
  move_all_words(&body, true);
}

static void write_node_step(const Body *body) {
  const Actor *node = body->actor;
  bool is_output = node->kind == ACTOR_OUTPUT;
  const char *own = glue_stream(body->glue, is_output ? "out" : "in", node->ports.items[0].type,
                                is_output, node->location);
  if (is_output)
    move_word(body, 0, "0");
  glue_line(body->glue, node->location, "%s",
            glue_move(body->glue, own, is_output,
                      text_format(body->arena, "%s[0]", body->places.items[0])));
  if (!is_output)
    move_word(body, 0, "0");
}

// A port's words pass through a shift register, which holds all but one of them between steps.
static StringVector restore_held_words(const Body *body) {
  StringVector held = {0};
  FOR_EACH (port, body->actor->ports) {
    const char *place = body->places.items[held.count],
               *type = glue_word_type(body->glue, port->type);
    const char *name = glue_name(body->glue, text_format(body->arena, "%s_held", port->name));
    uint64_t last = port_words(port) - 1;
    for (uint64_t word = 0; word < last; word++)
      glue_line(body->glue, body->actor->location,
                "static %s %s_%" PRIu64 "; %s[%" PRIu64 "] = %s_%" PRIu64 ";", type, name, word,
                place, word, name, word);
    glue_line(body->glue, body->actor->location, "%s[%" PRIu64 "] = (%s){0};", place, last, type);
    PUSH(body->arena, &held, name);
  }
  return held;
}

static void shift_held_words(const Body *body, StringVector held) {
  for (uint32_t port = 0; port < held.count; port++)
    for (uint64_t word = 1; word < port_words(&body->actor->ports.items[port]); word++)
      glue_line(body->glue, body->actor->location, "%s_%" PRIu64 " = %s[%" PRIu64 "];",
                held.items[port], word - 1, body->places.items[port], word);
}

// Inputs end with the step that computes, and outputs start with it.
static void move_step_words(const Body *body, bool is_output, uint64_t computing) {
  for (uint32_t index = 0; index < body->actor->ports.count; index++) {
    const ActorPort *port = &body->actor->ports.items[index];
    if (port->is_output != is_output)
      continue;
    uint64_t others = port_words(port) - 1, first = is_output ? computing : computing - others;
    glue_line(body->glue, body->actor->location,
              "if (step >= %" PRIu64 " && step <= %" PRIu64 ") {", first, first + others);
    move_word(body, index, text_format(body->arena, "%" PRIu64, is_output ? 0 : others));
    glue_line(body->glue, body->actor->location, "}");
  }
}

void write_firing_step(Arena *arena, Glue *glue, const Network *network, const Actor *actor) {
  Body body = begin_body(arena, glue, network, actor);
  if (actor_is_boundary(actor)) {
    write_node_step(&body);
    return;
  }
  uint64_t steps = steps_in_firing(actor), computing = most_words(actor, false) - 1;
  if (steps == 1)
    glue_line(glue, actor->location, "const unsigned step = 0;");
  else
    glue_line(glue, actor->location,
              "static unsigned _BitInt(%u) next_step; unsigned step = next_step; next_step = step "
              "== %" PRIu64 " ? 0 : step + 1;",
              index_width(steps), steps - 1);
  StringVector held = restore_held_words(&body);
  move_step_words(&body, false, computing);
  glue_line(glue, actor->location, "if (step == %" PRIu64 ") %s", computing,
            glue_firing(glue, actor, body.places));
  move_step_words(&body, true, computing);
  shift_held_words(&body, held);
}
