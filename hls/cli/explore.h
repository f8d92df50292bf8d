// `weft explore`: turns a request into the axes that vary and the words that every point gets.
#pragma once

#include "cli/request.h"

int run_explore(const Request *request);
