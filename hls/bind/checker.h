// Holds a binding to its schedule, by following what each unit does and each register holds. It
// shares no code with the binders.
#pragma once

#include "bind/binding.h"

// What is wrong, or NULL.
const char *binding_find_fault(const Schedule *schedule, const Binding *binding);
