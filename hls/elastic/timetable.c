#include "elastic/timetable.h"

#include "schedule/iteration_bound.h"
#include "support/components.h"
#include "support/number.h"

// Starts that have not settled by then lose some overlap, and nothing else.
enum { MOST_ROUNDS = 64 };

Timetable timetable_create(Arena *arena, uint32_t count) {
  return (Timetable){arena, count, .inputs = NEW_ARRAY(arena, IndexVector, count),
                     .outputs = NEW_ARRAY(arena, IndexVector, count),
                     .starts = NEW_ARRAY(arena, int64_t, count)};
}

void timetable_link(Timetable *table, Link link) {
  PUSH(table->arena, &table->inputs[link.to], table->links.count);
  PUSH(table->arena, &table->outputs[link.from], table->links.count);
  PUSH(table->arena, &table->links, link);
}

TimetableBound timetable_bound(const Timetable *table) {
  Arena *arena = table->arena;
  Problem problem = {.budget = 1,
                     .operations = {NEW_ARRAY(arena, Operation, table->count), table->count, 0}};
  FOR_EACH (link, table->links)
    if (!link->is_aside)
      PUSH(arena, &problem.edges,
           (Edge){link->from, link->to, link->latency, link->distance, true, 0});
  problem_finish(arena, &problem);
  IterationBound bound = iteration_bound(arena, &problem);
  return (TimetableBound){(uint32_t)ceil(bound.steps - 1e-6), bound.cycle};
}

// What runs once is one group, so that it waits for no choice that is set aside.
static void find_groups(Timetable *table) {
  IndexVector *successors = NEW_ARRAY(table->arena, IndexVector, table->count);
  FOR_EACH (link, table->links)
    PUSH(table->arena, &successors[link->from], link->to);
  table->group_of = table->interval
                        ? strong_components(table->arena, table->count, successors).component_of
                        : NEW_ARRAY(table->arena, uint32_t, table->count);
  for (uint32_t place = 0; place < table->count; place++) {
    while (table->groups.count <= table->group_of[place])
      PUSH(table->arena, &table->groups, (IndexVector){0});
    PUSH(table->arena, &table->groups.items[table->group_of[place]], place);
  }
}

static bool is_inside(const Timetable *table, const Link *link) {
  return table->group_of[link->from] == table->group_of[link->to];
}

// The soonest start of its target.
static int64_t release(const Timetable *table, const Link *link) {
  return table->starts[link->from] + link->latency - link->excess -
         (int64_t)link->distance * table->interval;
}

static void settle(Timetable *table, IndexVector group, bool is_alone) {
  bool has_moved = true;
  for (uint32_t round = 0; round < MOST_ROUNDS && has_moved; round++) {
    has_moved = false;
    FOR_EACH (place, group)
      FOR_EACH (index, table->inputs[*place]) {
        const Link *link = &table->links.items[*index];
        if ((!is_alone || (is_inside(table, link) && !link->is_aside)) &&
            release(table, link) > table->starts[*place]) {
          table->starts[*place] = release(table, link);
          has_moved = true;
        }
      }
  }
}

// A slow choice is late only by what the recurrence itself spends on it. What feeds it from
// outside can be waited for, as for any other operand.
void timetable_fill(Timetable *table, uint32_t interval) {
  table->interval = interval;
  find_groups(table);
  FOR_EACH (group, table->groups)
    settle(table, *group, true);
  FOR_EACH (link, table->links)
    if (link->is_aside && is_inside(table, link))
      link->excess = (uint32_t)MAX(release(table, link) - table->starts[link->to], 0);
  FOR_EACH (group, table->groups)
    settle(table, *group, false);
}

// The links that enter a group, or leave it.
typedef struct {
  int64_t price, least_slack;
  bool is_fixed;
} Border;

static Border find_border(const Timetable *table, IndexVector group, const IndexVector *sides) {
  Border border = {.least_slack = INT64_MAX};
  FOR_EACH (place, group)
    FOR_EACH (index, sides[*place]) {
      const Link *link = &table->links.items[*index];
      border.is_fixed |= link->is_fixed;
      if (!is_inside(table, link)) {
        border.price += link->price;
        border.least_slack = MIN(border.least_slack, timetable_slack(table, link, false));
      }
    }
  return border;
}

// Going later at no gain lets what comes before follow.
static void shift_group(Timetable *table, IndexVector group, bool is_later) {
  Border in = find_border(table, group, table->inputs),
         out = find_border(table, group, table->outputs);
  if (in.is_fixed || out.is_fixed || is_later != (in.price <= out.price))
    return;
  FOR_EACH (place, group)
    table->starts[*place] += !is_later ? -in.least_slack : out.price ? out.least_slack : 0;
}

void timetable_save_slots(Timetable *table) {
  enum { SWEEPS = 2 };
  for (uint32_t sweep = 0; sweep < SWEEPS; sweep++) {
    FOR_EACH_REVERSE (group, table->groups)
      shift_group(table, *group, true);
    FOR_EACH (group, table->groups)
      shift_group(table, *group, false);
  }
}

uint32_t timetable_length(const Timetable *table) {
  int64_t last = 0;
  for (uint32_t place = 0; place < table->count; place++)
    last = MAX(last, table->starts[place]);
  return (uint32_t)last + 1;
}

uint32_t timetable_slack(const Timetable *table, const Link *link, bool follows) {
  int64_t coming = follows ? table->starts[link->from] + link->latency - 1 : release(table, link);
  return (uint32_t)MAX(table->starts[link->to] - coming, 0);
}
