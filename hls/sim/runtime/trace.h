// The file through which weft and the natively compiled C talk. weft writes a header and the
// parameters. The program fills in the outcome, and appends for each call and each parameter a
// TraceExtent, its count of elements from before the call, and as many from after it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define TRACE_VARIABLE "WEFT_TRACE" // holds the number of the open file
#define TRACE_IF_SLOW "if it is only slow, `weft sim --max-cycles N` lifts this limit"

enum { TRACE_TEXT_SIZE = 1024, TRACE_MEGABYTES = 256, TRACE_WIDTH = 1024, TRACE_VARIABLES = 256 };

// A number within an element. Bits outside all members are padding.
typedef struct {
  uint16_t low, width;
  bool is_signed, is_float;
  uint16_t drawn_width; // less than `width` where a port has only the low bits
} TraceMember;

// The call uses no element before `used_from`, and none from `used_to` on. A stream's elements are
// the words that the call moves, and the next one if that is on offer and the code may ask.
typedef struct {
  uint64_t count, used_from, used_to;
  uint64_t is_stored; // a whole word, so that there is no padding to write
} TraceExtent;

// The result is the last parameter; its size is zero if it is void.
typedef struct {
  char name[TRACE_TEXT_SIZE];
  uint32_t size;
  uint64_t length; // in elements; zero where only running the C can tell
  uint64_t depth;  // how many elements to draw where there is no length; zero for the default
  bool is_reference, is_written;
  bool is_stream, is_probed;
  bool is_watched;  // each access is traced, to find the elements that a call uses
  bool is_in_order; // only those are recorded, whatever the length
  bool is_number;   // else it is a struct or union
  uint32_t member_count;
  TraceMember members[TRACE_WIDTH];
} TraceParameter;

// A global variable that the design reads, and that a testbench therefore must not set.
typedef struct {
  char name[TRACE_TEXT_SIZE];
  uint64_t size;
  void *address, *expected; // the program's own
  uint32_t changed_before;  // the first call before which the testbench changed it, or zero
} TraceVariable;

// Why the program stopped, or why a random call was dropped.
typedef struct {
  char message[TRACE_TEXT_SIZE]; // empty if there is no fault
  char file[TRACE_TEXT_SIZE];
  uint32_t line;
  void *instruction; // stands for the place until that is worth looking up
} TraceFault;

typedef struct {
  uint32_t parameter_count;
  uint64_t seed;
  uint32_t wanted_calls;
  uint64_t wanted_work; // steps and elements after which a few calls are enough; zero for no limit
  uint64_t step_limit;  // of one call; a step is one basic block
  uint64_t run_limit;   // of the whole program; unless zero, `step_limit` holds between calls too
  bool wants_tame_floats; // such that the order of a sum hardly matters

  uint32_t calls, undefined_calls, endless_calls;
  uint64_t work, most_work; // of all calls, and of the longest
  uint64_t size;            // of their record, in bytes
  bool is_in_call, has_enough_calls, has_shared_inputs;
  TraceFault fault;

  uint32_t variable_count;
  TraceVariable variables[TRACE_VARIABLES];
  TraceParameter parameters[];
} TraceHeader;
