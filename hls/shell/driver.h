// What software needs to use a design's AXI4-Lite slaves, under the names that Vitis HLS gives.
#pragma once

#include "ir/interface.h"
#include "support/file.h"

// Adds xTOP_hw.h and xTOP.h if there is a slave. Returns the names of the files.
StringVector driver_write(Arena *arena, OutputSet *outputs, const Interface *interface);
