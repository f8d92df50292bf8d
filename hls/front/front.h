// From the user's files to a graph.
#pragma once

#include "ir/listing.h"

// What a quasi-static schedule takes a count to be: whatever makes the expected time least, the
// largest, or the mean.
typedef enum { ASSUME_BEST, ASSUME_WORST, ASSUME_MEAN } Assumption;

// NULL after the last.
static inline const char *assumption_name(uint32_t index) {
  return (const char *[]){
      [ASSUME_BEST] = "best", [ASSUME_WORST] = "worst", [ASSUME_MEAN] = "mean", NULL}[index];
}

enum { MOST_PROCESSORS = 64 };

// What the user asks of an actor network.
typedef struct {
  uint32_t processors; // zero where not given
  Assumption assumption;
} NetworkWishes;

// What the user asks of a systolic array. The texts are NULL where not given.
typedef struct {
  const char *projection, *basis;
  uint32_t rows, columns; // of cells; both zero where not given, and no columns for a line
} SystolicWishes;

typedef struct {
  StringVector files;
  StringVector compiler_flags; // -I and -D, each with its value in one word
  const char *top;             // NULL for the only candidate
  bool is_verbatim;            // each operator written becomes one node
  bool keeps_graphs;           // likewise, but only in a data-flow graph
  bool keeps_arms;             // LLVM makes no select of a branch
  bool reassociates;           // sums and products of floats may be reordered
  // The operations that copies of a function may add before it is shared; zero for any number.
  uint32_t most_duplication;
  uint32_t stack_depth, heap_size; // in calls and bytes, where no bound is proven
  const char *profile;             // a testbench to measure branches and loops with, or NULL
  const char *schedule;            // of a network, such as "A(2B(2C))", or of recurrences; or NULL
  NetworkWishes network;
  SystolicWishes systolic;
} Source;

typedef enum { LANGUAGE_C, LANGUAGE_DOT } Language;

// A variable that the design reads, and that other files can name.
typedef struct {
  const char *symbol;
  uint64_t size;
  Location location;
} Global;

typedef VECTOR(Global) GlobalVector;

typedef struct {
  Language language;
  Graph *graph;
  StringVector notes; // what the summary should say about how the input was read
  const char *symbol; // of the top function
  GlobalVector globals;
  const struct TaskSystem *tasks;        // to build in place of the graph, which they agree with
  const struct Split *split;             // how C was made into those, or why not
  const struct NetworkReport *network;   // where the input was one
  const struct DynamicReport *dynamic;   // in its place, for dynamic constructs or --processors
  const struct Systolic *systolic;       // under --style systolic
  const struct GeneratedCode *generated; // what runs natively in place of the files, or NULL
} Program;

bool is_c_file(const char *path);
bool is_dot_file(const char *path);
bool is_llvm_file(const char *path);
bool is_sure_file(const char *path);

// Chooses the front end by the files' extension. What outlives the graph goes into the arena.
Program read_program(Arena *arena, const Source *source);
// The same files as their author wrote them, for pictures.
Listing read_listing(Arena *arena, const Source *source);

// Of the pragmas that the front end has set aside, wholly or in part.
void warn_of_directives(const Interface *interface);

// C, LLVM IR, or both.
Program read_c(Arena *arena, const Source *source);
Listing list_c(Arena *arena, const Source *source);
Program read_dot(Arena *arena, const Source *source);
Listing list_dot(Arena *arena, const Source *source);
