#include "report/facts.h"

#include "flow/clock.h"
#include "flow/units.h"
#include "rtl/generate.h"
#include "support/text.h"

const Allocation *report_allocation(const Report *report) {
  return report->design->circuit ? report->design->allocation
                                 : &report->design->schedule->allocation;
}

bool report_has_one_block(const Report *report) {
  return !report->design->tasks && !report->design->circuit &&
         report->design->graph->blocks.count == 1;
}

Verdict report_verdict(const Report *report) {
  DesignParts parts = design_parts(report->design);
  Verdict verdict = {
      true, report_has_one_block(report) ? parts.items->schedule->blocks->outcome.bound : 0};
  FOR_EACH (part, parts)
    for (BlockId block = 0; block < part->graph->blocks.count; block++)
      verdict.is_proven &= part->schedule->blocks[block].outcome.is_proven;
  return verdict;
}

const char *report_resource_name(const Report *report, uint32_t resource) {
  const Resource *pool = &report_allocation(report)->resources.items[resource];
  if (pool->unit_class != UNIT_NONE)
    return pool->unit_class == UNIT_ROUTINE
               ? report->design->graph->routines.items[pool->routine]->interface->name
               : unit_class_names[pool->unit_class];
  const char *name = graph_memory(report->design->graph, pool->memory)->name;
  return name ? name : "an array";
}

bool report_lists(const Report *report, NodeId node) {
  const Graph *graph = report->design->graph;
  return node_kind(graph, node) != KIND_WIRING &&
         (node_width(graph, node) || node_is_access(graph, node));
}

UnitClass report_class(const Report *report, NodeId node) {
  return design_unit_class(report->design, report->settings->library, node);
}

bool report_opens_unit(const Report *report, NodeId node) {
  return design_opens_unit(report->design, node);
}

void report_count_units(const Report *report, uint32_t counts[UNIT_CLASS_COUNT]) {
  design_count_units(report->design, report->settings->library, counts);
}

static void list_routine_units(Arena *arena, const Report *part, StringMap *places,
                               UnitCounts *list) {
  const Graph *graph = part->design->graph;
  FOR_EACH (routine, graph->routines) {
    uint32_t *place = string_map_slot(arena, places, (*routine)->interface->name);
    if (!*place) {
      *place = list->count;
      PUSH(arena, list, (UnitCount){.name = (*routine)->interface->name});
    }
  }
  FOR_EACH (block, graph->blocks)
    FOR_EACH (node, block->nodes)
      if (node_opcode(graph, *node) == OP_APPLY) {
        const Graph *routine = graph->routines.items[graph_node(graph, *node)->attribute];
        list->items[string_map_get(places, routine->interface->name)].count +=
            report_opens_unit(part, *node);
      }
}

UnitCounts report_list_units(Arena *arena, const Report *report) {
  uint32_t counts[UNIT_CLASS_COUNT] = {0};
  UnitCounts list = {0};
  report_count_units(report, counts);
  for (UnitClass kind = UNIT_ALU; kind < UNIT_ROUTINE; kind++)
    PUSH(arena, &list, (UnitCount){unit_class_names[kind], counts[kind], kind != UNIT_DIV});
  StringMap places = {0};
  for (uint32_t index = 0; index < report_count_parts(report); index++) {
    Report part = report_of_part(report, index);
    list_routine_units(arena, &part, &places, &list);
  }
  return list;
}

uint32_t report_count_states(const Report *report) {
  uint32_t states = 0;
  DesignParts parts = design_parts(report->design);
  FOR_EACH (part, parts)
    for (BlockId block = 0; block < part->graph->blocks.count; block++)
      states += part->schedule->blocks[block].length;
  return states;
}

// A network's own buffers are declared in its DOT file, and reset restores their tokens.
static bool survives_reset(const Memory *memory) {
  return memory->kind == MEMORY_STATIC && !memory->is_scalar && !memory->is_read_only &&
         !(memory->location.file && is_dot_file(memory->location.file));
}

StringVector report_static_arrays(Arena *arena, const Report *report) {
  StringVector names = {0};
  StringMap is_listed = {0}; // LLVM splits a small array into several of one name
  FOR_EACH (memory, report->program->graph->memories)
    if (survives_reset(memory) && memory->name &&
        !(*string_map_slot(arena, &is_listed, memory->name))++)
      PUSH(arena, &names, memory->name);
  return names;
}

double report_shortest_period(const Report *report) {
  return design_period(report->design, report->settings->library) / 1000.0;
}
