// Where the estimated area goes: to which unit, register, multiplexer or memory.
#pragma once

#include "report/report.h"

typedef enum {
  AREA_UNITS,
  AREA_LOGIC,
  AREA_REGISTERS,
  AREA_MULTIPLEXERS,
  AREA_MEMORIES,
  AREA_CONTROLLER,
  AREA_ADAPTERS,
  AREA_GROUP_COUNT,
} AreaGroup;

extern const char *const area_group_names[AREA_GROUP_COUNT];

typedef struct {
  AreaGroup group;
  const char *name;
  uint32_t count; // of a multiplexer its inputs, of a register its bits, else its operations
  Area area;      // in whole numbers, which add up to the rounded estimate
} AreaItem;

typedef struct {
  VECTOR(AreaItem) items;
  uint32_t *item_of; // for each node of the netlist, one more than its item's index; or zero
} AreaItems;

AreaItems report_area_items(Arena *arena, const Report *report, const VerilogIndex *index);
// The gate or signal of the netlist behind an operation's result, or NO_NODE.
NodeId report_result_net(const Report *report, NodeId operation);
