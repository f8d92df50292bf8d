// Rewrites a system's equations in the coordinates of cells. A boundary equation that lies outside
// the box of the others gets no cells of its own: it is evaluated where it is read.
#include "systolic/array_cell.h"

#include "support/number.h"
#include "support/text.h"
#include "systolic/array_sets.h"

#include <isl/space.h>
#include <isl/val.h>
#include <stdlib.h>

typedef struct {
  const Variable *input;
  isl_multi_aff *point;
  isl_set *points;
} FeedKey;

typedef struct {
  Arena *arena;
  const System *system;
  const CellAllocation *allocation;
  SetPool *pool;
  uint32_t step_index; // the index that counts a cell's steps
  int64_t origin[AXIS_COUNT];
  isl_set *box;
  VECTOR(FeedKey) feed_keys;
  CellProgram program;
} Finder;

// From the points of a local variable to those of cells. A period above one would leave cells idle,
// so it is divided out.
static isl_multi_aff *coordinates(Finder *finder, VariableId variable) {
  const CellAllocation *allocation = finder->allocation;
  uint32_t count = allocation->axis_count + 1;
  isl_multi_aff *function =
      isl_multi_aff_zero(isl_space_alloc(finder->system->isl, 0, count, AXIS_COUNT));
  for (uint32_t axis = 0; axis < AXIS_COUNT; axis++) {
    isl_aff *value = isl_multi_aff_get_at(function, (int)axis);
    int64_t shift = axis == AXIS_STEP ? allocation->shift[variable] / allocation->period : 0;
    for (uint32_t index = 0; index < count; index++) {
      int64_t factor = axis < allocation->axis_count ? allocation->axes[axis][index] : 0;
      if (axis == AXIS_STEP && index == finder->step_index)
        factor = allocation->projection[index];
      value = isl_aff_set_coefficient_si(value, isl_dim_in, (int)index, (int)factor);
    }
    value = isl_aff_set_constant_si(value, (int)(shift - finder->origin[axis]));
    function = isl_multi_aff_set_at(function, (int)axis, value);
  }
  return keep_function(finder->pool, function);
}

static isl_multi_aff *point_at(Finder *finder, VariableId variable) {
  return as_function(finder->pool, isl_map_reverse(function_graph(coordinates(finder, variable))),
                     "its cells do not take their points one after another");
}

static const Variable *variable_of(const Finder *finder, VariableId variable) {
  return &finder->system->variables.items[variable];
}

static const Read *first_local_read(const Finder *finder, const Equation *equation) {
  FOR_EACH (read, equation->reads)
    if (variable_is_local(finder->system, read->variable))
      return read;
  return NULL;
}

// From the points of an equation to those of cells. An output is made where what it reads is.
static isl_multi_aff *equation_coordinates(Finder *finder, const Equation *equation) {
  if (variable_is_local(finder->system, equation->variable))
    return coordinates(finder, equation->variable);
  const Read *read = first_local_read(finder, equation);
  return compose_functions(finder->pool, coordinates(finder, read->variable),
                           bound_function(finder->pool, read->point));
}

static isl_set *cell_space(const Finder *finder) {
  return isl_set_universe(isl_space_set_alloc(finder->system->isl, 0, AXIS_COUNT));
}

static isl_set *working_points(Finder *finder) {
  isl_set *points = isl_set_empty(isl_space_set_alloc(finder->system->isl, 0, AXIS_COUNT));
  FOR_EACH (equation, finder->system->equations)
    if (first_local_read(finder, equation))
      points = isl_set_union(
          points, isl_set_copy(set_image(finder->pool, bound_set(finder->pool, equation->domain),
                                         equation_coordinates(finder, equation))));
  return keep_set(finder->pool, points);
}

// Of the indices that can count the steps, the one with the shortest range does. Among equals, it
// is one along which no place rises, so that a link which points backwards takes a step.
static void choose_step_index(Finder *finder) {
  int64_t shortest = INT64_MAX, low[AXIS_COUNT], high[AXIS_COUNT];
  uint32_t best = 0;
  for (uint32_t index = 0; index <= finder->allocation->axis_count; index++) {
    if (llabs(finder->allocation->projection[index]) != 1)
      continue;
    finder->step_index = index;
    isl_set *points = working_points(finder);
    if (isl_set_is_empty(points)) {
      pool_refuse(finder->pool, "no point reads another");
      return;
    }
    find_bounds(finder->pool, points, low, high);
    int64_t length = 2 * (high[AXIS_STEP] - low[AXIS_STEP]);
    for (uint32_t axis = 0; axis < finder->allocation->axis_count; axis++)
      length |= finder->allocation->axes[axis][index] * finder->allocation->projection[index] > 0;
    if (length < shortest) {
      shortest = length;
      best = index;
    }
  }
  finder->step_index = best;
  if (shortest == INT64_MAX)
    pool_refuse(finder->pool, "the projection moves no index by one");
}

static void find_box(Finder *finder) {
  int64_t high[AXIS_COUNT];
  find_bounds(finder->pool, working_points(finder), finder->origin, high);
  isl_set *box = cell_space(finder);
  for (uint32_t axis = 0; axis < AXIS_COUNT; axis++) {
    int64_t last = high[axis] - finder->origin[axis];
    finder->program.extents[axis] = last + 1;
    box = isl_set_upper_bound_val(isl_set_lower_bound_si(box, isl_dim_set, axis, 0), isl_dim_set,
                                  axis, isl_val_int_from_si(finder->system->isl, last));
  }
  finder->box = keep_set(finder->pool, box);
}

static Formula *new_formula(const Finder *finder, FormulaKind kind, uint32_t index) {
  Formula *formula = NEW(finder->arena, Formula);
  *formula = (Formula){.kind = kind, .index = index};
  return formula;
}

static void add_case(Finder *finder, Formula *cases, isl_set *all, isl_set *points,
                     const Formula *formula) {
  isl_set *test = keep_set(finder->pool, isl_set_gist(isl_set_copy(points), isl_set_copy(all)));
  PUSH(finder->arena, &cases->cases,
       (FormulaCase){region_of(finder->pool, points), region_of(finder->pool, test), formula});
}

// Where the place fixes the step, the element follows from the place alone.
static bool substitute_step(Traffic *traffic) {
  FOR_EACH (test, traffic->points)
    if (test->is_equality && llabs(test->form.of[AXIS_STEP]) == 1) {
      int64_t factor = traffic->element.of[AXIS_STEP] * test->form.of[AXIS_STEP];
      for (uint32_t axis = 0; axis < AXIS_COUNT; axis++)
        traffic->element.of[axis] -= factor * test->form.of[axis];
      traffic->element.constant -= factor * test->form.constant;
      return true;
    }
  return false;
}

static Traffic find_traffic(Finder *finder, const Variable *variable, isl_multi_aff *point,
                            isl_set *points) {
  isl_multi_aff *element =
      keep_function(finder->pool, isl_multi_aff_from_aff(isl_aff_copy(variable->element)));
  Traffic traffic = {
      .variable = variable,
      .element =
          form_of(finder->pool,
                  compose_functions(finder->pool, bound_function(finder->pool, element), point), 0),
      .points = convex_polytope(finder->pool, points)};
  find_bounds(finder->pool, points, traffic.low, traffic.high);
  bool is_timed = substitute_step(&traffic);
  isl_set *words = isl_set_copy(points);
  for (uint32_t axis = 0; axis < AXIS_COUNT; axis++) {
    bool is_shared = variable->kind == VARIABLE_INPUT ? !traffic.element.of[axis]
                                                      : axis == AXIS_STEP && is_timed;
    traffic.varies[axis] = !is_shared && traffic.low[axis] < traffic.high[axis];
    if (is_shared)
      words = isl_set_remove_divs(isl_set_eliminate(words, isl_dim_set, axis, 1));
  }
  for (uint32_t axis = 0; axis < AXIS_COUNT; axis++) // leaving one out may have loosened another
    if (traffic.varies[axis])
      words = isl_set_upper_bound_si(
          isl_set_lower_bound_si(words, isl_dim_set, axis, (int)traffic.low[axis]), isl_dim_set,
          axis, (int)traffic.high[axis]);
  traffic.words = convex_polytope(finder->pool, keep_set(finder->pool, words));
  return traffic;
}

static uint32_t find_feed(Finder *finder, FeedKey key) {
  FOR_EACH (known, finder->feed_keys)
    if (known->input == key.input && isl_multi_aff_plain_is_equal(known->point, key.point) &&
        isl_set_is_equal(known->points, key.points))
      return (uint32_t)(known - finder->feed_keys.items);
  PUSH(finder->arena, &finder->feed_keys, key);
  PUSH(finder->arena, &finder->program.feeds,
       find_traffic(finder, key.input, key.point, key.points));
  return finder->feed_keys.count - 1;
}

// These take the function from a cell's point to the one that is read, and where that happens.
static const Formula *read_input(Finder *finder, const Variable *input, isl_multi_aff *point,
                                 isl_set *points) {
  if (finder->system->interface->arguments.items[input->argument].kind == ARGUMENT_SCALAR)
    return new_formula(finder, FORMULA_SCALAR, input->argument);
  Formula *cases = new_formula(finder, FORMULA_CASES, 0);
  SetVector parts = convex_parts(finder->pool, points);
  FOR_EACH (part, parts)
    add_case(finder, cases, points, *part,
             new_formula(finder, FORMULA_FEED, find_feed(finder, (FeedKey){input, point, *part})));
  return cases;
}

static const Formula *read_by_link(Finder *finder, VariableId variable, isl_multi_aff *source,
                                   isl_set *points) {
  Formula *link = new_formula(finder, FORMULA_LINK, variable);
  isl_map *reading = isl_map_intersect_domain(function_graph(source), isl_set_copy(points));
  int64_t most[AXIS_COUNT];
  find_bounds(finder->pool, keep_set(finder->pool, isl_map_deltas(isl_map_reverse(reading))),
              link->distance, most);
  const char *name = variable_of(finder, variable)->name;
  bool stays = !link->distance[AXIS_ROW] && !link->distance[AXIS_COLUMN];
  for (uint32_t axis = 0; axis < AXIS_COUNT; axis++)
    if (link->distance[axis] != most[axis])
      pool_refuse(finder->pool,
                  text_format(finder->arena, "'%s' is read at distances that vary", name));
    else if (link->distance[axis] < 0 && axis == AXIS_STEP && stays)
      pool_refuse(finder->pool,
                  text_format(finder->arena, "'%s' is read before its cell makes it", name));
  PUSH(finder->arena, &finder->program.links, link);
  return link;
}

static isl_set *in_box(Finder *finder, VariableId variable, isl_set *domain) {
  return set_meet(
      finder->pool, finder->box,
      set_image(finder->pool, bound_set(finder->pool, domain), coordinates(finder, variable)));
}

// The equations of a variable that read the same element share a feed, and so what they make of it.
static isl_set *points_of_like_reads(Finder *finder, const Equation *reader, const Read *read,
                                     isl_multi_aff *point, isl_set *points) {
  if (!variable_is_local(finder->system, reader->variable) ||
      isl_multi_aff_plain_is_equal(point, point_at(finder, reader->variable)) == isl_bool_false)
    return points; // the equation is not evaluated in its own cells
  isl_set *all = isl_set_empty(isl_set_get_space(points));
  FOR_EACH (equation, finder->system->equations)
    FOR_EACH (other, equation->reads)
      if (equation->variable == reader->variable && other->variable == read->variable &&
          isl_multi_aff_plain_is_equal(other->point, read->point))
        all =
            isl_set_union(all, isl_set_copy(in_box(finder, equation->variable, equation->domain)));
  SetVector parts = convex_parts(finder->pool, keep_set(finder->pool, all));
  return parts.count == 1 ? parts.items[0] : points;
}

static const Formula *evaluate(Finder *finder, const Equation *equation, isl_multi_aff *point,
                               isl_set *points);

static const Formula *read_local(Finder *finder, VariableId variable, isl_multi_aff *point,
                                 isl_set *points) {
  Formula *cases = new_formula(finder, FORMULA_CASES, 0);
  isl_multi_aff *source = compose_functions(finder->pool, coordinates(finder, variable), point);
  isl_set *inside = set_meet(finder->pool, points, set_preimage(finder->pool, finder->box, source));
  isl_set *outside =
      keep_set(finder->pool, isl_set_subtract(isl_set_copy(points), isl_set_copy(inside)));
  FOR_EACH (equation, finder->system->equations) {
    if (equation->variable != variable || first_local_read(finder, equation))
      continue;
    isl_set *own =
        set_meet(finder->pool, outside,
                 set_preimage(finder->pool, bound_set(finder->pool, equation->domain), point));
    if (!isl_set_is_empty(own))
      add_case(finder, cases, points, own, evaluate(finder, equation, point, own));
  }
  if (!isl_set_is_empty(inside))
    add_case(finder, cases, points, inside, read_by_link(finder, variable, source, inside));
  return cases;
}

static const Formula *evaluate(Finder *finder, const Equation *equation, isl_multi_aff *point,
                               isl_set *points) {
  Formula *body = new_formula(finder, FORMULA_BODY, 0);
  body->equation = equation;
  if (!finder->program.location.line)
    finder->program.location = equation->location;
  FOR_EACH (read, equation->reads) {
    const Variable *variable = variable_of(finder, read->variable);
    isl_multi_aff *source =
        compose_functions(finder->pool, bound_function(finder->pool, read->point), point);
    PUSH(finder->arena, &body->reads,
         variable->kind == VARIABLE_INPUT
             ? read_input(finder, variable, source,
                          points_of_like_reads(finder, equation, read, point, points))
             : read_local(finder, read->variable, source, points));
  }
  for (int index = 0; index < isl_multi_aff_size(point); index++)
    PUSH(finder->arena, &body->indices, form_of(finder->pool, point, (uint32_t)index));
  return equation->body ? body : body->reads.items[0];
}

static const Formula *define_local(Finder *finder, VariableId variable) {
  Formula *cases = new_formula(finder, FORMULA_CASES, 0);
  isl_set *all = in_box(finder, variable, variable_of(finder, variable)->domain);
  isl_multi_aff *point = point_at(finder, variable);
  FOR_EACH (equation, finder->system->equations) {
    isl_set *points =
        equation->variable == variable ? in_box(finder, variable, equation->domain) : NULL;
    if (points && !isl_set_is_empty(points))
      add_case(finder, cases, all, points, evaluate(finder, equation, point, points));
  }
  return cases;
}

static void add_drains(Finder *finder, const Equation *equation) {
  const Variable *output = variable_of(finder, equation->variable);
  const char *reason =
      text_format(finder->arena, "the elements of '%s' do not each come from a point of their own",
                  output->name);
  SetVector parts = convex_parts(finder->pool, bound_set(finder->pool, equation->domain));
  if (parts.count && !first_local_read(finder, equation)) {
    pool_refuse(finder->pool, reason);
    return;
  }
  FOR_EACH (part, parts) {
    isl_multi_aff *to_cells = equation_coordinates(finder, equation);
    isl_map *placing = isl_map_intersect_domain(function_graph(to_cells), isl_set_copy(*part));
    isl_multi_aff *point = as_function(finder->pool, isl_map_reverse(placing), reason);
    isl_set *points = set_image(finder->pool, *part, to_cells);
    if (!finder->pool->refusal)
      PUSH(finder->arena, &finder->program.drains,
           (Drain){find_traffic(finder, output, point, points),
                   evaluate(finder, equation, point, points)});
  }
}

static void find_least_skews(Finder *finder, VariableId local) {
  const CellAllocation *allocation = finder->allocation;
  isl_multi_aff *point = point_at(finder, local);
  for (uint32_t axis = 0; axis < MOST_ARRAY_AXES; axis++) {
    int64_t slope = 0;
    for (uint32_t index = 0; index <= allocation->axis_count; index++)
      slope += allocation->slope[index] * form_of(finder->pool, point, index).of[axis];
    finder->program.least_skews[axis] = MAX(slope / allocation->period, 1);
  }
}

// Each point once, whatever the shifts of the variables that are computed there.
static isl_set *unshifted_points(Finder *finder) {
  isl_set *points = isl_set_empty(isl_space_set_alloc(finder->system->isl, 0, AXIS_COUNT));
  isl_multi_aff *to_cells = NULL;
  FOR_EACH (equation, finder->system->equations)
    if (variable_is_local(finder->system, equation->variable) &&
        first_local_read(finder, equation)) {
      to_cells = to_cells ? to_cells : coordinates(finder, equation->variable);
      isl_set *own = set_image(finder->pool, bound_set(finder->pool, equation->domain), to_cells);
      points = isl_set_union(points, isl_set_copy(own));
    }
  return keep_set(finder->pool, isl_set_coalesce(points));
}

static void find_formulas(Finder *finder) {
  enum { MOST_PLACES = 1 << 20 };
  const System *system = finder->system;
  CellProgram *program = &finder->program;
  if ((double)program->extents[AXIS_ROW] * (double)program->extents[AXIS_COLUMN] > MOST_PLACES)
    pool_refuse(finder->pool,
                text_format(finder->arena, "it has more than %d places", MOST_PLACES));
  program->definitions = NEW_ARRAY(finder->arena, const Formula *, system->variables.count);
  for (VariableId id = 0; id < system->variables.count && !finder->pool->refusal; id++)
    if (variable_is_local(finder->system, id)) {
      program->definitions[id] = define_local(finder, id);
      find_least_skews(finder, id);
    }
  FOR_EACH (equation, system->equations)
    if (variable_of(finder, equation->variable)->kind == VARIABLE_OUTPUT && !finder->pool->refusal)
      add_drains(finder, equation);
  if (!program->drains.count)
    pool_refuse(finder->pool, "it has no output");
  program->points =
      finder->pool->refusal ? 0 : count_points(finder->pool, unshifted_points(finder));
}

CellProgram cell_program_find(Arena *arena, const System *system, const Mapping *mapping) {
  SetPool pool = {.arena = arena, .system = system};
  Finder finder = {arena, system, &mapping->allocation, &pool,
                   .program = {.system = system,
                               .location = system->location,
                               .is_line = mapping->allocation.axis_count < 2}};
  choose_step_index(&finder);
  if (!pool.refusal) {
    find_box(&finder);
    find_formulas(&finder);
  }
  pool_free(&pool);
  finder.program.refusal = pool.refusal;
  return finder.program;
}
