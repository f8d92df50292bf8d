// Copies files that are built into weft to where a compiler or simulator can read them.
#pragma once

#include "support/embedded.h"
#include "support/file.h"

#include <fnmatch.h>
#include <string.h>

// Adds each embedded file whose path matches the shell pattern, under its own name.
static inline void add_embedded_files(OutputSet *outputs, const char *pattern) {
  for (const EmbeddedFile *file = embedded_files; file->path; file++)
    if (fnmatch(pattern, file->path, 0) == 0)
      fwrite(file->text, 1, file->size, outputs_add(outputs, basename(file->path)));
}
