// The equations of a nest: each definition, cut into the regions where its leaves read one thing.
#include "ir/rewriter.h"
#include "systolic/body.h"
#include "systolic/nest_variables.h"

#include <isl/space.h>

enum { MOST_CASES = 200 };

// A read or a constant, and where a leaf of an expression is that.
typedef struct {
  isl_set *domain;
  Read read;       // without a point for a constant
  NodeId constant; // NO_NODE for zero
} Case;

typedef VECTOR(Case) CaseVector;

typedef struct {
  Arena *arena;
  CaseVector *cases;
  VariableId variable;
} CaseSink;

static isl_stat add_read_case(isl_set *domain, isl_multi_aff *point, void *context) {
  CaseSink *sink = context;
  PUSH(sink->arena, sink->cases, (Case){simplified(domain), {sink->variable, point}, NO_NODE});
  return isl_stat_ok;
}

static CaseVector cases_of(Writer *writer, Definition definition, NodeId leaf) {
  CaseVector cases = {0};
  OriginVector ends = follow_copies(writer, definition, leaf);
  FOR_EACH (end, ends) {
    if (end_is_constant(writer, end)) {
      PUSH(writer->nests->arena, &cases,
           (Case){.domain = simplified(isl_map_domain(end->map)), .constant = end->id});
      continue;
    }
    CaseSink sink = {writer->nests->arena, &cases, variable_of_end(writer, end)};
    isl_pw_multi_aff *points = isl_pw_multi_aff_coalesce(
        isl_pw_multi_aff_from_map(isl_map_coalesce(isl_map_detect_equalities(end->map))));
    isl_pw_multi_aff_foreach_piece(points, add_read_case, &sink);
    isl_pw_multi_aff_free(points);
  }
  return cases;
}

// Where each of the first leaves has one case.
typedef struct {
  isl_set *domain;
  const Case **cases;
} Region;

typedef VECTOR(Region) RegionVector;

static RegionVector split_regions(const Writer *writer, RegionVector regions, uint32_t leaf,
                                  CaseVector cases) {
  Arena *arena = writer->nests->arena;
  RegionVector parts = {0};
  FOR_EACH (region, regions) {
    FOR_EACH (option, cases) {
      isl_set *part = isl_set_intersect(isl_set_copy(region->domain), isl_set_copy(option->domain));
      if (isl_set_is_empty(part)) {
        isl_set_free(part);
        continue;
      }
      const Case **chosen = NEW_ARRAY(arena, const Case *, leaf + 1);
      for (uint32_t earlier = 0; earlier < leaf; earlier++)
        chosen[earlier] = region->cases[earlier];
      chosen[leaf] = option;
      PUSH(arena, &parts, (Region){cases.count > 1 ? simplified(part) : part, chosen});
    }
    isl_set_free(region->domain);
  }
  return parts;
}

static NodeId build_inner_node(const Writer *writer, Rewriter *rewriter, NodeId id,
                               uint32_t reads) {
  Builder *builder = &rewriter->builder;
  if (node_is_constant(writer->graph, id))
    return rewriter_value(rewriter, id);
  if (reads_table(writer->graph, id)) {
    const Memory *table = graph_memory(writer->graph, graph_node(writer->graph, id)->attribute);
    return build_load(builder, graph_add_memory(builder->graph, *table), build_bit(builder, true),
                      rewriter_operand(rewriter, id, INDEX));
  }
  isl_aff *counter = counter_function(writer, id);
  if (!counter)
    return rewriter_copy(rewriter, id, NO_NODE);
  NodeId value = build_plain_function(builder, counter, reads, node_width(writer->graph, id));
  isl_aff_free(counter);
  return value;
}

static const Graph *body_of(const Writer *writer, Definition definition, Expression expression,
                            const Equation *equation, const Case **cases) {
  Rewriter rewriter = {.builder = body_begin(writer->arena, writer->system, equation,
                                             block_depth(writer->nests, definition.block)),
                       .from = writer->graph,
                       .copies = NEW_ARRAY(writer->nests->arena, NodeId, definition.node + 1),
                       .count = definition.node + 1};
  Builder *builder = &rewriter.builder;
  FOR_EACH (routine, writer->graph->routines)
    PUSH(writer->arena, &builder->graph->routines, *routine);
  for (uint32_t leaf = 0, read = 0; leaf < expression.leaves.count; leaf++) {
    NodeId id = expression.leaves.items[leaf];
    rewriter.copies[id] =
        cases[leaf]->read.point ? build_input(builder, read++)
        : cases[leaf]->constant
            ? build_bits(builder, constant_bits(writer->graph, cases[leaf]->constant))
            : build_constant(builder, node_width(writer->graph, id), 0);
  }
  FOR_EACH (id, expression.inner)
    rewriter.copies[*id] = build_inner_node(writer, &rewriter, *id, equation->reads.count);
  return body_end(builder, rewriter.copies[definition.node]);
}

static void add_equation(Writer *writer, Definition definition, Expression expression,
                         Region region) {
  Location location = variable_at(writer, definition.variable)->location;
  Equation equation = {
      .variable = definition.variable, .domain = region.domain, .location = location};
  for (uint32_t leaf = 0; leaf < expression.leaves.count; leaf++) {
    Read read = region.cases[leaf]->read;
    if (read.point)
      PUSH(writer->arena, &equation.reads, (Read){read.variable, isl_multi_aff_copy(read.point)});
  }
  if (expression.inner.count || equation.reads.count != 1)
    equation.body = body_of(writer, definition, expression, &equation, region.cases);
  system_add_equation(writer->arena, writer->system, equation);
}

static void add_equations(Writer *writer, Definition definition) {
  Arena *arena = writer->nests->arena;
  Variable variable = *variable_at(writer, definition.variable);
  Expression expression = expression_of(writer, definition);
  VECTOR(CaseVector) all_cases = {0};
  RegionVector regions = {0};
  PUSH(arena, &regions, (Region){isl_set_reset_tuple_id(isl_set_copy(variable.domain)), NULL});
  FOR_EACH (leaf, expression.leaves) {
    PUSH(arena, &all_cases, cases_of(writer, definition, *leaf));
    regions = split_regions(writer, regions, all_cases.count - 1, LAST(all_cases));
    if (regions.count > MOST_CASES)
      fail_at(variable.location, "this statement needs more than %d equations" NEST_HINT,
              MOST_CASES);
  }
  FOR_EACH (region, regions)
    add_equation(writer, definition, expression, *region);
  FOR_EACH (cases, all_cases)
    FOR_EACH (option, *cases) {
      isl_set_free(option->domain);
      isl_multi_aff_free(option->read.point);
    }
}

System *write_equations(Arena *arena, Nests *nests) {
  const Graph *graph = nests->graph;
  System *system = NEW(arena, System);
  isl_set *no_parameters = isl_set_universe(isl_space_params_alloc(nests->isl, 0));
  *system = (System){.isl = nests->isl,
                     .interface = graph->interface,
                     .context = isl_set_copy(no_parameters),
                     .binding = no_parameters,
                     .location = graph->interface->location};
  Writer writer = {.arena = arena, .nests = nests, .graph = graph, .system = system};
  find_variables(&writer);
  for (uint32_t index = 0; index < writer.definitions.count; index++)
    add_equations(&writer, writer.definitions.items[index]);
  return system;
}
