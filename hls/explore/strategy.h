// Chooses the points to build.
#pragma once

#include "explore/runner.h"

// All that were tried, in an order that depends only on their figures.
PointVector try_points(Runner *runner);
