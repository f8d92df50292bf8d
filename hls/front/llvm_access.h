// Loads and stores of bytes, as accesses to the words of memories. An access wider than a word is
// split, a narrower store reads the word first, and where a pointer has several objects each gets
// the access under a predicate.
#pragma once

#include "front/llvm_lower.h"

// The object's memory, which is added to the graph when first asked for.
MemoryId memory_of(Lowering *lowering, ObjectId object);
NodeId load_bytes(Lowering *lowering, Pointer pointer, uint32_t size);
void store_bytes(Lowering *lowering, Pointer pointer, NodeId value);
// The objects that a store through the pointer can change.
IndexVector writable_objects(const Lowering *lowering, Pointer pointer);
// Whether a stream has a word or, if it is written, room.
NodeId load_status(Lowering *lowering, Pointer stream);
