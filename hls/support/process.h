// Other programs, run without a shell so that users' text stays text.
#pragma once

#include "support/vector.h"

#include <signal.h>

typedef struct {
  StringVector words;              // the program, found on PATH, and its arguments
  const char *package;             // the Debian package to name if the program is missing
  const char *directory;           // where it runs; NULL for here
  const char *temporary_directory; // NULL for the user's
  bool shows_output, drops_output; // else standard output is captured
  bool shows_errors;               // else standard error is captured
  uint32_t timeout_seconds;        // zero for none
  uint32_t processor_seconds;      // after which it is killed; zero for no limit
} Command;

enum { SIGNAL_STATUS = 128 };

typedef struct {
  int status; // the exit status, or SIGNAL_STATUS plus the signal that ended it
  bool timed_out;
  bool was_interrupted;  // by a request to stop, which the caller holds back
  char *output, *errors; // each ends in a NUL
  size_t output_size;
} CommandResult;

// Its path, in the directory if that is given, or else on PATH; NULL if it is not installed.
const char *program_find(Arena *arena, const char *directory, const char *name);
// Fails, naming the Debian package, unless it is installed.
void program_require(Arena *arena, const char *name, const char *package);

// A request to stop, such as Ctrl-C, ends any running commands and then weft. Between these two
// calls weft itself lives on, so that it can tidy up.
sigset_t hold_requests_to_stop(void);
void release_requests_to_stop(sigset_t earlier);

// Appends words, up to a NULL.
void command_add(Arena *arena, Command *command, ...) __attribute__((sentinel));
CommandResult command_run(Arena *arena, const Command *command);

typedef VECTOR(Command) CommandVector;
// Is told of each command as it ends; false stops all the others.
typedef bool CommandFinisher(void *context, uint32_t index, CommandResult result);

// Runs up to `jobs` at a time, in order and without timeouts.
void commands_run(Arena *arena, CommandVector commands, uint32_t jobs, CommandFinisher *finish,
                  void *context);
