// The files that replay a recording against the hardware, with or without weft.
#pragma once

#include "sim/bench.h"

#include <stdio.h>

void write_testbench(FILE *out, Bench *bench);
void write_vectors(FILE *out, const Bench *bench, uint64_t maximum_cycles);
