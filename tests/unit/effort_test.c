// What becomes of errors in isl: its quota and its timer refuse the input, and any other is weft's
// own fault.
#include "systolic/effort.h"

#include <isl/val.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void work_until_stopped(void) {
  for (isl_val *value; (value = isl_val_zero(effort_context()));)
    isl_val_free(value);
}

static void run_out_of_time(void) {
  effort_try(0); // no quota
  raise(SIGVTALRM);
  work_until_stopped();
}

static void misuse(void) { isl_val_get_num_si(isl_val_nan(effort_context())); }

static int exit_status_of(void (*work)(void)) {
  int status = 0;
  pid_t child = fork();
  if (!child) {
    close(STDERR_FILENO);
    work();
    _exit(0);
  }
  ASSERT(waitpid(child, &status, 0) == child && WIFEXITED(status));
  return WEXITSTATUS(status);
}

int main(void) {
  effort_begin(EFFORT_SCHEDULING, NOWHERE);
  effort_try(1000);
  work_until_stopped();
  effort_resume();
  ASSERT(isl_ctx_get_max_operations(effort_context()) > 1000);
  isl_ctx_set_max_operations(effort_context(), 1000); // the stage's own would take seconds
  ASSERT(exit_status_of(work_until_stopped) == EXIT_INPUT);
  ASSERT(exit_status_of(run_out_of_time) == EXIT_INPUT);
  ASSERT(exit_status_of(misuse) == EXIT_INTERNAL);
  return 0;
}
