#include "report/recurrence.h"

RecurrenceReport report_recurrence(Arena *arena, const Report *report) {
  const Schedule *schedule = report->design->schedule;
  const BlockSchedule *entry = &schedule->blocks[ENTRY_BLOCK];
  if (!schedule->graph->interface->is_data_flow_graph && !schedule->blocks[ENTRY_BLOCK].interval)
    return (RecurrenceReport){0};
  RecurrenceReport result = {
      entry->interval ? entry->interval : entry->length, schedule->iteration_bound, {0}};
  FOR_EACH (id, schedule->critical_cycle) {
    const Node *node = graph_node(schedule->graph, *id);
    PUSH(arena, &result.critical_cycle, node->name ? node->name : opcode_traits[node->opcode].text);
  }
  return result;
}
