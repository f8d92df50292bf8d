// From a synchronous network with code to a program.
#pragma once

#include "flow/settings.h"
#include "network/actor_code.h"

// The graph runs the looped schedule. Unless the goal is area, there is also a task for each actor.
Program build_network(Arena *arena, Network *network, CSession *session, const Source *source,
                      const Settings *settings);
