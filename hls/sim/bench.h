// The plan of a Verilog testbench: which model stands for each argument, and how calls follow one
// another. The testbench and its vectors are both written from it.
#pragma once

#include "ir/outer_ports.h"
#include "sim/recording.h"

// The name that the vector file gives to the result.
#define RESULT_NAME "ap_return"

// An argument or the result.
typedef struct {
  const Argument *argument;
  OuterPortVector ports;
  uint32_t index; // among the values of a call
  uint64_t depth; // the most elements in any call
  bool is_result;
  bool has_source; // its inputs go word by word through a handshake
  bool has_sink;   // its outputs are compared in order as they come, not after the call
  bool is_sampled; // an output with no valid signal, which says nothing unless the C writes it
  // Verilog for one value of the vectors: what holds it after a call, and what `set` and `use` do.
  const char *held;
  StringVector set, use;
} Model;

typedef struct {
  Arena *arena;
  const Interface *interface;
  const Recording *recording;
  VECTOR(Model) models;
  MasterVector masters;
  bool has_slaves;
  bool overlaps;               // the next call starts after ap_ready
  bool is_free;                // the design starts its own calls
  bool has_probes;             // the C asks a stream whether it is empty or full
  bool sees_inside;            // the top module's own wires can be watched
  const char *watch;           // Verilog that looks for a deadlock, or NULL
  uint32_t width, name_length; // that a reader of the vectors needs
} Bench;

// Fails where calls cannot be replayed soundly.
Bench bench_plan(Arena *arena, const Interface *interface, const Recording *recording,
                 bool sees_inside);
// Whether any port can keep the design waiting.
bool interface_can_stall(const Interface *interface);
// The cycles that the model of a memory takes to answer a master.
uint32_t master_latency(const Master *master);
// The low bits of a member that the ports carry; a side channel may be narrower than its type.
uint32_t carried_width(OuterPortVector ports, const Member *member);
// Whether a probed input begins a call with a word that the call before has seen and left.
bool begins_with_left_word(const Bench *bench, const Model *model, uint32_t call);
