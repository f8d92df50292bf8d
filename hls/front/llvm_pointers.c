#include "front/llvm_pointers.h"

#include "front/llvm_values.h"
#include "support/number.h"

enum { ADDRESS_WIDTH = 2 * INDEX_WIDTH };

NodeId scale_node(Builder *builder, NodeId value, int64_t factor) {
  if (factor == 0)
    return build_constant(builder, node_width(builder->graph, value), 0);
  if (factor == 1)
    return value;
  if (factor > 0 && is_power_of_two(factor))
    return build_immediate(builder, OP_SHIFT_LEFT, value, trailing_zeros(factor));
  return factor == -1 ? build_negate(builder, value)
                      : build_immediate(builder, OP_MULTIPLY, value, factor);
}

NodeId add_nodes(Builder *builder, NodeId left, NodeId right) {
  if (node_is_value(builder->graph, left, 0))
    return right;
  return node_is_value(builder->graph, right, 0) ? left
                                                 : build_binary(builder, OP_ADD, left, right);
}

static NodeId index_constant(Builder *builder, int64_t value) {
  return build_signed_constant(builder, INDEX_WIDTH, value);
}

NodeId pointer_count_in(Builder *builder, Pointer pointer, Offsets offsets) {
  if (!offsets.stride || !pointer.targets.objects.count)
    return index_constant(builder, 0);
  Offsets own = pointer.targets.offsets;
  int64_t lead = own.residue - offsets.residue;
  ASSERT(own.stride % offsets.stride == 0 && lead % offsets.stride == 0);
  NodeId scaled = scale_node(builder, pointer.count, own.stride / offsets.stride);
  return add_nodes(builder, scaled, index_constant(builder, lead / offsets.stride));
}

static NodeId add_terms(Lowering *lowering, NodeId total, const LinearSum *sum, int64_t unit) {
  Builder *builder = lowering->builder;
  FOR_EACH (term, sum->terms) {
    NodeId value = integer_of(lowering, term->value);
    value =
        build_slice(builder, value, term->shift, node_width(builder->graph, value) - term->shift);
    value = build_resize(builder, value, INDEX_WIDTH, term->is_signed);
    total = add_nodes(builder, total, scale_node(builder, value, term->scale / unit));
  }
  return total;
}

NodeId sum_in_units(Lowering *lowering, const LinearSum *sum, int64_t unit) {
  NodeId terms = add_terms(lowering, index_constant(lowering->builder, 0), sum, unit);
  return add_nodes(lowering->builder, terms,
                   index_constant(lowering->builder, sum->constant / unit));
}

static Pointer make_pointer(Builder *builder, Targets targets, NodeId tag, NodeId count) {
  if (targets.objects.count < 2)
    tag = index_constant(builder, targets.objects.count ? targets.objects.items[0] : NULL_OBJECT);
  if (!targets.offsets.stride || !targets.objects.count)
    count = index_constant(builder, 0);
  return (Pointer){targets, tag, count};
}

static Pointer pointer_from_address(Builder *builder, Targets targets, NodeId address) {
  NodeId tag = NO_NODE, count = NO_NODE;
  if (targets.objects.count > 1)
    tag = build_slice(builder, address, INDEX_WIDTH, INDEX_WIDTH);
  if (targets.offsets.stride) {
    ASSERT(is_power_of_two(targets.offsets.stride));
    uint32_t low = MIN(trailing_zeros(targets.offsets.stride), INDEX_WIDTH - 1);
    count = build_resize(builder, build_slice(builder, address, low, INDEX_WIDTH - low),
                         INDEX_WIDTH, true);
  }
  return make_pointer(builder, targets, tag, count);
}

static Pointer element_pointer(Lowering *lowering, LLVMValueRef value, Targets targets) {
  Builder *builder = lowering->builder;
  Pointer base = pointer_of(lowering, LLVMGetOperand(value, 0));
  if (!targets.offsets.stride || !base.targets.objects.count)
    return make_pointer(builder, targets, base.tag, base.count);
  LinearSum sum =
      address_sum(lowering->unit, value, targets_grain(&lowering->analysis, base.targets));
  base.targets.offsets.residue = offsets_add((Offsets){0, base.targets.offsets.residue},
                                             &(LinearSum){.constant = sum.constant})
                                     .residue;
  NodeId count = pointer_count_in(builder, base, targets.offsets);
  return make_pointer(builder, targets, base.tag,
                      add_terms(lowering, count, &sum, targets.offsets.stride));
}

static Pointer selected_pointer(Lowering *lowering, LLVMValueRef value, Targets targets) {
  Builder *builder = lowering->builder;
  NodeId condition = integer_operand(lowering, value, 0);
  Pointer if_set = pointer_of(lowering, LLVMGetOperand(value, 1));
  Pointer if_clear = pointer_of(lowering, LLVMGetOperand(value, 2));
  NodeId tag = NO_NODE, count = NO_NODE;
  if (targets.objects.count > 1)
    tag = build_select(builder, condition, if_set.tag, if_clear.tag);
  if (targets.offsets.stride) {
    NodeId count_if_set = pointer_count_in(builder, if_set, targets.offsets);
    count = build_select(builder, condition, count_if_set,
                         pointer_count_in(builder, if_clear, targets.offsets));
  }
  return make_pointer(builder, targets, tag, count);
}

static Pointer computed_pointer(Lowering *lowering, LLVMValueRef value) {
  Targets targets = targets_of(&lowering->analysis, value);
  if (is_alias_of_operand(value)) {
    Pointer same = pointer_of(lowering, LLVMGetOperand(value, 0));
    return (Pointer){targets, same.tag, pointer_count_in(lowering->builder, same, targets.offsets)};
  }
  switch (value_opcode(value)) {
  case LLVMGetElementPtr:
    return element_pointer(lowering, value, targets);
  case LLVMSelect:
    return selected_pointer(lowering, value, targets);
  case LLVMIntToPtr:
  case LLVMExtractValue:
    return pointer_from_address(lowering->builder, targets, compute_integer(lowering, value));
  default:
    refuse_value(lowering, value);
  }
}

Pointer pointer_of(Lowering *lowering, LLVMValueRef value) {
  if (LLVMIsAConstantExpr(value) || LLVMIsAGlobalAlias(value))
    return computed_pointer(lowering, value);
  if (LLVMIsABlockAddress(value))
    refuse_value(lowering, value);
  return make_pointer(lowering->builder, targets_of(&lowering->analysis, value),
                      map_get(&lowering->tags, address_key(value)),
                      map_get(&lowering->nodes, address_key(value)));
}

Pointer accessed_pointer(Lowering *lowering, Access access) {
  Pointer pointer = pointer_of(lowering, access.pointer);
  Targets targets = access_targets(&lowering->analysis, access);
  if (targets.offsets.stride == pointer.targets.offsets.stride)
    return pointer;
  return (Pointer){targets, pointer.tag,
                   build_immediate(lowering->builder, OP_SIGNED_SHIFT_RIGHT, pointer.count,
                                   trailing_zeros(targets.offsets.stride))};
}

void define_pointer(Lowering *lowering, LLVMValueRef value, NodeId tag, NodeId count) {
  *map_slot(lowering->unit->scratch, &lowering->tags, address_key(value)) = tag;
  define_integer(lowering, value, count);
}

void define_pointer_from_address(Lowering *lowering, LLVMValueRef value, NodeId address) {
  Pointer pointer =
      pointer_from_address(lowering->builder, targets_of(&lowering->analysis, value), address);
  define_pointer(lowering, value, pointer.tag, pointer.count);
}

void compute_pointer(Lowering *lowering, LLVMValueRef instruction) {
  Pointer pointer = computed_pointer(lowering, instruction);
  define_pointer(lowering, instruction, pointer.tag, pointer.count);
}

NodeId pointer_address(Builder *builder, Pointer pointer) {
  return build_concat(builder, pointer.tag, pointer_count_in(builder, pointer, (Offsets){1, 0}));
}

static bool have_one_object(const Builder *builder, Pointer left, Pointer right) {
  uint64_t tag;
  return node_as_unsigned(builder->graph, left.tag, &tag) &&
         node_is_value(builder->graph, right.tag, tag);
}

NodeId pointer_difference(Builder *builder, Pointer left, Pointer right) {
  if (!have_one_object(builder, left, right)) {
    NodeId from = pointer_address(builder, left);
    NodeId bytes = build_binary(builder, OP_SUBTRACT, from, pointer_address(builder, right));
    if (targets_include(left.targets, WILD_OBJECT) && targets_include(right.targets, WILD_OBJECT))
      return bytes;
    // An offset before the start of an object does not borrow from the tag.
    NodeId offset =
        build_resize(builder, build_slice(builder, bytes, 0, INDEX_WIDTH), ADDRESS_WIDTH, true);
    return build_select(builder, build_binary(builder, OP_EQUAL, left.tag, right.tag), offset,
                        bytes);
  }
  Offsets common = offsets_join(left.targets.offsets, right.targets.offsets);
  NodeId from = pointer_count_in(builder, left, common);
  NodeId strides =
      build_binary(builder, OP_SUBTRACT, from, pointer_count_in(builder, right, common));
  return scale_node(builder, build_resize(builder, strides, ADDRESS_WIDTH, true), common.stride);
}

static bool is_null(Pointer pointer) {
  return pointer.targets.objects.count == 1 && targets_include(pointer.targets, NULL_OBJECT);
}

static LLVMIntPredicate signed_predicate(LLVMIntPredicate predicate) {
  bool is_unsigned = predicate >= LLVMIntUGT && predicate <= LLVMIntULE;
  return is_unsigned ? predicate + (LLVMIntSGT - LLVMIntUGT) : predicate;
}

NodeId compare_pointers(Builder *builder, LLVMIntPredicate predicate, Pointer left, Pointer right) {
  bool is_wild =
      targets_include(left.targets, WILD_OBJECT) || targets_include(right.targets, WILD_OBJECT);
  bool has_one_object = have_one_object(builder, left, right);
  if (is_wild) {
    NodeId address = pointer_address(builder, left);
    return compare_integers(builder, predicate, address, pointer_address(builder, right));
  }
  if (!has_one_object && (is_null(left) || is_null(right)))
    return compare_integers(builder, predicate, left.tag, right.tag);
  // Counts are signed, because LLVM and C programs alike step to just before an array.
  Offsets common = offsets_join(left.targets.offsets, right.targets.offsets);
  NodeId sides[] = {pointer_count_in(builder, left, common), NO_NODE};
  sides[1] = pointer_count_in(builder, right, common);
  if (has_one_object)
    return compare_integers(builder, signed_predicate(predicate), sides[0], sides[1]);
  for (size_t side = 0; side < COUNT_OF(sides); side++)
    sides[side] = build_concat(builder, side ? right.tag : left.tag,
                               build_immediate(builder, OP_XOR, sides[side], INT32_MIN));
  return compare_integers(builder, predicate, sides[0], sides[1]);
}
