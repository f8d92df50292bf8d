// Finds the longest path in nextpnr's report, which has the worst between each two clocks.
#include "support/text.h"
#include "synth/job.h"
#include "tech/table.h"

#include <math.h>
#include <string.h>

// nextpnr-ice40 takes every pin of a DSP block for that of a register. A block without registers
// has a constant for its clock, so a path through it is reported in pieces.
typedef enum { DOMAIN_CLOCK, DOMAIN_BLOCK, DOMAIN_PIN, DOMAIN_COUNT } Domain;

static Domain domain_of(const char *clock) {
  if (strcmp(clock, "<async>") == 0)
    return DOMAIN_PIN;
  return strstr(clock, "$PACKER_") ? DOMAIN_BLOCK : DOMAIN_CLOCK;
}

static void append_segments(Arena *arena, RoutedPath *path, json_t *segments) {
  double nanoseconds = 0;
  json_t *segment;
  size_t index;
  json_array_foreach (segments, index, segment) {
    nanoseconds += json_number_value(json_object_get(segment, "delay"));
    PUSH(arena, &path->nets, member_text(segment, "net"));
    path->last_cell = member_text(json_object_get(segment, "to"), "cell");
  }
  path->delay += (Picoseconds)lround(nanoseconds * 1000);
}

// The worst pieces may belong to different paths, so this errs on the slow side.
static RoutedPath join_through_blocks(Arena *arena, const Library *library,
                                      json_t *pieces[][DOMAIN_COUNT]) {
  RoutedPath path = {0};
  if (!pieces[DOMAIN_CLOCK][DOMAIN_BLOCK] || !pieces[DOMAIN_BLOCK][DOMAIN_CLOCK])
    return path;
  const uint32_t *widths = library->dsp_widths;
  Keys whole_block = {{widths[0], widths[1], widths[0] + widths[1]}};
  Picoseconds block = table_read_version(library, TABLE_MUL, 0, whole_block).cost.input_delay;
  path.delay = pieces[DOMAIN_BLOCK][DOMAIN_BLOCK] ? 2 * block : block;
  append_segments(arena, &path, pieces[DOMAIN_CLOCK][DOMAIN_BLOCK]);
  append_segments(arena, &path, pieces[DOMAIN_BLOCK][DOMAIN_BLOCK]);
  append_segments(arena, &path, pieces[DOMAIN_BLOCK][DOMAIN_CLOCK]);
  return path;
}

RoutedPath find_longest_path(Arena *arena, const Library *library, json_t *report) {
  json_t *pieces[DOMAIN_COUNT][DOMAIN_COUNT] = {0}, *piece;
  size_t index;
  json_array_foreach (json_object_get(report, "critical_paths"), index, piece)
    pieces[domain_of(member_text(piece, "from"))][domain_of(member_text(piece, "to"))] =
        json_object_get(piece, "path");
  RoutedPath direct = {0}, joined = join_through_blocks(arena, library, pieces);
  append_segments(arena, &direct, pieces[DOMAIN_CLOCK][DOMAIN_CLOCK]);
  return joined.delay > direct.delay ? joined : direct;
}

// An iCE40 logic cell LUT_LC holds a LUT and its register, and the net between them is not
// reported.
static void add_packed_net(Arena *arena, NetPath *path, const char *cell) {
  const char *suffix = strrchr(cell, '_');
  if (!suffix || strcmp(suffix, "_LC") != 0)
    return;
  StringVector nets =
      cell_output_nets(arena, path->module, text_copy(arena, cell, (size_t)(suffix - cell)));
  if (nets.count)
    PUSH(arena, &path->nets, nets.items[0]);
}

void read_routed_timing(Job *job, const char *top) {
  json_t *report = job_read_json(job, "timing.json");
  RoutedPath longest = find_longest_path(job->arena, job->settings->library, report);
  if (!longest.last_cell)
    fail_at(NOWHERE, "%s timed no path\nits log is %s/route.log", job->result.timer,
            job->directory);
  NetPath path = {.module = job_read_module(job, "harnessed.json", top),
                  .prefix = HARNESS_INSTANCE ".",
                  .nets = longest.nets};
  add_packed_net(job->arena, &path, longest.last_cell);
  if (strncmp(longest.last_cell, path.prefix, strlen(path.prefix)) == 0) {
    json_t *routed = job_read_module(job, "routed.json", "top");
    path.ends = cell_output_nets(job->arena, routed, longest.last_cell);
    json_decref(routed);
  }
  job->result.period = longest.delay;
  job->result.path = source_path(job, &path);
  json_decref(path.module);
  json_decref(report);
}
