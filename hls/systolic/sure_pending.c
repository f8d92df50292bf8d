// Stands in for the steps that are not written yet.
#include "systolic/localise.h"
#include "systolic/loops.h"
#include "systolic/nest.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define PENDING __attribute__((weak))
#define REFUSE fail_usage("%s is not supported yet", __func__)

PENDING System *system_from_nests(Arena *arena, isl_ctx *isl, const Graph *graph) { REFUSE; }
PENDING void system_localise(Arena *arena, System *system) {}
PENDING Mapping map_system(Arena *arena, const System *system, const MappingRequest *request) {
  REFUSE;
}
PENDING Graph *generate_loops(Arena *arena, const System *system, const Mapping *mapping) {
  REFUSE;
}
