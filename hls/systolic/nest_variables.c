#include "systolic/nest_variables.h"

#include "support/text.h"
#include "systolic/body.h"

#include <isl/space.h>
#include <isl/val.h>
#include <string.h>

enum { MOST_VARIABLES = 200, MOST_COPIES = 1000 };

// Variables

static StringVector index_names(const Writer *writer, BlockId block) {
  const Nests *nests = writer->nests;
  uint32_t depth = block_depth(nests, block);
  StringVector names = {NEW_ARRAY(writer->arena, const char *, depth), depth, depth};
  for (const Loop *loop = nests->forest.innermost[block]; loop; loop = loop->parent) {
    const char *name = NULL;
    FOR_EACH_REVERSE (parameter, graph_block(writer->graph, loop->header)->parameters)
      if (is_affine(nests, *parameter) && graph_node(writer->graph, *parameter)->name)
        name = graph_node(writer->graph, *parameter)->name;
    for (uint32_t inner = loop->depth; name && inner < depth; inner++)
      name = strcmp(name, names.items[inner]) ? name : NULL;
    names.items[loop->depth - 1] = name ? name : text_format(writer->arena, "i%u", loop->depth);
  }
  return names;
}

static VariableId define(Writer *writer, Variable variable, NodeId node, BlockId block) {
  if (!variable.location.line)
    variable.location = writer->system->location;
  if (writer->definitions.count == MOST_VARIABLES)
    fail_at(variable.location, "the loops need more than %d variables" NEST_HINT, MOST_VARIABLES);
  variable.indices = index_names(writer, block);
  VariableId id = system_add_variable(writer->arena, writer->system, variable);
  PUSH(writer->nests->arena, &writer->definitions, (Definition){id, node, block});
  return id;
}

static const char *name_of_value(const Writer *writer, NodeId id) {
  if (graph_node(writer->graph, id)->name)
    return graph_node(writer->graph, id)->name;
  FOR_EACH (store, writer->nests->stores)
    if (stored_word(writer->nests, *store) == id)
      return text_format(
          writer->arena, "%s_value",
          graph_memory(writer->graph, graph_node(writer->graph, *store)->attribute)->name);
  return "value";
}

static bool is_variable(const Writer *writer, NodeId id) { return map_get(&writer->locals, id); }

static VariableId local_variable(Writer *writer, NodeId id) {
  if (!is_variable(writer, id)) {
    const Node *node = graph_node(writer->graph, id);
    Variable variable = {.name = name_of_value(writer, id),
                         .kind = VARIABLE_LOCAL,
                         .type = {.width = node->width, .size = (node->width + 7) / 8},
                         .domain = isl_set_copy(writer->nests->domains[node->block]),
                         .location = node->location};
    VariableId made = define(writer, variable, id, node->block);
    *map_slot(writer->nests->arena, &writer->locals, id) = made + 1;
  }
  return map_get(&writer->locals, id) - 1;
}

static VariableId input_variable(Writer *writer, uint32_t position) {
  uint32_t *known = map_slot(writer->nests->arena, &writer->inputs, position);
  if (*known)
    return *known - 1;
  const Argument *argument = &writer->graph->interface->arguments.items[position];
  bool is_array = argument->kind == ARGUMENT_ARRAY;
  if (!argument->is_read)
    fail_at(argument->location,
            "whether '%s' is written depends on data, and its old value has no port" NEST_HINT,
            argument->name);
  isl_ctx *isl = writer->system->isl;
  isl_space *space = isl_space_set_alloc(isl, 0, is_array);
  Variable input = {.name = argument->name,
                    .kind = VARIABLE_INPUT,
                    .type = argument->type,
                    .domain = isl_set_nat_universe(isl_space_copy(space)),
                    .argument = position,
                    .element = isl_aff_zero_on_domain_space(space),
                    .location = argument->location};
  if (is_array) {
    input.domain = isl_set_upper_bound_val(input.domain, isl_dim_set, 0,
                                           isl_val_int_from_ui(isl, argument->length - 1));
    input.element = isl_aff_add_coefficient_si(input.element, isl_dim_in, 0, 1);
    PUSH(writer->arena, &input.indices, "element");
  }
  *known = system_add_variable(writer->arena, writer->system, input) + 1;
  return *known - 1;
}

// Following copies

static isl_stat keep_piece(isl_set *domain, isl_aff *piece, void *result) {
  isl_set_free(domain);
  *(isl_aff **)result = piece;
  return isl_stat_ok;
}

isl_aff *counter_function(const Writer *writer, NodeId id) {
  isl_pw_aff *value = writer->nests->facts[id].value;
  isl_aff *function = NULL;
  if (node_opcode(writer->graph, id) == OP_PARAMETER && value && isl_pw_aff_n_piece(value) == 1)
    isl_pw_aff_foreach_piece(value, keep_piece, (void *)&function);
  return function && function_is_plain(function) ? function : isl_aff_free(function);
}

static bool is_copy(const Writer *writer, NodeId id) {
  if (node_opcode(writer->graph, id) != OP_PARAMETER)
    return node_opcode(writer->graph, id) == OP_LOAD && !reads_table(writer->graph, id);
  isl_aff *function = counter_function(writer, id);
  bool is_counter = function != NULL;
  isl_aff_free(function);
  return !is_counter;
}

// A way back through copies: its last step, and the number of the one before.
typedef struct {
  Origin origin;
  uint32_t before;
} Trail;

typedef VECTOR(Trail) TrailVector;

static bool is_circular(TrailVector trails, uint32_t last) {
  for (uint32_t step = last; step;) {
    step = trails.items[step].before;
    if (trails.items[step].origin.id == trails.items[last].origin.id)
      return true;
  }
  return false;
}

static void add_end(Writer *writer, OriginVector *ends, Origin origin) {
  if (origin.kind == ORIGIN_NODE && node_opcode(writer->graph, origin.id) == OP_INPUT)
    origin = (Origin){ORIGIN_ARGUMENT, graph_node(writer->graph, origin.id)->attribute, origin.map};
  if (origin.kind == ORIGIN_NOWHERE)
    origin.id = NO_NODE;
  if (origin.kind == ORIGIN_NOWHERE ||
      (origin.kind == ORIGIN_ARGUMENT &&
       writer->graph->interface->arguments.items[origin.id].kind != ARGUMENT_ARRAY))
    origin.map = isl_map_from_domain(isl_map_domain(origin.map));
  FOR_EACH (end, *ends)
    if (end->kind == origin.kind && end->id == origin.id) {
      end->map = isl_map_union(end->map, origin.map);
      return;
    }
  PUSH(writer->nests->arena, ends, origin);
}

static void extend_trail(Writer *writer, TrailVector *trails, uint32_t last) {
  Origin from = trails->items[last].origin;
  if (trails->count > MOST_COPIES)
    fail_at(graph_node(writer->graph, from.id)->location,
            "this value is copied in more than %d ways" NEST_HINT, MOST_COPIES);
  OriginVector origins = origins_of(writer->nests, from.id);
  FOR_EACH (origin, origins) {
    isl_map *map = isl_map_apply_range(isl_map_copy(from.map), isl_map_copy(origin->map));
    if (isl_map_is_empty(map))
      isl_map_free(map);
    else
      PUSH(writer->nests->arena, trails, (Trail){{origin->kind, origin->id, map}, last});
  }
  isl_map_free(from.map);
}

OriginVector follow_copies(Writer *writer, Definition definition, NodeId leaf) {
  Nests *nests = writer->nests;
  const Variable *variable = variable_at(writer, definition.variable);
  bool is_own = variable->kind == VARIABLE_LOCAL && leaf == definition.node;
  isl_map *first = isl_map_intersect_domain(latest_point(nests, definition.block, leaf),
                                            isl_set_reset_tuple_id(isl_set_copy(variable->domain)));
  TrailVector trails = {0};
  OriginVector ends = {0};
  PUSH(nests->arena, &trails, (Trail){{ORIGIN_NODE, leaf, first}, 0});
  for (uint32_t last = 0; last < trails.count; last++) {
    Origin origin = trails.items[last].origin;
    if ((is_own && !last) || (origin.kind == ORIGIN_NODE && is_copy(writer, origin.id) &&
                              !is_variable(writer, origin.id) && !is_circular(trails, last)))
      extend_trail(writer, &trails, last);
    else
      add_end(writer, &ends, origin);
  }
  return ends;
}

bool end_is_constant(const Writer *writer, const Origin *end) {
  return end->kind == ORIGIN_NOWHERE ||
         (end->kind == ORIGIN_NODE && node_is_constant(writer->graph, end->id));
}

VariableId variable_of_end(Writer *writer, const Origin *end) {
  return end->kind == ORIGIN_NODE ? local_variable(writer, end->id)
                                  : input_variable(writer, end->id);
}

// Expressions

static bool is_leaf(const Writer *writer, Definition definition, NodeId id) {
  const Nests *nests = writer->nests;
  const Node *node = graph_node(writer->graph, id);
  if (node->opcode == OP_INPUT || is_copy(writer, id))
    return true;
  const Loop *loop = nests->forest.innermost[node->block];
  bool is_own =
      id == definition.node && variable_at(writer, definition.variable)->kind == VARIABLE_LOCAL;
  return (loop && !loop_contains(&nests->forest, loop, definition.block)) ||
         (is_variable(writer, id) && !is_own && node->opcode != OP_PARAMETER);
}

Expression expression_of(const Writer *writer, Definition definition) {
  Arena *arena = writer->nests->arena;
  Expression expression = {0};
  bool *is_used = NEW_ARRAY(arena, bool, definition.node + 1);
  is_used[definition.node] = true;
  for (NodeId id = definition.node; id > NO_NODE; id--) {
    const Node *node = graph_node(writer->graph, id);
    if (!is_used[id] || (node->opcode != OP_CONSTANT && is_leaf(writer, definition, id)))
      continue;
    // A table is read whatever the predicate.
    for (uint32_t index = node->opcode == OP_LOAD ? INDEX : 0; index < node->operand_count; index++)
      is_used[node->operands[index]] = true;
  }
  for (NodeId id = 1; id <= definition.node; id++)
    if (is_used[id])
      PUSH(arena,
           !node_is_constant(writer->graph, id) && is_leaf(writer, definition, id)
               ? &expression.leaves
               : &expression.inner,
           id);
  return expression;
}

// Outputs

typedef struct {
  Writer *writer;
  NodeId store;
} StoreSink;

static isl_stat define_written_piece(isl_set *domain, isl_multi_aff *element, void *context) {
  const StoreSink *sink = context;
  Writer *writer = sink->writer;
  const Node *store = graph_node(writer->graph, sink->store);
  uint32_t position = graph_memory(writer->graph, store->attribute)->argument;
  const Argument *argument = &writer->graph->interface->arguments.items[position];
  define(writer,
         (Variable){.name = argument->name,
                    .kind = VARIABLE_OUTPUT,
                    .type = argument->type,
                    .domain = simplified(domain),
                    .argument = position,
                    .element = isl_multi_aff_get_at(element, 0),
                    .location = store->location},
         stored_word(writer->nests, sink->store), store->block);
  isl_multi_aff_free(element);
  return isl_stat_ok;
}

static void define_written(Writer *writer, NodeId store) {
  const Nests *nests = writer->nests;
  isl_pw_multi_aff *elements = isl_pw_multi_aff_intersect_domain(
      isl_pw_multi_aff_from_map(isl_map_copy(nests->facts[store].elements)),
      last_writes(nests, store));
  isl_pw_multi_aff_foreach_piece(elements, define_written_piece, &(StoreSink){writer, store});
  isl_pw_multi_aff_free(elements);
}

static void define_result(Writer *writer, NodeId exit) {
  const Interface *interface = writer->graph->interface;
  const Node *node = graph_node(writer->graph, exit);
  isl_set *when = writer->nests->facts[exit].when;
  if (node->opcode != OP_RETURN || !interface->result.width || isl_set_is_empty(when))
    return;
  define(writer,
         (Variable){.name = "result",
                    .kind = VARIABLE_OUTPUT,
                    .type = interface->result,
                    .domain = isl_set_copy(when),
                    .argument = interface->arguments.count,
                    .element = isl_aff_zero_on_domain_space(isl_set_get_space(when)),
                    .location = node->location},
         node->operands[node->operand_count - 1], node->block);
}

static void define_outputs(Writer *writer) {
  const Nests *nests = writer->nests;
  const Graph *graph = writer->graph;
  FOR_EACH (store, nests->stores)
    if (graph_memory(graph, graph_node(graph, *store)->attribute)->kind == MEMORY_ARGUMENT)
      define_written(writer, *store);
  FOR_EACH (block, nests->forest.dominators.order)
    FOR_EACH (exit, graph_block(graph, *block)->exits)
      define_result(writer, *exit);
  if (!writer->definitions.count)
    fail_at(writer->system->location, "'%s' writes no argument and has no result" NEST_HINT,
            graph->interface->name);
}

// Each definition may call for others.
void find_variables(Writer *writer) {
  define_outputs(writer);
  for (uint32_t index = 0; index < writer->definitions.count; index++) {
    Definition definition = writer->definitions.items[index];
    NodeVector leaves = expression_of(writer, definition).leaves;
    FOR_EACH (leaf, leaves) {
      OriginVector ends = follow_copies(writer, definition, *leaf);
      FOR_EACH (end, ends) {
        if (!end_is_constant(writer, end))
          variable_of_end(writer, end);
        isl_map_free(end->map);
      }
    }
  }
}
