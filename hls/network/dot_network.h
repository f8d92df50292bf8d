// Reads an actor network from DOT files.
#pragma once

#include "front/front.h"
#include "network/network.h"

typedef struct {
  Network *network;     // with its subnetworks opened
  StringVector c_files; // from the command line and from `source` attributes
} NetworkFiles;

// Whether one of the files is the DOT of an actor network.
bool source_is_network(Arena *arena, const Source *source);
// Without C files, the rates are those on the arcs, and the network can only be analysed.
NetworkFiles read_dot_network(Arena *arena, const Source *source);
