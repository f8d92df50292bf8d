// What the reports say about the components and buffers of an elastic design.
#pragma once

#include "elastic/circuit.h"

#include <jansson.h>

// How many there are of each kind.
json_t *components_json(const Circuit *circuit);
json_t *buffers_json(const Circuit *circuit);
void print_circuit(FILE *stream, const Circuit *circuit);
