// The first steps of any command: the library and the program that a request names.
#pragma once

#include "cli/request.h"

typedef struct {
  Source source;
  Program program;
} Input;

// The request's settings, with the library and the clock filled in.
Settings load_settings(const Request *request);
// How the source is read depends on the library, the goal, the scheduler and the style.
Input read_input(const Request *request, const Settings *settings);
