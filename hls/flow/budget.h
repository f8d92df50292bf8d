// The area that a design may take: --budget and --device are limits, the default device is a wish.
#pragma once

#include "flow/settings.h"
#include "front/front.h"

// What a design must keep within.
Area budget_limits(const Settings *settings);
// What it should keep within, so that it also routes on the device.
Area budget_room(const Settings *settings);
// How far an area is over the limits: zero if it is within them, else a sum of logarithms.
double budget_excess(Area used, Area limits);

// The limits that an area breaks and, on a second line, the nearest that it meets; or NULL.
const char *budget_find_breach(Arena *arena, const Settings *settings, Area used);
// The least area that a search has been seen to meet as its limits, given one that broke them.
Area budget_nearest(Arena *arena, const Program *program, const Settings *settings, Area used);
void budget_warn_of_device(Arena *arena, const Settings *settings, Area used, Location location);
