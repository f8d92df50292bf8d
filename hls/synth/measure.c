// The design is mapped alone, so that its area is its own, and then timed in its surroundings.
#include "support/file.h"
#include "support/text.h"
#include "synth/job.h"
#include "synth/yosys.h"

void measure_check_library(Arena *arena, const Library *library) {
  if (library->family == FAMILY_NONE)
    fail_usage("the target %s is of no family of FPGAs, so there is nothing to synthesise for\n"
               "use --target xc7, ecp5 or ice40, or give the library a `family` line",
               library->name);
  FamilyTools family = family_load(arena, library);
  if (family_value(&family, "router") && !(library->device.router && library->device.package))
    fail_at(NOWHERE,
            "the library %s does not tell nextpnr which device to use\n"
            "give it a `device` line with `router` and `package`",
            library->name);
}

void measure_require_tools(Arena *arena, const Library *library) {
  yosys_require(arena);
  FamilyTools family = family_load(arena, library);
  if (family_value(&family, "router"))
    require_router(arena, &family);
}

static const char *find_excess(Arena *arena, Area used, Area capacity) {
  const struct {
    const char *name;
    double used, capacity;
  } resources[] = {{"LUTs", used.lut, capacity.lut},
                   {"flip-flops", used.ff, capacity.ff},
                   {"DSP blocks", used.dsp, capacity.dsp},
                   {"block RAMs", used.bram, capacity.bram}};
  StringVector excesses = {0};
  for (size_t i = 0; i < COUNT_OF(resources); i++)
    if (resources[i].used > resources[i].capacity)
      PUSH(arena, &excesses,
           text_format(arena, "%.0f %s of %.0f", resources[i].used, resources[i].name,
                       resources[i].capacity));
  return excesses.count ? text_join(arena, excesses, ", ") : NULL;
}

static void map_to_cells(Job *job) {
  const char *module = job->interface->module;
  const char *source = text_format(job->arena, "%s.v", module);
  OutputSet *outputs = outputs_begin(job->arena, job->directory);
  design_print_verilog(outputs_add(outputs, source), job->design);
  outputs_commit(outputs);
  fprintf(stderr, "mapping %s to %s cells with yosys\n", module, job->family.name);
  yosys_map(job->arena, job->directory, job->settings->library, module, source, "write_json",
            "cells.json");
  job->cells = job_read_module(job, "cells.json", module);
}

Measurement measure_design(Arena *arena, const Design *design, const Settings *settings,
                           const char *directory) {
  const Library *library = settings->library;
  Job job = {.arena = arena,
             .design = design,
             .interface = design->graph->interface,
             .settings = settings,
             .family = family_load(arena, library),
             .directory = directory,
             .result = {.scheduled_clock = settings->clock, .attempts = 1}};
  map_to_cells(&job);
  job.result.area = cells_area(&job);
  job.result.excess = find_excess(arena, job.result.area, library->device.capacity);
  if (!family_value(&job.family, "router"))
    time_cells(&job); // which need not fit
  else if (!job.result.excess)
    place_and_route(&job);
  json_decref(job.cells);
  return job.result;
}
