// What stands outside a core's FIFO ports in the built-in simulator: a queue, or an AXI master's
// adapter with the array behind it.
#pragma once

#include "ir/interpreter.h"
#include "rtl/netlist_interpreter.h"

typedef struct ChannelModel ChannelModel;

// `pins` has the signal of each PortRole, or NO_NODE.
ChannelModel *channel_model_create(Arena *arena, NetlistInterpreter *interpreter,
                                   const Argument *argument, const NodeId *pins);
// Sets the core's inputs for a cycle, in which each port stalls with the given chance.
void channel_model_offer(ChannelModel *model, const ArgumentValue *value, uint32_t stall_percent,
                         uint64_t *seed);
// Takes the outputs of the settled cycle. Says what rule was broken, or returns NULL.
const char *channel_model_take(ChannelModel *model, ArgumentValue *value);
// Whether words were asked for and not read.
bool channel_model_is_busy(const ChannelModel *model);
