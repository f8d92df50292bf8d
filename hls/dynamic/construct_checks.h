// Refuses constructs that overlap, nest too deep, or lack a part of their border.
#pragma once

#include "dynamic/constructs.h"

void check_constructs(const Structure *structure);
