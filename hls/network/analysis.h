// All that is known of an actor network, as Program.network holds it for the reports.
#pragma once

#include "network/schedules.h"
#include "network/throughput.h"

typedef struct NetworkReport {
  const Network *network;
  NetworkSchedules schedules;
  Throughput throughput; // all zero where the actors share one datapath
} NetworkReport;
