// Builds a network that has dynamic constructs, or that is to run on a number of processors.
#pragma once

#include "dynamic/steps.h"

// For the reports.
typedef struct DynamicReport {
  StepProgram steps; // of the hardware
  const ActorCost *costs;
  NetworkWishes wishes;
} DynamicReport;

bool network_is_dynamic(const Network *network, const Source *source);
Program build_dynamic_network(Arena *arena, Network *network, CSession *session,
                              const Source *source, const Settings *settings);
