#include "systolic/effort.h"

#include <isl/options.h>

enum { MILLION = 1000000, MOST_OPERATIONS = 20 * MILLION };

static struct {
  Location location;
  const char *task, *way_out;
} stage;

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

void effort_resume(void) { set_quota(MOST_OPERATIONS, ISL_ON_ERROR_ABORT); }

void effort_begin(Location location, const char *task, const char *way_out) {
  stage.location = location;
  stage.task = task;
  stage.way_out = way_out;
  effort_resume();
}

// isl has no hook for errors, so this takes the place of its own handler, which could only abort.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void isl_handle_error(isl_ctx *isl, enum isl_error error, const char *message, const char *file,
                      int line) {
  isl_ctx_set_error(isl, error);
  if (isl_options_get_on_error(isl) == ISL_ON_ERROR_CONTINUE)
    return;
  if (error == isl_error_quota)
    fail_at(stage.location, "%s takes more than the limit of %d million of isl's operations\n%s",
            stage.task, MOST_OPERATIONS / MILLION, stage.way_out);
  fail_internal("isl failed in %s: %s (%s:%d)", stage.task, message, file, line);
}
