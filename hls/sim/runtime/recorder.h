// The recorder, which is linked with the user's C and sees each call of the top function.
#pragma once

#include "trace.h"

#include <setjmp.h>
#include <stddef.h>

enum { STATUS_FAULT = 100, STATUS_ENDLESS = 101, STATUS_STARVED = 102 };
enum { COPY_MARGIN = 512 << 10 }; // poisoned bytes on each side of a copy

// The private copy of an argument, on which the C runs.
typedef struct {
  uint8_t *given, *bytes;
  size_t size, capacity;
  size_t touched_from, touched_to; // in bytes
  bool is_stored;
} Copy;

typedef struct {
  TraceHeader *header; // shared with weft, and with trials
  int file;
  Copy *copies;
  uint64_t steps, all_steps; // since the last call began or ended, and since the program did
  uint8_t *pending;          // the record of the call, which is written in one piece
  size_t pending_size, pending_capacity;
  bool is_in_call;
  bool is_trial;       // a forked try of a call: it writes nothing, and any fault ends it
  uint8_t stack_paint; // what uninitialised variables hold
  uint64_t digest;     // of all that a trial would have written
  uint64_t trial_work; // what it would have added to the header's
  jmp_buf exit_point;  // where `exit` goes during a call
  int exit_status;
} Recorder;

// Global, since the callbacks of the sanitizers take no context.
extern Recorder weft_recorder;

// weft adds these calls to the top function, and defines weft_invoke beside it. `values` point to
// the arguments, or are the pointers that were passed; the place for the result comes last.
int weft_intercepts(void);
void weft_record(void **values);
void weft_invoke(void **values);

// Shared with the processes that are forked later.
void *weft_map(size_t size, int file);
_Noreturn void weft_fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Turns the instruction of the fault into a file and line.
void weft_locate_fault(void);
