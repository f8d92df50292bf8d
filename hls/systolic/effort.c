#include "systolic/effort.h"

#include <isl/options.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/time.h>

#define SIMPLER "use fewer variables, or simpler subscripts and conditions"

enum { MOST_SECONDS = 15 };

static const struct {
  const char *task, *way_out;
  unsigned long millions; // of operations, which take longest in the scheduler's large programs
} stages[] = {
    [EFFORT_EQUATIONS] = {"checking the equations", SIMPLER, 10},
    [EFFORT_NESTS] = {"analysing these loops", SIMPLER "; any other --style takes this code", 10},
    [EFFORT_LOCALISING] = {"localising the reads", SIMPLER, 10},
    [EFFORT_SCHEDULING] = {"the search for a schedule", "give one with --schedule, or " SIMPLER, 3},
    [EFFORT_MAPPING] = {"mapping the system", SIMPLER, 10},
    [EFFORT_HARDWARE] = {"building the hardware", SIMPLER, 10},
};

static EffortStage current_stage;
static Location current_location;
static volatile sig_atomic_t is_out_of_time;

isl_ctx *effort_context(void) {
  static isl_ctx *isl;
  if (!isl) {
    isl = isl_ctx_alloc();
    isl_options_set_on_error(isl, ISL_ON_ERROR_ABORT);
  }
  return isl;
}

static void set_quota(unsigned long operations, int on_error) {
  isl_ctx_reset_operations(effort_context());
  isl_ctx_set_max_operations(effort_context(), operations);
  isl_options_set_on_error(effort_context(), on_error);
}

void effort_try(unsigned long operations) { set_quota(operations, ISL_ON_ERROR_CONTINUE); }

void effort_resume(void) {
  set_quota(stages[current_stage].millions * 1000000, ISL_ON_ERROR_ABORT);
}

// isl_ctx_abort would bypass the handler below, and leave callers with errors that look like
// answers.
static void stop_isl(int signal_number) {
  (void)signal_number;
  is_out_of_time = true;
  isl_ctx_set_max_operations(effort_context(), 1); // only stores it
}

static void set_timer(time_t seconds) {
  sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = stop_isl, .sa_flags = SA_RESTART}, NULL);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){{.tv_sec = seconds}, {.tv_sec = seconds}}, NULL);
  is_out_of_time = false;
}

void effort_end(void) {
  set_timer(0);
  effort_resume();
}

void effort_begin(EffortStage stage, Location location) {
  current_stage = stage;
  current_location = location;
  effort_resume();
  set_timer(MOST_SECONDS);
}

// isl has no hook for errors, so this takes the place of its own handler, which could only abort.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void isl_handle_error(isl_ctx *isl, enum isl_error error, const char *message, const char *file,
                      int line) {
  if (is_out_of_time)
    fail_at(current_location, "%s takes more than the limit of %d s\n%s",
            stages[current_stage].task, MOST_SECONDS, stages[current_stage].way_out);
  isl_ctx_set_error(isl, error);
  if (isl_options_get_on_error(isl) == ISL_ON_ERROR_CONTINUE)
    return;
  if (error == isl_error_quota)
    fail_at(current_location, "%s takes more than the limit of %lu million of isl's operations\n%s",
            stages[current_stage].task, stages[current_stage].millions,
            stages[current_stage].way_out);
  fail_internal("isl failed in %s: %s (%s:%d)", stages[current_stage].task, message, file, line);
}
