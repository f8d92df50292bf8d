// Files of the source tree that are built into the binary, so that it runs from anywhere.
#pragma once

typedef struct {
  const char *path; // from the top of the source tree
  const char *text;
} EmbeddedFile;

// Ends with a null path.
extern const EmbeddedFile embedded_files[];

// NULL where there is no such file.
const char *embedded_text(const char *path);
