// The table of options, from which the parser, the help, the manual page and the completion are
// made. Rows may share a name if no command takes two of them.
#pragma once

#include "cli/request.h"

// What to make, what only a single build has, and what each other command adds.
typedef enum {
  OPTIONS_DESIGN = 1,
  OPTIONS_BUILD = 2,
  OPTIONS_SIMULATION = 4,
  OPTIONS_SYNTHESIS = 8,
  OPTIONS_COMPARISON = 16,
  OPTIONS_EXPLORATION = 32,
  OPTIONS_GRAPH = 64
} OptionGroup;

typedef struct Option Option;

// Checks the value, which is NULL where the option takes none, and enters it in the request.
typedef void OptionSetter(Request *request, const Option *option, const char *text);

struct Option {
  const char *name;       // with its dashes: one before a letter, two before a word
  const char *value_name; // NULL where it takes no value
  unsigned group;         // one or more of OptionGroup
  const char *help;
  OptionSetter *apply;
  size_t place;                          // of the member that it sets
  uint64_t least, most;                  // of the counts that it takes
  const char *preset;                    // the value that it has unless given, or NULL
  const char *(*choice)(uint32_t index); // the values that it takes, then NULL
  const char *suggestions;               // names that it takes besides a file's, for completion
};

// Ends with a null name.
extern const Option option_table[];

// Empty where the option takes any value.
StringVector option_choices(Arena *arena, const Option *option);
