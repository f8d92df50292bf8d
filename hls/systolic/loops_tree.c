#include "systolic/loops_tree.h"

#include "support/number.h"
#include "systolic/system.h"

#include <isl/id.h>
#include <isl/val.h>
#include <math.h>

typedef struct {
  Arena *arena;
  Builder *builder;
  Map counters; // from an identifier's address to its node
  double reach;
  bool may_overflow;
  StatementBuilder *build;
  void *context;
} Tree;

typedef struct {
  NodeId node;
  double magnitude; // at most
} Value;

static NodeId build_floor_quotient(Builder *builder, NodeId dividend, uint64_t divisor) {
  if (is_power_of_two(divisor))
    return build_immediate(builder, OP_SIGNED_SHIFT_RIGHT, dividend, trailing_zeros(divisor));
  // Complementing a negative dividend and its quotient rounds downwards.
  NodeId sign = build_immediate(builder, OP_SIGNED_SHIFT_RIGHT, dividend, INDEX_WIDTH - 1);
  NodeId quotient = build_immediate(
      builder, OP_DIVIDE, build_binary(builder, OP_XOR, dividend, sign), (int64_t)divisor);
  return build_binary(builder, OP_XOR, quotient, sign);
}

static NodeId add_multiple(Builder *builder, NodeId sum, NodeId value, int64_t factor) {
  NodeId size = build_signed_constant(builder, INDEX_WIDTH, factor < 0 ? -factor : factor);
  return build_binary(builder, factor < 0 ? OP_SUBTRACT : OP_ADD, sum,
                      build_multiply(builder, INDEX_WIDTH, value, size, false));
}

// A function with a denominator is rounded down, as that of a local quotient must be.
NodeId build_affine(Builder *builder, isl_aff *function, const NodeId *point) {
  int64_t denominator = take_integer(isl_aff_get_denominator_val(function));
  isl_aff *whole = isl_aff_scale_val(isl_aff_copy(function), isl_aff_get_denominator_val(function));
  NodeId sum =
      build_signed_constant(builder, INDEX_WIDTH, take_integer(isl_aff_get_constant_val(whole)));
  for (int index = 0; index < isl_aff_dim(whole, isl_dim_in); index++)
    sum = add_multiple(builder, sum, point[index],
                       take_integer(isl_aff_get_coefficient_val(whole, isl_dim_in, index)));
  for (int index = 0; index < isl_aff_dim(whole, isl_dim_div); index++) {
    int64_t factor = take_integer(isl_aff_get_coefficient_val(whole, isl_dim_div, index));
    isl_aff *quotient = isl_aff_get_div(whole, index);
    if (factor)
      sum = add_multiple(builder, sum, build_affine(builder, quotient, point), factor);
    isl_aff_free(quotient);
  }
  isl_aff_free(whole);
  return build_floor_quotient(builder, sum, (uint64_t)denominator);
}

static NodeId as_condition(Builder *builder, NodeId node) {
  return build_immediate(builder, OP_NOT_EQUAL, node, 0);
}

static NodeId as_number(Builder *builder, NodeId node) {
  return build_resize(builder, node, INDEX_WIDTH, false);
}

static NodeId build_comparison(Builder *builder, enum isl_ast_expr_op_type type, NodeId left,
                               NodeId right) {
  bool is_strict = type == isl_ast_expr_op_lt || type == isl_ast_expr_op_gt;
  bool is_reversed = type == isl_ast_expr_op_ge || type == isl_ast_expr_op_gt;
  ASSERT(is_strict || is_reversed || type == isl_ast_expr_op_le || type == isl_ast_expr_op_eq);
  Opcode opcode = type == isl_ast_expr_op_eq ? OP_EQUAL
                  : is_strict                ? OP_SIGNED_LESS
                                             : OP_SIGNED_LESS_EQUAL;
  return build_binary(builder, opcode, is_reversed ? right : left, is_reversed ? left : right);
}

// A divisor is a positive constant.
static Value combine(Builder *builder, enum isl_ast_expr_op_type type, Value first, Value second) {
  NodeId left = as_number(builder, first.node), right = as_number(builder, second.node);
  uint64_t divisor = (uint64_t)second.magnitude;
  switch (type) {
  case isl_ast_expr_op_and:
  case isl_ast_expr_op_and_then:
    return (Value){
        build_and(builder, as_condition(builder, first.node), as_condition(builder, second.node)),
        1};
  case isl_ast_expr_op_or:
  case isl_ast_expr_op_or_else:
    return (Value){
        build_or(builder, as_condition(builder, first.node), as_condition(builder, second.node)),
        1};
  case isl_ast_expr_op_min:
  case isl_ast_expr_op_max: {
    NodeId keeps_left = build_comparison(
        builder, type == isl_ast_expr_op_min ? isl_ast_expr_op_lt : isl_ast_expr_op_gt, left,
        right);
    return (Value){build_select(builder, keeps_left, left, right),
                   fmax(first.magnitude, second.magnitude)};
  }
  case isl_ast_expr_op_add:
  case isl_ast_expr_op_sub:
    return (Value){
        build_binary(builder, type == isl_ast_expr_op_add ? OP_ADD : OP_SUBTRACT, left, right),
        first.magnitude + second.magnitude};
  case isl_ast_expr_op_mul:
    return (Value){build_multiply(builder, INDEX_WIDTH, left, right, false),
                   first.magnitude * second.magnitude};
  case isl_ast_expr_op_div:
  case isl_ast_expr_op_fdiv_q:
  case isl_ast_expr_op_pdiv_q:
    return (Value){build_floor_quotient(builder, left, divisor),
                   ceil(first.magnitude / second.magnitude)};
  case isl_ast_expr_op_pdiv_r:
  case isl_ast_expr_op_zdiv_r: // only ever compared with zero
    return (Value){is_power_of_two(divisor)
                       ? build_immediate(builder, OP_AND, left, (int64_t)divisor - 1)
                       : add_multiple(builder, left, build_floor_quotient(builder, left, divisor),
                                      -(int64_t)divisor),
                   second.magnitude};
  default:
    return (Value){build_comparison(builder, type, left, right), 1};
  }
}

static Value take_expression(Tree *tree, isl_ast_expr *expression);

static Value take_argument(Tree *tree, isl_ast_expr *expression, int index) {
  return take_expression(tree, isl_ast_expr_op_get_arg(expression, index));
}

static Value build_operation(Tree *tree, isl_ast_expr *expression) {
  Builder *builder = tree->builder;
  enum isl_ast_expr_op_type type = isl_ast_expr_op_get_type(expression);
  Value value = take_argument(tree, expression, 0);
  if (type == isl_ast_expr_op_minus)
    return (Value){build_negate(builder, as_number(builder, value.node)), value.magnitude};
  if (type == isl_ast_expr_op_cond || type == isl_ast_expr_op_select) {
    NodeId condition = as_condition(builder, value.node);
    Value if_set = take_argument(tree, expression, 1),
          if_clear = take_argument(tree, expression, 2);
    return (Value){build_select(builder, condition, as_number(builder, if_set.node),
                                as_number(builder, if_clear.node)),
                   fmax(if_set.magnitude, if_clear.magnitude)};
  }
  for (int index = 1; index < isl_ast_expr_op_get_n_arg(expression); index++)
    value = combine(builder, type, value, take_argument(tree, expression, index));
  return value;
}

static NodeId *counter_of(Tree *tree, isl_ast_expr *name) {
  isl_id *id = isl_ast_expr_id_get_id(name);
  NodeId *counter = map_slot(tree->arena, &tree->counters, (uintptr_t)id);
  isl_id_free(id);
  return counter;
}

static Value take_expression(Tree *tree, isl_ast_expr *expression) {
  Value value;
  if (isl_ast_expr_get_type(expression) == isl_ast_expr_id) {
    value = (Value){*counter_of(tree, expression), tree->reach};
  } else if (isl_ast_expr_get_type(expression) == isl_ast_expr_int) {
    int64_t integer = take_integer(isl_ast_expr_int_get_val(expression));
    value =
        (Value){build_signed_constant(tree->builder, INDEX_WIDTH, integer), fabs((double)integer)};
  } else {
    value = build_operation(tree, expression);
  }
  tree->may_overflow |= value.magnitude > INT32_MAX;
  isl_ast_expr_free(expression);
  return value;
}

static NodeId take_condition(Tree *tree, isl_ast_expr *expression) {
  return as_condition(tree->builder, take_expression(tree, expression).node);
}

static BlockId new_block(const Tree *tree) {
  return graph_add_block(tree->builder->graph, tree->builder->location);
}

static void jump_to(const Tree *tree, BlockId target) {
  build_jump(tree->builder, target, build_bit(tree->builder, true), (NodeVector){0});
}

// `argument` is for the first target, or NO_NODE.
static void branch(const Tree *tree, NodeId condition, BlockId if_set, NodeId argument,
                   BlockId if_clear) {
  build_jump(tree->builder, if_set, condition, (NodeVector){&argument, argument != NO_NODE, 1});
  build_jump(tree->builder, if_clear, build_not(tree->builder, condition), (NodeVector){0});
}

static void take_node(Tree *tree, isl_ast_node *node);

// With its test at the end, as the passes expect.
static void build_for(Tree *tree, isl_ast_node *node) {
  Builder *builder = tree->builder;
  isl_ast_expr *name = isl_ast_node_for_get_iterator(node);
  NodeId first = as_number(builder, take_expression(tree, isl_ast_node_for_get_init(node)).node);
  *counter_of(tree, name) = first;
  if (isl_ast_node_for_is_degenerate(node)) {
    take_node(tree, isl_ast_node_for_get_body(node));
  } else {
    BlockId header = new_block(tree), after = new_block(tree);
    NodeId counter = build_parameter(builder, header, INDEX_WIDTH);
    branch(tree, take_condition(tree, isl_ast_node_for_get_cond(node)), header, first, after);
    builder->block = header;
    *counter_of(tree, name) = counter;
    take_node(tree, isl_ast_node_for_get_body(node));
    NodeId next = build_binary(builder, OP_ADD, counter,
                               take_expression(tree, isl_ast_node_for_get_inc(node)).node);
    *counter_of(tree, name) = next;
    branch(tree, take_condition(tree, isl_ast_node_for_get_cond(node)), header, next, after);
    builder->block = after;
  }
  isl_ast_expr_free(name);
}

static void build_if(Tree *tree, isl_ast_node *node) {
  BlockId if_set = new_block(tree), if_clear = new_block(tree), after = new_block(tree);
  branch(tree, take_condition(tree, isl_ast_node_if_get_cond(node)), if_set, NO_NODE, if_clear);
  tree->builder->block = if_set;
  take_node(tree, isl_ast_node_if_get_then_node(node));
  jump_to(tree, after);
  tree->builder->block = if_clear;
  if (isl_ast_node_if_has_else_node(node))
    take_node(tree, isl_ast_node_if_get_else_node(node));
  jump_to(tree, after);
  tree->builder->block = after;
}

static void build_statement(Tree *tree, isl_ast_node *node) {
  isl_ast_expr *call = isl_ast_node_user_get_expr(node), *name = isl_ast_expr_op_get_arg(call, 0);
  isl_id *id = isl_ast_expr_id_get_id(name);
  NodeVector point = {0};
  for (int index = 1; index < isl_ast_expr_op_get_n_arg(call); index++)
    PUSH(tree->arena, &point, as_number(tree->builder, take_argument(tree, call, index).node));
  tree->build(tree->context, isl_id_get_user(id), point.items);
  isl_id_free(id);
  isl_ast_expr_free(name);
  isl_ast_expr_free(call);
}

static isl_stat take_child(isl_ast_node *node, void *tree) {
  take_node(tree, node);
  return isl_stat_ok;
}

static void take_node(Tree *tree, isl_ast_node *node) {
  enum isl_ast_node_type type = isl_ast_node_get_type(node);
  if (type == isl_ast_node_for) {
    build_for(tree, node);
  } else if (type == isl_ast_node_if) {
    build_if(tree, node);
  } else if (type == isl_ast_node_user) {
    build_statement(tree, node);
  } else {
    isl_ast_node_list *children = isl_ast_node_block_get_children(node);
    isl_ast_node_list_foreach(children, take_child, tree);
    isl_ast_node_list_free(children);
  }
  isl_ast_node_free(node);
}

bool build_loop_tree(Builder *builder, isl_ast_node *tree, double reach, StatementBuilder *build,
                     void *context) {
  Tree state = {.arena = arena_create(),
                .builder = builder,
                .reach = reach,
                .build = build,
                .context = context};
  take_node(&state, isl_ast_node_copy(tree));
  arena_destroy(state.arena);
  return !state.may_overflow;
}
