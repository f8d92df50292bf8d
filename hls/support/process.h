// Other programs, run without a shell so that users' text stays text.
#pragma once

#include "support/vector.h"

typedef struct {
  StringVector words;       // the program, found on PATH, and its arguments
  const char *package;      // the Debian package to name if the program is missing
  const char *directory;    // where it runs; NULL for here
  bool shows_output;        // else standard output is captured
  bool shows_errors;        // else standard error is captured
  uint32_t timeout_seconds; // zero for none
} Command;

typedef struct {
  int status; // the exit status, or 128 plus the signal that ended it
  bool timed_out;
  char *output, *errors; // each ends in a NUL
  size_t output_size;
} CommandResult;

// Appends words, up to a NULL.
void command_add(Arena *arena, Command *command, ...) __attribute__((sentinel));
CommandResult command_run(Arena *arena, const Command *command);

typedef VECTOR(Command) CommandVector;
// Is told of each command as it ends; false stops all the others.
typedef bool CommandFinisher(void *context, uint32_t index, CommandResult result);

// Runs up to `jobs` at a time, in order and without timeouts. A request to stop ends them all; it
// is returned, for the caller to raise once it has tidied up. Otherwise this returns zero.
int commands_run(Arena *arena, CommandVector commands, uint32_t jobs, CommandFinisher *finish,
                 void *context);
