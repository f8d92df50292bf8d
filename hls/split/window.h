// A nest that reads an array near one moving place, as a stencil does, takes each word once from a
// queue. The words pass through line buffers and registers, where the loads find them.
#pragma once

#include "split/splitter.h"

// Runs of consecutive words, equally far apart.
typedef struct {
  uint32_t first, last, run, pitch; // the pitch is zero if there is one run
} WrittenWords;

// A load, at some time, wants the word that came in so many iterations ago.
typedef struct {
  NodeId load;
  uint32_t age;
} WindowTap;

typedef struct {
  NestId nest;
  WrittenWords written;
  int64_t lead; // the index of the newest word in the source's first iteration
  VECTOR(WindowTap) taps;
  bool reads_unwritten; // words, which it takes for zeros
} Window;

// The writer's events are sure stores. Widens the nest's sweep for the window, if there is one.
Window *plan_window(Splitter *splitter, MemoryId array, const Trace *writes, NodeVector loads);
// Starts the loops of all sweeps early. This guards their effects, so it comes before any route.
void begin_sweeps(Splitter *splitter);
void build_window(Splitter *splitter, const Window *window, const Queue *queue, NodeVector loads);
