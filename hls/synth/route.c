// Placement and routing with nextpnr, which is given only files of its own directory: the
// WebAssembly build sees no others.
#include "support/embedded.h"
#include "support/file.h"
#include "support/installation.h"
#include "support/text.h"
#include "support/tool.h"
#include "synth/job.h"
#include "synth/tool_logs.h"
#include "synth/yosys.h"

#include <string.h>

// One that Debian lacks is where `make` put it, or else on PATH.
const char *require_router(Arena *arena, const FamilyTools *family) {
  const char *name = family_value(family, "router"),
             *package = family_value(family, "router_debian_package");
  if (package) {
    program_require(arena, name, package);
    return name;
  }
  const char *path = program_find(arena, router_directory, name);
  if (!path)
    fail_at(NOWHERE,
            "cannot find the program %s\n"
            "install it: sudo apt-get install pipx && pipx install %s && pipx ensurepath",
            name, name);
  return path;
}

static void add_harness(Job *job, const char *top) {
  OutputSet *outputs = outputs_begin(job->arena, job->directory);
  harness_print(job, outputs_add(outputs, "the-harness.v"));
  bool has_twin_inputs = job->settings->library->family == FAMILY_ICE40;
  if (has_twin_inputs)
    fputs(embedded_text("hls/synth/runtime/ice40_twin_inputs.v"),
          outputs_add(outputs, "twin-inputs.v"));
  outputs_commit(outputs);
  yosys_run(job->arena, job->directory, "harness",
            text_format(job->arena,
                        "read_json cells.json\nread_verilog the-harness.v\nhierarchy -top %s\n"
                        "flatten\n" YOSYS_DROP_SCOPES "%swrite_json harnessed.json",
                        top, has_twin_inputs ? "techmap -map twin-inputs.v\n" : ""),
            "harnessed.json");
}

static CommandResult run_router(const Job *job) {
  enum { LEAST_SECONDS = 600 };
  Arena *arena = job->arena;
  const Device *device = &job->settings->library->device;
  const char *router = family_value(&job->family, "router");
  Command command = {.directory = job->directory};
  command_add(arena, &command, require_router(arena, &job->family),
              text_format(arena, "--%s", device->router), "--package", device->package, "--freq",
              text_format(arena, "%.4f", 1e6 / job->settings->clock), "--json", "harnessed.json",
              "--write", "routed.json", "--report", "timing.json", "--log", "route.log", NULL);
  StringVector options = text_split(arena, family_value(&job->family, "router_options"), " ");
  FOR_EACH (option, options)
    PUSH(arena, &command.words, *option);
  fprintf(stderr, "placing and routing %.0f LUTs on the %s with %s; see %s/route.log\n",
          job->result.area.lut, device->name, router, job->directory);
  command.timeout_seconds = LEAST_SECONDS + (uint32_t)job->result.area.lut / 2;
  CommandResult run =
      tool_run(arena, command, (const char *[]){"routed.json", "timing.json", "route.log", NULL});
  if (run.timed_out)
    fail_at(NOWHERE,
            "%s has not finished in %u seconds, and may never\nits log is %s/route.log; another "
            "--clock gives it another design",
            router, command.timeout_seconds, job->directory);
  return run;
}

static void explain_failure(Job *job, CommandResult run) {
  job->result.excess = find_overfull_site(job->arena, run.errors);
  if (job->result.excess)
    return;
  const char *error = strstr(run.errors, "ERROR: ");
  error = error ? error : run.errors;
  fail_at(NOWHERE, "%s ended with status %d: %.*s\nits log is %s/route.log", job->result.timer,
          run.status, (int)strcspn(error, "\n"), error, job->directory);
}

void place_and_route(Job *job) {
  const char *top = text_format(job->arena, "%s_harness", job->interface->module);
  job->result.timer = family_value(&job->family, "router");
  add_harness(job, top);
  CommandResult run = run_router(job);
  if (run.status)
    explain_failure(job, run);
  else
    read_routed_timing(job, top);
  const char *dsp_note = family_value(&job->family, "dsp_note");
  if (dsp_note && job->result.area.dsp > 0)
    PUSH(job->arena, &job->result.notes, dsp_note);
}
