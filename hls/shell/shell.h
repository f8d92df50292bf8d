// The module around the core, whose adapters speak the protocols that the core does not.
#pragma once

#include "rtl/netlist.h"

// For an interface that has a shell. The core is renamed TOP_core, as is its instance.
Netlist *shell_build(const Interface *interface, const Library *library, Netlist *core);
// Says what the shell cannot do as it was asked, and refuses what it cannot do at all.
void shell_check(const Interface *interface);
