// Of the jobs that are ready, the one with the highest dynamic level goes next (Sih and Lee): the
// longest path from it to the end, less the time at which it can start on its best processors.
#include "dynamic/timetable.h"

#include "support/heap.h"
#include "support/number.h"

#include <math.h>

enum {
  LEAST_JOB_CYCLES = 16, // a batch is not cut finer than this
  JOBS_A_PROCESSOR = 2,  // nor into more than this
  MOST_COMPARED = 16,    // ready jobs
};

// Each job is a copy of its member's logic, so a batch is cut only if two firings fit side by side.
static void add_jobs(Arena *arena, Timetable *timetable, Batch batch, const Demand *demand) {
  uint64_t parts = 1;
  uint32_t abreast = timetable->processors / (demand->share ? demand->share->processors : 1);
  if (abreast > 1 && !demand->is_in_order)
    parts = (uint64_t)fmax(
        1, fmin(JOBS_A_PROCESSOR * abreast, demand->work * (double)batch.count / LEAST_JOB_CYCLES));
  for (parts = MIN(parts, batch.count); parts; parts--) {
    uint64_t count = divide_up(batch.count, parts);
    PUSH(arena, &timetable->jobs, (Job){.batch = {batch.member, batch.first, count}});
    batch.first += count;
    batch.count -= count;
  }
}

typedef VECTOR(Need) NeedVector;

// `made` has the buffer's tokens in order.
static void need_tokens(Arena *arena, Job *job, NeedVector made, uint64_t first, uint64_t count) {
  uint32_t low = 0;
  for (uint32_t high = made.count; high - low > 1;) {
    uint32_t middle = (low + high) / 2;
    *(made.items[middle].first <= first ? &low : &high) = middle;
  }
  for (uint64_t end = first + count; first < end; low++) {
    ASSERT(low < made.count);
    Need need = made.items[low];
    need.count = MIN(end, need.first + need.count) - first;
    need.first = first;
    first += need.count;
    PUSH(arena, &job->needs, need);
  }
}

static void follow(Arena *arena, Job *job, uint32_t earlier_plus_one) {
  if (earlier_plus_one)
    PUSH(arena, &job->needs, (Need){.job = earlier_plus_one - 1});
}

static void find_needs(Arena *arena, const Run *run, Timetable *timetable, const Demand *demands) {
  NeedVector *made = NEW_ARRAY(arena, NeedVector, run->buffers.count);
  uint32_t *last_jobs = NEW_ARRAY(arena, uint32_t, run->members.count), last_in_order = 0;
  for (uint32_t id = 0; id < timetable->jobs.count; id++) {
    Job *job = &timetable->jobs.items[id];
    Batch batch = job->batch;
    const Performer *member = &run->members.items[batch.member];
    FOR_EACH (read, member->reads)
      need_tokens(arena, job, made[read->buffer], read->first + (batch.first * read->rate),
                  batch.count * read->rate);
    FOR_EACH (write, member->writes)
      PUSH(arena, &made[write->buffer],
           (Need){id, write->buffer, write->first + (batch.first * write->rate),
                  batch.count * write->rate});
    if (demands[batch.member].has_state)
      follow(arena, job, last_jobs[batch.member - (member->kind == MEMBER_SAVE)]);
    last_jobs[batch.member] = id + 1;
    if (demands[batch.member].is_in_order) {
      follow(arena, job, last_in_order);
      last_in_order = id + 1;
    }
  }
}

Timetable *timetable_begin(Arena *arena, const Firings *firings, BodyId body, const Demand *demands,
                           uint32_t processors) {
  Timetable *timetable = NEW(arena, Timetable);
  *timetable = (Timetable){
      .body = body, .processors = processors, .ends = NEW_ARRAY(arena, double, processors)};
  FOR_EACH (batch, firings->runs[body].batches)
    add_jobs(arena, timetable, *batch, &demands[batch->member]);
  find_needs(arena, &firings->runs[body], timetable, demands);
  return timetable;
}

double timetable_spare_work(Arena *arena, const Timetable *timetable, const Demand *demands,
                            uint32_t member) {
  const Job *jobs = timetable->jobs.items;
  bool *is_tied = NEW_ARRAY(arena, bool, timetable->jobs.count);
  uint32_t own = 0;
  while (jobs[own].batch.member != member)
    own++;
  is_tied[own] = true;
  for (uint32_t job = own + 1; job < timetable->jobs.count; job++)
    FOR_EACH (need, jobs[job].needs)
      is_tied[job] |= is_tied[need->job];
  for (uint32_t job = own + 1; job--;)
    FOR_EACH (need, jobs[job].needs)
      is_tied[need->job] |= is_tied[job];
  double work = 0;
  for (uint32_t job = 0; job < timetable->jobs.count; job++)
    if (!is_tied[job])
      work += demands[jobs[job].batch.member].work * (double)jobs[job].batch.count;
  return work;
}

typedef struct {
  Arena *arena;
  const Firings *firings;
  const Run *run;
  Timetable *timetable;
  const Demand *demands;
  double *levels, *finishes; // by job
  IndexVector *followers;    // by job
  const uint32_t **homes;    // by member: the processors of its first job
} Placer;

typedef struct {
  uint32_t job;
  uint32_t processors[MOST_PROCESSORS];
  double start;
} Placement;

static double job_end(const Job *job, uint32_t processor) {
  const Share *share = job->share;
  double pace = share->interval ? share->interval : share->profile.length;
  return share->ends[processor] + (pace * (double)(job->batch.count - 1));
}

static double job_overrun(const Job *job) {
  return job->share->profile.overrun * (double)job->batch.count;
}

static void find_levels(Placer *placer) {
  for (uint32_t id = placer->timetable->jobs.count; id--;) {
    Job *job = &placer->timetable->jobs.items[id];
    job->share = placer->demands[job->batch.member].share;
    placer->levels[id] += job_end(job, 0) + job_overrun(job);
    FOR_EACH (need, job->needs) {
      placer->levels[need->job] = fmax(placer->levels[need->job], placer->levels[id]);
      PUSH(placer->arena, &placer->followers[need->job], id);
    }
  }
}

// Zero where they are on that processor already.
static uint64_t words_to_fetch(const Placer *placer, const Need *need, uint32_t processor) {
  if (!need->count || placer->timetable->jobs.items[need->job].processors[0] == processor)
    return 0;
  ArcId arc = placer->run->buffers.items[need->buffer].arc;
  return need->count * cast_arc(placer->firings->structure->cast, arc)->type.words;
}

// Gives it the processors that are free first, after those that it has.
static void complete_placement(const Placer *placer, Placement *placement, uint32_t given) {
  const Job *job = &placer->timetable->jobs.items[placement->job];
  const double *ends = placer->timetable->ends;
  uint64_t taken = 0;
  double start = 0, receiving = 0;
  for (uint32_t index = 0; index < job->share->processors; index++) {
    uint32_t *chosen = &placement->processors[index];
    if (index >= given) {
      *chosen = trailing_zeros(~taken);
      for (uint32_t other = *chosen; other < placer->timetable->processors; other++)
        if (!(taken >> other & 1) && ends[other] < ends[*chosen])
          *chosen = other;
    }
    ASSERT(*chosen < MOST_PROCESSORS);
    taken |= UINT64_C(1) << *chosen;
    start = fmax(start, ends[*chosen]);
  }
  FOR_EACH (need, job->needs) {
    uint64_t words = words_to_fetch(placer, need, placement->processors[0]);
    start = fmax(start, placer->finishes[need->job] + (words ? 1 + QUEUE_CYCLES : 0));
    receiving += moving_cycles(words);
  }
  placement->start = start + receiving;
}

static uint32_t home_member(const Placer *placer, const Job *job) {
  return job->batch.member - (placer->run->members.items[job->batch.member].kind == MEMBER_SAVE);
}

static Placement best_placement(const Placer *placer, uint32_t id) {
  const Job *job = &placer->timetable->jobs.items[id];
  const Demand *demand = &placer->demands[job->batch.member];
  const uint32_t *home = demand->has_state ? placer->homes[home_member(placer, job)] : NULL;
  uint32_t given = home ? job->share->processors : MIN(demand->pins.count, job->share->processors);
  Placement best = {.job = id, .start = INFINITY}, trial = best;
  for (uint32_t index = 0; index < given; index++)
    trial.processors[index] = home ? home[index] : demand->pins.items[index];
  for (uint32_t lead = 0; lead < (given ? 1 : placer->timetable->processors); lead++) {
    if (!given)
      trial.processors[0] = lead;
    complete_placement(placer, &trial, MAX(given, 1U));
    if (!lead || trial.start < best.start)
      best = trial;
  }
  return best;
}

static void commit(Placer *placer, const Placement *placement) {
  Timetable *timetable = placer->timetable;
  Job *job = &timetable->jobs.items[placement->job];
  job->processors =
      arena_copy(placer->arena, placement->processors, job->share->processors, sizeof(uint32_t));
  placer->homes[job->batch.member] = job->processors;
  FOR_EACH (need, job->needs)
    timetable->ends[timetable->jobs.items[need->job].processors[0]] +=
        moving_cycles(words_to_fetch(placer, need, job->processors[0]));
  for (uint32_t index = 0; index < job->share->processors; index++)
    timetable->ends[job->processors[index]] = placement->start + job_end(job, index);
  placer->finishes[placement->job] = timetable->ends[job->processors[0]];
  PUSH(placer->arena, &timetable->order, placement->job);
}

static void make_ready(const Placer *placer, Heap *ready, uint32_t job) {
  heap_push(placer->arena, ready, -(int64_t)fmin(placer->levels[job], 1e18), job);
}

static Placement take_next(const Placer *placer, Heap *ready) {
  uint32_t compared[MOST_COMPARED], count = 0;
  Placement best = {0};
  for (; count < MOST_COMPARED && ready->count; count++) {
    compared[count] = heap_pop(ready).index;
    Placement trial = best_placement(placer, compared[count]);
    if (!count || placer->levels[trial.job] - trial.start > placer->levels[best.job] - best.start)
      best = trial;
  }
  while (count--)
    if (compared[count] != best.job)
      make_ready(placer, ready, compared[count]);
  return best;
}

static void sum_up(Timetable *timetable) {
  uint32_t used = 1;
  bool overlaps = true;
  FOR_EACH (job, timetable->jobs) {
    for (uint32_t index = 0; index < job->share->processors; index++)
      used = MAX(used, job->processors[index] + 1);
    timetable->overrun += job_overrun(job);
    timetable->interval = fmax(timetable->interval, job->share->interval);
    overlaps &= job->share->interval && job->batch.count == 1;
  }
  timetable->processors = used;
  for (uint32_t processor = 0; processor < used; processor++)
    timetable->length = fmax(timetable->length, timetable->ends[processor]);
  if (!overlaps || used > 1)
    timetable->interval = 0;
}

void timetable_place(Arena *arena, const Firings *firings, Timetable *timetable,
                     const Demand *demands) {
  uint32_t count = timetable->jobs.count, *waits = NEW_ARRAY(arena, uint32_t, count);
  const Run *run = &firings->runs[timetable->body];
  Placer placer = {arena,
                   firings,
                   run,
                   timetable,
                   demands,
                   .levels = NEW_ARRAY(arena, double, count),
                   .finishes = NEW_ARRAY(arena, double, count),
                   .followers = NEW_ARRAY(arena, IndexVector, count),
                   .homes = NEW_ARRAY(arena, const uint32_t *, run->members.count)};
  ASSERT(timetable->processors <= MOST_PROCESSORS);
  find_levels(&placer);
  Heap ready = {0};
  for (uint32_t job = 0; job < count; job++) {
    waits[job] = timetable->jobs.items[job].needs.count;
    if (!waits[job])
      make_ready(&placer, &ready, job);
  }
  while (ready.count) {
    Placement next = take_next(&placer, &ready);
    commit(&placer, &next);
    FOR_EACH (follower, placer.followers[next.job])
      if (!--waits[*follower])
        make_ready(&placer, &ready, *follower);
  }
  sum_up(timetable);
}
