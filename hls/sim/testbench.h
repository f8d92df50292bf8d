// The files that replay a recording against the hardware, with or without weft.
#pragma once

#include "sim/recording.h"
#include "support/file.h"

// The name that the vector file gives to the result.
#define RESULT_NAME "ap_return"

void write_testbench(Arena *arena, FILE *out, const Interface *interface,
                     const Recording *recording);
void write_vectors(FILE *out, const Interface *interface, const Recording *recording,
                   uint64_t maximum_cycles);
