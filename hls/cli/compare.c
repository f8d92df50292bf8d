#include "cli/compare.h"

#include "cli/input.h"
#include "cli/parse.h"
#include "flow/constraints.h"
#include "flow/units.h"
#include "report/comparison.h"
#include "report/facts.h"
#include "support/file.h"
#include "support/number.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Half of what the ASAP schedule starts in one step: tight enough for the order to matter.
static void add_limits(Arena *arena, const Design *part, const Library *library, uint32_t *limits) {
  uint32_t most[UNIT_CLASS_COUNT] = {0};
  FOR_EACH (block, part->graph->blocks) {
    Map starts = {0};
    FOR_EACH (node, block->nodes) {
      UnitClass kind = design_unit_class(part, library, *node);
      uint32_t count =
          ++*map_slot(arena, &starts, pair_key(kind, part->schedule->nodes[*node].start));
      most[kind] = MAX(most[kind], (count + 1) / 2);
    }
  }
  for (UnitClass kind = UNIT_ALU; kind < UNIT_CLASS_COUNT; kind++)
    limits[kind] += most[kind];
}

static void choose_limits(Arena *arena, const Program *program, Settings *settings) {
  Settings unlimited = *settings;
  unlimited.scheduling.scheduler = SCHEDULER_ASAP;
  Design design = synthesize_program(arena, program, &unlimited);
  uint32_t limits[UNIT_CLASS_COUNT] = {0};
  DesignParts parts = design_parts(&design);
  FOR_EACH (part, parts)
    add_limits(arena, part, settings->library, limits);
  for (UnitClass kind = UNIT_ALU; kind < UNIT_CLASS_COUNT; kind++)
    settings->unit_limits[kind] = MAX(settings->unit_limits[kind], limits[kind]);
  design_destroy(&design);
}

typedef struct {
  const Request *request;
  Comparison comparison;
  const char *nearest_breach; // NULL once a row meets the constraints
  uint32_t least_overrun;
} Contest;

static void add_row(Contest *contest, const char *name, const Program *program,
                    const Settings *settings) {
  Arena *arena = contest->request->arena;
  Design design = synthesize_program(arena, program, settings);
  Report report = {.program = program, .settings = settings, .design = &design};
  ComparisonRow row = comparison_row(&report);
  if (!row.remark && contest->comparison.kind == BY_SCHEDULER && report_verdict(&report).is_proven)
    row.remark = "proven optimal";
  row.name = name;
  row.top = text_format(arena, "%s", row.top); // to outlive the graph
  PUSH(arena, &contest->comparison.rows, row);
  const char *breach = design_find_breach(arena, &design, settings);
  uint32_t overrun = design_overrun(&design, settings);
  if (!scheduler_table[settings->scheduling.scheduler].ignores_units &&
      (!breach || overrun < contest->least_overrun)) {
    contest->least_overrun = overrun;
    contest->nearest_breach = breach;
  }
  design_destroy(&design);
}

static const char *constraints_text(Arena *arena, const Settings *settings) {
  const char *text = "";
  if (settings->scheduling.deadline)
    text = text_format(arena, ", --latency %u", settings->scheduling.deadline);
  if (settings_limit_units(settings))
    text =
        text_format(arena, "%s, --units %s", text, unit_limits_text(arena, settings->unit_limits));
  return text;
}

static void set_title(Contest *contest, const Settings *settings, const char *ending) {
  Arena *arena = contest->request->arena;
  const char *target =
      contest->comparison.kind == BY_TARGET
          ? "each target"
          : text_format(arena, "%s at %g ns", settings->library->name, settings->clock / 1000.0);
  contest->comparison.title =
      text_format(arena, "%s for %s%s%s", contest->comparison.rows.items->top, target,
                  constraints_text(arena, settings), ending);
}

static void compare_schedulers(Contest *contest) {
  Settings settings = load_settings(contest->request);
  Request request = *contest->request;
  request.source.keeps_graphs = true; // so that `auto` has the same graph as the others
  Input input = read_input(&request, &settings);
  bool chooses = !settings.scheduling.deadline && !settings_limit_units(&settings);
  if (chooses)
    choose_limits(contest->request->arena, &input.program, &settings);
  for (SchedulerKind kind = 0; kind < SCHEDULER_COUNT; kind++) {
    settings.scheduling.scheduler = kind;
    add_row(contest, scheduler_table[kind].name, &input.program, &settings);
  }
  graph_destroy(input.program.graph);
  chooses &= settings_limit_units(&settings);
  set_title(contest, &settings, chooses ? " (chosen, as no constraint was given)" : "");
}

// What `weft build` would make of the request.
static void add_build(Contest *contest, const char *name, const Request *request) {
  Settings settings = load_settings(request);
  Input input = read_input(request, &settings);
  add_row(contest, name, &input.program, &settings);
  graph_destroy(input.program.graph);
  set_title(contest, &settings, "");
}

static void compare_goals(Contest *contest) {
  static const Goal goals[] = {GOAL_AREA, GOAL_BALANCED, GOAL_SPEED};
  Request request = *contest->request;
  for (uint32_t index = 0; index < COUNT_OF(goals); index++) {
    request.settings.goal = goals[index];
    add_build(contest, goal_name(goals[index]), &request);
  }
}

static void compare_styles(Contest *contest) {
  Request request = *contest->request;
  request.settings.style = STYLE_ELASTIC;
  check_scheduling(&request.settings);
  for (Style style = STYLE_STATIC; style <= STYLE_ELASTIC; style++) {
    request.settings.style = style;
    add_build(contest, style_name(style), &request);
  }
}

// The FPGA families, and whichever other target was named.
static void compare_targets(Contest *contest) {
  Request request = *contest->request;
  bool has_named = false;
  for (Family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++) {
    request.target = family_names[family];
    has_named |= strcmp(request.target, contest->request->target) == 0;
    add_build(contest, request.target, &request);
  }
  if (!has_named)
    add_build(contest, contest->request->target, contest->request);
}

static void compare_reports(Contest *contest) {
  const Request *request = contest->request;
  FOR_EACH (given, request->given)
    if (strcmp(given->name, "--format") != 0 && strcmp(given->name, "--target") != 0)
      fail_usage("%s has no effect on saved reports\nleave it out, or give the sources",
                 given->name);
  const Library *known = library_load(request->arena, request->target, NULL);
  Comparison *comparison = &contest->comparison;
  FOR_EACH (path, request->source.files)
    comparison_read_reports(request->arena, *path, known, &comparison->rows);
  comparison->title = text_format(request->arena, "%u saved report%s", comparison->rows.count,
                                  comparison->rows.count == 1 ? "" : "s");
}

static bool names_a_report(StringVector paths) {
  FOR_EACH (path, paths)
    if (is_directory(*path) || strcasecmp(path_extension(*path), ".json") == 0)
      return true;
  return false;
}

int run_compare(const Request *request) {
  static const struct {
    void (*fill)(Contest *contest);
    const char *excluded; // an option that would be the same in every row, and cannot be
  } kinds[] = {[BY_SCHEDULER] = {compare_schedulers, "--scheduler"},
               [BY_GOAL] = {compare_goals, "--optimize"},
               [BY_TARGET] = {compare_targets, "--device"},
               [BY_STYLE] = {compare_styles, "--style"},
               [BY_REPORT] = {compare_reports, ""}};
  ComparisonKind kind = names_a_report(request->source.files) ? BY_REPORT : request->compares_by;
  if (request_gives(request, kinds[kind].excluded))
    fail_usage("%s differs from row to row\nleave it out, or choose another --by",
               kinds[kind].excluded);
  if (kind == BY_SCHEDULER && request->settings.style == STYLE_ELASTIC)
    fail_usage("an elastic circuit has no scheduler to compare\n"
               "use --by goal or --by target, or --by style in place of --style");
  Contest contest = {request, {.kind = kind}, .least_overrun = UINT32_MAX};
  kinds[kind].fill(&contest);
  if (contest.nearest_breach)
    fail_at((Location){.file = request->source.files.items[0]}, "%s", contest.nearest_breach);
  comparison_print(request->arena, stdout, &contest.comparison, request->comparison_form);
  return EXIT_SUCCESS;
}
