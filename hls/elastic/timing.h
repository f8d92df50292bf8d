// How long the components of a circuit take. elastic/order_timing.h has the effects.
#pragma once

#include "elastic/circuit.h"
#include "schedule/allocation.h"

// With a latency, a component's `valid` and data come from registers, and `ready` still passes
// through it unless it `cuts_ready`. Without one, all three pass through. The condition of a steer
// and the index of a merge reach its `valid` and `ready` too, and each input's `valid` reaches the
// `ready` of all inputs. No `valid` depends on a `ready`.
typedef struct {
  uint32_t latency;
  uint32_t interval; // the least cycles between tokens
  bool cuts_ready;
  Picoseconds input_delay;  // from data to a register, or to the output if there is no latency
  Picoseconds output_delay; // from the clock to the data
  Picoseconds valid_delay, ready_delay; // averages, since synthesis packs several parts in a LUT
} ComponentTiming;

// Of any component but an effect. graph_costs_overlap applies between operators.
ComponentTiming component_timing(const Circuit *circuit, const Component *component,
                                 const Allocation *allocation, const Target *target);
// One slot is a register, and a multiplexer unless it cuts forward. More are a RAM in LUTs, or
// registers if those are smaller, and are rounded up to a power of two.
ComponentTiming buffer_timing(Buffering buffering, uint32_t width, const Library *library);

// For the hardware, which must be what was timed.
Cost operator_timing(const Graph *graph, NodeId node, const Allocation *allocation,
                     const Target *target);
uint32_t buffer_capacity(uint32_t slots);
bool buffer_is_in_ram(uint32_t slots, uint32_t width, const Library *library);
// Only a single slot can start with a token. Splits that slot off, and leaves what stands before.
Buffering buffer_take_head(Buffering *buffering);
