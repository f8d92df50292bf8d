// The records that an exploration keeps of its points, one on each line, and the front among them.
// seeds: tests/fuzzers/point_record/*
#include "harness.h"

#include "explore/front.h"
#include "support/text.h"

void fuzz_text(Arena *arena, const char *text, const char *path) {
  (void)path;
  PointVector points = {0};
  StringVector lines = text_split(arena, text, "\n");
  FOR_EACH (line, lines) {
    json_t *record = json_loads(*line, 0, NULL);
    Point *point = NEW(arena, Point);
    if (point_from_record(arena, record, "key", point)) {
      json_t *again = point_record(arena, point, "key");
      ASSERT(point_from_record(arena, again, "key", NEW(arena, Point)));
      json_decref(again);
      PUSH(arena, &points, point);
    }
    json_decref(record);
  }
  Front front = front_find(arena, points, &(Library){0});
  ASSERT(front.points.count + front.others.count <= points.count);
}
