// Finds the front, has it measured if that is wanted, and reports it.
#include "explore/explore.h"

#include "explore/front.h"
#include "explore/strategy.h"
#include "support/file.h"
#include "support/printable.h"
#include "support/text.h"

// Returns why a point could not be measured, or NULL.
static const char *measure_front(Runner *runner, PointVector front, ComparisonRows rows) {
  Arena *arena = runner->arena;
  PointVector measured = {0};
  FOR_EACH_REVERSE (point, front) // the largest first, as it takes longest
    PUSH(arena, &measured, arena_copy(arena, *point, 1, sizeof **point));
  runner_run(runner, measured, "synth");
  const char *failure = NULL;
  FOR_EACH (row, rows) {
    Point *point = POP(&measured);
    if (point->failure) {
      failure = point->failure;
      row->remark = text_format(arena, "not measured: %s", failure);
      continue;
    }
    point->row.name = row->name;
    point->row.command = row->command;
    *row = point->row;
  }
  return failure;
}

// Marks the points that are no longer larger and faster than the one before.
static bool keeps_order(Arena *arena, ComparisonRows rows) {
  bool is_kept = true;
  for (uint32_t index = 1; index < rows.count; index++) {
    ComparisonRow *row = &rows.items[index], *smaller = row - 1;
    if (row->is_measured && smaller->is_measured &&
        (row->area <= smaller->area || row->time >= smaller->time)) {
      row->remark = text_format(arena, "out of order with %s", smaller->name);
      is_kept = false;
    }
  }
  return is_kept;
}

static Comparison tabulate(Arena *arena, const Exploration *exploration, PointVector points,
                           Front front) {
  Comparison comparison = {.kind = BY_POINT, .others = front.others};
  FOR_EACH (point, front.points)
    PUSH(arena, &comparison.rows, (*point)->row);
  comparison.title = text_format(arena, "%s for %s: %u of %u distinct designs are on the front",
                                 exploration->module, exploration->settings->library->name,
                                 front.points.count, front.points.count + front.others.count);
  FOR_EACH (point, points)
    if ((*point)->failure)
      PUSH(arena, &comparison.others, (*point)->row);
  return comparison;
}

static void write_front(Arena *arena, const Exploration *exploration,
                        const Comparison *comparison) {
  static const char *const extensions[] = {
      [FORM_CSV] = "csv", [FORM_JSON] = "json", [FORM_CHART] = "svg"};
  OutputSet *outputs = outputs_begin(arena, exploration->directory);
  for (ComparisonForm form = FORM_CSV; form <= FORM_CHART; form++) {
    const char *name = text_format(arena, "%s_front.%s", exploration->module, extensions[form]);
    comparison_print(arena, outputs_add(outputs, name), comparison, form);
  }
  outputs_commit(outputs);
}

static void print_notes(Arena *arena, const Exploration *exploration, PointVector points) {
  printf("\n");
  FOR_EACH (point, points)
    if ((*point)->failure)
      printf("not built: %s: %s\n", (*point)->row.name, (*point)->failure);
  printf("wrote %s/%s_front.csv, .json and .svg\n", text_printable(arena, exploration->directory),
         exploration->module);
}

static void warn_of_lost_points(PointVector points) {
  FOR_EACH (point, points)
    if ((*point)->may_recover) {
      warn_at(NOWHERE, "some points gave no result, as %s: %s\nanother run tries them again",
              (*point)->row.name, (*point)->failure);
      return;
    }
}

void explore(Arena *arena, const Exploration *exploration, ComparisonForm form) {
  Runner runner = runner_begin(arena, exploration);
  PointVector points = try_points(&runner);
  Front front = front_find(arena, points, exploration->settings->library);
  Comparison comparison = tabulate(arena, exploration, points, front);
  const char *unmeasured =
      exploration->synthesizes ? measure_front(&runner, front.points, comparison.rows) : NULL;
  runner_end(&runner);
  if (!front.points.count)
    fail_at((Location){.file = exploration->source->files.items[0]},
            "no point can be built: %s\nto see more, run %s", points.items[0]->failure,
            points.items[0]->row.command);
  if (exploration->synthesizes && !unmeasured)
    comparison.title = text_format(arena, "%s; synthesis %s their order", comparison.title,
                                   keeps_order(arena, comparison.rows) ? "keeps" : "changes");
  write_front(arena, exploration, &comparison);
  comparison_print(arena, stdout, &comparison, form);
  if (form == FORM_TABLE)
    print_notes(arena, exploration, points);
  warn_of_lost_points(points);
  if (unmeasured)
    fail_at(NOWHERE, "not all of the front was measured: %s", unmeasured);
}
