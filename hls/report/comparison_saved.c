// Takes the figures of a row from a saved TOP.json.
#include "report/comparison.h"

#include "support/file.h"
#include "support/printable.h"
#include "support/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define WAY_OUT "\ngive the TOP.json that `weft build` writes, or its folder"

typedef struct {
  Arena *arena;
  const char *path, *text;
} SavedReport;

// Where a key is first written.
static Location locate(const SavedReport *saved, const char *key) {
  const char *found = strstr(saved->text, text_format(saved->arena, "\"%s\"", key));
  Location place = {saved->path, 1, 1};
  for (const char *at = saved->text; found && at < found; at++) {
    place.line += *at == '\n';
    place.column = *at == '\n' ? 1 : place.column + 1;
  }
  return place;
}

// NULL where it is absent or null.
static const json_t *member(const SavedReport *saved, const json_t *object, const char *key,
                            json_type type) {
  const json_t *value = json_object_get(object, key);
  if (!value || json_is_null(value))
    return NULL;
  if (json_typeof(value) != type || json_number_value(value) < 0)
    fail_at(locate(saved, key), "in a report, \"%s\" is %s" WAY_OUT, key,
            type == JSON_OBJECT   ? "an object"
            : type == JSON_STRING ? "a string"
                                  : "a number of at least zero");
  return value;
}

static double number_in(const SavedReport *saved, const json_t *object, const char *key) {
  const json_t *value = member(saved, object, key, JSON_REAL);
  return value ? json_real_value(value) : NAN;
}

static const char *text_in(const SavedReport *saved, const json_t *object, const char *key) {
  const json_t *value = member(saved, object, key, JSON_STRING);
  return value ? text_format(saved->arena, "%s", json_string_value(value)) : NULL;
}

static Area area_in(const SavedReport *saved, const json_t *object) {
  const json_t *parts = member(saved, object, "area", JSON_OBJECT);
  Area area;
  for (uint32_t resource = 0; resource < AREA_RESOURCES; resource++)
    *area_part(&area, resource) = number_in(saved, parts, area_names[resource]);
  return area;
}

// A report names its target but not the file of one, so no file is opened on its word.
static const Library *find_weights(Arena *arena, const char *target, const Library *known) {
  if (!target || strcmp(target, known->name) == 0)
    return known;
  return is_built_in_target(arena, target) ? library_load(arena, target, NULL) : NULL;
}

static void take_schedule(const SavedReport *saved, const json_t *report, ComparisonRow *row) {
  const json_t *latency = member(saved, report, "latency", JSON_OBJECT);
  const json_t *hinted = member(saved, report, "hinted_latency", JSON_OBJECT);
  row->least_cycles = number_in(saved, latency, "min");
  row->most_cycles = number_in(saved, latency, "max");
  row->likely_cycles = number_in(saved, hinted ? hinted : latency, "expected");
  if (isnan(row->likely_cycles))
    row->likely_cycles = number_in(saved, report, "likely_latency");
  row->steps = number_in(saved, report, "steps");
  row->states = number_in(saved, report, "states");
  const json_t *units = member(saved, report, "units", JSON_OBJECT);
  for (UnitClass kind = UNIT_ALU; units && kind < UNIT_ROUTINE; kind++)
    row->units[kind] = fmax(number_in(saved, units, unit_class_names[kind]), 0);
}

static ComparisonRow take_row(const SavedReport *saved, const json_t *report,
                              const Library *known) {
  ComparisonRow row = comparison_blank_row();
  row.name = saved->path;
  row.top = text_in(saved, report, "top");
  row.target = text_in(saved, report, "target");
  row.clock = number_in(saved, report, "clock_ns");
  row.period = number_in(saved, report, "estimated_period_ns");
  take_schedule(saved, report, &row);
  row.resources = area_in(saved, report);
  const Library *weights = find_weights(saved->arena, row.target, known);
  row.remark = weights ? NULL : "give its library to --target for one figure of area";
  comparison_row_estimate(&row, weights);
  const json_t *measured = member(saved, report, "measured", JSON_OBJECT);
  if (measured)
    comparison_row_measure(&row, weights, area_in(saved, measured),
                           number_in(saved, measured, "period_ns"));
  if (json_is_false(json_object_get(measured, "fits")))
    row.remark = "does not fit";
  return row;
}

// Returns false for JSON of another kind.
static bool read_report(Arena *arena, const char *path, const Library *known,
                        ComparisonRows *rows) {
  SavedReport saved = {arena, path, file_read_text(arena, path)};
  json_error_t error;
  json_t *report = json_loads(saved.text, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
  if (!report)
    fail_at((Location){path, (uint32_t)error.line, (uint32_t)error.column},
            "this is not a report: %s" WAY_OUT, text_printable(arena, error.text));
  bool is_report = json_object_get(report, "latency") && json_object_get(report, "area");
  if (is_report)
    PUSH(arena, rows, take_row(&saved, report, known));
  json_decref(report);
  return is_report;
}

static int is_json_file(const struct dirent *entry) {
  return entry->d_name[0] != '.' && strcasecmp(path_extension(entry->d_name), ".json") == 0;
}

void comparison_read_reports(Arena *arena, const char *path, const Library *known,
                             ComparisonRows *rows) {
  struct dirent **entries;
  int count = scandir(path, &entries, is_json_file, versionsort);
  if (count < 0) {
    if (!read_report(arena, path, known, rows))
      fail_at((Location){path, 1, 1},
              "this is not a report: it lacks \"latency\" or \"area\"" WAY_OUT);
    return;
  }
  bool has_reports = false;
  const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
  for (int index = 0; index < count; index++) {
    const char *file = text_format(arena, "%s%s%s", path, slash, entries[index]->d_name);
    has_reports |= read_report(arena, file, known, rows);
    free(entries[index]);
  }
  free((void *)entries);
  if (!has_reports)
    fail_at((Location){.file = path}, "this folder holds no report" WAY_OUT);
}
