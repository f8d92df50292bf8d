// Binds a dynamic network's actors to their C, and gives every arc its rates and its type.
#pragma once

#include "dynamic/roles.h"
#include "front/c_session.h"

void type_tokens(Arena *arena, CSession *session, const Cast *cast);
// NULL for the `index` of a sampler, which counts the iterations.
const ActorPort *parameter_port(const Actor *actor, const Parameter *parameter);
