// Stands in for the steps that are not written yet.
#include "systolic/localise.h"
#include "systolic/nest.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
__attribute__((weak)) System *system_from_nests(Arena *arena, isl_ctx *isl, const Graph *graph) {
  fail_usage("loop nests are not supported yet");
}
__attribute__((weak)) void system_localise(Arena *arena, System *system) {}
