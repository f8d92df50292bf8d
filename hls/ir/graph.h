// The control and data-flow graph, in single-assignment form.
//
// A block is a region: it takes parameters where other IRs have phis, runs its nodes in order,
// effects only where their predicates are set, and then takes the one exit whose predicate is set.
// If-conversion therefore just makes larger blocks, and an innermost loop becomes one block that
// jumps to itself. Calls follow one another for ever, so the entry block's parameters are the
// state that lasts from call to call, and a return hands them their next values.
#pragma once

#include "ir/interface.h"
#include "ir/opcode.h"
#include "support/bits.h"
#include "support/map.h"

typedef uint32_t NodeId; // zero is no node, so a zeroed table maps nothing
typedef uint32_t BlockId;
typedef uint32_t MemoryId;
typedef IndexVector NodeVector;
typedef IndexVector BlockVector;

#define NO_NODE ((NodeId)0)
#define ENTRY_BLOCK ((BlockId)0)
#define NO_BLOCK ((BlockId)UINT32_MAX)

enum { INDEX_WIDTH = 32 }; // of the word indices that front ends give to loads and stores

typedef struct {
  Opcode opcode;
  uint32_t width;     // zero where there is no result
  BlockId block;      // NO_BLOCK for constants, inputs and signals, which hold everywhere
  uint32_t attribute; // as the opcode's row says
  uint32_t operand_count;
  NodeId replacement; // set by graph_replace
  // The builder looks for an equal node among those that have the same newest operand.
  NodeId first_offspring, next_sibling;
  NodeId *operands;
  union {
    const uint64_t *words;             // of a constant
    const struct Subscript *subscript; // of a load or store, once recorded
    const struct Graph *routine;       // of an application
    double traffic; // of an exit: the times that a call takes it; zero where unknown
  };
  const char *name; // of the variable or graph node that it came from, or NULL
  Location location;
} Node;

enum { DEEPEST_NEST = 5 }; // of loops flattened into one

// A call that was inlined. Each has one of these, so addresses tell calls apart.
typedef struct InlinedCall {
  const char *function;
  Location location;                // of the call
  const struct InlinedCall *caller; // NULL in the top function
} InlinedCall;

// What is known of the loop that a block heads. It outlives the code that it was worked out from.
typedef struct {
  uint32_t identity;   // the same in every copy and version of the loop; zero until numbered
  uint64_t trip_count; // runs of the header each time the loop is entered; zero where unknown
  uint64_t trip_bound; // the most that there can be; zero where unknown
  double likely_trips; // an estimate of that; zero where there is none
  const struct Distribution *law; // of the runs of the header before any unrolling, or NULL
  bool is_foreseen;               // `likely_trips` follows from distributions or a profile
  bool holds_rare_arms;           // it was put round a loop to take them out of its pipeline
  uint32_t lanes;  // iterations of the source that each of its own stands for, if it was jammed
  uint32_t copies; // the same, if it was jammed or unrolled
  bool is_interchanged, is_boxed;
  const LoopWishes *wishes;           // or NULL
  double hinted_least, hinted_most;   // trips, by LOOP_TRIPCOUNT, for reports; else zero
  uint32_t depth;                     // in the nest, when subscripts were recorded
  uint32_t levels;                    // loops inside it that were flattened into it since
  uint64_t level_trips[DEEPEST_NEST]; // the trip count that each of those had, innermost first
  const InlinedCall *call;            // that the loop is written in; NULL in the top function
} LoopFacts;

static inline const LoopWishes *loop_wishes(const LoopFacts *facts) {
  static const LoopWishes none = {0};
  return facts->wishes ? facts->wishes : &none;
}

typedef struct {
  NodeVector parameters, nodes, exits;
  const char *name;  // a label in the source, or NULL
  Location location; // for the header of a loop, of its `for`, `while` or `do`
  LoopFacts loop;
} Block;

typedef enum {
  MEMORY_LOCAL,    // holds nothing of value when a call starts
  MEMORY_STATIC,   // starts as `contents` and lasts from call to call
  MEMORY_ARGUMENT, // an array argument, or the one word behind a pointer argument
} MemoryKind;

// What stands behind an argument's memory in place of a RAM. An access of one may have to wait.
typedef enum {
  CHANNEL_NONE,
  CHANNEL_STREAM,   // the word at STREAM_WORD is a queue's, and STREAM_STATUS says if it would wait
  CHANNEL_SEQUENCE, // a queue of the words of an array, which are accessed once each, in order
  CHANNEL_BUS,      // behind an AXI master; in hardware, a load takes the next word requested
  CHANNEL_REQUESTS, // a store asks the same argument's bus for so many words from that index on
} Channel;

// A stream may be a variable too, without limit. A store to its status empties it.
enum { STREAM_WORD, STREAM_STATUS };

// Memories never overlap.
typedef struct {
  const char *name;
  MemoryKind kind;
  uint32_t width;
  uint64_t length;          // in words; zero for an argument of unknown length
  uint32_t argument;        // for MEMORY_ARGUMENT
  const uint64_t *contents; // words_for_width(width) limbs a word; NULL for all zeros
  bool is_read_only;        // no store names it
  bool is_scalar;           // not an array in the source, so reset restores it if it is static
  bool is_volatile;         // the outside watches each access; see memory_allows_rewriting
  Channel channel;
  const ArrayWishes *wishes; // or NULL. If they split an argument, `argument` is its first part
  Location location;
} Memory;

// What the `traffic` of exits is worth; see analysis/traffic.h.
typedef enum {
  TRAFFIC_UNKNOWN,
  TRAFFIC_AS_ODDS, // some exits have it, in proportion to the others of their block
  TRAFFIC_GUESSED, // all have it, but how often some cycle of blocks runs is a guess
  TRAFFIC_KNOWN,   // but for any loop that is not foreseen
} TrafficKind;

// Names, contents, routines and the interface are not the graph's own: they live as long as the
// program.
typedef struct Graph {
  Arena *arena;
  const Interface *interface; // NULL for a netlist's logic
  VECTOR(Node) nodes;
  VECTOR(Block) blocks;
  VECTOR(Memory) memories;
  VECTOR(const struct Graph *) routines;
  bool is_verbatim; // keeps each operation as written: the builder folds only wiring
  Map known_nodes;  // the builder's table of common subexpressions
  TrafficKind traffic;
} Graph;

// A graph with an empty entry block, in an arena of its own.
Graph *graph_create(const Interface *interface, bool is_verbatim);
// One that lasts as long as the arena, and is not to be destroyed.
Graph *graph_create_in(Arena *arena, const Interface *interface, bool is_verbatim);
void graph_destroy(Graph *graph);

BlockId graph_add_block(Graph *graph, Location location);
MemoryId graph_add_memory(Graph *graph, Memory memory);
// Appends a copy of the node, as it is, to the right list of its block. Most code wants a Builder.
NodeId graph_add_node(Graph *graph, const Node *node);

// Adding to the graph moves what these point to; see support/vector.h.
static inline Node *graph_node(const Graph *graph, NodeId id) { return &graph->nodes.items[id]; }
static inline Block *graph_block(const Graph *graph, BlockId id) {
  return &graph->blocks.items[id];
}
static inline Memory *graph_memory(const Graph *graph, MemoryId id) {
  return &graph->memories.items[id];
}

static inline Opcode node_opcode(const Graph *graph, NodeId id) {
  return graph_node(graph, id)->opcode;
}
static inline uint32_t node_width(const Graph *graph, NodeId id) {
  return graph_node(graph, id)->width;
}
static inline OpcodeKind node_kind(const Graph *graph, NodeId id) {
  return opcode_traits[node_opcode(graph, id)].kind;
}
static inline NodeId node_operand(const Graph *graph, NodeId id, uint32_t index) {
  return graph_node(graph, id)->operands[index];
}
static inline bool node_is_constant(const Graph *graph, NodeId id) {
  return node_opcode(graph, id) == OP_CONSTANT;
}
// Whether it holds everywhere, and so belongs to no block.
static inline bool node_is_floating(const Graph *graph, NodeId id) {
  return node_kind(graph, id) == KIND_LEAF && node_opcode(graph, id) != OP_PARAMETER;
}
static inline bool node_is_access(const Graph *graph, NodeId id) {
  return node_opcode(graph, id) == OP_LOAD || node_opcode(graph, id) == OP_STORE;
}

// The attribute of an entry parameter that is a word of a static array: only configuration sets it.
enum { SURVIVES_RESET = 1 };

// Where the operands of effects and exits stand.
enum { PREDICATE = 0, INDEX = 1, STORED_VALUE = 2, OUTPUT_VALUE = 1, FIRST_ARGUMENT = 1 };

Bits constant_bits(const Graph *graph, NodeId id);
// Whether the node is a constant below 2^64, and which.
bool node_as_unsigned(const Graph *graph, NodeId id, uint64_t *value);
bool node_is_value(const Graph *graph, NodeId id, uint64_t value);
bool node_is_all_ones(const Graph *graph, NodeId id);

// Names a node that has no name yet. Constants and inputs stay nameless.
void graph_name_node(Graph *graph, NodeId id, const char *name);

// Makes every use of a node mean another, from the next sweep (ir/sweep.h) on.
void graph_replace(Graph *graph, NodeId old, NodeId replacement);
NodeId graph_resolve(const Graph *graph, NodeId id);

// Gives an exit the value for its target's new last parameter.
void graph_add_argument(Graph *graph, NodeId exit, NodeId value);

// Whether accesses may be removed, merged or moved. If not, each happens once, in the source's
// order.
static inline bool memory_allows_rewriting(const Memory *memory) { return !memory->is_volatile; }
// Whether a load may happen where the source has none: not past the end of what the caller gave.
static inline bool memory_allows_speculation(const Memory *memory) {
  return memory->length && memory_allows_rewriting(memory) && !memory->channel;
}
static inline Channel node_channel(const Graph *graph, NodeId id) {
  return node_is_access(graph, id) ? graph_memory(graph, graph_node(graph, id)->attribute)->channel
                                   : CHANNEL_NONE;
}
static inline bool node_is_on_queue(const Graph *graph, NodeId id) {
  return node_channel(graph, id) == CHANNEL_STREAM || node_channel(graph, id) == CHANNEL_SEQUENCE;
}
// Whether it reads a stream's status, which never waits.
static inline bool node_is_probe(const Graph *graph, NodeId id) {
  return node_channel(graph, id) == CHANNEL_STREAM &&
         node_is_value(graph, node_operand(graph, id, INDEX), STREAM_STATUS);
}
// Whether it is an access of a memory that allows no rewriting, or an output that stands for one.
bool node_is_volatile(const Graph *graph, NodeId id);
Bits memory_initial_word(const Memory *memory, uint64_t index);
// The cycles that a read of a RAM takes, unless it is in LUTs.
uint32_t memory_read_latency(const Graph *graph, MemoryId id);
