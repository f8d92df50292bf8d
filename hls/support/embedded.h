// Files of the source tree that are built into the binary, so that it runs from anywhere.
#pragma once

#include <stddef.h>

typedef struct {
  const char *path; // from the top of the source tree, or of the build folder
  size_t size;
  const char *text; // a zero follows its `size` bytes
} EmbeddedFile;

// Ends with a null path.
extern const EmbeddedFile embedded_files[];

// NULL where there is no such file.
const char *embedded_text(const char *path);
