// What drives the wires and registers. At most one of a signal's conditions is set at a time, so
// its assignments may stand in any order, and its multiplexer may be an OR of masked values.
#include "rtl/verilog_module.h"

// Tools recurse once for each term of a flat OR, so long ones are nested in groups.
enum { GROUP_SIZE = 32, FEW_CONDITIONS_ON_LINE = 2 };

bool signal_is_clocked(const Signal *signal) {
  return signal->kind == SIGNAL_REGISTER && signal->assignments.count;
}

static void open_groups(Module *module, uint32_t index, uint32_t count) {
  for (uint64_t size = GROUP_SIZE; size < count && index % size == 0; size *= GROUP_SIZE)
    put(module, "(");
}

static void close_groups(Module *module, uint32_t index, uint32_t count) {
  for (uint64_t size = GROUP_SIZE; size < count; size *= GROUP_SIZE)
    if ((index + 1) % size == 0 || index + 1 == count)
      put(module, ")");
}

static void put_masked(Module *module, Assignment assignment) {
  uint32_t width = node_width(module->logic, assignment.value);
  if (width == 1) {
    put_operand(module, assignment.condition);
  } else {
    put(module, "{%u{", width);
    put_value(module, assignment.condition);
    put(module, "}}");
  }
  if (!node_is_all_ones(module->logic, assignment.value)) {
    put(module, " & ");
    put_operand(module, assignment.value);
  }
}

// Where the value was worked out, if it is written out here.
static Location value_location(const Module *module, NodeId value) {
  value = source_of(module, value);
  return module->nets[value].name || node_is_constant(module->logic, value)
             ? NOWHERE
             : graph_node(module->logic, value)->location;
}

// This and the next end a statement that has been put as far as its `=`.
static void print_masked_values(Module *module, const Signal *signal) {
  VECTOR(Assignment) terms = {0};
  FOR_EACH (assignment, signal->assignments)
    if (!node_is_value(module->logic, assignment->value, 0))
      PUSH(module->arena, &terms, *assignment);
  if (!terms.count)
    PUSH(module->arena, &terms, signal->assignments.items[0]);
  end_line(module);
  module->depth += 2;
  for (uint32_t index = 0; index < terms.count; index++) {
    index_line(module, signal->node, terms.items[index].value);
    open_groups(module, index, terms.count);
    put_masked(module, terms.items[index]);
    close_groups(module, index, terms.count);
    put(module, index + 1 < terms.count ? " |" : ";");
    end_line_with(module, NULL, value_location(module, terms.items[index].value));
  }
  module->depth -= 2;
}

static void print_chain(Module *module, const Signal *signal) {
  bool is_listed = signal->assignments.count > FEW_CONDITIONS_ON_LINE;
  uint32_t indent = is_listed ? 2 : 0;
  if (is_listed)
    end_line(module);
  else
    put(module, " ");
  module->depth += indent;
  for (uint32_t index = 0; index + 1 < signal->assignments.count; index++) {
    Assignment assignment = signal->assignments.items[index];
    index_line(module, signal->node, assignment.value);
    put_arm(module, assignment.condition);
    put(module, " ? ");
    put_arm(module, assignment.value);
    put(module, is_listed ? " :" : " : ");
    if (is_listed)
      end_line_with(module, NULL, value_location(module, assignment.value));
  }
  index_line(module, signal->node, LAST(signal->assignments).value);
  put_value(module, LAST(signal->assignments).value);
  put(module, ";");
  end_line_with(module, NULL, value_location(module, LAST(signal->assignments).value));
  module->depth -= indent;
}

void print_assignment(Module *module, const Signal *signal) {
  index_line(module, signal->node, NO_NODE);
  put(module, "assign %s =", module->nets[signal->node].name);
  if (signal->assignments.count > LONGEST_CHAIN) {
    print_masked_values(module, signal);
  } else if (signal->assignments.count) {
    print_chain(module, signal);
  } else {
    put(module, " ");
    put_number(module, signal_initial_value(module, signal), NUMBER_SIGNED);
    print_line(module, ";");
  }
}

Bits signal_initial_value(const Module *module, const Signal *signal) {
  return signal->reset ? constant_bits(module->logic, signal->reset)
                       : bits_from_unsigned(node_width(module->logic, signal->node), 0);
}

typedef struct {
  NodeId target, value;
} Transfer;

typedef struct {
  NodeId condition;
  bool is_late; // a constant that is assigned last becomes the flip-flops' own set or reset
  VECTOR(Transfer) transfers;
} Group;

static void print_transfer(Module *module, Transfer transfer) {
  index_line(module, transfer.target, transfer.value);
  put(module, "%s <= ", module->nets[transfer.target].name);
  put_value(module, transfer.value);
  put(module, ";");
  end_line_with(module, NULL, value_location(module, transfer.value));
}

static void print_group(Module *module, const Group *group) {
  bool is_conditional = !node_is_value(module->logic, group->condition, 1);
  bool is_block = is_conditional && group->transfers.count > 1;
  if (is_conditional) {
    put(module, "if (");
    put_value(module, group->condition);
    put(module, is_block ? ") begin" : ") ");
  }
  if (is_block) {
    end_line(module);
    module->depth++;
  }
  FOR_EACH (transfer, group->transfers)
    print_transfer(module, *transfer);
  if (is_block) {
    module->depth--;
    print_line(module, "end");
  }
}

static void print_wide_register(Module *module, const Signal *signal) {
  uint32_t count = signal->assignments.count;
  put(module, "if (");
  for (uint32_t index = 0; index < count; index++) {
    open_groups(module, index, count);
    put_operand(module, signal->assignments.items[index].condition);
    close_groups(module, index, count);
    put(module, index + 1 < count ? " || " : ")");
  }
  end_line(module);
  module->depth++;
  index_line(module, signal->node, NO_NODE);
  put(module, "%s <=", module->nets[signal->node].name);
  print_masked_values(module, signal);
  module->depth--;
}

static void print_transfers(Module *module, SignalVector registers) {
  VECTOR(Group) groups = {0};
  Map group_number = {0};
  FOR_EACH (signal, registers) {
    if ((*signal)->assignments.count > LONGEST_CHAIN)
      continue;
    FOR_EACH (assignment, (*signal)->assignments) {
      NodeId condition = source_of(module, assignment->condition);
      bool is_late =
          (*signal)->assignments.count > 1 && node_is_constant(module->logic, assignment->value);
      uint32_t *number = map_slot(module->arena, &group_number, pair_key(condition, is_late));
      if (!*number) {
        PUSH(module->arena, &groups, (Group){.condition = condition, .is_late = is_late});
        *number = groups.count;
      }
      PUSH(module->arena, &groups.items[*number - 1].transfers,
           (Transfer){(*signal)->node, assignment->value});
    }
  }
  module->depth++;
  FOR_EACH (group, groups)
    if (!group->is_late)
      print_group(module, group);
  FOR_EACH (group, groups)
    if (group->is_late)
      print_group(module, group);
  FOR_EACH (signal, registers)
    if ((*signal)->assignments.count > LONGEST_CHAIN)
      print_wide_register(module, *signal);
  module->depth--;
}

void put_clock_edge(Module *module) {
  put(module, "always @(posedge ");
  put_value(module, module->netlist->clock);
  put(module, ")");
}

static void print_always(Module *module, SignalVector registers, bool has_reset) {
  if (!registers.count)
    return;
  new_paragraph(module);
  if (registers.items[0]->stays_in_flip_flops) {
    print_line(module, "// Kept out of shift registers, whose enable Yosys 0.23 would drop.");
    put(module, "(* keep *) ");
  }
  put_clock_edge(module);
  print_line(module, " begin");
  if (has_reset) {
    module->depth++;
    put(module, "if (");
    put_value(module, module->netlist->reset);
    print_line(module, ") begin");
    module->depth++;
    FOR_EACH (signal, registers) {
      put(module, "%s <= ", module->nets[(*signal)->node].name);
      put_number(module, signal_initial_value(module, *signal), NUMBER_SIGNED);
      print_line(module, ";");
    }
    module->depth--;
    print_line(module, "end else begin");
  }
  print_transfers(module, registers);
  if (has_reset) {
    print_line(module, "end");
    module->depth--;
  }
  print_line(module, "end");
}

void print_registers(Module *module, SignalVector signals) {
  SignalVector with_reset = {0}, without_reset = {0}, kept = {0};
  FOR_EACH (signal, signals)
    if (signal_is_clocked(*signal))
      PUSH(module->arena,
           (*signal)->reset && !(*signal)->survives_reset ? &with_reset
           : (*signal)->stays_in_flip_flops               ? &kept
                                                          : &without_reset,
           *signal);
  print_always(module, with_reset, true);
  print_always(module, without_reset, false);
  print_always(module, kept, false);
}
