#include "network/looped_schedule.h"

#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

LoopedSchedule looped_firings(ActorId actor, uint64_t count) {
  return (LoopedSchedule){.count = count, .actor = actor};
}

LoopedSchedule looped_empty(void) { return looped_firings(NO_ACTOR, 1); }

void looped_append(Arena *arena, LoopedSchedule *loop, LoopedSchedule part, uint64_t count) {
  part.count *= count;
  if (part.actor == NO_ACTOR && (part.count == 1 || part.body.count == 1)) {
    FOR_EACH (member, part.body)
      looped_append(arena, loop, *member, part.count);
  } else if (part.actor != NO_ACTOR && loop->body.count && LAST(loop->body).actor == part.actor) {
    LAST(loop->body).count += part.count;
  } else {
    PUSH(arena, &loop->body, part);
  }
}

uint64_t looped_appearances(const LoopedSchedule *schedule) {
  uint64_t count = schedule->actor != NO_ACTOR;
  FOR_EACH (member, schedule->body)
    count += looped_appearances(member);
  return count;
}

typedef struct {
  FILE *stream;
  const Network *network;
  bool is_spaced;
} Printer;

static void print_name(FILE *stream, const char *name) {
  if (*name && !isdigit((uint8_t)*name) && !name[strcspn(name, SCHEDULE_PUNCTUATION)]) {
    fputs(name, stream);
    return;
  }
  fputc('"', stream);
  for (; *name; name++)
    fprintf(stream, "%s%c", *name == '"' || *name == '\\' ? "\\" : "", *name);
  fputc('"', stream);
}

static void print_part(const Printer *printer, const LoopedSchedule *part) {
  if (part->count > 1)
    fprintf(printer->stream, "(%" PRIu64 "%s", part->count, printer->is_spaced ? " " : "");
  if (part->actor != NO_ACTOR)
    print_name(printer->stream, printer->network->actors.items[part->actor].name);
  FOR_EACH (member, part->body) {
    if (member != part->body.items &&
        (printer->is_spaced || (member->count == 1 && member[-1].count == 1)))
      fputc(' ', printer->stream);
    print_part(printer, member);
  }
  if (part->count > 1)
    fputc(')', printer->stream);
}

const char *looped_text(Arena *arena, const Network *network, const LoopedSchedule *schedule) {
  char *bytes;
  size_t size;
  Printer printer = {.stream = open_memstream(&bytes, &size), .network = network};
  ASSERT(printer.stream);
  FOR_EACH (actor, network->actors)
    printer.is_spaced |= strlen(actor->name) > 1;
  print_part(&printer, schedule);
  fclose(printer.stream);
  const char *text = text_copy(arena, bytes, size);
  free(bytes);
  return text;
}
