// Decides which actors are pipelines, whose firings overlap.
#pragma once

#include "flow/settings.h"
#include "network/network.h"

// Whether its words are few enough to wait in registers.
bool actor_may_be_pipelined(const Actor *actor, const Settings *settings);
// Given the graph of a step, makes it a pipeline with its loops unrolled, if that is small enough
// for the goal or a pragma in the actor's function asks for it. Returns whether it did.
bool pipeline_actor(Arena *arena, const Actor *actor, Graph *step, Interface *interface,
                    const Settings *settings);
