#include "elastic/timing.h"

#include "rtl/netlist_cost.h"
#include "support/number.h"
#include "tech/table.h"

static Picoseconds gates(const Library *library, uint32_t count) {
  return (Picoseconds)count * handshake_gate_delay(library);
}

// Of a tree of gates.
static uint32_t depth_for(uint32_t inputs) { return inputs ? bit_length(inputs - 1) : 0; }

// Chooses by an index.
static Cost choice_cost(const Library *library, uint32_t choices, uint32_t width) {
  enum { MOST_IN_LUT = 4 };
  if (choices <= 1 || !width)
    return (Cost){0};
  return choices <= MOST_IN_LUT ? logic_cost(library, choices + index_width(choices), width)
                                : multiplexer_cost(library, choices, width);
}

static Cost cost_in_registers(const Library *library, uint32_t slots, uint32_t width) {
  Cost cost = choice_cost(library, slots, width);
  cost.area = area_add(cost.area, register_area(library, slots * width));
  return cost;
}

static Cost cost_in_ram(const Library *library, uint32_t slots, uint32_t width) {
  return ram_cost(library,
                  (RamShape){RAM_DISTRIBUTED, width, slots, .read_ports = 1, .write_ports = 1});
}

uint32_t buffer_capacity(uint32_t slots) { return slots <= 1 ? 1 : 1U << index_width(slots); }

bool buffer_is_in_ram(uint32_t slots, uint32_t width, const Library *library) {
  return slots > 1 && width && table_exists(library, TABLE_LUT_RAM) &&
         library_weigh(library, cost_in_ram(library, slots, width).area) <
             library_weigh(library, cost_in_registers(library, slots, width).area);
}

Buffering buffer_take_head(Buffering *buffering) {
  Buffering head = {1, buffering->cuts_forward, false, buffering->initial};
  *buffering = (Buffering){buffering->slots - 1, false, buffering->cuts_ready, NO_NODE};
  return head;
}

static ComponentTiming plain_buffer_timing(Buffering buffering, uint32_t width,
                                           const Library *library) {
  uint32_t slots = buffer_capacity(buffering.slots);
  Cost store = buffer_is_in_ram(slots, width, library) ? cost_in_ram(library, slots, width)
                                                       : cost_in_registers(library, slots, width);
  Cost bypass = choice_cost(library, buffering.cuts_forward ? 1 : 2, width);
  Picoseconds gate = gates(library, 1);
  return (ComponentTiming){.latency = buffering.cuts_forward,
                           .interval =
                               slots == 1 && buffering.cuts_forward && buffering.cuts_ready ? 2 : 1,
                           .cuts_ready = buffering.cuts_ready,
                           .input_delay = bypass.input_delay,
                           .output_delay = store.input_delay + bypass.input_delay,
                           .valid_delay = gate,
                           .ready_delay = gate};
}

ComponentTiming buffer_timing(Buffering buffering, uint32_t width, const Library *library) {
  if (!buffering.initial || buffering.slots == 1)
    return plain_buffer_timing(buffering, width, library);
  ComponentTiming head = plain_buffer_timing(buffer_take_head(&buffering), width, library);
  ComponentTiming rest = plain_buffer_timing(buffering, width, library);
  head.cuts_ready = rest.cuts_ready;
  head.input_delay += rest.output_delay;
  return head;
}

Cost operator_timing(const Graph *graph, NodeId node, const Allocation *allocation,
                     const Target *target) {
  if (node_kind(graph, node) == KIND_WIRING)
    return (Cost){.occupancy = 1};
  const Operation *operation = &allocation->of_node[node];
  if (operation->resource == NO_RESOURCE)
    return (Cost){{0}, operation->latency, 1, operation->input_delay, operation->output_delay};
  Operator shape = operator_of(graph, node);
  if (shape.opcode == OP_APPLY)
    return target->routine_units[graph_node(graph, node)->attribute].cost;
  if (shape.opcode == OP_LONG_DIVIDE)
    return divider_plan(target->library, shape, target->budget,
                        allocation->resources.items[operation->resource].is_pipelined)
        .cost;
  Cost cost = allocation->costs.of_node[node];
  cost.occupancy = 1;
  return cost;
}

static uint32_t count_pipes(IndexVector pipes) {
  uint32_t count = 0;
  FOR_EACH (pipe, pipes)
    count += *pipe != NO_PIPE;
  return count;
}

ComponentTiming component_timing(const Circuit *circuit, const Component *component,
                                 const Allocation *allocation, const Target *target) {
  const Library *library = target->library;
  uint32_t inputs = count_pipes(component->inputs);
  uint32_t width =
      component->outputs.count ? circuit_pipe(circuit, component->outputs.items[0])->width : 0;
  ComponentTiming timing = {.interval = 1,
                            .valid_delay = gates(library, depth_for(inputs)),
                            .ready_delay = gates(library, inputs > 1)};
  if (component->kind == COMPONENT_BUFFER)
    return buffer_timing(component->buffering, width, library);
  if (component->kind == COMPONENT_FORK) {
    timing.valid_delay = gates(library, 1);
    timing.ready_delay = gates(library, 1 + depth_for(component->outputs.count));
  } else if (component->kind == COMPONENT_STEER) {
    timing.valid_delay += gates(library, 1);
    timing.ready_delay += gates(library, 2);
  } else if (component->kind == COMPONENT_MERGE) {
    timing.input_delay = choice_cost(library, MAX(inputs - 1, 2U), width).input_delay;
    timing.valid_delay = gates(library, 2 + depth_for(inputs - 1));
  } else if (component->kind == COMPONENT_CONTROL_MERGE) {
    timing.input_delay = timing.valid_delay = timing.ready_delay =
        gates(library, 2 + depth_for(inputs));
  } else if (component->kind == COMPONENT_OPERATOR) {
    Cost cost = operator_timing(circuit->graph, component->node, allocation, target);
    timing.latency = cost.latency;
    timing.interval = MAX(cost.occupancy, 1U);
    timing.input_delay = cost.input_delay;
    timing.output_delay = cost.output_delay;
    timing.ready_delay += gates(library, cost.latency ? 2 : 0);
  }
  return timing;
}
