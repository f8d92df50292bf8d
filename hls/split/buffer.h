// An array that its reader takes in no simple order is a RAM of both tasks, with one bank or more.
// A token names the bank that a task may use. It goes to the reader when the writer is done, and
// back when the reader is.
#pragma once

#include "split/splitter.h"

// Three blocks of glue that run by turns.
typedef struct {
  BlockId begin, handover, end;
  NodeId last_write; // the writer's last access, if it lies in the handover's block
  uint32_t banks;
} Buffer;

// With one bank. False where no blocks lie around and between the two tasks' accesses like that.
bool plan_buffer(const Splitter *splitter, NodeVector writers, NodeVector readers, Buffer *buffer);
// Whether the writer may be at work on the array again before the reader is done.
bool buffer_is_reused(const Splitter *splitter, const Buffer *buffer);
// Copies the writer's stores to it, and moves the reader's loads there.
void build_buffer(Splitter *splitter, MemoryId id, const Buffer *buffer, NodeVector writers,
                  NodeVector readers);
