#include "front/llvm_intrinsics.h"

#include "front/llvm_arrays.h"
#include "front/llvm_values.h"
#include "support/number.h"

// A call with its operands lowered, and what its row of the table adds.
typedef struct {
  Builder *builder;
  NodeId left, right, third;
  uint32_t width; // of the first operand
  uint32_t result_width;
  uint32_t flag_position; // in the result of an operation with overflow
  Opcode opcode;
  bool is_signed;
} Call;

static NodeId less(const Call *call, NodeId left, NodeId right) {
  return build_binary(call->builder, call->is_signed ? OP_SIGNED_LESS : OP_LESS, left, right);
}

static NodeId minimum(const Call *call) {
  return build_select(call->builder, less(call, call->left, call->right), call->left, call->right);
}

static NodeId maximum(const Call *call) {
  return build_select(call->builder, less(call, call->left, call->right), call->right, call->left);
}

static NodeId three_way_comparison(const Call *call) {
  Builder *builder = call->builder;
  NodeId differs = build_binary(builder, OP_NOT_EQUAL, call->left, call->right);
  NodeId sign = less(call, call->left, call->right);
  return build_resize(builder, build_concat(builder, sign, differs), call->result_width, true);
}

static NodeId absolute(const Call *call) {
  NodeId negated = build_negate(call->builder, call->left);
  return build_select(call->builder, build_sign_bit(call->builder, call->left), negated,
                      call->left);
}

// What is left of the two operands, joined, after a shift by less than their width.
static NodeId shifted_window(const Call *call, NodeId high, NodeId low, uint32_t amount) {
  uint32_t cut = call->opcode == OP_SHIFT_LEFT ? call->width - amount : amount;
  if (!amount)
    return cut ? high : low;
  NodeId top = build_slice(call->builder, high, 0, cut);
  return build_concat(call->builder, top, build_slice(call->builder, low, cut, call->width - cut));
}

// One stage for each bit of the amount: a window on both operands that moves by a power of two.
static NodeId funnel_shift(const Call *call) {
  Builder *builder = call->builder;
  uint32_t width = call->width;
  bool is_left = call->opcode == OP_SHIFT_LEFT;
  NodeId amount = call->third, high = call->left, low = call->right;
  if (!is_power_of_two(width))
    amount = build_immediate(builder, OP_REMAINDER, amount, width);
  for (uint32_t bit = 0; 1U << bit < width; bit++) {
    NodeId moved = shifted_window(call, high, low, 1U << bit);
    NodeId is_set = build_slice(builder, amount, bit, 1);
    NodeId *result = is_left ? &high : &low, *feed = is_left ? &low : &high;
    bool is_rotation = high == low;
    *result = build_select(builder, is_set, moved, *result);
    *feed = is_rotation
                ? *result
                : build_select(builder, is_set,
                               build_immediate(builder, call->opcode, *feed, 1U << bit), *feed);
  }
  return is_left ? high : low;
}

static NodeId funnel(const Call *call) {
  uint64_t amount;
  return node_as_unsigned(call->builder->graph, call->third, &amount)
             ? shifted_window(call, call->left, call->right, amount % call->width)
             : funnel_shift(call);
}

// The true result of a sum, difference or product, in as many bits as it needs.
static NodeId exact_result(const Call *call) {
  Builder *builder = call->builder;
  uint32_t width = call->opcode == OP_MULTIPLY ? 2 * call->width : call->width + 1;
  if (width > MAXIMUM_WIDTH)
    fail_at(builder->location,
            "checking this for overflow needs more than the limit of %d bits\n"
            "use a narrower type",
            MAXIMUM_WIDTH);
  if (call->opcode == OP_MULTIPLY)
    return build_multiply(builder, width, call->left, call->right, call->is_signed);
  NodeId left = build_resize(builder, call->left, width, call->is_signed);
  return build_binary(builder, call->opcode, left,
                      build_resize(builder, call->right, width, call->is_signed));
}

static NodeId overflows(const Call *call, NodeId exact) {
  Builder *builder = call->builder;
  uint32_t excess = node_width(builder->graph, exact) - call->width;
  NodeId high = build_slice(builder, exact, call->width, excess);
  NodeId fill =
      call->is_signed ? build_slice(builder, exact, call->width - 1, 1) : build_bit(builder, false);
  return build_binary(builder, OP_NOT_EQUAL, high, build_resize(builder, fill, excess, true));
}

static NodeId with_overflow(const Call *call) {
  Builder *builder = call->builder;
  NodeId exact = exact_result(call);
  NodeId pair =
      build_resize(builder, build_slice(builder, exact, 0, call->width), call->result_width, false);
  return splice_bits(builder, pair, call->flag_position, overflows(call, exact));
}

static NodeId saturated(const Call *call) {
  Builder *builder = call->builder;
  NodeId exact = exact_result(call);
  NodeId limit = build_signed_constant(builder, call->width, call->opcode == OP_ADD ? -1 : 0);
  if (call->is_signed) {
    NodeId sign = build_sign_bit(builder, exact);
    limit = build_resize(builder, build_not(builder, sign), call->width, true);
    limit = splice_bits(builder, limit, call->width - 1, sign);
  }
  NodeId has_overflowed = overflows(call, exact);
  return build_select(builder, has_overflowed, limit, build_slice(builder, exact, 0, call->width));
}

static NodeId count_ones_in(Builder *builder, NodeId value, uint32_t low, uint32_t width) {
  if (width == 1)
    return build_slice(builder, value, low, 1);
  NodeId first = count_ones_in(builder, value, low, width / 2);
  NodeId second = count_ones_in(builder, value, low + width / 2, width - width / 2);
  first = build_resize(builder, first, bit_length(width), false);
  return build_binary(builder, OP_ADD, first,
                      build_resize(builder, second, bit_length(width), false));
}

static NodeId count_ones(const Call *call) {
  return build_resize(call->builder, count_ones_in(call->builder, call->left, 0, call->width),
                      call->width, false);
}

static NodeId reverse_groups(Builder *builder, NodeId value, uint32_t low, uint32_t width,
                             uint32_t group) {
  if (width == group)
    return build_slice(builder, value, low, width);
  uint32_t half = width / group / 2 * group;
  NodeId first = reverse_groups(builder, value, low, half, group);
  return build_concat(builder, first,
                      reverse_groups(builder, value, low + half, width - half, group));
}

static NodeId reverse_bytes(const Call *call) {
  return reverse_groups(call->builder, call->left, 0, call->width, 8);
}

static NodeId reverse_bits(const Call *call) {
  return reverse_groups(call->builder, call->left, 0, call->width, 1);
}

typedef struct {
  NodeId is_zero;
  NodeId count; // of the zeros before the first one; NO_NODE for a single bit
} ZeroRun;

// Searches `width` bits, a power of two, that begin `start` bits from the end where counting
// starts.
static ZeroRun find_zero_run(const Call *call, uint32_t start, uint32_t width) {
  Builder *builder = call->builder;
  if (width == 1) {
    uint32_t bit = call->opcode == OP_SHIFT_LEFT ? call->width - 1 - start : start;
    return (ZeroRun){start < call->width
                         ? build_not(builder, build_slice(builder, call->left, bit, 1))
                         : build_bit(builder, false),
                     NO_NODE};
  }
  ZeroRun near = find_zero_run(call, start, width / 2);
  if (node_is_value(builder->graph, near.is_zero, 0))
    return (ZeroRun){near.is_zero,
                     near.count ? build_concat(builder, near.is_zero, near.count) : near.is_zero};
  ZeroRun far = find_zero_run(call, start + width / 2, width / 2);
  NodeId count = near.is_zero;
  if (near.count)
    count =
        build_concat(builder, count, build_select(builder, near.is_zero, far.count, near.count));
  return (ZeroRun){build_and(builder, near.is_zero, far.is_zero), count};
}

// Ones beyond the operand's end stop the run there, so that zero needs no case of its own.
static NodeId count_zeros(const Call *call) {
  bool is_zero_undefined = node_is_value(call->builder->graph, call->right, 1);
  uint32_t width = 1U << index_width(call->width + !is_zero_undefined);
  return build_resize(call->builder, find_zero_run(call, 0, width).count, call->width, false);
}

static NodeId bounded(const Call *call) {
  return build_binary(call->builder, call->opcode, call->left, call->right);
}

static const struct {
  const char *prefix;
  NodeId (*build)(const Call *call);
  bool is_signed;
  Opcode opcode; // the arithmetic, or as a shift the direction
} intrinsics[] = {
    {"llvm.smin.", minimum, true, OP_CONSTANT},
    {"llvm.umin.", minimum, false, OP_CONSTANT},
    {"llvm.smax.", maximum, true, OP_CONSTANT},
    {"llvm.umax.", maximum, false, OP_CONSTANT},
    {"llvm.scmp.", three_way_comparison, true, OP_CONSTANT},
    {"llvm.ucmp.", three_way_comparison, false, OP_CONSTANT},
    {"llvm.abs.", absolute, true, OP_CONSTANT},
    {"llvm.fshl.", funnel, false, OP_SHIFT_LEFT},
    {"llvm.fshr.", funnel, false, OP_SHIFT_RIGHT},
    {"llvm.sadd.with.overflow.", with_overflow, true, OP_ADD},
    {"llvm.uadd.with.overflow.", with_overflow, false, OP_ADD},
    {"llvm.ssub.with.overflow.", with_overflow, true, OP_SUBTRACT},
    {"llvm.usub.with.overflow.", with_overflow, false, OP_SUBTRACT},
    {"llvm.smul.with.overflow.", with_overflow, true, OP_MULTIPLY},
    {"llvm.umul.with.overflow.", with_overflow, false, OP_MULTIPLY},
    {"llvm.sadd.sat.", saturated, true, OP_ADD},
    {"llvm.uadd.sat.", saturated, false, OP_ADD},
    {"llvm.ssub.sat.", saturated, true, OP_SUBTRACT},
    {"llvm.usub.sat.", saturated, false, OP_SUBTRACT},
    {"llvm.ctpop.", count_ones, false, OP_CONSTANT},
    {"llvm.ctlz.", count_zeros, false, OP_SHIFT_LEFT},
    {"llvm.cttz.", count_zeros, false, OP_SHIFT_RIGHT},
    {"llvm.bswap.", reverse_bytes, false, OP_CONSTANT},
    {"llvm.bitreverse.", reverse_bits, false, OP_CONSTANT},
    {SUBSCRIPT_MARKER, bounded, false, OP_SUBSCRIPT},
};

bool is_annotation(LLVMValueRef instruction) {
  static const char *const prefixes[] = {
      "llvm.dbg.",      "llvm.lifetime.",  "llvm.assume",        "llvm.experimental.noalias.",
      "llvm.prefetch.", "llvm.stacksave.", "llvm.stackrestore.", "llvm.var.annotation."};
  for (size_t index = 0; index < COUNT_OF(prefixes); index++)
    if (is_call_to(instruction, prefixes[index]))
      return true;
  return false;
}

NodeId compute_intrinsic(Lowering *lowering, LLVMValueRef call) {
  size_t row = 0;
  while (!is_call_to(call, intrinsics[row].prefix))
    if (++row == COUNT_OF(intrinsics))
      refuse_value(lowering, call);
  NodeId operands[3] = {0};
  for (unsigned index = 0; index < LLVMGetNumArgOperands(call); index++)
    operands[index] = integer_operand(lowering, call, index);
  uint64_t flag_offset = 0;
  if (!type_is_integer(LLVMTypeOf(call)))
    member_type(lowering->unit, LLVMTypeOf(call), 1, &flag_offset);
  return intrinsics[row].build(&(Call){.builder = lowering->builder,
                                       .left = operands[0],
                                       .right = operands[1],
                                       .third = operands[2],
                                       .width = node_width(lowering->builder->graph, operands[0]),
                                       .result_width = type_width(lowering->unit, LLVMTypeOf(call)),
                                       .flag_position = 8 * (uint32_t)flag_offset,
                                       .opcode = intrinsics[row].opcode,
                                       .is_signed = intrinsics[row].is_signed});
}
