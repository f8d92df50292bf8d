// Files that help to put a design into a larger project.
#pragma once

#include "flow/flow.h"

#include <stdio.h>

// The clock constraint, in the form that the family's tools read.
const char *constraints_extension(const Library *library);
void constraints_print(FILE *stream, const Settings *settings);

// A wire for each port, and an instance connected to them.
void instance_template_print(FILE *stream, const Netlist *netlist);

// The module TOP_wrapper: the design with its array arguments' RAMs, and a host port on each.
void wrapper_print(Arena *arena, FILE *stream, const Design *design, const Library *library);
