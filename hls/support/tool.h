// Programs that write files, run so that neither Ctrl-C nor a full disk leaves any half-written.
#pragma once

#include "support/process.h"

// Runs the command in its `directory`. `products` are the files and folders that it writes there,
// up to a NULL; if it is cut short, the earlier ones come back. A full disk ends the program.
CommandResult tool_run(Arena *arena, Command command, const char *const *products);
