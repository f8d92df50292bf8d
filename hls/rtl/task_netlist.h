// Joins the netlists of tasks into one, with their queues, shared RAMs and handshakes.
#pragma once

#include "ir/task_system.h"
#include "rtl/queue.h"

// A task as it was built.
typedef struct {
  const Graph *graph; // as scheduled
  const Netlist *netlist;
} TaskBody;

typedef struct {
  const TaskSystem *system;
  const TaskBody *bodies; // for each task
  const uint64_t *depths; // for each link
  uint32_t window;        // the most calls that may be under way; one if they do not overlap
} TaskLayout;

// A place where a task may have to wait for a queue between tasks.
typedef struct {
  uint32_t task, link;
  bool is_for_room;
  Net waits; // a wire for which no hardware is made
  Location location;
} TaskWait;

typedef struct {
  Queue queue; // if the link is one
  QueueStorage storage;
} LinkHardware;

typedef struct {
  Netlist *netlist;      // in whose arena the rest lies
  const NodeId **copies; // for each task, of the nodes of its own netlist
  Net start, ready, done;
  LinkHardware *links;
  VECTOR(TaskWait) waits;
} TaskNetlist;

TaskNetlist task_netlist_build(const TaskLayout *layout, const Target *target);
