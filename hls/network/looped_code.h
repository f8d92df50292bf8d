// One iteration of a network as one C function, which runs a looped schedule over ring buffers.
#pragma once

#include "network/glue.h"
#include "network/schedules.h"

// The function has a stream for each input and output node, in the actors' order.
void write_looped_code(Arena *arena, Glue *glue, const Network *network,
                       const NetworkSchedule *schedule);