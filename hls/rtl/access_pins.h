// The nets at which loads and stores meet RAMs and channels, in either style.
#pragma once

#include "rtl/generator.h"

// Port `number` of an argument's RAM, or a new port for these accesses of a RAM of the module's
// own. `ram_of` starts as zero for each memory, and notes the RAMs that have been made.
Pins memory_port_pins(Generator *generator, uint32_t *ram_of, RamShape shape, NodeVector accesses,
                      uint32_t number);

// `address` is NO_NODE unless the access is a store behind an AXI master.
typedef struct {
  Net data, address, is_ready, strobe;
} ChannelPins;

ChannelPins channel_pins(const Generator *generator, NodeId access);
