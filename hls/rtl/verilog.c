// The layout of the file: notes, ports, declarations, a section for each part, and helper modules.
#include "rtl/verilog.h"

#include "ir/identifier.h"
#include "rtl/verilog_module.h"
#include "support/text.h"

#include <string.h>

enum { MOST_UNUSED_PIECES = 500 }; // in one concatenation, which tools take apart by recursion

static const char *section_title(const Module *module, Section section) {
  static const char *const titles[SECTION_COUNT] = {"Controller", "Datapath", "Function units",
                                                    "Memories", "Interface"};
  const char *title = titles[section % SECTION_COUNT];
  uint32_t group = section / SECTION_COUNT;
  return group < module->netlist->groups.count
             ? text_format(module->arena, "%s: %s", module->netlist->groups.items[group].title,
                           title)
             : title;
}

// What one section holds.
typedef struct {
  SignalVector signals;
  NodeVector wires;
  VECTOR(const Instance *) instances;
  VECTOR(const Ram *) rams;
} Contents;

// Which signals are a `reg`. Each has an initial value, so that no simulation ever sees X.
static bool *find_variables(const Module *module) {
  bool *is_variable = NEW_ARRAY(module->arena, bool, module->logic->nodes.count);
  FOR_EACH (signal, module->netlist->signals)
    is_variable[signal->node] = signal_is_clocked(signal);
  FOR_EACH (ram, module->netlist->rams) {
    FOR_EACH (port, ram->ports)
      is_variable[port->read_data] = ram->style == RAM_BLOCK;
  }
  return is_variable;
}

static void print_declaration(Module *module, const Signal *signal, bool is_variable,
                              const char *ending) {
  put(module, is_variable ? "reg  " : "wire ");
  put_range(module, node_width(module->logic, signal->node));
  put(module, "%s", module->nets[signal->node].name);
  if (signal_is_clocked(signal)) { // print_ram starts the others
    put(module, " = ");
    put_number(module, signal_initial_value(module, signal), NUMBER_SIGNED);
  }
  put(module, "%s", ending);
  end_line_with(module, signal->comment, signal->location);
}

static void print_header(Module *module, const bool *is_variable) {
  FOR_EACH (note, module->netlist->notes)
    end_line_with(module, *note, NOWHERE);
  SignalVector ports = {0};
  FOR_EACH (signal, module->netlist->signals)
    if (signal->is_port)
      PUSH(module->arena, &ports, signal);
  print_line(module, "module %s (", module->netlist->module);
  module->depth++;
  FOR_EACH (port, ports) {
    // The name of a port is fixed, even where Verilator has to respell it in its model.
    bool is_cpp_word = identifier_class((*port)->name) == NAME_OF_CPP;
    if (is_cpp_word)
      print_line(module, "// verilator lint_off SYMRSVDWORD");
    put(module, (*port)->kind == SIGNAL_INPUT ? "input  " : "output ");
    print_declaration(module, *port, is_variable[(*port)->node], port == &LAST(ports) ? "" : ",");
    if (is_cpp_word)
      print_line(module, "// verilator lint_on SYMRSVDWORD");
  }
  module->depth--;
  print_line(module, ");");
}

static void gather_sections(const Module *module, Contents *sections) {
  FOR_EACH (signal, module->netlist->signals)
    if (module->is_live[signal->node] && signal->kind != SIGNAL_INPUT)
      PUSH(module->arena, &sections[signal_section(module, signal)].signals, signal);
  for (NodeId id = 1; id < module->logic->nodes.count; id++)
    if (module->nets[id].name && node_opcode(module->logic, id) != OP_SIGNAL)
      PUSH(module->arena, &sections[module->nets[id].section].wires, id);
  FOR_EACH (instance, module->netlist->instances)
    if (instance_live_output(instance, module->is_live))
      PUSH(module->arena, &sections[instance_section(module, instance)].instances, instance);
  FOR_EACH (ram, module->netlist->rams)
    if (ram_live_output(ram, module->is_live))
      PUSH(module->arena, &sections[ram_section(module, ram)].rams, ram);
}

static void print_declarations(Module *module, Section section, SignalVector signals,
                               const bool *is_variable) {
  bool has_title = false;
  FOR_EACH (signal, signals) {
    if ((*signal)->is_port)
      continue;
    if (!has_title) {
      new_paragraph(module);
      print_line(module, "// %s: signals", section_title(module, section));
      has_title = true;
    }
    print_declaration(module, *signal, is_variable[(*signal)->node], ";");
  }
}

static void print_section(Module *module, Section section, const Contents *contents) {
  SignalVector assigned = {0};
  bool has_statements = contents->wires.count;
  FOR_EACH (signal, contents->signals) {
    has_statements |= (*signal)->kind != SIGNAL_DRIVEN || !(*signal)->is_port;
    if ((*signal)->kind != SIGNAL_DRIVEN && !signal_is_clocked(*signal))
      PUSH(module->arena, &assigned, *signal);
  }
  if (!has_statements)
    return;
  new_paragraph(module);
  print_line(module, "// ---- %s ----", section_title(module, section));
  new_paragraph(module);
  FOR_EACH (wire, contents->wires)
    print_wire(module, *wire);
  new_paragraph(module);
  FOR_EACH (signal, assigned)
    print_assignment(module, *signal);
  print_registers(module, contents->signals);
}

static void print_body(Module *module, const bool *is_variable) {
  Contents *sections = NEW_ARRAY(module->arena, Contents, section_count(module));
  gather_sections(module, sections);
  for (Section section = 0; section < section_count(module); section++)
    print_declarations(module, section, sections[section].signals, is_variable);
  for (Section section = 0; section < section_count(module); section++) {
    print_section(module, section, &sections[section]);
    FOR_EACH (instance, sections[section].instances)
      print_instance(module, *instance);
    FOR_EACH (ram, sections[section].rams)
      print_ram(module, *ram);
  }
}

typedef struct {
  NodeId node;
  uint32_t low, width;
} Piece;

typedef VECTOR(Piece) PieceVector;

static void find_unread_bits(const Module *module, NodeId id, PieceVector *pieces) {
  const uint64_t *read = module->nets[id].read;
  for (uint32_t bit = node_width(module->logic, id); bit--;) {
    if (read && read[bit / 64] >> bit % 64 & 1)
      continue;
    if (!pieces->count || LAST(*pieces).node != id || LAST(*pieces).low != bit + 1)
      PUSH(module->arena, pieces, (Piece){.node = id});
    LAST(*pieces).low = bit;
    LAST(*pieces).width++;
  }
}

static bool is_output(const Module *module, NodeId id) {
  if (node_opcode(module->logic, id) != OP_SIGNAL)
    return false;
  const Signal *signal = netlist_signal(module->netlist, id);
  return signal->is_port && signal->kind != SIGNAL_INPUT;
}

// Linters pass over a wire with `unused` in its name, and count what it reads as read.
static void print_unused(Module *module) {
  PieceVector pieces = {0};
  for (NodeId id = 1; id < module->logic->nodes.count; id++)
    if (module->nets[id].name && !is_output(module, id))
      find_unread_bits(module, id, &pieces);
  if (!pieces.count)
    return;
  new_paragraph(module);
  print_line(module, "// Bits that nothing needs.");
  for (uint32_t index = 0; index < pieces.count; index++) {
    if (index % MOST_UNUSED_PIECES == 0)
      put(module, "wire %s = &{1'b0", module_claim_name(module, "unused"));
    put(module, ", ");
    put_bits(module, pieces.items[index].node, pieces.items[index].low, pieces.items[index].width);
    if ((index + 1) % MOST_UNUSED_PIECES == 0 || index + 1 == pieces.count)
      print_line(module, "};");
  }
}

static void index_names(const Module *module, VerilogIndex *index) {
  index->names = NEW_ARRAY(index->arena, const char *, module->netlist->signals.count);
  const char **kept = index->names;
  FOR_EACH (signal, module->netlist->signals) {
    const char *name = module->nets[signal->node].name;
    *kept++ = name ? text_copy(index->arena, name, strlen(name)) : NULL;
  }
}

// A copy in which the open instances drive their outputs, so that nothing reaches their logic.
static const Netlist *close_instances(Arena *arena, const Netlist *netlist) {
  Netlist *closed = arena_copy(arena, netlist, 1, sizeof *netlist);
  closed->signals.items =
      arena_copy(arena, netlist->signals.items, netlist->signals.count, sizeof(Signal));
  closed->instances.capacity = closed->instances.count; // so that it moves before it grows
  FOR_EACH (instance, netlist->open_instances) {
    PUSH(arena, &closed->instances, *instance);
    FOR_EACH (connection, instance->connections)
      if (connection->is_output) {
        netlist_signal(closed, connection->node)->kind = SIGNAL_DRIVEN;
        netlist_signal(closed, connection->node)->assignments.count = 0;
      }
  }
  return closed;
}

static void print_module(FILE *stream, const Netlist *netlist, VerilogIndex *index) {
  Arena *arena = arena_create();
  netlist = close_instances(arena, netlist);
  Module module = {.stream = stream,
                   .arena = arena,
                   .netlist = netlist,
                   .index = index,
                   .logic = netlist->logic,
                   .is_live = netlist_find_shown_nodes(arena, netlist)};
  module_plan(&module);
  const bool *is_variable = find_variables(&module);
  print_header(&module, is_variable);
  module.depth++;
  print_body(&module, is_variable);
  print_unused(&module);
  module.depth--;
  new_paragraph(&module);
  print_line(&module, "endmodule");
  print_templates(&module);
  if (index)
    index_names(&module, index);
  arena_destroy(arena);
}

// Verilator 5.006 rejects the name of this warning, PROCASSINIT, so it is matched by its text.
static const char lint_waiver[] =
    "\n`ifdef verilator\n"
    "// Registers have a value at power-up as well as after reset.\n"
    "`verilator_config\n"
    "lint_off -file `__FILE__ -match \"Procedural assignment to declaration with initial value*\"\n"
    "`verilog\n"
    "`endif\n";

void verilog_print_file(FILE *stream, const Netlist *shell, const Netlist *core,
                        VerilogIndex *index) {
  if (shell) {
    print_module(stream, shell, NULL);
    fputc('\n', stream);
  }
  print_module(stream, core, index);
  fputs(lint_waiver, stream);
}
