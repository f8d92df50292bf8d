// A network as concurrent hardware: a task for each actor, and a queue for each arc.
#pragma once

#include "flow/settings.h"
#include "ir/task_system.h"
#include "network/analysis.h"
#include "network/glue.h"

// Adds the actors' functions to the glue, whose one function so far is the top, and builds them
// all. Once the tasks are scheduled, the actors get their cycles and the report its throughput.
Program build_actor_tasks(Arena *arena, Glue *glue, Network *network, NetworkReport *report,
                          const Settings *settings);
