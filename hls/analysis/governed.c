#include "analysis/governed.h"

#include <string.h>
#include <strings.h>

// A float's difference is worked out by its adder.
static const struct {
  const char *name, *unit;
} operation_names[] = {
    {"mul", "mul"},   {"add", "add"},     {"sub", "sub"},     {"icmp", "icmp"},  {"sdiv", "div"},
    {"udiv", "div"},  {"srem", "div"},    {"urem", "div"},    {"fadd", "fadd"},  {"fsub", "fadd"},
    {"fmul", "fmul"}, {"fdiv", "fdiv"},   {"fsqrt", "fsqrt"}, {"fexp", "fexp"},  {"flog", "flog"},
    {"dadd", "dadd"}, {"dsub", "dadd"},   {"dmul", "dmul"},   {"ddiv", "ddiv"},  {"dexp", "dexp"},
    {"dlog", "dlog"}, {"dsqrt", "dsqrt"}, {"shl", "shift"},   {"lshr", "shift"}, {"ashr", "shift"}};

static const char *unit_named(const Directive *directive) {
  const char *name =
      directive->values[directive->kind == DIRECTIVE_BIND_OP ? KEY_OPERATION : KEY_INSTANCES].word;
  for (size_t row = 0; row < COUNT_OF(operation_names); row++)
    if (!strcasecmp(name, operation_names[row].name))
      return operation_names[row].unit;
  return NULL;
}

static const char *unit_of(const Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  if (node->opcode == OP_APPLY)
    return node->routine->interface->name;
  return opcode_is_multiply(node->opcode)          ? "mul"
         : opcode_is_divide(node->opcode)          ? "div"
         : opcode_is_shift(node->opcode)           ? "shift"
         : node->opcode == OP_ADD                  ? "add"
         : node->opcode == OP_SUBTRACT             ? "sub"
         : node_kind(graph, id) == KIND_COMPARISON ? "icmp"
                                                   : "";
}

bool allocates_operations(const Directive *allocation) {
  return directive_has(allocation, KEY_TYPE) ? directive_says(allocation, KEY_TYPE, "operation")
                                             : unit_named(allocation) != NULL;
}

// The place of a block stands for what was inlined into it.
static bool is_in_scope(const Graph *graph, const Directive *directive, const Node *node) {
  FOR_EACH (assignment, directive->assignments)
    if (span_contains(*assignment, node->location))
      return true;
  return directive->kind == DIRECTIVE_ALLOCATION &&
         (span_contains(directive->scope, graph->interface->location) ||
          span_contains(directive->scope, node->location) ||
          span_contains(directive->scope, graph_block(graph, node->block)->location));
}

bool directive_governs(const Graph *graph, const Directive *directive, NodeId node) {
  if (directive->kind == DIRECTIVE_ALLOCATION &&
      (!allocates_operations(directive) || !directive_has(directive, KEY_LIMIT)))
    return false;
  const char *unit = unit_named(directive);
  return unit && !strcmp(unit, unit_of(graph, node)) &&
         is_in_scope(graph, directive, graph_node(graph, node));
}

static const Directive *find_governor(const Graph *graph, NodeId node, DirectiveKind kind) {
  const Directive *found = NULL;
  FOR_EACH_DIRECTIVE (directive, graph->interface->directives, kind)
    if (directive_governs(graph, directive, node) &&
        (!found || span_contains(found->scope, directive->scope.first) ||
         span_contains(found->scope, graph->interface->location)))
      found = directive;
  return found;
}

const Directive *allocation_of(const Graph *graph, NodeId node) {
  return find_governor(graph, node, DIRECTIVE_ALLOCATION);
}

const Directive *binding_of(const Graph *graph, NodeId node) {
  return find_governor(graph, node, DIRECTIVE_BIND_OP);
}
