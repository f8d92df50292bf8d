// A body's firings on some processors, by list scheduling.
//
// A timetable numbers its processors from 0, and whoever uses it says which they are. Processor 0
// leads: the body's tokens enter and leave there. The first ones stand for the pins within.
#pragma once

#include "dynamic/actor_costs.h"
#include "dynamic/firings.h"
#include "dynamic/profile.h"

enum {
  QUEUE_CYCLES = 1, // from a write to the earliest read
  CALL_CYCLES = 3,  // to enter and leave a recursive procedure
};

typedef struct Timetable Timetable;

// How one firing of a member occupies processors.
typedef struct Share {
  uint32_t processors;
  double *ends; // on each, counted from its start
  Profile profile;
  double interval; // as in ActorCost
  // The rest is a construct's. Group g has the processors from g * group_size on.
  uint32_t group_size, groups;
  const Timetable **bodies;
  double round_cycles; // of an iteration on each group, or of an inner call and a leaf
  bool is_spread;      // a level of a recursion whose calls have shares of their own
} Share;

// Tokens that a job needs of an earlier one; none where it only has to follow it.
typedef struct {
  uint32_t job, buffer;
  uint64_t first, count;
} Need;

typedef struct {
  Batch batch;
  VECTOR(Need) needs;
  const Share *share;
  uint32_t *processors; // for each of the share's
} Job;

struct Timetable {
  BodyId body;
  VECTOR(Job) jobs;
  IndexVector order; // of the jobs; each processor keeps to it
  uint32_t processors;
  double *ends;
  double length, overrun;
  double interval; // between runs that overlap in a pipeline; zero where they cannot
};

// What a member is to the scheduler, beyond its firings.
typedef struct {
  IndexVector pins;   // the timetable's processors that the first of its share's must be
  bool has_state;     // so it stays where it is, and fires in order
  bool is_in_order;   // with all others that are, wherever they run
  double work;        // cycles of a firing on one processor
  const Share *share; // NULL for a construct, until the work beside it is known
} Demand;

// Cuts the run's batches into jobs, and finds their needs.
Timetable *timetable_begin(Arena *arena, const Firings *firings, BodyId body, const Demand *demands,
                           uint32_t processors);
// The work of the jobs that neither precede nor follow the member's first.
double timetable_spare_work(Arena *arena, const Timetable *timetable, const Demand *demands,
                            uint32_t member);
void timetable_place(Arena *arena, const Firings *firings, Timetable *timetable,
                     const Demand *demands);
