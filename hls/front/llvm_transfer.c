#include "front/llvm_transfer.h"

#include "front/llvm_access.h"
#include "front/llvm_pointers.h"
#include "front/llvm_values.h"
#include "support/number.h"

typedef struct {
  Pointer destination, source;
  NodeId fill;   // a chunk of a memset's bytes; NO_NODE for a copy
  int64_t chunk; // the bytes moved at a time
  NodeId chunks;
  NodeId is_backward;
} Transfer;

static Pointer advance(Builder *builder, Pointer pointer, NodeId chunks, int64_t chunk) {
  Offsets own = pointer.targets.offsets;
  Offsets offsets = offsets_make(common_unit(own.stride, chunk), own.residue);
  NodeId count = pointer_count_in(builder, pointer, offsets);
  pointer.count = add_nodes(builder, count, scale_node(builder, chunks, chunk / offsets.stride));
  pointer.targets.offsets = offsets;
  return pointer;
}

static void move_chunk(Lowering *lowering, const Transfer *transfer, Pointer to, Pointer from) {
  store_bytes(lowering, to,
              transfer->fill ? transfer->fill
                             : load_bytes(lowering, from, (uint32_t)transfer->chunk));
}

static NodeVector one_node(const Lowering *lowering, NodeId node) {
  NodeVector nodes = {0};
  PUSH(lowering->unit->scratch, &nodes, node);
  return nodes;
}

static void build_loop(Lowering *lowering, const Transfer *transfer) {
  Builder *builder = lowering->builder;
  BlockId loop = graph_add_block(builder->graph, builder->location);
  BlockId after = graph_add_block(builder->graph, builder->location);
  NodeId step = build_parameter(builder, loop, INDEX_WIDTH);
  NodeId last = build_immediate(builder, OP_ADD, transfer->chunks, -1);
  NodeId is_empty = build_immediate(builder, OP_EQUAL, transfer->chunks, 0);
  build_jump(builder, loop, build_not(builder, is_empty),
             one_node(lowering, build_constant(builder, INDEX_WIDTH, 0)));
  build_jump(builder, after, is_empty, (NodeVector){0});

  builder->block = loop;
  NodeId position = step;
  if (!node_is_value(builder->graph, transfer->is_backward, 0))
    position = build_select(builder, transfer->is_backward,
                            build_binary(builder, OP_SUBTRACT, last, step), step);
  Pointer from = transfer->fill ? transfer->source
                                : advance(builder, transfer->source, position, transfer->chunk);
  move_chunk(lowering, transfer, advance(builder, transfer->destination, position, transfer->chunk),
             from);
  NodeId is_last = build_binary(builder, OP_EQUAL, step, last);
  NodeId next = build_immediate(builder, OP_ADD, step, 1);
  build_jump(builder, loop, build_not(builder, is_last), one_node(lowering, next));
  build_jump(builder, after, is_last, (NodeVector){0});
  builder->block = after;
}

static NodeId repeat_byte(Builder *builder, NodeId byte, int64_t count) {
  NodeId bytes = byte;
  while (--count)
    bytes = build_concat(builder, byte, bytes);
  return bytes;
}

static bool may_overlap(Pointer left, Pointer right) {
  IndexVector objects = real_objects(left.targets);
  FOR_EACH (object, objects)
    if (targets_include(right.targets, *object))
      return true;
  return false;
}

void lower_transfer(Lowering *lowering, LLVMValueRef call) {
  Builder *builder = lowering->builder;
  Transfer transfer = {.destination =
                           pointer_of(lowering, LLVMGetOperand(call, TRANSFER_DESTINATION)),
                       .is_backward = build_bit(builder, false)};
  IndexVector objects = writable_objects(lowering, transfer.destination);
  FOR_EACH (object, objects)
    transfer.chunk = MAX(transfer.chunk, lowering->layouts[*object].word_size);
  if (!transfer.chunk)
    return;
  LinearSum length =
      length_sum(lowering->unit, LLVMGetOperand(call, TRANSFER_LENGTH), transfer.chunk);
  Offsets lengths = offsets_add((Offsets){0}, &length);
  transfer.chunk = common_unit(transfer.chunk, common_unit(lengths.stride, lengths.residue));
  transfer.chunks = sum_in_units(lowering, &length, transfer.chunk);
  if (LLVMIsAMemSetInst(call))
    transfer.fill =
        repeat_byte(builder, integer_operand(lowering, call, TRANSFER_SOURCE), transfer.chunk);
  else
    transfer.source = pointer_of(lowering, LLVMGetOperand(call, TRANSFER_SOURCE));
  if (LLVMIsAMemMoveInst(call) && may_overlap(transfer.destination, transfer.source))
    transfer.is_backward =
        compare_pointers(builder, LLVMIntUGT, transfer.destination, transfer.source);
  if (node_is_value(builder->graph, transfer.chunks, 1))
    move_chunk(lowering, &transfer, transfer.destination, transfer.source);
  else if (!node_is_value(builder->graph, transfer.chunks, 0))
    build_loop(lowering, &transfer);
}
