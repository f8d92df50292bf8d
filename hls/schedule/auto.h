// The default scheduler: the best schedule that a small, fixed effort finds.
#pragma once

#include "schedule/scheduler.h"

Solver schedule_auto;
