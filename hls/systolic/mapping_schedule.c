// Scheduling by integer programming: one program for each class tried and each dimension of time.
// The parameters stay symbolic, so no program depends on the size of a domain.
#include "systolic/mapping_schedule.h"

#include "systolic/mapping_program.h"

#include <isl/local_space.h>
#include <isl/point.h>
#include <isl/space.h>
#include <isl/val.h>
#include <string.h>

// The unknowns that come first, and so are minimised in this order.
enum {
  GOAL_UNMET = UNKNOWN_ONE + 1, // dependences left to later dimensions
  GOAL_GROWTH,                  // the latency's coefficients
  GOAL_LATENCY,                 // its constant
  GOAL_MIDDLE,                  // the times in the middles of the domains
  GOAL_PARAMETERS,              // the magnitudes of their coefficients
  GOAL_INDICES,
};

enum { GOAL_LAST = GOAL_INDICES, TYPICAL_SIZE = 16 };

typedef enum { OWN, SHARED, ABSENT } Freedom;

// What the forms of a class have in common.
typedef struct {
  Freedom constant, parameters, indices;
  bool may_leave_unmet;
  const int64_t *slope; // or NULL
} Shape;

typedef struct {
  Arena *arena;
  const System *system;
  isl_set *parameters; // for which the schedule must hold
  isl_set *typical;    // values of them, at which ties are broken
  Dependences dependences;
} Scheduler;

typedef struct {
  const Scheduler *scheduler;
  IntegerProgram program;
  Terms goals[GOAL_LAST + 1];
  Terms *forms; // by variable, a term for each column
} Attempt;

isl_aff *form_function(const System *system, VariableId variable, const int64_t *form) {
  isl_aff *function =
      isl_aff_val_on_domain(isl_local_space_from_space(variable_space(system, variable)),
                            isl_val_int_from_si(system->isl, form[0]));
  uint32_t first = first_index_column(system);
  for (uint32_t column = 1; column < column_count(system, variable); column++)
    function = isl_aff_set_coefficient_val(function, column < first ? isl_dim_param : isl_dim_in,
                                           (int)(column < first ? column - 1 : column - first),
                                           isl_val_int_from_si(system->isl, form[column]));
  return function;
}

isl_multi_aff *time_function(const System *system, Timing timing, VariableId variable) {
  isl_multi_aff *time = isl_multi_aff_zero(isl_space_from_domain(variable_space(system, variable)));
  FOR_EACH (forms, timing)
    time = isl_multi_aff_flat_range_product(
        time, isl_multi_aff_from_aff(form_function(system, variable, (*forms)[variable])));
  return time;
}

// Each parameter gets a lower bound, so that an affine function of them bounds any time.
static isl_set *general_parameters(const System *system) {
  isl_set *parameters = isl_set_copy(system->context);
  isl_point *bound = isl_set_sample_point(restricted(system, system->binding, system->context));
  for (uint32_t index = 0; index < parameter_count(system); index++)
    parameters = isl_set_lower_bound_val(
        parameters, isl_dim_param, index,
        isl_val_min(isl_point_get_coordinate_val(bound, isl_dim_param, (int)index),
                    isl_val_one(system->isl)));
  isl_point_free(bound);
  return parameters;
}

// Takes the parameters.
static Scheduler scheduler_begin(Arena *arena, const System *system, isl_set *parameters) {
  isl_set *typical = isl_set_copy(parameters);
  for (uint32_t index = 0; index < parameter_count(system); index++)
    typical = isl_set_fix_si(typical, isl_dim_param, index, TYPICAL_SIZE);
  if (isl_set_is_empty(typical)) {
    isl_set_free(typical);
    typical = isl_set_copy(system->binding);
  }
  return (Scheduler){
      arena, system, parameters, typical,
      merge_alike(arena, system, find_dependences(arena, system, parameters, false))};
}

static void scheduler_end(Scheduler *scheduler) {
  isl_set_free(scheduler->parameters);
  isl_set_free(scheduler->typical);
  dependences_free(scheduler->dependences);
}

static Attempt attempt_begin(const Scheduler *scheduler) {
  return (Attempt){scheduler,
                   {scheduler->arena, scheduler->system, .last_unknown = GOAL_LAST},
                   .forms = NEW_ARRAY(scheduler->arena, Terms, scheduler->system->variables.count)};
}

static void add_to_goal(Attempt *attempt, uint32_t goal, uint32_t unknown, int64_t factor) {
  PUSH(attempt->program.arena, &attempt->goals[goal], (Term){unknown, factor, 0});
}

// An unknown whose magnitude counts towards the goal.
static uint32_t add_small_unknown(Attempt *attempt, uint32_t goal) {
  IntegerProgram *program = &attempt->program;
  uint32_t magnitude = add_unknowns(program, 2), value = magnitude + 1;
  require_not_negative(program, SUM(program->arena, {magnitude, 1, 0}, {value, 1, 0}));
  require_not_negative(program, SUM(program->arena, {magnitude, 1, 0}, {value, -1, 0}));
  add_to_goal(attempt, goal, magnitude, 1);
  return value;
}

// `shared` is the form of an earlier variable, or empty.
static void add_form(Attempt *attempt, VariableId variable, Shape shape, Terms shared) {
  const System *system = attempt->scheduler->system;
  uint32_t first = first_index_column(system);
  for (uint32_t column = 0; column < column_count(system, variable); column++) {
    bool is_index = column >= first;
    Freedom freedom = column ? shape.parameters : shape.constant;
    if (is_index)
      freedom = shape.indices;
    Term term = {UNKNOWN_ONE, 0, column};
    if (is_index && shape.slope)
      term.factor = shape.slope[column - first];
    else if (freedom == SHARED && column < shared.count)
      term = shared.items[column];
    else if (freedom != ABSENT)
      term =
          (Term){add_small_unknown(attempt, is_index ? GOAL_INDICES : GOAL_PARAMETERS), 1, column};
    PUSH(attempt->program.arena, &attempt->forms[variable], term);
  }
}

static void fix_form(Attempt *attempt, VariableId variable, const int64_t *form) {
  for (uint32_t column = 0; column < column_count(attempt->scheduler->system, variable); column++)
    PUSH(attempt->program.arena, &attempt->forms[variable],
         (Term){UNKNOWN_ONE, form[column], column});
}

// The variable's indices come after `skipped` others.
static void subtract_form(const Attempt *attempt, Terms *function, VariableId variable,
                          uint32_t skipped) {
  uint32_t first = first_index_column(attempt->scheduler->system);
  FOR_EACH (term, attempt->forms[variable])
    PUSH(attempt->program.arena, function,
         (Term){term->unknown, -term->factor, term->column + (term->column < first ? 0 : skipped)});
}

// The reader is later, or with `may_leave_unmet` at least no earlier.
static void require_order(Attempt *attempt, const Dependence *dependence, bool may_leave_unmet) {
  IntegerProgram *program = &attempt->program;
  Terms reader = attempt->forms[dependence->reader];
  Terms gap = terms_copy(program->arena, reader.items, reader.count);
  subtract_form(attempt, &gap, dependence->read, index_count(program->system, dependence->reader));
  PUSH(program->arena, &gap, (Term){UNKNOWN_ONE, -1, 0});
  if (may_leave_unmet) {
    uint32_t unmet = add_unknowns(program, 1);
    require_not_negative(program, SUM(program->arena, {unmet, 1, 0}));
    require_not_negative(program, SUM(program->arena, {UNKNOWN_ONE, 1, 0}, {unmet, -1, 0}));
    add_to_goal(attempt, GOAL_UNMET, unmet, 1);
    PUSH(program->arena, &gap, (Term){unmet, 1, 0});
  }
  require_not_negative_on(program, isl_map_wrap(isl_map_copy(dependence->pairs)), gap);
}

// Adds the times of the first and the last of the points, or subtracts them.
static void weigh_middle(Attempt *attempt, VariableId variable, isl_set *points, int64_t sign) {
  const System *system = attempt->scheduler->system;
  uint32_t first = first_index_column(system);
  isl_set *typical = restricted(system, points, attempt->scheduler->typical);
  isl_point *ends[] = {isl_set_sample_point(isl_set_lexmin(isl_set_copy(typical))),
                       isl_set_sample_point(isl_set_lexmax(typical))};
  for (uint32_t end = 0; end < COUNT_OF(ends); end++) {
    if (!isl_point_is_void(ends[end]))
      FOR_EACH (term, attempt->forms[variable]) {
        bool is_index = term->column >= first;
        int64_t value = 1;
        if (term->column)
          value = whole_number(system, isl_point_get_coordinate_val(
                                           ends[end], is_index ? isl_dim_set : isl_dim_param,
                                           (int)(term->column - (is_index ? first : 1))));
        add_to_goal(attempt, GOAL_MIDDLE, term->unknown, sign * value * term->factor);
      }
    isl_point_free(ends[end]);
  }
}

static Terms add_latency(Attempt *attempt) {
  IntegerProgram *program = &attempt->program;
  Terms latency = SUM(program->arena, {add_unknowns(program, 1), 1, 0});
  add_to_goal(attempt, GOAL_LATENCY, latency.items[0].unknown, 1);
  for (uint32_t column = 1; column < first_index_column(program->system); column++) {
    uint32_t growth = add_unknowns(program, 1);
    require_not_negative(program, SUM(program->arena, {growth, 1, 0}));
    add_to_goal(attempt, GOAL_GROWTH, growth, 1);
    PUSH(program->arena, &latency, (Term){growth, 1, column});
  }
  require_not_negative_on(
      program, isl_set_from_params(isl_set_copy(attempt->scheduler->parameters)), latency);
  return latency;
}

static void require_within(Attempt *attempt, VariableId variable, Terms latency) {
  IntegerProgram *program = &attempt->program;
  isl_set *points = computing_points(program->system, variable, attempt->scheduler->parameters);
  Terms rest = terms_copy(program->arena, latency.items, latency.count);
  subtract_form(attempt, &rest, variable, 0);
  weigh_middle(attempt, variable, points, 1);
  require_not_negative_on(program, isl_set_copy(points), attempt->forms[variable]);
  require_not_negative_on(program, points, rest);
}

// The forms by variable, or NULL.
static Form *solve(Attempt *attempt) {
  Arena *arena = attempt->program.arena;
  for (uint32_t goal = GOAL_UNMET; goal <= GOAL_LAST; goal++) {
    add_to_goal(attempt, goal, goal, -1);
    require_zero(&attempt->program, attempt->goals[goal]);
  }
  const int64_t *values = least_solution(&attempt->program);
  if (!values)
    return NULL;
  uint32_t count = attempt->scheduler->system->variables.count;
  Form *forms = NEW_ARRAY(arena, Form, count);
  for (VariableId variable = 0; variable < count; variable++) {
    if (attempt->forms[variable].count)
      forms[variable] = NEW_ARRAY(arena, int64_t, attempt->forms[variable].count);
    FOR_EACH (term, attempt->forms[variable])
      forms[variable][term->column] = term->factor * values[term->unknown];
  }
  return forms;
}

// One dimension of time for the variables that compute, or NULL.
static Form *find_dimension(const Scheduler *scheduler, Shape shape) {
  const System *system = scheduler->system;
  Attempt attempt = attempt_begin(scheduler);
  Terms latency = add_latency(&attempt), shared = {0};
  bool has_shift = false; // the constant of `shared` is one to share
  for (VariableId variable = 0; variable < system->variables.count; variable++) {
    if (!variable_computes(system, variable))
      continue;
    if (shape.indices == SHARED && shared.count && shared.count != column_count(system, variable))
      return NULL;
    Shape own = shape;
    bool is_pipe = variable_is_pipe(system, variable);
    if (is_pipe || !has_shift)
      own.constant = OWN;
    add_form(&attempt, variable, own, shared);
    if (!is_pipe || !has_shift)
      shared = attempt.forms[variable];
    has_shift |= !is_pipe;
    require_within(&attempt, variable, latency);
  }
  FOR_EACH (dependence, scheduler->dependences)
    if (attempt.forms[dependence->reader].count && attempt.forms[dependence->read].count)
      require_order(&attempt, dependence, shape.may_leave_unmet);
  return solve(&attempt);
}

// Leaves the pairs of points that the forms put at the same time. Says whether any others went.
static bool drop_ordered(Scheduler *scheduler, const Form *forms) {
  const System *system = scheduler->system;
  Dependences left = {0};
  bool has_dropped = false;
  FOR_EACH (dependence, scheduler->dependences) {
    VariableId reader = dependence->reader, read = dependence->read;
    if (!forms[reader] || !forms[read]) {
      isl_map_free(dependence->pairs);
      continue;
    }
    dependence->pairs = isl_map_intersect(
        dependence->pairs,
        isl_pw_aff_eq_map(isl_pw_aff_from_aff(form_function(system, reader, forms[reader])),
                          isl_pw_aff_from_aff(form_function(system, read, forms[read]))));
    if (isl_map_is_empty(dependence->pairs)) {
      isl_map_free(dependence->pairs);
      has_dropped = true;
    } else {
      PUSH(scheduler->arena, &left, *dependence);
    }
  }
  scheduler->dependences = left;
  return has_dropped;
}

// Empty if there is none; the scheduler's dependences are then those that nothing orders.
static Timing find_simplest(Scheduler *scheduler) {
  // Slopes of their own are first tried without parameters: such a schedule is that of the
  // unbounded domain, and does not make one variable wait for the whole of another.
  static const Shape classes[] = {
      {SHARED, SHARED, SHARED, false, NULL},
      {OWN, SHARED, SHARED, false, NULL},
      {OWN, OWN, SHARED, false, NULL},
      {OWN, ABSENT, OWN, false, NULL},
  };
  Timing timing = {0};
  for (const Shape *shape = classes; shape < classes + COUNT_OF(classes); shape++) {
    Form *forms = find_dimension(scheduler, *shape);
    if (forms) {
      PUSH(scheduler->arena, &timing, forms);
      return timing;
    }
  }
  do {
    Form *forms = find_dimension(scheduler, (Shape){OWN, OWN, OWN, true, NULL});
    if (!forms || !drop_ordered(scheduler, forms))
      return (Timing){0};
    PUSH(scheduler->arena, &timing, forms);
  } while (scheduler->dependences.count);
  return timing;
}

// For the parameters' present values alone, with the dependences cut finer. Fails if there is none.
static Timing find_last_resort(Arena *arena, const System *system, Dependences unordered) {
  Scheduler bound =
      scheduler_begin(arena, system, restricted(system, system->binding, system->context));
  bound.dependences = split_by_level(arena, bound.dependences);
  Timing timing = find_simplest(&bound);
  if (!timing.count) {
    refuse_cycle(arena, system, unordered);
    const Dependence *unmet = bound.dependences.items;
    ASSERT(bound.dependences.count);
    fail_at(unmet->equation->location,
            "no affine schedule puts '%s' after the '%s' that it reads, though no point was found "
            "to need itself\nsplit the variable where its dependences change direction",
            system->variables.items[unmet->reader].name, system->variables.items[unmet->read].name);
  }
  scheduler_end(&bound);
  return timing;
}

Timing find_timing(Arena *arena, const System *system) {
  Scheduler general = scheduler_begin(arena, system, general_parameters(system));
  Timing timing = find_simplest(&general);
  if (!timing.count)
    timing = find_last_resort(arena, system, general.dependences);
  scheduler_end(&general);
  return timing;
}

Timing find_shifts(Arena *arena, const System *system, const int64_t *slope) {
  Scheduler scheduler = scheduler_begin(arena, system, general_parameters(system));
  Timing timing = {0};
  Form *forms = find_dimension(&scheduler, (Shape){OWN, SHARED, SHARED, false, slope});
  if (forms)
    PUSH(arena, &timing, forms);
  scheduler_end(&scheduler);
  return timing;
}

// The form of one variable among others that are fixed, or NULL. All but its constant are those of
// `model`, if there is one.
static Form fit_variable(const Scheduler *scheduler, const Form *forms, VariableId variable,
                         const int64_t *model) {
  const System *system = scheduler->system;
  Attempt attempt = attempt_begin(scheduler);
  for (VariableId other = 0; other < system->variables.count; other++)
    if (forms[other])
      fix_form(&attempt, other, forms[other]);
  if (model) {
    fix_form(&attempt, variable, model);
    attempt.forms[variable].items[0] = (Term){add_small_unknown(&attempt, GOAL_PARAMETERS), 1, 0};
  } else {
    add_form(&attempt, variable, (Shape){OWN, OWN, OWN, false, NULL}, (Terms){0});
  }
  isl_set *needed = isl_set_empty(variable_space(system, variable));
  FOR_EACH (dependence, scheduler->dependences) {
    bool is_read = dependence->read == variable && forms[dependence->reader];
    if (is_read || dependence->reader == variable)
      require_order(&attempt, dependence, false);
    if (is_read)
      needed = isl_set_union(needed, isl_map_range(isl_map_copy(dependence->pairs)));
  }
  weigh_middle(&attempt, variable, needed, -1);
  isl_set_free(needed);
  if (system->variables.items[variable].kind == VARIABLE_OUTPUT) {
    isl_set *points =
        restricted(system, system->variables.items[variable].domain, scheduler->parameters);
    weigh_middle(&attempt, variable, points, 1);
    require_not_negative_on(&attempt.program, points, attempt.forms[variable]);
  }
  Form *found = solve(&attempt);
  return found ? found[variable] : NULL;
}

// A local keeps the others' slope if it can, so that it may be part of their array.
static const int64_t *model_for(const System *system, Timing timing, VariableId variable) {
  if (!variable_is_local(system, variable) || classify_timing(system, timing) > TIMING_SHIFTED)
    return NULL;
  for (VariableId other = 0; other < system->variables.count; other++)
    if (variable_computes(system, other) && timing.items[0][other] &&
        index_count(system, other) == index_count(system, variable))
      return timing.items[0][other];
  return NULL;
}

static void complete_kind(const Scheduler *scheduler, Timing timing, VariableKind kind) {
  const System *system = scheduler->system;
  for (VariableId variable = 0; variable < system->variables.count; variable++) {
    if (system->variables.items[variable].kind != kind || timing.items[0][variable])
      continue;
    const int64_t *model = model_for(system, timing, variable);
    Form form = fit_variable(scheduler, timing.items[0], variable, model);
    if (!form)
      form = fit_variable(scheduler, timing.items[0], variable, NULL);
    const Variable *named = &system->variables.items[variable];
    if (!form)
      fail_at(named->location, "no time for '%s' suits the others\nname it in --schedule",
              named->name);
    FOR_EACH (forms, timing)
      (*forms)[variable] = NEW_ARRAY(scheduler->arena, int64_t, column_count(system, variable));
    timing.items[0][variable] = form;
  }
}

void complete_timing(Arena *arena, const System *system, Timing timing) {
  Scheduler scheduler = scheduler_begin(arena, system, general_parameters(system));
  complete_kind(&scheduler, timing, VARIABLE_LOCAL);
  complete_kind(&scheduler, timing, VARIABLE_OUTPUT);
  scheduler_end(&scheduler);
}

TimingClass classify_timing(const System *system, Timing timing) {
  if (timing.count > 1)
    return TIMING_MULTIDIMENSIONAL;
  TimingClass found = TIMING_LINEAR;
  const int64_t *first = NULL, *shift = NULL;
  uint32_t columns = 0;
  for (VariableId variable = 0; variable < system->variables.count; variable++) {
    const int64_t *form = timing.items[0][variable];
    if (!form || !variable_computes(system, variable))
      continue;
    if (!first) {
      first = form;
      columns = column_count(system, variable);
    }
    uint32_t start = first_index_column(system);
    if (columns != column_count(system, variable) ||
        memcmp(form + start, first + start, (columns - start) * sizeof *form) != 0)
      return TIMING_VARIABLE_DEPENDENT;
    if (variable_is_pipe(system, variable))
      continue;
    if (shift && memcmp(form, shift, start * sizeof *form) != 0)
      found = TIMING_SHIFTED;
    shift = form;
  }
  return found;
}
