// What is known of an actor network, for the JSON report, the summary and the HTML page.
#pragma once

#include "network/schedules.h"
#include "network/throughput.h"

typedef struct NetworkReport {
  const Network *network;
  NetworkSchedules schedules;
  Throughput throughput;
} NetworkReport;
