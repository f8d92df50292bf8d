// A count that opens a bracket repeats the whole bracket, and any other count the name or bracket
// after it. Names may run together; the longest is taken that leaves a readable rest.
#include "network/schedule_parser.h"

#include "network/buffers.h"
#include "network/repetitions.h"
#include "support/map.h"
#include "support/number.h"
#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

typedef struct {
  Arena *arena;
  const Network *network;
  const char *text, *next;
  StringVector names;
  StringMap numbers; // one more than an actor
  size_t longest_name;
  const char *word_end; // of the run of names that is being read
  uint32_t *lengths;    // by offset in that run: of the name or count that starts there, or zero
  uint64_t *firings;    // by actor, up to the limit and one
} Parser;

static _Noreturn void fail_here(const Parser *parser, const char *problem, const char *help) {
  fail_at((Location){.file = parser->network->location.file},
          "--schedule has %s at character %td%s%s", problem, parser->next - parser->text + 1,
          help ? "\n" : "", help ? help : "");
}

static _Noreturn void fail_on_name(const Parser *parser, const char *name) {
  const char *nearest = text_nearest(name, parser->names);
  fail_here(parser, text_format(parser->arena, "'%s', which names no actor,", name),
            nearest ? text_format(parser->arena, "did you mean '%s'?", nearest) : NULL);
}

static char peek(Parser *parser) {
  parser->next += strspn(parser->next, ", \t\r\n");
  return *parser->next;
}

// One if there is none.
static uint64_t read_count(Parser *parser) {
  if (!isdigit((uint8_t)peek(parser)))
    return 1;
  uint64_t count = strtoull(parser->next, NULL, 10);
  if (!count || count > MAXIMUM_FIRINGS)
    fail_here(parser, count ? "too large a count" : "a count of 0", NULL);
  parser->next += strspn(parser->next, DIGITS);
  return count;
}

// Finds, from the end, how each tail of a word falls into names and counts.
static void divide_word(Parser *parser) {
  char *word = text_copy(parser->arena, parser->next, strcspn(parser->next, SCHEDULE_PUNCTUATION));
  uint32_t size = strlen(word), *lengths = parser->lengths + (parser->next - parser->text);
  parser->word_end = parser->next + size;
  for (uint32_t start = size; start--;) {
    uint32_t digits = strspn(word + start, DIGITS);
    if (digits && (start + digits == size || lengths[start + digits]))
      lengths[start] = digits;
    for (uint32_t end = MIN(size, start + parser->longest_name); !digits && end > start; end--) {
      char saved = word[end];
      word[end] = '\0';
      bool fits = (end == size || lengths[end]) && string_map_get(&parser->numbers, word + start);
      word[end] = saved;
      if (fits) {
        lengths[start] = end - start;
        break;
      }
    }
  }
  if (!lengths[0])
    fail_on_name(parser, word);
}

static const char *read_quoted_name(Parser *parser) {
  VECTOR(char) name = {0};
  const char *next = parser->next + 1;
  for (; *next != '"'; next++) {
    next += *next == '\\';
    if (!*next)
      fail_here(parser, "a quote that is not closed", NULL);
    PUSH(parser->arena, &name, *next);
  }
  PUSH(parser->arena, &name, '\0');
  if (!string_map_get(&parser->numbers, name.items))
    fail_on_name(parser, name.items);
  parser->next = next + 1;
  return name.items;
}

static const char *read_name(Parser *parser) {
  if (*parser->next == '"')
    return read_quoted_name(parser);
  if (parser->next >= parser->word_end)
    divide_word(parser);
  uint32_t length = parser->lengths[parser->next - parser->text];
  parser->next += length;
  return text_copy(parser->arena, parser->next - length, length);
}

static uint64_t times(const Parser *parser, uint64_t runs, uint64_t count) {
  if (runs > MAXIMUM_FIRINGS / count)
    fail_here(parser, "too many firings", NULL);
  return runs * count;
}

static LoopedSchedule read_body(Parser *parser, uint64_t runs, uint32_t depth);

// `runs` is how often the place is reached.
static LoopedSchedule read_part(Parser *parser, uint64_t runs, uint32_t depth) {
  char first = peek(parser);
  if (!first || first == ')' || isdigit((uint8_t)first))
    fail_here(parser, "no name or bracket",
              "a name that starts with a digit goes in double quotes");
  if (first != '(') {
    ActorId actor = string_map_get(&parser->numbers, read_name(parser)) - 1;
    parser->firings[actor] = MIN(parser->firings[actor] + runs, MAXIMUM_FIRINGS + 1);
    return looped_firings(actor, 1);
  }
  if (depth + 2 > MAXIMUM_SCHEDULE_DEPTH)
    fail_here(parser, "too many brackets within one another", NULL);
  const char *opening = parser->next++;
  uint64_t count = read_count(parser);
  LoopedSchedule loop = read_body(parser, times(parser, runs, count), depth + 1);
  if (!peek(parser)) {
    parser->next = opening;
    fail_here(parser, "a bracket that is not closed", NULL);
  }
  parser->next++;
  loop.count = count;
  return loop;
}

static LoopedSchedule read_body(Parser *parser, uint64_t runs, uint32_t depth) {
  LoopedSchedule loop = looped_empty();
  do {
    uint64_t count = read_count(parser);
    looped_append(parser->arena, &loop, read_part(parser, times(parser, runs, count), depth),
                  count);
  } while (peek(parser) && peek(parser) != ')');
  return loop;
}

// The arc of a stream into or out of the design that the text leaves out, if it has just one.
static const Arc *unnamed_stream(const Parser *parser, ActorId id) {
  const Actor *actor = &parser->network->actors.items[id];
  IndexVector arcs = actor->kind == ACTOR_INPUT ? actor->outputs : actor->inputs;
  return actor_is_boundary(actor) && arcs.count == 1 && !parser->firings[id]
             ? &parser->network->arcs.items[arcs.items[0]]
             : NULL;
}

// `wrapped` has, by actor, what takes the place of one firing.
static LoopedSchedule substitute(Arena *arena, const LoopedSchedule *loop,
                                 const LoopedSchedule *wrapped) {
  LoopedSchedule result = looped_empty();
  FOR_EACH (part, loop->body)
    looped_append(arena, &result,
                  part->actor == NO_ACTOR ? substitute(arena, part, wrapped) : wrapped[part->actor],
                  part->count);
  return result;
}

// Such a stream moves its tokens right before or after each firing of its neighbour.
static LoopedSchedule add_unnamed_streams(Parser *parser, const LoopedSchedule *schedule) {
  Arena *arena = parser->arena;
  uint32_t count = parser->network->actors.count;
  LoopedSchedule *wrapped = NEW_ARRAY(arena, LoopedSchedule, count);
  for (ActorId actor = 0; actor < count; actor++) {
    wrapped[actor] = looped_empty();
    looped_append(arena, &wrapped[actor], looped_firings(actor, 1), 1);
  }
  for (ActorId actor = 0; actor < count; actor++) {
    const Arc *arc = unnamed_stream(parser, actor);
    if (!arc)
      continue;
    bool is_input = arc->source.actor == actor;
    ArcEnd end = is_input ? arc->target : arc->source;
    LoopedSchedule both = looped_empty(), moves = looped_firings(actor, end.rate);
    looped_append(arena, &both, is_input ? moves : wrapped[end.actor], 1);
    looped_append(arena, &both, is_input ? wrapped[end.actor] : moves, 1);
    wrapped[end.actor] = both;
    parser->firings[actor] = times(parser, parser->firings[end.actor], end.rate);
  }
  return substitute(arena, schedule, wrapped);
}

// Hardware runs one iteration at a time. Without code, a schedule may have several.
static uint64_t count_iterations(const Parser *parser, const uint64_t *repetitions) {
  const Network *network = parser->network;
  uint64_t iterations = MAXIMUM_FIRINGS, tokens = 1;
  for (ActorId actor = 0; actor < network->actors.count; actor++)
    iterations = MIN(iterations, network->actors.items[actor].function
                                     ? 1
                                     : parser->firings[actor] / repetitions[actor]);
  FOR_EACH (arc, network->arcs)
    tokens += arc->source.rate * repetitions[arc->source.actor];
  return MAX(MIN(iterations, MAXIMUM_TOKENS / tokens), 1U);
}

static void check_schedule(const Parser *parser, const uint64_t *repetitions,
                           const LoopedSchedule *schedule) {
  const Network *network = parser->network;
  const Actor *actors = network->actors.items;
  uint64_t iterations = count_iterations(parser, repetitions);
  for (ActorId actor = 0; actor < network->actors.count; actor++)
    if (parser->firings[actor] != iterations * repetitions[actor])
      fail_at(actors[actor].location,
              "--schedule fires %s %" PRIu64 " time%s, and the rates need %" PRIu64,
              actors[actor].name, parser->firings[actor], parser->firings[actor] == 1 ? "" : "s",
              iterations * repetitions[actor]);
  ArcId starved = schedule_starved_arc(parser->arena, network, schedule);
  if (starved == network->arcs.count)
    return;
  const Arc *arc = &network->arcs.items[starved];
  fail_at(arc->location, "--schedule fires %s before it has its %" PRIu64 " token%s from %s",
          actors[arc->target.actor].name, arc->target.rate, arc->target.rate == 1 ? "" : "s",
          actors[arc->source.actor].name);
}

LoopedSchedule parse_schedule(Arena *arena, const Network *network, const uint64_t *repetitions,
                              const char *text) {
  Parser parser = {arena,
                   network,
                   .text = text,
                   .next = text,
                   .word_end = text,
                   .lengths = NEW_ARRAY(arena, uint32_t, strlen(text) + 1),
                   .firings = NEW_ARRAY(arena, uint64_t, network->actors.count)};
  FOR_EACH (actor, network->actors) {
    PUSH(arena, &parser.names, actor->name);
    *string_map_slot(arena, &parser.numbers, actor->name) = parser.names.count;
    parser.longest_name = MAX(parser.longest_name, strlen(actor->name));
  }
  LoopedSchedule written = read_body(&parser, 1, 0);
  if (peek(&parser))
    fail_here(&parser, "a bracket that closes nothing", NULL);
  LoopedSchedule schedule = add_unnamed_streams(&parser, &written);
  check_schedule(&parser, repetitions, &schedule);
  return schedule;
}
