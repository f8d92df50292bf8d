// The C of single firings. Every buffer is an array of words, which a processor that needs it has a
// copy of; a firing reads and writes its place in those arrays.
#include "dynamic/step_writer.h"

#include "dynamic/sides.h"
#include "dynamic/tokens.h"
#include "network/actor_code.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>

enum { FLOAT_WIDTH = 32, WIDEST_NUMBER = 64 };

typedef VECTOR(Place) Places;

Variable *new_variable(StepWriter *writer, const char *stem, TokenType type, uint64_t words) {
  Variable *variable = NEW(writer->arena, Variable);
  *variable = (Variable){glue_name(writer->glue, stem), type, words, .users = 0};
  PUSH(writer->arena, &writer->procedure->variables, variable);
  writer->variables++;
  return variable;
}

Variable *new_static(StepWriter *writer, const char *stem, TokenType type, uint64_t words) {
  Arena *arena = writer->arena;
  const char *name = glue_name(writer->glue, stem);
  PUSH(arena, &writer->program.statics,
       text_format(arena, "static _Alignas(%u) %s %s%s;", type.alignment,
                   glue_word_type(writer->glue, type), name,
                   words > 1 ? text_format(arena, "[%" PRIu64 "]", words) : ""));
  Variable variable = {words > 1 ? name : text_format(arena, "(&%s)", name), type, words, 0};
  return arena_copy(arena, &variable, 1, sizeof variable);
}

Frame new_frame(StepWriter *writer, BodyId body) {
  const Run *run = &writer->firings->runs[body];
  Frame frame = {body, NEW_ARRAY(writer->arena, Variable *, run->buffers.count)};
  FOR_EACH (buffer, run->buffers) {
    const Arc *arc = cast_arc(writer->cast, buffer->arc);
    frame.buffers[buffer - run->buffers.items] =
        new_variable(writer, cast_actor(writer->cast, arc->source.actor)->name, arc->type,
                     buffer->tokens * arc->type.words);
  }
  return frame;
}

const char *place_word(const StepWriter *writer, Place place, uint32_t processor) {
  place.variable->users |= processor_bit(processor);
  return text_format(writer->arena, "%s[%s]", place.variable->name, place.offset);
}

static Place arc_place(const StepWriter *writer, const Site *site, ArcId id, bool is_source) {
  const Structure *structure = writer->firings->structure;
  const Arc *arc = cast_arc(writer->cast, id);
  uint32_t side = (is_source ? structure->source_sides : structure->target_sides)[id];
  Firing firing = side == OUTSIDE ? site->outer : (Firing){.frame = &site->inner[side]};
  uint32_t buffer = writer->firings->buffer_of_arc[id];
  uint64_t stride = end_words(arc, is_source ? arc->source : arc->target);
  uint64_t offset = stride * firing.first;
  if (is_source)
    offset +=
        writer->firings->runs[firing.frame->body].buffers.items[buffer].window * arc->type.words;
  return (Place){firing.frame->buffers[buffer],
                 firing.counter ? text_format(writer->arena, "%" PRIu64 " + %" PRIu64 " * %s",
                                              offset, stride, firing.counter)
                                : text_format(writer->arena, "%" PRIu64, offset)};
}

Place input_place(const StepWriter *writer, const Site *site, ArcId arc) {
  return arc_place(writer, site, arc, false);
}

ArcId data_input(const StepWriter *writer, ActorId actor, uint32_t side) {
  FOR_EACH (arc, cast_actor(writer->cast, actor)->inputs)
    if (writer->firings->structure->target_sides[*arc] == side &&
        !arc_is_control(writer->cast, cast_arc(writer->cast, *arc)))
      return *arc;
  fail_internal("'%s' has no input on side %u", cast_actor(writer->cast, actor)->name, side);
}

// One port of an actor, with a place in each buffer that it fills.
typedef struct {
  Places places;
  uint64_t words;
} Outlet;

static Outlet find_outlet(const StepWriter *writer, const Site *site, ActorId actor,
                          uint32_t number) {
  Outlet outlet = {0};
  Map seen = {0};
  FOR_EACH (id, cast_actor(writer->cast, actor)->outputs) {
    const Arc *arc = cast_arc(writer->cast, *id);
    if (arc_starts_loop(writer->cast, arc) ||
        source_port_key(writer->cast, writer->firings->structure->source_sides, *id) !=
            pair_key(actor, number) ||
        (*map_slot(writer->arena, &seen, writer->firings->buffer_of_arc[*id]))++)
      continue;
    PUSH(writer->arena, &outlet.places, arc_place(writer, site, *id, true));
    outlet.words = end_words(arc, arc->source);
  }
  return outlet;
}

static void add_code(StepWriter *writer, const Site *site, const char *code) {
  PUSH(writer->arena, site->steps,
       (Step){STEP_WORK, processor_bit(site->processor), code, .location = site->location});
}

// Charges the actor's cycles where it fires.
static void add_firing(StepWriter *writer, const Site *site, ActorId id, const char *code) {
  const Actor *actor = cast_actor(writer->cast, id);
  PUSH(writer->arena, site->steps,
       (Step){STEP_WORK, processor_bit(site->processor), code, actor->name, actor->location,
              .cycles = writer->costs[id].cycles});
}

// Word `k` of the place, for a statement that `for_words` repeats.
static const char *each_word(const StepWriter *writer, const Site *site, Place place,
                             uint64_t words) {
  if (words > 1)
    place.offset = text_format(writer->arena, "%s + k", place.offset);
  return place_word(writer, place, site->processor);
}

static const char *for_words(Arena *arena, uint64_t words, const char *statement) {
  return words > 1
             ? text_format(arena, "for (int k = 0; k < %" PRIu64 "; k++) %s", words, statement)
             : statement;
}

static void assign_words(StepWriter *writer, const Site *site, Place to, const char *value,
                         uint64_t words) {
  add_code(
      writer, site,
      for_words(writer->arena, words,
                text_format(writer->arena, "%s = %s;", each_word(writer, site, to, words), value)));
}

void copy_words(StepWriter *writer, const Site *site, Place to, Place from, uint64_t words) {
  assign_words(writer, site, to, each_word(writer, site, from, words), words);
}

static void fill_outlet(StepWriter *writer, const Site *site, Outlet outlet, Place from,
                        uint32_t first) {
  for (uint32_t index = first; index < outlet.places.count; index++)
    copy_words(writer, site, outlet.places.items[index], from, outlet.words);
}

// From the first of its places to the others.
static void spread_outlet(StepWriter *writer, const Site *site, Outlet outlet) {
  if (outlet.places.count)
    fill_outlet(writer, site, outlet, outlet.places.items[0], 1);
}

void give_tokens(StepWriter *writer, const Site *site, ActorId actor, uint32_t outlet, Place from) {
  fill_outlet(writer, site, find_outlet(writer, site, actor, outlet), from, 0);
}

void pass_tokens(StepWriter *writer, const Site *site, ActorId actor, uint32_t from, uint32_t to) {
  give_tokens(writer, site, actor, to, input_place(writer, site, data_input(writer, actor, from)));
  PUSH(writer->arena, site->steps,
       (Step){STEP_WORK, processor_bit(site->processor), .cycles = writer->costs[actor].cycles});
}

// An output that no arc takes is still written, and a down-sampler reads it again.
static Outlet port_outlet(StepWriter *writer, const Site *site, ActorId actor, uint32_t number) {
  Outlet outlet = find_outlet(writer, site, actor, number);
  if (outlet.places.count)
    return outlet;
  const ActorPort *port = &cast_actor(writer->cast, actor)->ports.items[number];
  outlet.words = port_words(port);
  uint32_t *known = map_slot(writer->arena, &writer->scratch, pair_key(actor, number));
  if (!*known) {
    new_variable(writer, "unused", port->type, outlet.words);
    *known = writer->procedure->variables.count;
  }
  PUSH(writer->arena, &outlet.places, whole_of(writer->procedure->variables.items[*known - 1]));
  return outlet;
}

static Place parameter_place(StepWriter *writer, const Site *site, ActorId id,
                             const Parameter *parameter, const char *index) {
  const Actor *actor = cast_actor(writer->cast, id);
  if (!parameter_port(actor, parameter)) {
    Place place = whole_of(new_variable(writer, "index", parameter->type, 1));
    assign_words(writer, site, place, index, 1);
    return place;
  }
  uint32_t port = (uint32_t)(parameter_port(actor, parameter) - actor->ports.items);
  if (parameter->is_output)
    return port_outlet(writer, site, id, port).places.items[0];
  const ArcId *arc = actor->inputs.items;
  while (cast_arc(writer->cast, *arc)->target.port_index != port)
    arc++;
  return input_place(writer, site, *arc);
}

static void call_function(StepWriter *writer, const Site *site, ActorId id, const char *index) {
  const Actor *actor = cast_actor(writer->cast, id);
  StringVector places = {0};
  FOR_EACH (parameter,
            c_session_signature(writer->session, actor->function, actor->location)->parameters)
    PUSH(writer->arena, &places,
         text_format(writer->arena, "&%s",
                     place_word(writer, parameter_place(writer, site, id, parameter, index),
                                site->processor)));
  add_firing(writer, site, id, glue_firing(writer->glue, actor, places));
}

void share_results(StepWriter *writer, const Site *site, ActorId id) {
  const Actor *actor = cast_actor(writer->cast, id);
  if (!actor->function)
    spread_outlet(writer, site, find_outlet(writer, site, id, OUTSIDE));
  for (uint32_t port = 0; port < actor->ports.count; port++)
    spread_outlet(writer, site, find_outlet(writer, site, id, port));
}

static void clear_outlet(StepWriter *writer, const Site *site, Outlet outlet) {
  if (outlet.places.count)
    assign_words(writer, site, outlet.places.items[0],
                 text_format(writer->arena, "(%s){0}",
                             glue_word_type(writer->glue, outlet.places.items[0].variable->type)),
                 outlet.words);
}

void clear_results(StepWriter *writer, const Site *site, ActorId id) {
  const Actor *actor = cast_actor(writer->cast, id);
  if (!actor->function)
    clear_outlet(writer, site, find_outlet(writer, site, id, OUTSIDE));
  for (uint32_t port = 0; port < actor->ports.count; port++)
    if (actor->ports.items[port].is_output)
      clear_outlet(writer, site, port_outlet(writer, site, id, port));
}

const char *stream_name(Arena *arena, ActorId actor) {
  return text_format(arena, "weft_stream%u", actor);
}

const char *move_words(Arena *arena, Glue *glue, const char *stream, bool is_written,
                       const char *first_word, uint64_t words) {
  const char *word = words > 1 ? text_format(arena, "(&%s)[k]", first_word) : first_word;
  return for_words(arena, words, glue_move(glue, stream, is_written, word));
}

static void fire_boundary(StepWriter *writer, const Site *site, ActorId id) {
  const Actor *actor = cast_actor(writer->cast, id);
  bool is_output = actor->kind == ACTOR_OUTPUT;
  IndexVector arcs = is_output ? actor->inputs : actor->outputs;
  writer->program.stream_processors[id] = site->processor;
  Outlet outlet = find_outlet(writer, site, id, OUTSIDE);
  Place place = is_output ? input_place(writer, site, arcs.items[0]) : outlet.places.items[0];
  add_firing(writer, site, id,
             move_words(writer->arena, writer->glue, stream_name(writer->arena, id), is_output,
                        place_word(writer, place, site->processor), place.variable->type.words));
  spread_outlet(writer, site, outlet);
}

void fire_actor(StepWriter *writer, const Site *site, ActorId id) {
  const Actor *actor = cast_actor(writer->cast, id);
  if (actor_is_boundary(actor)) {
    fire_boundary(writer, site, id);
  } else if (actor->function) {
    call_function(writer, site, id, NULL);
    share_results(writer, site, id);
  } else {
    pass_tokens(writer, site, id, OUTSIDE, OUTSIDE);
  }
}

// A word holds the bits of a token, and a sum of whole numbers wraps round at their width.
static const char *sum_of(const StepWriter *writer, TokenType type, const char *left,
                          const char *right) {
  const char *word = glue_word_type(writer->glue, type);
  const char *number = type.word.is_float
                           ? (type.word.width == FLOAT_WIDTH ? "float" : "double")
                           : text_format(writer->arena, "unsigned _BitInt(%u)", type.word.width);
  if (!type.word.is_float && type.word.width <= WIDEST_NUMBER)
    return text_format(writer->arena, "(0ULL + %s + %s) & %" PRIu64 "ULL", left, right,
                       low_mask(type.word.width));
  return text_format(
      writer->arena,
      "({ union { %s word; %s number; } a = {%s}, b = {%s}; a.number += b.number; a.word; })", word,
      number, left, right);
}

static void gather(StepWriter *writer, const Site *site, ActorId id) {
  Outlet outlet = find_outlet(writer, site, id, OUTSIDE);
  if (!outlet.places.count)
    return;
  Place total = outlet.places.items[0];
  const char *value =
      each_word(writer, site, input_place(writer, site, data_input(writer, id, 0)), outlet.words);
  if (role_of(writer->cast, id) == ROLE_SUM_OF_N)
    value =
        sum_of(writer, total.variable->type, each_word(writer, site, total, outlet.words), value);
  assign_words(writer, site, total, value, outlet.words);
  LAST(*site->steps).cycles = writer->costs[id].cycles;
}

void fire_sampler(StepWriter *writer, const Site *site, ActorId id, const char *control,
                  const char *index) {
  Role role = role_of(writer->cast, id);
  if (role_is_sampler(role)) {
    call_function(writer, site, id, index);
    if (role == ROLE_UP_SAMPLER)
      share_results(writer, site, id);
  } else if (role == ROLE_REPEATER) {
    pass_tokens(writer, site, id, OUTSIDE, 0);
  } else if (role == ROLE_DOWN_COUNTER) {
    Outlet outlet = find_outlet(writer, site, id, 0);
    FOR_EACH (place, outlet.places)
      assign_words(writer, site, *place,
                   text_format(writer->arena, "%s - 1 - (%s)", control, index), 1);
  } else {
    gather(writer, site, id);
  }
}

// The delayed tokens lie in a ring, of which each run replaces a window's worth. Reset does not
// restore an array, so until the ring has gone round once, the initial tokens come from a table.
static const char *delay_line(StepWriter *writer, ArcId id) {
  const Arc *arc = cast_arc(writer->cast, id);
  const char *type = glue_word_type(writer->glue, arc->type);
  uint64_t words = arc->initial_tokens * arc->type.words;
  if (writer->delay_lines[id])
    return writer->delay_lines[id];
  const char *name = writer->delay_lines[id] = glue_name(writer->glue, "delay");
  PUSH(writer->arena, &writer->program.statics,
       text_format(writer->arena,
                   "static %s %s[%" PRIu64 "]; static const %s %s_initial[%" PRIu64 "] = %s; "
                   "static unsigned %s_head; static _Bool %s_is_filled;",
                   type, name, words, type, name, words,
                   glue_words(writer->glue, arc->type, arc->initial_words, words), name, name));
  return name;
}

void move_delayed_tokens(StepWriter *writer, const Site *site, const Performer *member) {
  Arena *arena = writer->arena;
  const Frame *frame = site->outer.frame;
  const Buffer *buffer = &writer->firings->runs[frame->body].buffers.items[member->index];
  const Arc *arc = cast_arc(writer->cast, buffer->arc);
  const char *ring = delay_line(writer, buffer->arc);
  uint64_t words = buffer->window * arc->type.words, length = arc->initial_tokens * arc->type.words;
  bool is_save = member->kind == MEMBER_SAVE;
  uint64_t offset = is_save ? (buffer->tokens * arc->type.words) - words : 0;
  const char *own = each_word(
      writer, site, (Place){frame->buffers[member->index], text_format(arena, "%" PRIu64, offset)},
      words);
  const char *head = words < length ? text_format(arena, "%s_head", ring) : "0";
  const char *access =
      is_save ? text_format(arena, "%s[at] = %s;", ring, own)
              : text_format(arena, "%s = %s_is_filled || wraps ? %s[at] : %s_initial[at];", own,
                            ring, ring, ring);
  add_code(writer, site,
           for_words(arena, words,
                     text_format(arena,
                                 "{ unsigned at = %s%s; _Bool wraps = at >= %" PRIu64
                                 "; at -= wraps ? %" PRIu64 " : 0; %s }",
                                 head, words > 1 ? " + k" : "", length, length, access)));
  LAST(*site->steps).cycles = moving_cycles(words);
  if (is_save)
    add_code(writer, site,
             text_format(arena,
                         "if ((%s_head = %s + %" PRIu64 ") >= %" PRIu64 ") %s_head -= %" PRIu64
                         ", %s_is_filled = 1;",
                         ring, head, words, length, ring, length, ring));
}
