// Tries every set of axes whose coefficients are -1, 0 or 1, and keeps the best that is legal.
#include "systolic/mapping_allocation.h"

#include "support/number.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DIRECTIONS = 27 };

// In order of importance; less is better.
enum { BY_BACKWARD_AXES, BY_COST, BY_PERIOD, BY_MOVING_SUMS, BY_SKEW, CRITERION_COUNT };

typedef struct {
  int64_t coefficients[MOST_ARRAY_INDICES];
  int64_t extent; // how many values it spans
} Direction;

typedef struct {
  Arena *arena;
  const System *system;
  const CellRequest *request;
  VariableId first; // of the locals
  uint32_t indices;
  Dependences dependences; // among locals
  isl_set *points;
  int64_t index_extents[MOST_ARRAY_INDICES];
  CellAllocation best;
  double best_score[CRITERION_COUNT];
  bool has_best;
  const char *objection; // to the last that was refused
} Allocator;

static int64_t dot(const int64_t *left, const int64_t *right, uint32_t count) {
  int64_t sum = 0;
  for (uint32_t index = 0; index < count; index++)
    sum += left[index] * right[index];
  return sum;
}

void link_of(const CellAllocation *allocation, const int64_t *distance,
             int64_t link[MOST_ARRAY_AXES]) {
  for (uint32_t axis = 0; axis < MOST_ARRAY_AXES; axis++)
    link[axis] = dot(allocation->axes[axis], distance, allocation->axis_count + 1);
}

isl_set *local_points(const System *system, VariableId variable) {
  isl_set *points = isl_set_empty(variable_space(system, variable));
  FOR_EACH (other, system->variables)
    if (other->kind == VARIABLE_LOCAL)
      points = isl_set_union(points,
                             isl_set_reset_space(restricted(system, other->domain, system->binding),
                                                 variable_space(system, variable)));
  return isl_set_coalesce(points);
}

isl_aff *linear_function(Arena *arena, const System *system, VariableId variable,
                         const int64_t *coefficients) {
  Form form = NEW_ARRAY(arena, int64_t, column_count(system, variable));
  memcpy(form + first_index_column(system), coefficients,
         index_count(system, variable) * sizeof *form);
  return form_function(system, variable, form);
}

static Direction direction_of(const Allocator *allocator, const int64_t *coefficients) {
  Direction direction = {.extent = 1};
  memcpy(direction.coefficients, coefficients, allocator->indices * sizeof *coefficients);
  isl_aff *function =
      linear_function(allocator->arena, allocator->system, allocator->first, coefficients);
  int64_t range[2];
  if (function_range(allocator->system, allocator->points, function, range))
    direction.extent = range[1] - range[0] + 1;
  isl_aff_free(function);
  return direction;
}

// The axes' minors are the direction that they do not see. False unless the cells are dense.
static bool find_projection(CellAllocation *allocation) {
  const int64_t *first = allocation->axes[0], *second = allocation->axes[1];
  int64_t *projection = allocation->projection;
  projection[0] = 1;
  if (allocation->axis_count == 1) {
    projection[0] = first[1];
    projection[1] = -first[0];
  } else if (allocation->axis_count == 2) {
    for (uint32_t index = 0; index < 3; index++)
      projection[index] = first[(index + 1) % 3] * second[(index + 2) % 3] -
                          first[(index + 2) % 3] * second[(index + 1) % 3];
  }
  allocation->period = dot(allocation->slope, projection, MOST_ARRAY_INDICES);
  if (allocation->period < 0)
    for (uint32_t index = 0; index < MOST_ARRAY_INDICES; index++)
      projection[index] = -projection[index];
  allocation->period = llabs(allocation->period);
  uint64_t divisor = 0;
  for (uint32_t index = 0; index < MOST_ARRAY_INDICES; index++)
    divisor = greatest_common_divisor(divisor, (uint64_t)llabs(projection[index]));
  return divisor == 1;
}

static bool is_along(const CellAllocation *allocation, const int64_t *direction) {
  int64_t link[MOST_ARRAY_AXES];
  link_of(allocation, direction, link);
  return !link[0] && !link[1];
}

// The cells of the whole array, or the steps of all the tiles of a folded one.
static double cost_of(const Allocator *allocator, const CellAllocation *allocation,
                      const Direction *const *axes) {
  int64_t rows = allocator->request->rows, columns = allocator->request->columns;
  int64_t sizes[] = {allocation->axis_count == 1 ? rows * (columns ? columns : 1) : rows, columns};
  double tiles = 1, skew = 0, length = 0;
  for (uint32_t axis = 0; axis < allocation->axis_count; axis++) {
    int64_t size = sizes[axis] ? sizes[axis] : 1, count = (axes[axis]->extent + size - 1) / size;
    tiles *= (double)count;
    skew += (double)size;
  }
  for (uint32_t index = 0; index < allocator->indices; index++) {
    if (!allocation->projection[index])
      continue;
    double points =
        (double)allocator->index_extents[index] / (double)llabs(allocation->projection[index]);
    length = length == 0 || points < length ? points : length;
  }
  return rows ? tiles * ((double)allocation->period * length + skew) : tiles;
}

// False if a link passes a neighbour.
static bool score_links(const Allocator *allocator, const CellAllocation *allocation,
                        double *score) {
  bool points_back[MOST_ARRAY_AXES] = {0};
  FOR_EACH (dependence, allocator->dependences) {
    int64_t link[MOST_ARRAY_AXES];
    link_of(allocation, dependence->distance, link);
    if (llabs(link[0]) > 1 || llabs(link[1]) > 1)
      return false;
    for (uint32_t axis = 0; axis < MOST_ARRAY_AXES; axis++)
      points_back[axis] |= link[axis] < 0;
    score[BY_MOVING_SUMS] += dependence->reader == dependence->read && dependence->equation->body &&
                             (link[0] || link[1]);
  }
  score[BY_BACKWARD_AXES] = points_back[0] + points_back[1];
  return true;
}

static void consider(Allocator *allocator, const Direction *const *axes) {
  CellAllocation allocation = allocator->best;
  double score[CRITERION_COUNT] = {0};
  for (uint32_t axis = 0; axis < allocation.axis_count; axis++)
    for (uint32_t index = 0; index < allocator->indices; index++) {
      int64_t coefficient = allocation.axes[axis][index] = axes[axis]->coefficients[index];
      score[BY_SKEW] += 2 * (coefficient != 0) + (coefficient < 0);
    }
  const int64_t *wanted = allocator->request->projection;
  if (!find_projection(&allocation) || (wanted && !is_along(&allocation, wanted)))
    return;
  if (!allocation.period) {
    allocator->objection = "the points of a cell would all have the same time";
    return;
  }
  if (!score_links(allocator, &allocation, score)) {
    allocator->objection = "a link would reach past the nearest neighbours";
    return;
  }
  score[BY_COST] = cost_of(allocator, &allocation, axes);
  score[BY_PERIOD] = (double)allocation.period;
  uint32_t criterion = 0;
  while (criterion + 1 < CRITERION_COUNT && score[criterion] == allocator->best_score[criterion])
    criterion++;
  if (allocator->has_best && score[criterion] >= allocator->best_score[criterion])
    return;
  allocator->has_best = true;
  allocator->best = allocation;
  memcpy(allocator->best_score, score, sizeof score);
}

static void consider_all(Allocator *allocator) {
  Direction directions[MOST_DIRECTIONS];
  uint32_t count = 1;
  for (uint32_t index = 0; index < allocator->indices; index++)
    count *= 3;
  for (uint32_t number = 0; number < count; number++) {
    int64_t coefficients[MOST_ARRAY_INDICES] = {0};
    for (uint32_t index = 0, rest = number; index < allocator->indices; index++, rest /= 3)
      coefficients[index] = rest % 3 == 2 ? -1 : (int64_t)(rest % 3);
    directions[number] = direction_of(allocator, coefficients);
  }
  for (uint32_t first = 0; first < count; first++)
    for (uint32_t second = 0; second < (allocator->indices == 3 ? count : 1); second++)
      consider(allocator, (const Direction *[]){&directions[first], &directions[second]});
}

static void choose_axes(Allocator *allocator) {
  allocator->points = local_points(allocator->system, allocator->first);
  for (uint32_t index = 0; index < allocator->indices; index++) {
    int64_t unit[MOST_ARRAY_INDICES] = {0};
    unit[index] = 1;
    allocator->index_extents[index] = direction_of(allocator, unit).extent;
  }
  if (allocator->request->axes) {
    Direction given[MOST_ARRAY_AXES] = {0};
    for (uint32_t axis = 0; axis < allocator->best.axis_count; axis++)
      given[axis] = direction_of(allocator, allocator->request->axes[axis] +
                                                first_index_column(allocator->system));
    consider(allocator, (const Direction *[]){&given[0], &given[1]});
  } else {
    consider_all(allocator);
  }
  isl_set_free(allocator->points);
}

// Fills in the slope and the shifts, or says why there are none.
static const char *find_common_slope(Allocator *allocator, const Form *forms) {
  const System *system = allocator->system;
  const int64_t *first = forms[allocator->first];
  int64_t least = first[0];
  int64_t *shift = allocator->best.shift =
      NEW_ARRAY(allocator->arena, int64_t, system->variables.count);
  for (VariableId variable = 0; variable < system->variables.count; variable++) {
    if (!variable_is_local(system, variable))
      continue;
    if (index_count(system, variable) != allocator->indices)
      return "its variables have different numbers of indices";
    if (memcmp(first + 1, forms[variable] + 1,
               (column_count(system, variable) - 1) * sizeof *first) != 0)
      return "its variables' times differ by more than constants";
    least = MIN(least, forms[variable][0]);
  }
  if (!allocator->indices || allocator->indices > MOST_ARRAY_INDICES)
    return "an array needs variables of one to three indices";
  for (VariableId variable = 0; variable < system->variables.count; variable++)
    if (variable_is_local(system, variable))
      shift[variable] = forms[variable][0] - least;
  allocator->best.axis_count = allocator->indices - 1;
  memcpy(allocator->best.slope, first + first_index_column(system),
         allocator->indices * sizeof *first);
  return NULL;
}

static const char *gather_distances(Allocator *allocator) {
  const System *system = allocator->system;
  Dependences all = find_dependences(allocator->arena, system, system->binding, false);
  dependences_free(all); // only their distances are needed
  FOR_EACH (dependence, all) {
    const Variable *reader = &system->variables.items[dependence->reader];
    if (reader->kind != VARIABLE_LOCAL)
      continue;
    if (!dependence->distance)
      return text_format(allocator->arena, "'%s' reads '%s' at a distance that is not constant",
                         reader->name, system->variables.items[dependence->read].name);
    PUSH(allocator->arena, &allocator->dependences, *dependence);
  }
  return NULL;
}

const char *allocate_cells(Arena *arena, const System *system, Timing timing,
                           const CellRequest *request, CellAllocation *allocation) {
  if (timing.count > 1)
    return "its time has several dimensions";
  Allocator allocator = {arena, system, request,
                         .objection = "its axes would leave gaps between the cells"};
  while (allocator.first < system->variables.count && !variable_computes(system, allocator.first))
    allocator.first++;
  if (allocator.first == system->variables.count)
    return "it has no recurrence";
  allocator.indices = index_count(system, allocator.first);
  const char *objection = find_common_slope(&allocator, timing.items[0]);
  if (!objection)
    objection = gather_distances(&allocator);
  if (objection)
    return objection;
  choose_axes(&allocator);
  *allocation = allocator.best;
  return allocator.has_best ? NULL : allocator.objection;
}
