// Judges the pragmas about arrays. A memory carries its wishes through every pass, and so do its
// parts.
#include "front/pragma_arrays.h"
#include "ir/task_system.h"
#include "report/facts.h"
#include "report/pragma_judges.h"
#include "support/text.h"

static bool memory_holds(const Memory *memory, const Directive *directive) {
  if (memory->wishes)
    FOR_EACH (held, memory->wishes->directives)
      if (*held == directive)
        return true;
  return false;
}

bool concerns_arrays(const Trial *trial) {
  FOR_EACH (memory, trial->report->design->graph->memories)
    if (memory_holds(memory, trial->directive))
      return true;
  return false;
}

static bool links_tasks(const Trial *trial) {
  const TaskSystem *system = trial->report->program->tasks;
  if (trial->is_of_task)
    FOR_EACH (link, system->links)
      if (directive_names(trial->directive, link->name, link->location))
        return true;
  return false;
}

static bool has_ports(RamShape shape) {
  return shape.read_ports + shape.write_ports + shape.shared_ports;
}

DirectiveOutcome judge_partition(const Trial *trial) {
  const Design *design = trial->report->design;
  uint32_t parts = 0, rams = 0;
  for (MemoryId id = 0; id < design->graph->memories.count; id++) {
    const Memory *memory = graph_memory(design->graph, id);
    if (memory_holds(memory, trial->directive) && !wishes_split(memory->wishes)) {
      parts++;
      rams += has_ports(report_allocation(trial->report)->rams[id]);
    }
  }
  if (!rams)
    return MET(trial, "no RAM is left of '%s'", trial->directive->variable.name);
  return parts == 1 ? MET(trial, "it stays whole")
                    : MET(trial, "%u parts, with %u in RAMs", parts, rams);
}

static const char *count_ports(Arena *arena, uint32_t count, const char *kind) {
  return text_format(arena, "%u %s port%s", count, kind, count == 1 ? "" : "s");
}

static bool is_in_luts(RamShape shape) {
  return shape.style == RAM_DISTRIBUTED || shape.is_in_luts;
}

static uint32_t read_latency(const Graph *graph, MemoryId id, RamShape shape) {
  return shape.style == RAM_DISTRIBUTED ? 0
                                        : memory_read_latency(graph, id) + shape.output_registers;
}

static const char *describe_ram(Arena *arena, RamShape shape, uint32_t latency) {
  StringVector ports = {0};
  if (shape.shared_ports)
    PUSH(arena, &ports, count_ports(arena, shape.shared_ports, "shared"));
  if (shape.read_ports)
    PUSH(arena, &ports, count_ports(arena, shape.read_ports, "read"));
  if (shape.write_ports)
    PUSH(arena, &ports, count_ports(arena, shape.write_ports, "write"));
  return text_format(arena, "%s with %s, and a latency of %u",
                     shape.style == RAM_EXTERNAL ? "a RAM outside the module"
                     : is_in_luts(shape)         ? "in LUTs"
                                                 : "in block RAM",
                     text_join(arena, ports, " and "), latency);
}

static const char *find_port_fault(RamWish wish, RamShape shape, bool is_written) {
  uint32_t readers = shape.read_ports + shape.shared_ports;
  if (wish.is_rom && is_written)
    return "the array is written";
  if (shape.style == RAM_EXTERNAL)
    return wish.ports == PORTS_MANY_READERS || wish.ports == PORTS_SIMPLE_DUAL
               ? "an argument has one shared port or two"
               : NULL;
  if (wish.ports == PORTS_TRUE_DUAL && shape.write_ports)
    return is_in_luts(shape) ? "LUTs have one port to write"
                             : "this target has no true dual-port RAM";
  if (wish.ports == PORTS_ANY || wish.ports == PORTS_MANY_READERS)
    return NULL;
  bool has_two = wish.ports == PORTS_TWO || wish.ports == PORTS_TRUE_DUAL;
  return readers > 1U + has_two || (wish.ports == PORTS_ONE && readers && shape.write_ports)
             ? "a read without latency has a port of its own"
             : NULL;
}

static DirectiveOutcome judge_ram(const Trial *trial, MemoryId id, RamShape shape) {
  const Graph *graph = trial->report->design->graph;
  const Memory *memory = graph_memory(graph, id);
  RamWish wish = memory->wishes->ram;
  uint32_t latency = read_latency(graph, id, shape);
  const char *built = describe_ram(trial->arena, shape, latency);
  const char *fault = find_port_fault(wish, shape, !memory->is_read_only);
  if (fault)
    return UNMET(trial, "type is not met: %s; it is %s", fault, built);
  if (wish.has_latency && wish.latency != latency)
    return UNMET(trial, "latency=%u is not met: only LUTs read at once; it is %s", wish.latency,
                 built);
  if (shape.style == RAM_EXTERNAL)
    return MET(trial, "%s", built);
  if (wish.missing_medium)
    return UNMET(trial, "impl=%s is not met: weft builds none on this target; it is %s",
                 wish.missing_medium, built);
  if (wish.medium == MEDIUM_LUTS && !is_in_luts(shape))
    return UNMET(trial, "impl=lutram is not met: this target has none; it is %s", built);
  return MET(trial, "%s", built);
}

DirectiveOutcome judge_storage(const Trial *trial) {
  const Design *design = trial->report->design;
  const Directive *directive = trial->directive;
  if (!directive_is_for_arrays(directive))
    return UNMET(trial, "RESOURCE is followed only for RAM and ROM cores; weft chooses this unit\n"
                        "use BIND_OP");
  if (links_tasks(trial))
    return UNMET(trial, "no RAM is bound: '%s' passes between tasks, and weft chooses how",
                 directive->variable.name);
  DirectiveOutcome outcome =
      UNMET(trial, "no RAM is bound: '%s' needs none, and is wires or registers",
            directive->variable.name);
  for (MemoryId id = 0; id < design->graph->memories.count; id++) {
    RamShape shape = report_allocation(trial->report)->rams[id];
    if (!memory_holds(graph_memory(design->graph, id), directive) || !has_ports(shape))
      continue;
    outcome = judge_ram(trial, id, shape);
    if (!outcome.is_met)
      break;
  }
  return outcome;
}
