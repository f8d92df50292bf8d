// Holds the cost model to what the built-in libraries measure and to the rules that it promises.
#include "ir/builder.h"
#include "rtl/netlist_cost.h"

enum { CLOCK = 10000, WORD = 32 };

typedef struct {
  Arena *arena;
  const Library *library;
  Picoseconds budget;
  Netlist *netlist;
  Builder builder;
} Bench;

static Bench open_bench(Arena *arena, const char *target) {
  const Library *library = library_load(arena, target, NULL);
  Netlist *netlist = netlist_create("bench");
  return (Bench){arena, library, library_logic_budget(library, CLOCK), netlist,
                 (Builder){netlist->logic, ENTRY_BLOCK, NOWHERE}};
}

static NodeId input(Bench *bench, uint32_t width) {
  return netlist_add_signal(bench->netlist, width,
                            (Signal){.kind = SIGNAL_INPUT, .is_port = true, .name = "in"});
}

static NodeId assigned(Bench *bench, Signal signal, NodeId value) {
  NodeId node = netlist_add_signal(bench->netlist, node_width(bench->builder.graph, value), signal);
  netlist_assign(bench->netlist, node, build_bit(&bench->builder, true), value);
  return node;
}

static NodeId delayed(Bench *bench, NodeId value, uint32_t cycles) {
  for (uint32_t cycle = 0; cycle < cycles; cycle++)
    value = assigned(bench, (Signal){.kind = SIGNAL_REGISTER, .name = "held"}, value);
  return value;
}

// The cost of the netlist that gives this value. The bench starts again after it.
static NetlistCost cost_of(Bench *bench, NodeId value) {
  assigned(bench, (Signal){.kind = SIGNAL_WIRE, .is_port = true, .name = "out"}, value);
  NetlistCost cost = netlist_cost(bench->netlist, bench->library, bench->budget);
  netlist_destroy(bench->netlist);
  bench->netlist = netlist_create("bench");
  bench->builder.graph = bench->netlist->logic;
  return cost;
}

static Cost alone(const Bench *bench, Opcode opcode, uint32_t width, uint32_t left,
                  uint32_t right) {
  return operator_cost(bench->library, (Operator){opcode, width, left, right, false},
                       bench->budget);
}

static NodeId apply(Bench *bench, Opcode opcode, NodeId left) {
  NodeId right = input(bench, node_width(bench->builder.graph, left));
  return build_binary(&bench->builder, opcode, left, right);
}

static void test_budget(const Bench *bench) {
  ASSERT(bench->budget == 6697);
  for (Picoseconds budget = 1; budget < CLOCK; budget++) {
    Picoseconds clock = library_clock_for_budget(bench->library, budget);
    ASSERT(library_logic_budget(bench->library, clock) >= budget);
    ASSERT(library_logic_budget(bench->library, clock - 1) < budget);
  }
}

static void test_every_width(const Bench *bench) {
  for (uint32_t width = 1; width <= MAXIMUM_WIDTH; width++) {
    for (Opcode opcode = OP_NOT; opcode <= OP_SIGNED_LESS_EQUAL; opcode++) {
      Cost cost = alone(bench, opcode, width, width, width);
      ASSERT(library_weigh(bench->library, cost.area) > 0 && cost.occupancy > 0);
      ASSERT(cost.input_delay + cost.output_delay > 0);
    }
    ASSERT(width < 2 || alone(bench, OP_ADD, width, width, width).area.lut > width - 0.01);
  }
}

static void test_multiplier_tiles(const Bench *bench) {
  static const struct {
    Opcode opcode;
    uint32_t width, left, right, blocks;
  } cases[] = {
      {OP_MULTIPLY, 8, 8, 8, 0},           {OP_MULTIPLY, 16, 8, 8, 1},
      {OP_SIGNED_MULTIPLY, 43, 18, 25, 1}, {OP_MULTIPLY, 41, 24, 17, 1},
      {OP_MULTIPLY, 42, 25, 17, 2},        {OP_SIGNED_MULTIPLY, 38, 19, 19, 2},
      {OP_MULTIPLY, 32, 32, 16, 2},        {OP_MULTIPLY, 32, 32, 32, 3},
      {OP_SIGNED_MULTIPLY, 64, 32, 32, 4}, {OP_MULTIPLY, 64, 64, 64, 10},
  };
  for (uint32_t at = 0; at < COUNT_OF(cases); at++)
    ASSERT(
        alone(bench, cases[at].opcode, cases[at].width, cases[at].left, cases[at].right).area.dsp ==
        cases[at].blocks);
}

static void test_memories(const Bench *bench) {
  const Library *library = bench->library;
  ASSERT(ram_cost(library, (RamShape){RAM_BLOCK, 32, 512, 1, 1, .shared_ports = 0}).area.bram == 1);
  ASSERT(ram_cost(library, (RamShape){RAM_BLOCK, 32, 512, 0, 0, .shared_ports = 2}).area.bram == 2);
  ASSERT(ram_cost(library, (RamShape){RAM_BLOCK, 32, 4096, 1, 1, .shared_ports = 0}).area.bram ==
         8);
  Cost table = ram_cost(library, (RamShape){RAM_DISTRIBUTED, 8, 64, 1, 0, .shared_ports = 0});
  ASSERT(table.area.lut == 8 && table.latency == 0);
  ASSERT(ram_cost(library, (RamShape){.style = RAM_EXTERNAL}).output_delay == 2454 - 303);
}

static void test_divider_plans(const Bench *bench) {
  for (uint32_t width = 1; width <= 2 * WORD; width++) {
    Operator shape = {OP_LONG_DIVIDE, width + WORD, width, WORD, false};
    for (uint32_t is_pipelined = 0; is_pipelined < 2; is_pipelined++) {
      DividerPlan plan = divider_plan(bench->library, shape, bench->budget, is_pipelined);
      ASSERT(plan.cost.latency == width / plan.bits_per_cycle + 1); // as in the templates
      ASSERT(is_pipelined || plan.cost.occupancy >= plan.cost.latency);
      ASSERT(plan.cost.output_delay <= bench->budget);
    }
  }
}

static void test_packing(Bench *bench) {
  NodeId parity = input(bench, WORD);
  for (uint32_t inputs = 1; inputs < 6; inputs++)
    parity = apply(bench, OP_XOR, parity);
  NetlistCost cone = cost_of(bench, parity);
  ASSERT(cone.area.lut == WORD);
  ASSERT(cone.longest_path == logic_cost(bench->library, 6, 1).input_delay);

  NetlistCost mask =
      cost_of(bench, build_immediate(&bench->builder, OP_AND, input(bench, WORD), 0x55));
  ASSERT(mask.area.lut == 0 && mask.longest_path == 0);

  Picoseconds add = alone(bench, OP_ADD, WORD, WORD, WORD).input_delay;
  Picoseconds less = alone(bench, OP_LESS, 1, WORD, WORD).input_delay;
  NetlistCost chain =
      cost_of(bench, apply(bench, OP_LESS, apply(bench, OP_ADD, input(bench, WORD))));
  ASSERT(chain.longest_path > add && chain.longest_path < add + less);

  // The top bit of a sum is its last, so nothing overlaps it.
  NodeId sign = build_sign_bit(&bench->builder, apply(bench, OP_ADD, input(bench, WORD)));
  NodeId after = apply(bench, OP_ADD, build_resize(&bench->builder, sign, WORD, true));
  ASSERT(cost_of(bench, after).longest_path == 2 * add);
}

static NodeId product(Bench *bench, uint32_t cycles_before) {
  NodeId left = delayed(bench, input(bench, 16), cycles_before);
  NodeId right = delayed(bench, input(bench, 16), cycles_before);
  return build_multiply(&bench->builder, WORD, left, right, true);
}

static void test_registers(Bench *bench) {
  ASSERT(cost_of(bench, delayed(bench, input(bench, WORD), 2)).area.ff == 2 * WORD);
  Area shifter = cost_of(bench, delayed(bench, input(bench, WORD), 5)).area;
  ASSERT(shifter.ff == 0 && shifter.lut == WORD);

  NodeId wide = delayed(bench, build_resize(&bench->builder, input(bench, 8), WORD, false), 1);
  ASSERT(cost_of(bench, build_slice(&bench->builder, wide, 4, 16)).area.ff == 4);

  Area block = cost_of(bench, apply(bench, OP_ADD, product(bench, 1))).area;
  ASSERT(block.dsp == 1 && block.ff == 0 && block.lut == 0);
  NetlistCost held = cost_of(bench, delayed(bench, product(bench, 0), 1));
  ASSERT(held.area.dsp == 1 && held.area.ff == 0);

  delayed(bench, product(bench, 0), 1); // which nothing reads
  ASSERT(library_weigh(bench->library, cost_of(bench, input(bench, 1)).area) == 0);
}

static void test_textbook(const Bench *bench) {
  for (Opcode opcode = OP_COPY; opcode <= OP_SIGNED_LESS_EQUAL; opcode++) {
    Operator shape = {opcode, WORD, WORD, WORD, false};
    bool is_slow = opcode_is_multiply(opcode) || opcode_is_divide(opcode);
    Cost cost = operator_cost(bench->library, shape, bench->budget);
    ASSERT(operator_class(bench->library, shape) == (is_slow ? UNIT_MUL : UNIT_ALU));
    ASSERT(cost.latency == is_slow && cost.occupancy == 1U + is_slow);
    ASSERT(cost.input_delay == bench->budget);
  }
  ASSERT(multiplexer_cost(bench->library, 8, WORD).input_delay == 0);
  ASSERT(!bench->library->has_distributed_ram && !bench->library->device.name);
}

// Yosys 0.23 takes 2,285 ps for this, and 1,555 without the constant bit.
static void test_comparison_above_a_constant_bit(Bench *bench) {
  NodeId half = input(bench, 27);
  NodeId doubled = build_concat(&bench->builder, half, build_bit(&bench->builder, false));
  Picoseconds path = cost_of(bench, apply(bench, OP_LESS, doubled)).longest_path;
  ASSERT(path > 2100 && path < 2400);
}

int main(void) {
  Arena *arena = arena_create();
  Bench xc7 = open_bench(arena, "xc7"), textbook = open_bench(arena, "textbook");
  test_budget(&xc7);
  test_every_width(&xc7);
  test_multiplier_tiles(&xc7);
  test_memories(&xc7);
  test_divider_plans(&xc7);
  test_divider_plans(&textbook);
  test_packing(&xc7);
  test_comparison_above_a_constant_bit(&xc7);
  test_registers(&xc7);
  test_textbook(&textbook);
  netlist_destroy(xc7.netlist);
  netlist_destroy(textbook.netlist);
  arena_destroy(arena);
  return 0;
}
