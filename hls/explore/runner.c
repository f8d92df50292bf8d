// Each point has a folder. A record goes into it last, with the inputs' hash and the command that
// it is good for, so a folder without a matching record is worth nothing and is made again.
#include "explore/runner.h"

#include "support/file.h"
#include "support/printable.h"
#include "support/process.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define RECORD "point.json"

typedef struct {
  Point *point;
  const char *name, *folder, *key;
  bool is_finished;
} Job;

typedef struct {
  Runner *runner;
  VECTOR(Job) jobs;
  const char *failure; // that ends the exploration, or NULL
} Batch;

Runner runner_begin(Arena *arena, const Exploration *exploration) {
  Runner runner = {
      .arena = arena,
      .exploration = exploration,
      .inputs = inputs_read(arena, exploration),
      .directory = text_format(arena, "%s/%s_points", exploration->directory, exploration->module)};
  directory_make(arena, runner.directory);
  int lock = open(runner.directory, O_RDONLY | O_CLOEXEC); // held until weft ends
  if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    fail_at(NOWHERE, "another `weft explore` is at work in %s\nwait for it, or choose another -o",
            runner.directory);
  return runner;
}

static void show_progress(Runner *runner, const Job *job, const char *ending) {
  const Point *point = job->point;
  runner->finished++;
  if (isatty(STDERR_FILENO))
    fprintf(stderr, "\r\033[K%u of %u points, %u reused", runner->finished, runner->planned,
            runner->reused);
  else if (point->failure)
    fprintf(stderr, "[%u/%u] %s: %s%s\n", runner->finished, runner->planned, job->name,
            point->failure, ending);
  else
    fprintf(stderr, "[%u/%u] %s: %s, area %.0f%s\n", runner->finished, runner->planned, job->name,
            comparison_time_text(runner->arena, &point->row, point->row.time), point->row.area,
            ending);
}

static json_t *load_json(Arena *arena, const char *folder, const char *name) {
  return json_load_file(text_format(arena, "%s/%s", folder, name), 0, NULL);
}

static bool read_record(Arena *arena, const Job *job) {
  json_t *record = load_json(arena, job->folder, RECORD);
  bool is_good = point_from_record(arena, record, job->key, job->point);
  json_decref(record);
  return is_good;
}

// Returns the message of a failure, or NULL.
static const char *write_record(Arena *arena, const Job *job) {
  json_t *record = point_record(arena, job->point, job->key);
  OutputSet *outputs = outputs_begin(arena, job->folder);
  json_dumpf(record, outputs_add(outputs, RECORD), JSON_INDENT(2));
  json_decref(record);
  return outputs_try_commit(outputs);
}

static bool starts_at_an_input(const Inputs *inputs, const char *line) {
  FOR_EACH (path, inputs->paths)
    if (strncmp(line, *path, strlen(*path)) == 0 && line[strlen(*path)] == ':')
      return true;
  return false;
}

// Only an error in the design is sure to come again. One of a launcher or a disk may not.
static void note_failure(const Runner *runner, Point *point, CommandResult result) {
  Arena *arena = runner->arena;
  static const char mark[] = "error: ";
  point->failure = text_format(arena, "it ended with status %d and no result", result.status);
  point->may_recover = true;
  for (char *rest = result.errors; rest;) {
    const char *line = strsep(&rest, "\n"), *error = strstr(line, mark);
    if (error && result.status == EXIT_INPUT && starts_at_an_input(&runner->inputs, line)) {
      point->may_recover = false;
      line = error + strlen(mark);
    }
    if (*line)
      point->failure = text_printable(arena, line);
    if (error)
      return;
  }
}

// `weft synth` ends with an error if the clock is missed, but has measured all the same.
static void read_outputs(const Runner *runner, const Job *job, CommandResult result) {
  Arena *arena = runner->arena;
  const char *module = runner->exploration->module;
  Point *point = job->point;
  json_t *figures = load_json(arena, job->folder, text_format(arena, "%s" FIGURES_SUFFIX, module));
  *point =
      (Point){.at = point->at,
              .row = comparison_row_from_json(arena, figures),
              .design = hash_of_file(arena, text_format(arena, "%s/%s.v", job->folder, module))};
  json_decref(figures);
  if (!point->design || !isfinite(point->row.area))
    note_failure(runner, point, result);
}

// A front without the points that found no room must not replace a whole one.
static const char *find_lack_of_room(Arena *arena, const Job *job, const char *errors) {
  static const int causes[] = {ENOSPC, EDQUOT, EFBIG};
  for (size_t index = 0; index < COUNT_OF(causes); index++)
    if (strstr(errors, strerror(causes[index])))
      return text_format(arena, "cannot write in %s: %s", job->folder, strerror(causes[index]));
  return NULL;
}

static bool finish_job(void *context, uint32_t index, CommandResult result) {
  Batch *batch = context;
  Runner *runner = batch->runner;
  Job *job = &batch->jobs.items[index];
  const char *changed = inputs_find_changed(&runner->inputs);
  if (changed) {
    batch->failure =
        text_format(runner->arena, "%s changed during the exploration\nrun it again", changed);
    return false;
  }
  const char *lack = find_lack_of_room(runner->arena, job, result.errors);
  read_outputs(runner, job, result);
  batch->failure = job->point->may_recover ? lack : write_record(runner->arena, job);
  if (batch->failure)
    return false;
  job->is_finished = true;
  show_progress(runner, job, "");
  return true;
}

static Job make_job(const Runner *runner, Point *point, const char *command) {
  Arena *arena = runner->arena;
  Job job = {.point = point, .name = point_name(arena, runner->exploration, &point->at)};
  if (strcmp(command, "build") != 0)
    job.name = text_format(arena, "%s-%s", job.name, command);
  job.folder = text_format(arena, "%s/%s", runner->directory, job.name);
  StringVector words = {0};
  PUSH(arena, &words, runner->inputs.contents);
  point_add_words(arena, runner->exploration, &point->at, &words);
  job.key = shell_line(arena, words);
  return job;
}

static Command make_command(const Runner *runner, const Job *job, const char *name) {
  Arena *arena = runner->arena;
  Command command = {0};
  FOR_EACH (word, runner->exploration->launcher)
    PUSH(arena, &command.words, *word);
  command_add(arena, &command, runner->inputs.program, name, NULL);
  point_add_words(arena, runner->exploration, &job->point->at, &command.words);
  command_add(arena, &command, "--figures", "-o", job->folder, NULL);
  return command;
}

static uint32_t count_jobs(const Exploration *exploration) {
  cpu_set_t cores;
  if (exploration->jobs)
    return exploration->jobs;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

void runner_run(Runner *runner, PointVector points, const char *command) {
  Arena *arena = runner->arena;
  Batch batch = {.runner = runner};
  CommandVector commands = {0};
  runner->planned += points.count;
  FOR_EACH (point, points) {
    Job job = make_job(runner, *point, command);
    if (read_record(arena, &job)) {
      runner->reused++;
      show_progress(runner, &job, " (reused)");
      continue;
    }
    path_remove(job.folder);
    PUSH(arena, &batch.jobs, job);
    PUSH(arena, &commands, make_command(runner, &job, command));
  }
  sigset_t earlier = hold_requests_to_stop();
  commands_run(arena, commands, count_jobs(runner->exploration), finish_job, &batch);
  bool is_complete = true;
  FOR_EACH (job, batch.jobs) {
    is_complete &= job->is_finished;
    if (!job->is_finished)
      path_remove(job->folder);
  }
  if (!is_complete)
    runner_end(runner);
  release_requests_to_stop(earlier);
  if (batch.failure)
    fail_at(NOWHERE, "%s", batch.failure);
}

void runner_end(const Runner *runner) {
  if (runner->finished && isatty(STDERR_FILENO))
    fputc('\n', stderr);
}
