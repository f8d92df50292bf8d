// Finds and checks schedules.
#pragma once

#include "systolic/mapping.h"
#include "systolic/mapping_dependences.h"

// An affine function of a variable's points: the constant, then the coefficients of the parameters
// and those of the indices.
typedef int64_t *Form;

// For each dimension of time, each variable's form, or NULL where it has none yet.
typedef VECTOR(Form *) Timing;

static inline uint32_t first_index_column(const System *system) {
  return 1 + parameter_count(system);
}
static inline uint32_t column_count(const System *system, VariableId variable) {
  return first_index_column(system) + index_count(system, variable);
}

isl_aff *form_function(const System *system, VariableId variable, const int64_t *form);
isl_multi_aff *time_function(const System *system, Timing timing, VariableId variable);

// These time the variables that compute. The first takes the simplest class that works, or fails.
Timing find_timing(Arena *arena, const System *system);
// With that coefficient for each index. It is empty if no shifts make that legal.
Timing find_shifts(Arena *arena, const System *system, const int64_t *slope);
// Times the other locals as late as can be, and the outputs as early.
void complete_timing(Arena *arena, const System *system, Timing timing);

TimingClass classify_timing(const System *system, Timing timing);
// Fails at a point that is not later than one that it reads, among variables that have a time.
void check_timing(Arena *arena, const System *system, Timing timing, const char *option);
// Fails if it finds a point that needs itself through those dependences, under the binding.
void refuse_cycle(Arena *arena, const System *system, Dependences dependences);
