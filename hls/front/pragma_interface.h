// Follows the pragmas that decide the ports: INTERFACE, and PIPELINE on the top function. Ports are
// never guessed, so an INTERFACE that cannot be met is an error.
#pragma once

#include "ir/interface.h"

// Before the code is looked at.
void attach_arguments(Arena *arena, Interface *interface);
// Once it is known which pointers are arrays, and which way each goes.
void settle_attachments(Arena *arena, Interface *interface);

bool directive_is_in_top(const Interface *interface, const Directive *directive);
