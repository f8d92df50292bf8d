#include "front/llvm_access.h"

#include "front/llvm_contents.h"
#include "front/llvm_pointers.h"
#include "front/llvm_values.h"
#include "ir/compose.h"
#include "support/number.h"

// A run of bytes within one word.
typedef struct {
  NodeId index;
  NodeId shift; // in bits
  uint32_t size;
  NodeId lane; // the shift in units of `size`, where a word has so many that a shifter is too large
} Piece;

typedef VECTOR(Piece) PieceVector;

// One of the objects of an access.
typedef struct {
  const Layout *layout;
  MemoryId memory;
  NodeId predicate;
  PieceVector pieces; // from the lowest byte up
} Target;

MemoryId memory_of(Lowering *lowering, ObjectId object) {
  if (!lowering->memories[object]) {
    Memory memory = lowering->layouts[object].memory;
    if (memory.kind == MEMORY_STATIC)
      memory.contents = initial_contents(lowering, object);
    lowering->memories[object] = graph_add_memory(lowering->builder->graph, memory) + 1;
  }
  return lowering->memories[object] - 1;
}

// For a pointer whose place within a word never changes.
static PieceVector fixed_pieces(Lowering *lowering, Pointer pointer, uint32_t word_size,
                                uint32_t size) {
  Builder *builder = lowering->builder;
  Offsets words = offsets_make(word_size, pointer.targets.offsets.residue);
  uint32_t lane = (uint32_t)words.residue;
  PieceVector pieces = {0};
  for (; size; lane = 0) {
    Piece piece = {.index = pointer_count_in(builder, pointer, words),
                   .size = MIN(size, word_size - lane)};
    piece.shift = build_constant(builder, INDEX_WIDTH, UINT64_C(8) * lane);
    PUSH(lowering->unit->scratch, &pieces, piece);
    pointer.targets.offsets.residue += word_size;
    size -= piece.size;
  }
  return pieces;
}

enum { MOST_SHIFTED_LANES = 8 };

// For any other pointer: pieces so small that none can straddle two words.
static PieceVector moving_pieces(Lowering *lowering, Pointer pointer, const Layout *layout,
                                 uint32_t size) {
  uint32_t word_size = layout->word_size;
  Builder *builder = lowering->builder;
  Offsets offsets = pointer.targets.offsets;
  int64_t unit =
      common_unit(common_unit(offsets.stride, offsets.residue), common_unit(word_size, size));
  int64_t lanes = word_size / unit;
  PieceVector pieces = {0};
  for (; size; size -= unit) {
    NodeId position = pointer_count_in(builder, pointer, (Offsets){unit, 0}), index, lane;
    if (layout->memory.length == 1) {
      index = build_constant(builder, INDEX_WIDTH, 0);
      lane = build_immediate(builder, OP_AND, position, (int64_t)low_mask(index_width(lanes)));
    } else if (is_power_of_two(lanes)) {
      index = build_immediate(builder, OP_SHIFT_RIGHT, position, trailing_zeros(lanes));
      lane = build_immediate(builder, OP_AND, position, lanes - 1);
    } else {
      index = build_immediate(builder, OP_DIVIDE, position, lanes);
      lane = build_immediate(builder, OP_REMAINDER, position, lanes);
    }
    PUSH(lowering->unit->scratch, &pieces,
         (Piece){index, scale_node(builder, lane, 8 * unit), (uint32_t)unit,
                 lanes > MOST_SHIFTED_LANES ? lane : NO_NODE});
    pointer.targets.offsets.residue += unit;
  }
  return pieces;
}

static Target find_target(Lowering *lowering, Pointer pointer, ObjectId object, uint32_t size) {
  Builder *builder = lowering->builder;
  Target target = {.layout = &lowering->layouts[object], .memory = memory_of(lowering, object)};
  target.predicate = real_objects(pointer.targets).count == 1
                         ? build_bit(builder, true)
                         : build_immediate(builder, OP_EQUAL, pointer.tag, object);
  uint32_t word_size = target.layout->word_size;
  ASSERT(word_size);
  bool is_one_word = target.layout->memory.length == 1;
  if (is_one_word && size == word_size) // no other offset would be valid
    pointer.targets.offsets = (Offsets){0};
  target.pieces = pointer.targets.offsets.stride % word_size
                      ? moving_pieces(lowering, pointer, target.layout, size)
                      : fixed_pieces(lowering, pointer, word_size, size);
  if (is_one_word)
    FOR_EACH (piece, target.pieces)
      piece->index = build_constant(builder, INDEX_WIDTH, 0);
  return target;
}

static NodeId load_word(Builder *builder, const Target *target, NodeId index) {
  const Layout *layout = target->layout;
  NodeId word = build_load(builder, target->memory, target->predicate, index);
  return word ? build_resize(builder, word, 8 * layout->word_size, layout->is_signed)
              : build_constant(builder, 8 * layout->word_size, 0);
}

static NodeId choose_lane(Builder *builder, NodeId word, Piece piece) {
  NodeId lanes[MAXIMUM_WIDTH / 8];
  uint32_t width = 8 * piece.size, count = node_width(builder->graph, word) / width;
  for (uint32_t lane = 0; lane < count; lane++)
    lanes[lane] = build_slice(builder, word, lane * width, width);
  return build_indexed(builder, lanes, count, piece.lane);
}

static NodeId merge_lane(Builder *builder, NodeId word, Piece piece, NodeId value) {
  NodeId merged = NO_NODE;
  uint32_t width = 8 * piece.size, count = node_width(builder->graph, word) / width;
  for (uint32_t lane = 0; lane < count; lane++) {
    NodeId part = build_select(builder, build_immediate(builder, OP_EQUAL, piece.lane, lane), value,
                               build_slice(builder, word, lane * width, width));
    merged = merged ? build_concat(builder, part, merged) : part;
  }
  return merged;
}

static NodeId load_piece(Builder *builder, const Target *target, Piece piece) {
  NodeId word = load_word(builder, target, piece.index);
  uint64_t low;
  if (node_as_unsigned(builder->graph, piece.shift, &low))
    return build_slice(builder, word, (uint32_t)low, 8 * piece.size);
  if (piece.lane)
    return choose_lane(builder, word, piece);
  return build_slice(builder, build_binary(builder, OP_SHIFT_RIGHT, word, piece.shift), 0,
                     8 * piece.size);
}

static NodeId merge_piece(Builder *builder, NodeId word, Piece piece, NodeId value) {
  uint64_t low;
  if (node_as_unsigned(builder->graph, piece.shift, &low))
    return splice_bits(builder, word, (uint32_t)low, value);
  if (piece.lane)
    return merge_lane(builder, word, piece, value);
  uint32_t width = node_width(builder->graph, word);
  NodeId ones =
      build_resize(builder, build_signed_constant(builder, 8 * piece.size, -1), width, false);
  NodeId kept = build_and(
      builder, word, build_not(builder, build_binary(builder, OP_SHIFT_LEFT, ones, piece.shift)));
  value = build_resize(builder, value, width, false);
  return build_or(builder, kept, build_binary(builder, OP_SHIFT_LEFT, value, piece.shift));
}

static void store_piece(Builder *builder, const Target *target, Piece piece, NodeId value) {
  if (piece.size < target->layout->word_size)
    value = merge_piece(builder, load_word(builder, target, piece.index), piece, value);
  build_store(builder, target->memory, target->predicate, piece.index,
              build_resize(builder, value, target->layout->memory.width, false));
}

static IndexVector accessed_objects(const Lowering *lowering, Pointer pointer) {
  IndexVector objects = real_objects(pointer.targets);
  if (!objects.count && targets_include(pointer.targets, WILD_OBJECT))
    fail_at(lowering->builder->location,
            "this pointer was made from an integer, and addresses nothing in the design\n"
            "pass the memory as an array argument");
  return objects;
}

NodeId load_bytes(Lowering *lowering, Pointer pointer, uint32_t size) {
  Builder *builder = lowering->builder;
  IndexVector objects = accessed_objects(lowering, pointer);
  NodeId result = NO_NODE;
  FOR_EACH (object, objects) {
    Target target = find_target(lowering, pointer, *object, size);
    NodeId value = NO_NODE;
    FOR_EACH (piece, target.pieces) {
      NodeId part = load_piece(builder, &target, *piece);
      value = value ? build_concat(builder, part, value) : part;
    }
    result = result ? build_select(builder, target.predicate, value, result) : value;
  }
  return result ? result : build_constant(builder, 8 * size, 0); // C never gets here
}

NodeId load_status(Lowering *lowering, Pointer stream) {
  Builder *builder = lowering->builder;
  IndexVector objects = accessed_objects(lowering, stream);
  NodeId status = build_bit(builder, false);
  FOR_EACH (object, objects) {
    Target target = find_target(lowering, stream, *object, 0);
    NodeId word = build_load(builder, target.memory, target.predicate,
                             build_constant(builder, INDEX_WIDTH, STREAM_STATUS));
    status = build_select(builder, target.predicate, build_slice(builder, word, 0, 1), status);
  }
  return status;
}

IndexVector writable_objects(const Lowering *lowering, Pointer pointer) {
  IndexVector objects = accessed_objects(lowering, pointer), writable = {0};
  FOR_EACH (object, objects)
    if (!lowering->layouts[*object].memory.is_read_only)
      PUSH(lowering->unit->scratch, &writable, *object);
  return writable;
}

void store_bytes(Lowering *lowering, Pointer pointer, NodeId value) {
  Builder *builder = lowering->builder;
  IndexVector objects = writable_objects(lowering, pointer);
  FOR_EACH (object, objects) {
    Target target = find_target(lowering, pointer, *object, node_width(builder->graph, value) / 8);
    uint32_t low = 0;
    FOR_EACH (piece, target.pieces) {
      store_piece(builder, &target, *piece, build_slice(builder, value, low, 8 * piece->size));
      low += 8 * piece->size;
    }
  }
}
