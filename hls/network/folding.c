// Equal parts get one number, so a repeat is a repeat of numbers. Each pass over the sequence turns
// repeats into loops, which may then repeat in the next.
#include "network/folding.h"

#include "support/map.h"
#include "support/number.h"

#include <string.h>

// A period is the distance to one of the next few occurrences of a part.
enum { MOST_PERIODS_TRIED = 6 };

typedef struct {
  Burst burst;      // with NO_ACTOR, the runs of the body
  IndexVector body; // parts
} Part;

typedef struct {
  Arena *arena;
  VECTOR(Part) parts;
  Map numbers; // from a hash to one more than a part
} Folder;

static bool parts_are_equal(const Part *left, const Part *right) {
  return left->burst.actor == right->burst.actor && left->burst.count == right->burst.count &&
         left->body.count == right->body.count &&
         (!left->body.count ||
          memcmp(left->body.items, right->body.items, left->body.count * sizeof(uint32_t)) == 0);
}

static uint32_t part_number(Folder *folder, Part part) {
  uint64_t hash = hash_combine(hash_combine(1, part.burst.actor), part.burst.count);
  FOR_EACH (member, part.body)
    hash = hash_combine(hash, *member);
  uint32_t *number = map_slot(folder->arena, &folder->numbers, hash);
  if (!*number || !parts_are_equal(&folder->parts.items[*number - 1], &part)) {
    PUSH(folder->arena, &folder->parts, part);
    *number = folder->parts.count;
  }
  return *number - 1;
}

// For each place, the next one that has the same part, or zero.
static uint32_t *next_occurrences(Arena *arena, IndexVector sequence) {
  uint32_t *next = NEW_ARRAY(arena, uint32_t, sequence.count);
  Map places = {0};
  for (uint32_t place = sequence.count; place--;) {
    uint32_t *later = map_slot(arena, &places, sequence.items[place]);
    next[place] = *later;
    *later = place;
  }
  return next;
}

// How often the `period` parts from `start` on stand in a row. `mismatches` keeps, by period, where
// the last comparison ended, so that none is made twice.
static uint32_t count_runs(IndexVector sequence, uint32_t start, uint32_t period,
                           uint32_t *mismatches) {
  uint32_t end = MAX(start, mismatches[period]);
  while (end + period < sequence.count && sequence.items[end] == sequence.items[end + period])
    end++;
  mismatches[period] = end;
  return 1 + (end - start) / period;
}

static IndexVector fold(Folder *folder, IndexVector sequence);

static IndexVector fold_once(Folder *folder, IndexVector sequence) {
  uint32_t *next = next_occurrences(folder->arena, sequence);
  uint32_t *mismatches = NEW_ARRAY(folder->arena, uint32_t, sequence.count);
  IndexVector folded = {0};
  for (uint32_t start = 0; start < sequence.count;) {
    uint32_t runs = 1, period = 0, again = next[start];
    for (uint32_t tried = 0; runs == 1 && again && tried < MOST_PERIODS_TRIED; tried++) {
      period = again - start;
      runs = count_runs(sequence, start, period, mismatches);
      again = next[again];
    }
    if (runs == 1) {
      PUSH(folder->arena, &folded, sequence.items[start++]);
      continue;
    }
    IndexVector body =
        fold(folder, (IndexVector){.items = sequence.items + start, .count = period});
    PUSH(folder->arena, &folded, part_number(folder, (Part){{NO_ACTOR, runs}, body}));
    start += runs * period;
  }
  return folded;
}

// Passes go on while they take off a hundredth, so all of them take linear time.
static IndexVector fold(Folder *folder, IndexVector sequence) {
  uint64_t before;
  do {
    before = sequence.count;
    sequence = fold_once(folder, sequence);
  } while (100 * (uint64_t)sequence.count < 99 * before);
  return sequence;
}

static LoopedSchedule schedule_of(Arena *arena, const Folder *folder, const Part *part) {
  LoopedSchedule schedule = looped_firings(part->burst.actor, part->burst.count);
  FOR_EACH (member, part->body)
    looped_append(arena, &schedule, schedule_of(arena, folder, &folder->parts.items[*member]), 1);
  return schedule;
}

LoopedSchedule fold_bursts(Arena *arena, BurstVector bursts) {
  Folder folder = {.arena = arena_create()};
  IndexVector sequence = {0};
  FOR_EACH (burst, bursts)
    PUSH(folder.arena, &sequence, part_number(&folder, (Part){.burst = *burst}));
  LoopedSchedule schedule =
      schedule_of(arena, &folder, &(Part){{NO_ACTOR, 1}, fold(&folder, sequence)});
  arena_destroy(folder.arena);
  return schedule;
}
