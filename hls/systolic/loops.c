// Each equation is a statement for isl, which scans the points by time, variable and indices.
#include "systolic/loops.h"

#include "ir/rewriter.h"
#include "support/number.h"
#include "support/text.h"
#include "systolic/body.h"
#include "systolic/loops_tree.h"

#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/val.h>
#include <math.h>

enum { MOST_STORED_WORDS = 1 << 24 };

// Where a variable that is not in an argument is kept.
typedef struct {
  bool is_used;
  MemoryId memory;
  Hull hull;
  uint64_t *lengths; // for each index: its extent, or a power of two that it is folded by
} Store;

typedef struct {
  Arena *arena;
  const System *system;
  const Mapping *mapping;
  Builder builder;
  Store *stores;      // by variable
  uint32_t *memories; // of the arguments and the result, counting from 1
  uint32_t time_dimensions, most_indices;
  isl_union_map *schedule;
  double reach;
} Loops;

// An equation; or, without one, the saving of an input whose argument is overwritten.
typedef struct {
  VariableId variable;
  const Equation *equation;
} Instruction;

static const Variable *variable_at(const Loops *loops, VariableId id) {
  return &loops->system->variables.items[id];
}

static bool is_written(const System *system, uint32_t argument) {
  FOR_EACH (variable, system->variables)
    if (variable->kind == VARIABLE_OUTPUT && variable->argument == argument)
      return true;
  return false;
}

static MemoryId argument_memory(Loops *loops, const Variable *variable) {
  const Interface *interface = loops->system->interface;
  uint32_t *number = &loops->memories[variable->argument];
  if (*number)
    return *number - 1;
  Memory memory = {.name = variable->name,
                   .width = variable->type.width,
                   .length = 1,
                   .is_scalar = true,
                   .location = variable->location};
  if (variable->argument < interface->arguments.count) {
    const Argument *argument = &interface->arguments.items[variable->argument];
    memory.name = argument->name;
    memory.kind = MEMORY_ARGUMENT;
    memory.argument = variable->argument;
    memory.is_scalar = argument->kind == ARGUMENT_POINTER;
    memory.length = memory.is_scalar ? 1 : argument->length;
    memory.is_read_only = !is_written(loops->system, variable->argument);
    memory.wishes = argument->wishes;
  }
  *number = graph_add_memory(loops->builder.graph, memory) + 1;
  return *number - 1;
}

// Takes the function.
static NodeId evaluate(Loops *loops, isl_aff *function, const NodeId *point) {
  function = isl_aff_gist_params(function, isl_set_copy(loops->system->binding));
  ASSERT(!isl_aff_involves_dims(function, isl_dim_param, 0,
                                (unsigned)isl_aff_dim(function, isl_dim_param)));
  NodeId value = build_affine(&loops->builder, function, point);
  isl_aff_free(function);
  return value;
}

static NodeId stored_index(Loops *loops, const Store *store, const NodeId *point) {
  Builder *builder = &loops->builder;
  NodeId at = build_constant(builder, INDEX_WIDTH, 0);
  for (uint32_t index = 0; index < store->hull.dimensions; index++) {
    int64_t length = (int64_t)store->lengths[index];
    NodeId part =
        length < store->hull.extent[index]
            ? build_immediate(builder, OP_AND, point[index], length - 1)
            : build_immediate(builder, OP_SUBTRACT, point[index], store->hull.least[index]);
    at = build_multiply(builder, INDEX_WIDTH, at,
                        build_signed_constant(builder, INDEX_WIDTH, length), false);
    at = build_binary(builder, OP_ADD, at, part);
  }
  return at;
}

static NodeId element_index(Loops *loops, const Variable *variable, const NodeId *point) {
  return variable->element ? evaluate(loops, isl_aff_copy(variable->element), point)
                           : build_constant(&loops->builder, INDEX_WIDTH, 0);
}

static NodeId load_argument(Loops *loops, const Variable *input, const NodeId *point) {
  Builder *builder = &loops->builder;
  if (loops->system->interface->arguments.items[input->argument].kind == ARGUMENT_SCALAR)
    return build_input(builder, input->argument);
  NodeId index = element_index(loops, input, point);
  return build_load(builder, argument_memory(loops, input), build_bit(builder, true), index);
}

static NodeId load_point(Loops *loops, const Read *read, const NodeId *from) {
  NodeVector point = {0};
  for (int index = 0; index < isl_multi_aff_size(read->point); index++)
    PUSH(loops->arena, &point, evaluate(loops, isl_multi_aff_get_at(read->point, index), from));
  const Store *store = &loops->stores[read->variable];
  if (!store->is_used)
    return load_argument(loops, variable_at(loops, read->variable), point.items);
  NodeId index = stored_index(loops, store, point.items);
  return build_load(&loops->builder, store->memory, build_bit(&loops->builder, true), index);
}

static NodeId compute(Loops *loops, const Equation *equation, const NodeId *point) {
  NodeVector inputs = {0};
  FOR_EACH (read, equation->reads)
    PUSH(loops->arena, &inputs, load_point(loops, read, point));
  for (int index = 0; index < isl_set_dim(equation->domain, isl_dim_set); index++)
    PUSH(loops->arena, &inputs, point[index]);
  return build_equation(&loops->builder, equation, inputs.items);
}

static void build_instruction(void *context, const void *statement, const NodeId *point) {
  Loops *loops = context;
  const Instruction *instruction = statement;
  const Variable *variable = variable_at(loops, instruction->variable);
  const Store *store = &loops->stores[instruction->variable];
  Builder *builder = &loops->builder;
  builder->location = instruction->equation ? instruction->equation->location : variable->location;
  NodeId value = instruction->equation ? compute(loops, instruction->equation, point)
                                       : load_argument(loops, variable, point);
  graph_name_node(builder->graph, value, variable->name);
  NodeId index =
      store->is_used ? stored_index(loops, store, point) : element_index(loops, variable, point);
  MemoryId memory = store->is_used ? store->memory : argument_memory(loops, variable);
  build_store(builder, memory, build_bit(builder, true), index, value);
}

// Returns its words.
static double add_store(Loops *loops, VariableId id, isl_set *points, const int64_t *moduli) {
  const Variable *variable = variable_at(loops, id);
  Hull hull = system_hull(loops->arena, loops->system, points);
  uint64_t *lengths = NEW_ARRAY(loops->arena, uint64_t, hull.dimensions);
  double words = 1;
  for (uint32_t index = 0; index < hull.dimensions; index++) {
    lengths[index] = (uint64_t)MAX(hull.extent[index], 1);
    if (moduli)
      lengths[index] =
          MIN(lengths[index], UINT64_C(1) << bit_length((uint64_t)MAX(moduli[index], 1) - 1));
    words *= (double)lengths[index];
  }
  Memory memory = {.name = variable->name,
                   .width = variable->type.width,
                   .length = (uint64_t)fmin(words, MOST_STORED_WORDS),
                   .location = variable->location};
  loops->stores[id] = (Store){true, graph_add_memory(loops->builder.graph, memory), hull, lengths};
  return words;
}

static isl_map *append_constant(isl_map *order, int value) {
  unsigned position = (unsigned)isl_map_dim(order, isl_dim_out);
  return isl_map_fix_si(isl_map_add_dims(order, isl_dim_out, 1), isl_dim_out, position, value);
}

static isl_map *pad(isl_map *order, uint32_t dimensions) {
  while ((uint32_t)isl_map_dim(order, isl_dim_out) < dimensions)
    order = append_constant(order, 0);
  return order;
}

static void widen_reach(Loops *loops, isl_map *order) {
  isl_set *range = isl_map_range(isl_map_copy(order));
  Hull hull = system_hull(loops->arena, loops->system, range);
  for (uint32_t index = 0; index < hull.dimensions; index++)
    loops->reach = fmax(loops->reach, fabs((double)hull.least[index]) + (double)hull.extent[index]);
  isl_set_free(range);
}

// Inputs are saved before anything is computed.
static void add_instruction(Loops *loops, Instruction instruction, isl_set *domain) {
  isl_map *order =
      append_constant(isl_map_from_domain(isl_set_copy(domain)), instruction.equation != NULL);
  if (instruction.equation)
    order = isl_map_flat_range_product(order, isl_map_from_multi_aff(isl_multi_aff_copy(
                                                  loops->mapping->time[instruction.variable])));
  order = append_constant(pad(order, 1 + loops->time_dimensions), (int)instruction.variable);
  order = isl_map_flat_range_product(order, isl_set_identity(isl_set_copy(domain)));
  order = pad(order, 2 + loops->time_dimensions + loops->most_indices);
  widen_reach(loops, order);
  // isl orders statements by their names, so these must differ for the result to be repeatable.
  const char *name = text_format(loops->arena, "S%d", isl_union_map_n_map(loops->schedule));
  isl_id *id = isl_id_alloc(loops->system->isl, name,
                            arena_copy(loops->arena, &instruction, 1, sizeof instruction));
  order = isl_map_set_tuple_id(system_bind_map(loops->system, order), isl_dim_in, id);
  loops->schedule = isl_union_map_add_map(loops->schedule, order);
}

static isl_set *points_read(const System *system, VariableId id) {
  isl_set *points = isl_set_empty(isl_set_get_space(system->variables.items[id].domain));
  FOR_EACH (equation, system->equations)
    FOR_EACH (read, equation->reads)
      if (read->variable == id)
        points = isl_set_union(
            points, isl_set_apply(isl_set_copy(equation->domain),
                                  isl_map_from_multi_aff(isl_multi_aff_copy(read->point))));
  return isl_set_coalesce(points);
}

// Returns the words of storage.
static double plan_variable(Loops *loops, VariableId id) {
  const Variable *variable = variable_at(loops, id);
  if (variable->kind == VARIABLE_LOCAL)
    return add_store(loops, id, variable->domain, loops->mapping->moduli[id]);
  if (variable->kind == VARIABLE_OUTPUT || !is_written(loops->system, variable->argument))
    return 0;
  isl_set *points = points_read(loops->system, id);
  add_instruction(loops, (Instruction){id, NULL}, points);
  double words = add_store(loops, id, points, NULL);
  isl_set_free(points);
  return words;
}

// Atomic loops hold each statement once, so that none is built twice.
static isl_ast_node *scan(const Loops *loops) {
  isl_ctx *isl = loops->system->isl;
  isl_space *options = isl_space_alloc(isl, 0, 2 + loops->time_dimensions + loops->most_indices, 1);
  isl_ast_build *build = isl_ast_build_set_options(
      isl_ast_build_alloc(isl), isl_union_map_from_map(isl_map_universe(
                                    isl_space_set_tuple_name(options, isl_dim_out, "atomic"))));
  isl_ast_node *tree =
      isl_ast_build_node_from_schedule_map(build, isl_union_map_copy(loops->schedule));
  isl_ast_build_free(build);
  return tree;
}

static void finish_call(Loops *loops) {
  Builder *builder = &loops->builder;
  uint32_t result = loops->memories[loops->system->interface->arguments.count];
  NodeId always = build_bit(builder, true), first = build_constant(builder, INDEX_WIDTH, 0);
  build_return(builder, always, (NodeVector){0},
               result ? build_load(builder, result - 1, always, first) : NO_NODE);
}

// Returns what is too large, or NULL.
static const char *build_loops(Loops *loops) {
  const System *system = loops->system;
  FOR_EACH (variable, system->variables) {
    isl_multi_aff *time = loops->mapping->time[variable - system->variables.items];
    loops->time_dimensions = time ? (uint32_t)isl_multi_aff_size(time) : loops->time_dimensions;
    loops->most_indices =
        MAX(loops->most_indices, (uint32_t)isl_set_dim(variable->domain, isl_dim_set));
  }
  double words = 0;
  for (VariableId id = 0; id < system->variables.count; id++)
    words += plan_variable(loops, id);
  if (words > MOST_STORED_WORDS)
    return text_format(loops->arena,
                       "its variables need %.0f words of storage, and the limit is %d", words,
                       MOST_STORED_WORDS);
  FOR_EACH (equation, system->equations)
    add_instruction(loops, (Instruction){equation->variable, equation}, equation->domain);
  isl_ast_node *tree = scan(loops);
  bool fits = build_loop_tree(&loops->builder, tree, 2 * loops->reach, build_instruction, loops);
  isl_ast_node_free(tree);
  finish_call(loops);
  return fits ? NULL : "its times and indices do not fit in 32 bits";
}

Graph *generate_loops(Arena *arena, const System *system, const Mapping *mapping,
                      const char **excess) {
  Graph *graph = graph_create(system->interface, false);
  Loops loops = {.arena = arena,
                 .system = system,
                 .mapping = mapping,
                 .builder = {graph, ENTRY_BLOCK, system->location},
                 .stores = NEW_ARRAY(arena, Store, system->variables.count),
                 .memories = NEW_ARRAY(arena, uint32_t, system->interface->arguments.count + 1),
                 .schedule = isl_union_map_empty_ctx(system->isl)};
  *excess = build_loops(&loops);
  isl_union_map_free(loops.schedule);
  if (!*excess)
    return graph_tidy(graph);
  graph_destroy(graph);
  return NULL;
}
