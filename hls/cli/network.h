// The commands on an actor network without code, which has no hardware.
#pragma once

#include "cli/commands.h"

// `build` writes the reports, `graph` draws it, and the others refuse. False, with nothing done,
// for any other input.
bool run_on_network_without_code(const Subcommand *command, const Request *request);
