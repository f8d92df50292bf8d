#include "explore/front.h"

#include "support/map.h"

#include <stdlib.h>

// The least ratios between neighbours on the front. The estimate of area errs by less, as a rule.
#define AREA_APART 1.25
#define TIME_APART 1.1
// Besides, synthesis may move an adder and its register into a DSP block unforeseen.
#define ABSORBED_AREA 40
// Ratios that make a slightly larger design much faster.
#define SLIGHTLY 1.08
#define MUCH 1.25
// A design this large, in LUTs and flip-flops, must save a sixth of the time for twice the area.
#define HUGE_DESIGN 4000
#define LEAST_RETURN 0.26

typedef struct {
  Point *point;
  uint32_t order;       // in which it was tried, which decides ties
  const char *rejected; // why it is off the front
} Entry;

typedef VECTOR(Entry) Entries;

// A design that never ends is as slow as any other that does not.
static double time_of(const Point *point) { return fmin(point->row.time, 1e30); }
static double area_of(const Point *point) { return fmax(point->row.area, 1); }

bool point_is_sound(const Point *point) {
  return !point->failure && point->row.period <= point->row.clock;
}

double point_gain(const Point *point, PointVector points) {
  double gain = INFINITY;
  FOR_EACH (other, points)
    if (point_is_sound(*other))
      gain =
          fmin(gain, log(fmax(area_of(*other) / area_of(point), time_of(*other) / time_of(point))));
  return gain;
}

static int compare_numbers(double left, double right) { return (left > right) - (left < right); }

static int by_area(const void *first, const void *second) {
  const Entry *left = first, *right = second;
  int order = compare_numbers(area_of(left->point), area_of(right->point));
  order = order ? order : compare_numbers(time_of(left->point), time_of(right->point));
  return order ? order : compare_numbers(left->order, right->order);
}

static int by_product(const void *first, const void *second) {
  const Point *left = ((const Entry *)first)->point, *right = ((const Entry *)second)->point;
  int order = compare_numbers(area_of(left) * time_of(left), area_of(right) * time_of(right));
  return order ? order : by_area(first, second);
}

static void sort_entries(Entries entries, int (*compare)(const void *, const void *)) {
  if (entries.count)
    qsort(entries.items, entries.count, sizeof *entries.items, compare);
}

// Those that miss their clock count only if all do.
static Entries distinct_designs(Arena *arena, PointVector points) {
  bool has_sound = false;
  FOR_EACH (point, points)
    has_sound |= point_is_sound(*point);
  Entries entries = {0};
  StringMap seen = {0};
  FOR_EACH (point, points)
    if (!(*point)->failure && (*string_map_slot(arena, &seen, (*point)->design))++ == 0)
      PUSH(arena, &entries,
           (Entry){*point, entries.count,
                   has_sound && !point_is_sound(*point) ? "misses its clock" : NULL});
  return entries;
}

static void reject_dominated(Entries entries) {
  double least_time = INFINITY;
  sort_entries(entries, by_area);
  FOR_EACH (entry, entries)
    if (!entry->rejected && time_of(entry->point) < least_time)
      least_time = time_of(entry->point);
    else if (!entry->rejected)
      entry->rejected = "dominated";
}

static bool are_near(const Point *left, const Point *right) {
  if (area_of(left) > area_of(right))
    return are_near(right, left);
  double doubt = right->row.resources.dsp > 0 ? ABSORBED_AREA : 0;
  return area_of(right) - doubt < AREA_APART * area_of(left) ||
         fabs(log(time_of(left) / time_of(right))) < log(TIME_APART);
}

// A little more area that buys much time leaves no reason for the smaller design.
static void reject_false_savings(Entries entries) {
  FOR_EACH (entry, entries)
    for (const Entry *larger = entry + 1; larger < entry_end && !entry->rejected; larger++)
      if (!larger->rejected && area_of(larger->point) < SLIGHTLY * area_of(entry->point) &&
          MUCH * time_of(larger->point) < time_of(entry->point))
        entry->rejected = "near another point";
}

// The smallest stays. Of two others that are near, the one with less area x time does.
static void reject_near_ties(Entries entries) {
  Entries larger = entries;
  for (bool is_kept = false; larger.count && !is_kept; larger.items++, larger.count--)
    is_kept = !larger.items->rejected;
  sort_entries(larger, by_product);
  FOR_EACH (entry, entries)
    for (const Entry *better = entries.items; better < entry && !entry->rejected; better++)
      if (!better->rejected && are_near(better->point, entry->point))
        entry->rejected = "near another point";
  sort_entries(entries, by_area);
}

static void reject_huge(Entries entries) {
  const Point *smaller = NULL;
  FOR_EACH (entry, entries) {
    const Point *point = entry->point;
    if (entry->rejected)
      continue;
    if (smaller && point->row.resources.lut + point->row.resources.ff > HUGE_DESIGN &&
        log(time_of(smaller) / time_of(point)) <
            LEAST_RETURN * log(area_of(point) / area_of(smaller)))
      entry->rejected = "large for what it gains";
    else
      smaller = point;
  }
}

Front front_find(Arena *arena, PointVector points, const Library *library) {
  Entries entries = distinct_designs(arena, points);
  reject_dominated(entries);
  if (!library->is_stepwise) {
    reject_false_savings(entries);
    reject_near_ties(entries);
    reject_huge(entries);
  }
  Front front = {0};
  FOR_EACH (entry, entries)
    if (entry->rejected) {
      PUSH(arena, &front.others, entry->point->row);
      LAST(front.others).remark = entry->rejected;
    } else {
      PUSH(arena, &front.points, entry->point);
    }
  return front;
}
