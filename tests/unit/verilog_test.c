// Without arguments, checks the printer's text. With them, writes designs for
// tests/test_verilog.py:
//   random DIRECTORY SEED WIDEST              dut.v, and a bench.v that holds it to `evaluate`
//   block|distributed DIRECTORY WORDS WRITERS dut.v, which is one memory
//   parts DIRECTORY MODULE CHOICES            dut.v, with dividers and a multiplexer
#include "random_logic.h"
#include "rtl/verilog.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

enum { INPUTS = 8, REGISTERS = 6, WIRES = 40, CYCLES = 24, RESET_CYCLE = 15, DEPTH = 3 };

// Names and comments that would do harm if they were printed as they are.
static const char *const awkward_texts[] = {"x",
                                            "x",
                                            "x_1",
                                            "reg",
                                            "logic",
                                            "process",
                                            "bool",
                                            "delete",
                                            "design",
                                            "dut",
                                            "größe",
                                            "9 lives",
                                            "",
                                            "a\nb */ `define",
                                            "unused",
                                            "end\\",
                                            "ap_clk",
                                            "verilator bad",
                                            "synopsys translate_off"};

static const char *awkward_text(Generator *generator) {
  return awkward_texts[random_below(generator, COUNT_OF(awkward_texts))];
}

static NodeId add_signal(Netlist *netlist, Generator *generator, SignalKind kind, uint32_t width,
                         const char *port) {
  Signal signal = {.kind = kind,
                   .part = (Part)random_below(generator, PART_MEMORY + 1),
                   .is_port = port != NULL,
                   .name = port ? port : awkward_text(generator),
                   .comment = random_below(generator, 4) ? NULL : awkward_text(generator),
                   .location = {awkward_text(generator), random_below(generator, 2), 1}};
  NodeId node = netlist_add_signal(netlist, width, signal);
  PUSH(netlist->arena, &generator->pool, node);
  return node;
}

// Exactly one of the conditions is set if `is_total`, else at most one.
static Signal random_assignments(Generator *generator, uint32_t width, bool is_total) {
  static const uint32_t counts[] = {0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 5, 7, 35};
  Builder *builder = &generator->builder;
  uint32_t count = counts[random_below(generator, COUNT_OF(counts))];
  NodeId selector = random_value(generator, index_width(count), 1), rest = build_bit(builder, true);
  Signal signal = {0};
  for (uint32_t i = 0; i < count; i++) {
    NodeId condition =
        is_total && i + 1 == count ? rest : build_immediate(builder, OP_EQUAL, selector, i);
    rest = build_and(builder, rest, build_not(builder, condition));
    NodeId value = random_value(generator, width, count > 3 ? 1 : DEPTH);
    if (!random_below(generator, 4))
      graph_name_node(builder->graph, value, awkward_text(generator));
    PUSH(builder->graph->arena, &signal.assignments, (Assignment){condition, value});
  }
  return signal;
}

static const uint64_t *random_contents(Generator *generator, const Memory *memory) {
  size_t limbs = words_for_width(memory->width);
  uint64_t *words = NEW_ARRAY(generator->builder.graph->arena, uint64_t, memory->length *limbs);
  for (uint64_t index = 0; index < memory->length; index++) {
    random_word(&generator->state, memory->width, words + (index * limbs));
    if (!random_below(generator, 20))
      index += random_below(generator, 60);
  }
  return words;
}

static void add_ram(Netlist *netlist, Generator *generator, RamStyle style, uint32_t writers) {
  static const uint64_t lengths[] = {1, 2, 5, 16, 100, 300};
  Builder *builder = &generator->builder;
  Ram ram = {.style = style,
             .memory = {.name = awkward_text(generator),
                        .width = random_width(generator, MIN(generator->widest, 70)),
                        .length = lengths[random_below(generator, COUNT_OF(lengths))]}};
  if (!writers || random_below(generator, 2))
    ram.memory.contents = random_contents(generator, &ram.memory);
  for (uint32_t i = 0; i < 2; i++) {
    RamPort port = {.address = random_value(generator, index_width(ram.memory.length), 2)};
    if (style == RAM_BLOCK)
      port.enable = random_value(generator, 1, 1);
    if (i < writers) {
      port.write_enable = random_value(generator, 1, 1);
      port.write_data = random_value(generator, ram.memory.width, 2);
    }
    if (i && i < writers)
      port.write_enable =
          build_and(builder, port.write_enable,
                    build_binary(builder, OP_NOT_EQUAL, port.address, ram.ports.items[0].address));
    if (i || random_below(generator, 3))
      port.read_data = add_signal(netlist, generator, SIGNAL_DRIVEN, ram.memory.width, NULL);
    PUSH(netlist->arena, &ram.ports, port);
  }
  PUSH(netlist->arena, &netlist->rams, ram);
}

// Within a cycle, each node depends only on earlier ones.
static void build_design(Netlist *netlist, Generator *generator) {
  static const char *const inputs[INPUTS] = {"a", "b", "c", "d", "e", "template", "f", "x"};
  for (uint32_t i = 0; i < INPUTS; i++)
    add_signal(netlist, generator, SIGNAL_INPUT, random_width(generator, generator->widest),
               inputs[i]);
  NodeId registers[REGISTERS];
  for (uint32_t i = 0; i < REGISTERS; i++)
    registers[i] =
        add_signal(netlist, generator, SIGNAL_REGISTER, random_width(generator, generator->widest),
                   i % 2 ? text_format(netlist->arena, "r%u", i) : NULL);
  for (uint32_t i = 0; i < WIRES; i++) {
    if (i < 5)
      add_ram(netlist, generator, i < 3 ? RAM_BLOCK : RAM_DISTRIBUTED, i % 3);
    uint32_t width = random_width(generator, generator->widest);
    Signal made = random_assignments(generator, width, true);
    NodeId wire = add_signal(netlist, generator, SIGNAL_WIRE, width,
                             i % 4 ? text_format(netlist->arena, "y%u", i) : NULL);
    netlist_signal(netlist, wire)->assignments = made.assignments;
  }
  for (uint32_t i = 0; i < REGISTERS; i++) {
    uint32_t width = node_width(netlist->logic, registers[i]);
    Signal *signal = netlist_signal(netlist, registers[i]);
    signal->assignments = random_assignments(generator, width, false).assignments;
    if (random_below(generator, 2))
      signal->reset = build_bits(&generator->builder, random_bits(generator, width));
  }
  for (uint32_t i = 0; i < 5; i++)
    PUSH(netlist->arena, &netlist->notes, awkward_text(generator));
}

// The netlist's meaning, cycle by cycle.
typedef struct {
  const Netlist *netlist;
  Bits *values;
  Bits **words; // of each RAM, at every address
} Model;

static Model start_model(const Netlist *netlist) {
  Model model = {netlist, NEW_ARRAY(netlist->arena, Bits, netlist->logic->nodes.count),
                 NEW_ARRAY(netlist->arena, Bits *, netlist->rams.count)};
  FOR_EACH (signal, netlist->signals)
    model.values[signal->node] = signal->reset
                                     ? constant_bits(netlist->logic, signal->reset)
                                     : (Bits){.width = node_width(netlist->logic, signal->node)};
  for (uint32_t i = 0; i < netlist->rams.count; i++) {
    const Memory *memory = &netlist->rams.items[i].memory;
    model.words[i] = NEW_ARRAY(netlist->arena, Bits, 2 * memory->length);
    for (uint64_t index = 0; index < 2 * memory->length; index++)
      model.words[i][index] = index < memory->length ? memory_initial_word(memory, index)
                                                     : (Bits){.width = memory->width};
  }
  return model;
}

static bool is_set(const Model *model, NodeId node) {
  return !node || !bits_is_zero(model->values[node]);
}

static Bits signal_value(const Model *model, const Signal *signal) {
  FOR_EACH (assignment, signal->assignments)
    if (is_set(model, assignment->condition))
      return model->values[assignment->value];
  for (uint32_t i = 0; i < model->netlist->rams.count; i++) {
    FOR_EACH (port, model->netlist->rams.items[i].ports)
      if (port->read_data == signal->node && is_set(model, port->enable))
        return model->words[i][model->values[port->address].words[0]];
  }
  return model->values[signal->node];
}

static bool is_clocked(const Netlist *netlist, const Signal *signal) {
  FOR_EACH (ram, netlist->rams) {
    FOR_EACH (port, ram->ports)
      if (port->read_data == signal->node)
        return ram->style == RAM_BLOCK;
  }
  return signal->kind == SIGNAL_REGISTER;
}

static void settle(Model *model) {
  const Netlist *netlist = model->netlist;
  for (NodeId id = 1; id < netlist->logic->nodes.count; id++)
    if (node_opcode(netlist->logic, id) != OP_SIGNAL)
      model->values[id] = node_value(netlist->logic, id, model->values);
    else if (!is_clocked(netlist, netlist_signal(netlist, id)))
      model->values[id] = signal_value(model, netlist_signal(netlist, id));
}

static void tick(Model *model) {
  const Netlist *netlist = model->netlist;
  Bits *next = arena_copy(netlist->arena, model->values, netlist->logic->nodes.count, sizeof(Bits));
  FOR_EACH (signal, netlist->signals)
    next[signal->node] = signal->reset && is_set(model, netlist->reset)
                             ? model->values[signal->reset]
                             : signal_value(model, signal);
  for (uint32_t i = 0; i < netlist->rams.count; i++) {
    FOR_EACH (port, netlist->rams.items[i].ports)
      if (port->write_data && is_set(model, port->enable) && is_set(model, port->write_enable))
        model->words[i][model->values[port->address].words[0]] = model->values[port->write_data];
  }
  model->values = next;
}

static void print_cycle(FILE *stream, const Model *model, uint32_t cycle, bool wants_inputs) {
  FOR_EACH (signal, model->netlist->signals) {
    Bits value = model->values[signal->node];
    if (!signal->is_port || (signal->kind == SIGNAL_INPUT) != wants_inputs)
      continue;
    const char *digits = bits_to_text(model->netlist->arena, value, 16);
    if (wants_inputs)
      fprintf(stream, "%s = %u'h%s;\n", signal->name, value.width, digits);
    else
      fprintf(stream, "if (%s !== %u'h%s) $display(\"FAIL %s in cycle %u: %%h, not %s\", %s);\n",
              signal->name, value.width, digits, signal->name, cycle, digits, signal->name);
  }
}

static void print_bench(FILE *stream, const Netlist *netlist, Generator *generator) {
  fputs("module bench;\n", stream);
  FOR_EACH (signal, netlist->signals)
    if (signal->is_port)
      fprintf(stream, "%s [%u:0] %s;\n", signal->kind == SIGNAL_INPUT ? "reg" : "wire",
              node_width(netlist->logic, signal->node) - 1, signal->name);
  fputs("dut under_test(ap_clk", stream);
  FOR_EACH (signal, netlist->signals)
    if (signal->is_port && signal->node != netlist->clock)
      fprintf(stream, ", %s", signal->name);
  fputs(");\ninitial begin\n", stream);
  Model model = start_model(netlist);
  for (uint32_t cycle = 0; cycle < CYCLES; cycle++) {
    FOR_EACH (signal, netlist->signals)
      if (signal->kind == SIGNAL_INPUT && signal->node != netlist->clock)
        model.values[signal->node] = random_bits(generator, model.values[signal->node].width);
    model.values[netlist->reset] = bits_from_unsigned(1, cycle == RESET_CYCLE);
    settle(&model);
    print_cycle(stream, &model, cycle, true);
    fputs("#1;\n", stream);
    print_cycle(stream, &model, cycle, false);
    fputs("ap_clk = 1;\n#1;\n", stream);
    tick(&model);
  }
  fputs("$display(\"done\");\n$finish;\nend\nendmodule\n", stream);
}

static FILE *open_output(const Netlist *netlist, const char *directory, const char *name) {
  FILE *stream = fopen(text_format(netlist->arena, "%s/%s", directory, name), "w");
  ASSERT(stream);
  return stream;
}

static void write_design(const char *directory, const Netlist *netlist) {
  FILE *stream = open_output(netlist, directory, "dut.v");
  verilog_print_file(stream, NULL, netlist, NULL);
  fclose(stream);
}

static void write_random_design(const char *directory, uint64_t seed, uint32_t widest) {
  Netlist *netlist = netlist_create("dut");
  Generator generator = {.builder = {netlist->logic, ENTRY_BLOCK, NOWHERE},
                         .state = seed,
                         .widest = widest,
                         .is_raw = seed % 2};
  build_design(netlist, &generator);
  write_design(directory, netlist);
  FILE *stream = open_output(netlist, directory, "bench.v");
  print_bench(stream, netlist, &generator);
  fclose(stream);
  netlist_destroy(netlist);
}

static NodeId add_input(Netlist *netlist, uint32_t width, const char *name) {
  return netlist_add_signal(netlist, width,
                            (Signal){.kind = SIGNAL_INPUT, .is_port = true, .name = name});
}

static void add_output(Netlist *netlist, const char *name, NodeId value) {
  Builder builder = {netlist->logic, ENTRY_BLOCK, NOWHERE};
  NodeId port = netlist_add_signal(netlist, node_width(netlist->logic, value),
                                   (Signal){.kind = SIGNAL_WIRE, .is_port = true, .name = name});
  netlist_assign(netlist, port, build_bit(&builder, true), value);
}

// One memory of 32-bit words with its pins on ports, to show what synthesis makes of it.
static void write_memory_design(const char *directory, RamStyle style, uint64_t length,
                                uint32_t writers) {
  Netlist *netlist = netlist_create("dut");
  Arena *arena = netlist->arena;
  Generator generator = {.builder = {netlist->logic, ENTRY_BLOCK, NOWHERE}};
  Ram ram = {.style = style, .memory = {.name = "words", .width = 32, .length = length}};
  if (!writers)
    ram.memory.contents = random_contents(&generator, &ram.memory);
  for (uint32_t i = 0; i < 2; i++) {
    RamPort port = {.address =
                        add_input(netlist, index_width(length), text_format(arena, "a%u", i))};
    if (style == RAM_BLOCK)
      port.enable = add_input(netlist, 1, text_format(arena, "ce%u", i));
    if (i < writers) {
      port.write_enable = add_input(netlist, 1, text_format(arena, "we%u", i));
      port.write_data = add_input(netlist, 32, text_format(arena, "d%u", i));
    }
    port.read_data = netlist_add_signal(
        netlist, 32,
        (Signal){.kind = SIGNAL_DRIVEN, .is_port = true, .name = text_format(arena, "q%u", i)});
    PUSH(arena, &ram.ports, port);
  }
  PUSH(arena, &netlist->rams, ram);
  write_design(directory, netlist);
  netlist_destroy(netlist);
}

static void add_divider(Netlist *netlist, const char *name, NodeId start, NodeId operand) {
  Instance instance = {.template = "divider", .name = name};
  PUSH(netlist->arena, &instance.parameters, (InstanceParameter){"DIVIDEND_WIDTH", 16});
  PUSH(netlist->arena, &instance.parameters, (InstanceParameter){"DIVISOR_WIDTH", 16});
  Signal result = {.kind = SIGNAL_DRIVEN, .part = PART_UNIT, .name = "result"};
  Connection pins[] = {{"ap_clk", netlist->clock, false},
                       {"enable", start, false},
                       {"start", start, false},
                       {"dividend", operand, false},
                       {"divisor", operand, false},
                       {"remainder", netlist_add_signal(netlist, 16, result), true},
                       {"quotient", netlist_add_signal(netlist, 16, result), true}};
  for (size_t i = 0; i < COUNT_OF(pins); i++)
    PUSH(netlist->arena, &instance.connections, pins[i]);
  PUSH(netlist->arena, &netlist->instances, instance);
  add_output(netlist, text_format(netlist->arena, "%s_out", name), LAST(instance.connections).node);
}

static void write_parts_design(const char *directory, const char *module, uint32_t choices) {
  Netlist *netlist = netlist_create(module);
  Builder builder = {netlist->logic, ENTRY_BLOCK, NOWHERE};
  NodeId a = add_input(netlist, 16, "a"), go = add_input(netlist, 1, "go");
  add_divider(netlist, "dividend", go, a);
  add_divider(netlist, "other", go, a);
  NodeId chosen = netlist_add_signal(
      netlist, 1, (Signal){.kind = SIGNAL_REGISTER, .is_port = true, .name = "chosen"});
  for (uint32_t i = 0; i < choices; i++)
    netlist_assign(
        netlist, chosen, build_immediate(&builder, OP_EQUAL, a, i),
        build_sign_bit(&builder, add_input(netlist, 2, text_format(netlist->arena, "x%u", i))));
  write_design(directory, netlist);
  netlist_destroy(netlist);
}

// Destroys the netlist. The caller frees the text.
static char *print_to_text(Netlist *netlist) {
  char *text = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&text, &length);
  verilog_print_file(stream, NULL, netlist, NULL);
  fclose(stream);
  netlist_destroy(netlist);
  return text;
}

static void test_readable_forms(void) {
  Netlist *netlist = netlist_create("forms");
  Builder builder = {netlist->logic, ENTRY_BLOCK, {"source/forms.c", 7, 1}};
  NodeId a = add_input(netlist, 16, "a"), b = add_input(netlist, 16, "b");
  add_output(netlist, "low", build_slice(&builder, add_input(netlist, 8, "c"), 0, 3));
  add_output(netlist, "apart", build_not(&builder, build_binary(&builder, OP_EQUAL, a, b)));
  add_output(netlist, "less", build_immediate(&builder, OP_ADD, a, -5));
  add_output(netlist, "wide", build_multiply(&builder, 32, a, b, true));
  NodeId named = build_binary(&builder, OP_XOR, a, b);
  graph_name_node(netlist->logic, named, "mixed");
  add_output(netlist, "y", build_binary(&builder, OP_SUBTRACT, named, b));
  graph_name_node(netlist->logic, build_binary(&builder, OP_OR, a, b), "dead");
  char *text = print_to_text(netlist);
  ASSERT(strstr(text, "assign low = c[2:0];"));
  ASSERT(strstr(text, "assign apart = a != b;"));
  ASSERT(strstr(text, "assign less = a - 16'd5;"));
  ASSERT(strstr(text, "assign wide = $signed(a) * $signed(b);"));
  ASSERT(strstr(text, "wire [15:0] mixed = a ^ b;  // forms.c:7"));
  ASSERT(strstr(text, "wire unused = &{1'b0, ap_clk, ap_rst, c[7:3]};"));
  ASSERT(!strstr(text, "dead"));
  free(text);
}

// Recursion along this chain would overflow the stack.
static void test_long_chain(void) {
  Netlist *netlist = netlist_create("chain");
  NodeId operands[2] = {add_input(netlist, 32, "a"), add_input(netlist, 32, "b")};
  for (uint32_t i = 0; i < 200000; i++)
    operands[0] = graph_add_node(netlist->logic, &(Node){.opcode = i % 2 ? OP_ADD : OP_XOR,
                                                         .width = 32,
                                                         .operands = operands,
                                                         .operand_count = 2});
  add_output(netlist, "y", operands[0]);
  char *text = print_to_text(netlist);
  uint32_t operators = 0, column = 0;
  for (const char *at = text; *at; at++) {
    operators += *at == '+' || *at == '^';
    column = *at == '\n' ? 0 : column + 1;
    ASSERT(column <= 100);
  }
  ASSERT(operators == 200000);
  free(text);
}

static uint32_t number(const char *text) { return (uint32_t)strtoul(text, NULL, 10); }

int main(int count, char **words) {
  if (count == 5 && !strcmp(words[1], "random")) {
    write_random_design(words[2], number(words[3]), number(words[4]));
  } else if (count == 5 && !strcmp(words[1], "parts")) {
    write_parts_design(words[2], words[3], number(words[4]));
  } else if (count == 5) {
    write_memory_design(words[2], strcmp(words[1], "block") ? RAM_DISTRIBUTED : RAM_BLOCK,
                        number(words[3]), number(words[4]));
  } else {
    test_readable_forms();
    test_long_chain();
  }
  return 0;
}
