// The user's pragmas, as the front end has read them. They travel with the program as
// `Interface.directives`, which any stage may consult and none may change. No stage records what it
// did about one: report/pragmas.c judges each on the finished design.
#pragma once

#include "support/diagnostic.h"
#include "support/vector.h"

typedef enum {
  DIRECTIVE_UNKNOWN,
  DIRECTIVE_PIPELINE,
  DIRECTIVE_UNROLL,
  DIRECTIVE_LOOP_FLATTEN,
  DIRECTIVE_LOOP_TRIPCOUNT,
  DIRECTIVE_DEPENDENCE,
  DIRECTIVE_INLINE,
  DIRECTIVE_ALLOCATION,
  DIRECTIVE_BIND_OP,
  DIRECTIVE_ARRAY_PARTITION,
  DIRECTIVE_BIND_STORAGE,
  DIRECTIVE_RESOURCE,
  DIRECTIVE_DATAFLOW,
  DIRECTIVE_STREAM,
  DIRECTIVE_INTERFACE,
  DIRECTIVE_DISTRIBUTION,
  DIRECTIVE_KIND_COUNT,
} DirectiveKind;

// front/pragma_syntax.c says which pragma takes which, and with what values.
typedef enum {
  KEY_IGNORED, // any option of Vitis HLS that has no effect here
  KEY_AVERAGE,
  KEY_BRANCH,
  KEY_BUNDLE,
  KEY_CLASS,
  KEY_CORE,
  KEY_DEPENDENT,
  KEY_DEPTH,
  KEY_DIMENSION,
  KEY_DIRECTION,
  KEY_DISTANCE,
  KEY_FACTOR,
  KEY_FULL,
  KEY_IMPLEMENTATION,
  KEY_INSTANCES,
  KEY_INTERVAL,
  KEY_LATENCY,
  KEY_LIMIT,
  KEY_MAXIMUM,
  KEY_MINIMUM,
  KEY_MODE,
  KEY_OFF,
  KEY_OFFSET,
  KEY_OPERATION,
  KEY_PORT,
  KEY_READ_BURST,
  KEY_RECURSIVE,
  KEY_SKIP_EXIT_CHECK,
  KEY_STORAGE_TYPE,
  KEY_TRIPS,
  KEY_TYPE,
  KEY_VARIABLE,
  KEY_WRITE_BURST,
  DIRECTIVE_KEY_COUNT,
} DirectiveKey;

typedef struct {
  bool is_given;    // a flag such as `off=false` is not
  uint32_t number;  // zero if it is not given
  const char *word; // a keyword in lower case, or a name as written; else NULL
} DirectiveValue;

enum { MOST_DIMENSIONS = 8 };

// What `variable=` names.
typedef struct {
  const char *name;
  Location location; // without a column
  bool is_parameter, is_global;
  // Of an array, outermost first. A pointer has one of length zero, before those of its target.
  uint32_t dimension_count;
  uint64_t dimensions[MOST_DIMENSIONS];
  uint64_t element_size; // in bytes; zero if it is unknown
} Declaration;

// What became of a directive. If it is not met, the note says why and what was done instead.
typedef struct {
  bool is_met;
  const char *note;
} DirectiveOutcome;

// A stretch of one file, with both its ends.
typedef struct {
  Location first, last;
} SourceSpan;

typedef struct {
  DirectiveKind kind;
  const char *text; // such as "HLS PIPELINE II=N/2"
  Location location;
  const char *function; // that holds it, or NULL
  Location function_location;
  Location loop;    // as the header's Block.location has it; without a file if no loop holds it
  SourceSpan scope; // that loop, or else the function
  SourceSpan test;  // for DISTRIBUTION: its `if`, `switch` or loop, up to where the body starts
  DirectiveValue values[DIRECTIVE_KEY_COUNT];
  Declaration variable;
  VECTOR(SourceSpan) assignments; // to the variable, for BIND_OP
  DirectiveOutcome outcome;       // has a note if the front end has settled it
  const char *refusal;            // why the front end has set it aside; then no stage may follow it
  const char *remark;             // what part of it the front end has set aside, or NULL
} Directive;

typedef VECTOR(Directive) DirectiveVector;

// What the directives ask of one loop.
typedef struct LoopWishes {
  const Directive *pipeline, *unroll, *flatten, *trip_count;
  const Directive *unrolled_by;       // the PIPELINE of a loop or function around it
  VECTOR(const Directive *) promises; // DEPENDENCE
  const struct LoopWishes *merged;    // of the loops that were fused or flattened with it, in turn
  bool is_fixed;                      // the search neither widens nor fuses it
  bool is_final; // it is laid out as hardware already: its graph is not searched, nor its units
                 // shared
} LoopWishes;

// Goes through those of a kind that are to be followed.
#define FOR_EACH_DIRECTIVE(directive, directives, wanted)                                          \
  FOR_EACH (directive, directives)                                                                 \
    if ((directive)->kind != (wanted) || (directive)->refusal) {                                   \
    } else

static inline bool directive_has(const Directive *directive, DirectiveKey key) {
  return directive->values[key].is_given;
}
static inline uint32_t directive_number(const Directive *directive, DirectiveKey key,
                                        uint32_t otherwise) {
  return directive_has(directive, key) ? directive->values[key].number : otherwise;
}
bool directive_says(const Directive *directive, DirectiveKey key, const char *word);

// Whether both are known and on one line of one file, however they spell its path.
bool locations_share_line(Location left, Location right);
// Whether `variable=` names what has this name and is declared there, as a Memory has them.
bool directive_names(const Directive *directive, const char *name, Location declared);
bool span_contains(SourceSpan span, Location location);

// Whether it is a PIPELINE, UNROLL or the like that is there and not `off`.
static inline bool directive_is_on(const Directive *directive) {
  return directive && !directive_has(directive, KEY_OFF);
}
// The interval that a PIPELINE asks for.
static inline uint32_t directive_interval(const Directive *pipeline) {
  return directive_number(pipeline, KEY_INTERVAL, 1);
}

// Those of one loop that was two. The first governs its body. Either may be NULL.
const LoopWishes *wishes_join(Arena *arena, const LoopWishes *first, const LoopWishes *second);
