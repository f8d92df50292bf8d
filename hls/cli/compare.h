// `weft compare`: builds one program in several ways, or reads saved reports, and writes no file.
#pragma once

#include "cli/request.h"

// If no row meets the constraints, that ends the program with an error.
int run_compare(const Request *request);
