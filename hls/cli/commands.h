// The table of commands.
#pragma once

#include "cli/options.h"

typedef struct {
  const char *name;
  int (*run)(const Request *request); // gives the exit status
  unsigned option_groups;
  const char *summary;
  const char *example; // its arguments
} Subcommand;

// Ends with a null name.
extern const Subcommand command_table[];

static inline bool command_takes(const Subcommand *command, const Option *option) {
  return (command->option_groups & option->group) != 0;
}
