// Decides which nodes become named wires and which are written out where they are used.
#include "ir/identifier.h"
#include "rtl/verilog_module.h"
#include "support/number.h"
#include "support/text.h"

// In operators and leaves. The first also bounds how deeply the printing of an expression recurses.
enum { LARGEST_INLINED = 13, LARGEST_REPEATED = 3 };

typedef struct {
  const char *wish; // its own name, or that of a node that it stands for
  uint32_t count, root_count;
  bool needs_name; // a user picks bits from it
  uint32_t size;   // of its text at a use
  bool has_logic;  // in that text
} Usage;

typedef struct {
  Module *module;
  Usage *usage;
  Section section; // of the user whose reads are being counted
} Planner;

const char *module_claim_name(Module *module, const char *wish) {
  const char *stem = identifier_from_text(module->arena, wish), *name = stem;
  if (identifier_class(stem) != NAME_FREE && !string_map_get(&module->names, stem))
    *string_map_slot(module->arena, &module->names, stem) = 1;
  while (string_map_get(&module->names, name))
    name = text_format(module->arena, "%s_%u", stem,
                       (*string_map_slot(module->arena, &module->names, stem))++);
  *string_map_slot(module->arena, &module->names, name) = 1;
  return name;
}

Section section_count(const Module *module) {
  return (module->netlist->groups.count + 1) * SECTION_COUNT;
}

static Section section_of(const Module *module, NodeId node, SectionKind kind) {
  uint32_t count = module->netlist->groups.count, low = 0, high = count;
  while (low < high) { // finds the groups that begin at the node or before
    uint32_t middle = (low + high) / 2;
    if (module->netlist->groups.items[middle].first <= node)
      low = middle + 1;
    else
      high = middle;
  }
  return ((low ? low - 1 : count) * SECTION_COUNT) + kind;
}

Section signal_section(const Module *module, const Signal *signal) {
  static const SectionKind kinds[] = {[PART_INTERFACE] = SECTION_INTERFACE,
                                      [PART_CONTROLLER] = SECTION_CONTROLLER,
                                      [PART_DATAPATH] = SECTION_DATAPATH,
                                      [PART_UNIT] = SECTION_UNITS,
                                      [PART_MEMORY] = SECTION_MEMORIES};
  return section_of(module, signal->node, kinds[signal->part]);
}

Section ram_section(const Module *module, const Ram *ram) {
  return section_of(module, ram_live_output(ram, module->is_live), SECTION_MEMORIES);
}

Section instance_section(const Module *module, const Instance *instance) {
  return section_of(module, instance_live_output(instance, module->is_live), SECTION_UNITS);
}

static bool passes_operand_on(const Graph *logic, NodeId id) {
  return node_opcode(logic, id) == OP_COPY ||
         (node_kind(logic, id) == KIND_WIRING &&
          node_width(logic, id) == node_width(logic, node_operand(logic, id, 0)));
}

static void find_sources(Planner *planner) {
  Module *module = planner->module;
  for (NodeId id = 1; id < module->logic->nodes.count; id++) {
    NodeId source = passes_operand_on(module->logic, id) ? source_operand(module, id, 0) : id;
    module->nets[id] = (NodeText){.source = source, .section = section_count(module) - 1};
    if (module->is_live[id] && !planner->usage[source].wish)
      planner->usage[source].wish = graph_node(module->logic, id)->name;
  }
}

// A root is the whole right side of an assignment.
static void count_use(Planner *planner, NodeId id, bool is_root) {
  NodeId source = source_of(planner->module, id);
  NodeText *net = &planner->module->nets[source];
  net->section = MIN(net->section, planner->section);
  planner->usage[source].count++;
  planner->usage[source].root_count += is_root;
}

static void count_signal_uses(Planner *planner, const Signal *signal) {
  uint32_t count = signal->assignments.count;
  bool is_register = signal->kind == SIGNAL_REGISTER;
  planner->section = signal_section(planner->module, signal);
  FOR_EACH (assignment, signal->assignments) {
    count_use(planner, assignment->value, count <= (is_register ? LONGEST_CHAIN : 1));
    if (is_register || count > 1)
      count_use(planner, assignment->condition, false);
    if (is_register && count > LONGEST_CHAIN) // again in the enable
      count_use(planner, assignment->condition, false);
  }
}

static void count_pin_uses(Planner *planner) {
  const Module *module = planner->module;
  FOR_EACH (ram, module->netlist->rams) {
    if (!ram_live_output(ram, module->is_live))
      continue;
    planner->section = ram_section(module, ram);
    FOR_EACH (port, ram->ports) {
      count_use(planner, port->enable, false);
      count_use(planner, port->write_enable, false);
      count_use(planner, port->write_data, false);
      count_use(planner, port->address, false);
      // Tools disagree on how wide a sum in an index is.
      NodeId address = source_of(module, port->address);
      if (node_kind(module->logic, address) > KIND_WIRING)
        planner->usage[address].needs_name = true;
    }
  }
  FOR_EACH (instance, module->netlist->instances) {
    if (!instance_live_output(instance, module->is_live))
      continue;
    planner->section = instance_section(module, instance);
    FOR_EACH (connection, instance->connections)
      count_use(planner, connection->node, false);
  }
}

static bool operand_needs_name(const Module *module, NodeId id, uint32_t index) {
  const Graph *logic = module->logic;
  const Node *node = graph_node(logic, id);
  NodeId operand = source_operand(module, id, index);
  if (node->opcode == OP_SLICE || opcode_is_divide(node->opcode))
    return true;
  if (node->opcode == OP_SIGN_EXTEND ||
      (node->opcode == OP_SIGNED_MULTIPLY && node->width > WIDEST_SIGNED_PRODUCT))
    return node_width(logic, operand) > 1 && node_opcode(logic, operand) != OP_SLICE;
  if (opcode_is_multiply(node->opcode)) // an inlined sum would grow to the product's width
    return node_kind(logic, operand) > KIND_WIRING;
  return opcode_is_shift(node->opcode) && index == 1 && !node_is_constant(logic, operand) &&
         node_width(logic, operand) > WIDEST_SHIFT_AMOUNT;
}

static bool is_printed(const Module *module, NodeId id) {
  return module->is_live[id] && source_of(module, id) == id;
}

static void count_uses(Planner *planner) {
  const Module *module = planner->module;
  FOR_EACH (signal, module->netlist->signals)
    if (module->is_live[signal->node])
      count_signal_uses(planner, signal);
  count_pin_uses(planner);
  for (NodeId id = module->logic->nodes.count - 1; id; id--) {
    if (!is_printed(module, id))
      continue;
    planner->section = module->nets[id].section;
    for (uint32_t index = 0; index < graph_node(module->logic, id)->operand_count; index++) {
      count_use(planner, node_operand(module->logic, id, index), false);
      planner->usage[source_operand(module, id, index)].needs_name |=
          operand_needs_name(module, id, index);
    }
  }
}

static bool stands_only_at_root(const Module *module, NodeId id) {
  Opcode opcode = node_opcode(module->logic, id);
  return opcode_is_multiply(opcode) || opcode == OP_SIGNED_SHIFT_RIGHT;
}

// Also measures the node's text. Its operands have been decided.
static bool decide_to_inline(Planner *planner, NodeId id) {
  const Module *module = planner->module;
  const Node *node = graph_node(module->logic, id);
  Usage *usage = &planner->usage[id];
  usage->size = 1;
  usage->has_logic = node_kind(module->logic, id) > KIND_WIRING && node->opcode != OP_NOT;
  for (uint32_t index = 0; index < node->operand_count; index++) {
    NodeId operand = source_operand(module, id, index);
    bool is_named = module->nets[operand].name != NULL;
    usage->size += is_named ? 1 : planner->usage[operand].size;
    usage->has_logic |= !is_named && planner->usage[operand].has_logic;
  }
  if (usage->needs_name || opcode_is_divide(node->opcode))
    return false;
  if (node->opcode == OP_CONSTANT)
    return true;
  if (usage->wish || usage->size > LARGEST_INLINED)
    return false;
  if (stands_only_at_root(module, id))
    return usage->count == 1 && usage->root_count == 1;
  return usage->count <= 1 || (!usage->has_logic && usage->size <= LARGEST_REPEATED);
}

static const char *describe(const Graph *logic, NodeId id) {
  Opcode opcode = node_opcode(logic, id);
  if (opcode_is_multiply(opcode))
    return "product";
  if (opcode_is_shift(opcode))
    return "shifted";
  switch (opcode) {
  case OP_CONSTANT:
    return "fixed";
  case OP_ADD:
    return "sum";
  case OP_SUBTRACT:
    return "difference";
  case OP_DIVIDE:
  case OP_SIGNED_DIVIDE:
    return "quotient";
  case OP_REMAINDER:
  case OP_SIGNED_REMAINDER:
    return "remainder";
  case OP_SELECT:
    return "choice";
  case OP_EQUAL:
    return "is_equal";
  case OP_NOT_EQUAL:
    return "differs";
  default:
    if (node_kind(logic, id) == KIND_COMPARISON)
      return "compared";
    return node_width(logic, id) == 1 ? "flag" : "bits";
  }
}

static void name_signals(Module *module) {
  *string_map_slot(module->arena, &module->names, module->netlist->module) = 1;
  FOR_EACH (signal, module->netlist->signals) {
    if (signal->is_port) {
      module->nets[signal->node].name = signal->name;
      *string_map_slot(module->arena, &module->names, signal->name) = 1;
    }
  }
  FOR_EACH (signal, module->netlist->signals)
    if (!signal->is_port && module->is_live[signal->node])
      module->nets[signal->node].name =
          module_claim_name(module, signal->name ? signal->name : "value");
}

void module_plan(Module *module) {
  const Graph *logic = module->logic;
  module->nets = NEW_ARRAY(module->arena, NodeText, logic->nodes.count);
  Planner planner = {.module = module,
                     .usage = NEW_ARRAY(module->arena, Usage, logic->nodes.count)};
  find_sources(&planner);
  count_uses(&planner);
  name_signals(module);
  // Names from the source are claimed before those that are made up.
  NodeVector nameless = {0};
  for (NodeId id = 1; id < logic->nodes.count; id++) {
    if (!is_printed(module, id) || module->nets[id].name || decide_to_inline(&planner, id))
      continue;
    const char *wish = planner.usage[id].wish;
    module->nets[id].name = wish ? module_claim_name(module, wish) : describe(logic, id);
    if (!wish)
      PUSH(module->arena, &nameless, id);
  }
  FOR_EACH (id, nameless)
    module->nets[*id].name = module_claim_name(module, module->nets[*id].name);
  module_find_folding(module);
}
