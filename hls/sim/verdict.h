// Reads what the Verilog testbench prints.
#pragma once

#include "ir/equivalence.h"

// The verdict and all that follows it; NULL if it gave none.
const char *find_verdict(const char *output);
// The call and the word of a verdict such as "FAIL: call 3: to[2] is 5 (0x5), expected 4 (0x4)".
Difference read_failure(const char *verdict, const Interface *interface, uint32_t call_count);
