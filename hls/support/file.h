// Reading inputs and writing outputs. Every failure is reported and ends the program.
#pragma once

#include "support/vector.h"

#include <stdio.h>

// The whole file, ending in a NUL, less a UTF-8 byte-order mark. A lone CR becomes LF.
char *file_read_text(Arena *arena, const char *path);
// Has file_read_text add each path to the list from now on, so that no reader of any format can
// forget to declare what a build depends on.
void file_list_reads(Arena *arena, StringVector *paths);

// The last component of a path without its extension, and the extension with its dot (or "").
const char *path_stem(Arena *arena, const char *path);
const char *path_extension(const char *path);
const char *path_join(Arena *arena, const char *directory, const char *name);

bool is_directory(const char *path);
bool are_same_file(const char *path, const char *other);
// Makes a directory and its parents.
void directory_make(Arena *arena, const char *path);
// Removes a file, or a directory with all in it, if there is one.
void path_remove(const char *path);

// Files that replace the earlier ones together, once all are written, so that a failed run leaves
// earlier outputs whole.
typedef struct OutputSet OutputSet;

OutputSet *outputs_begin(Arena *arena, const char *directory);
// A stream for a file of that directory. The set closes it.
FILE *outputs_add(OutputSet *outputs, const char *name);
void outputs_commit(OutputSet *outputs);
// The same, but it returns the message of a failure, or NULL.
const char *outputs_try_commit(OutputSet *outputs);
