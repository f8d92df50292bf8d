// Outputs gather in memory and reach the disk in one step that signals cannot interrupt, so there
// is never a half-written or temporary file to clean up afterwards.
#include "support/file.h"

#include "support/text.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_INPUT = 256 << 20 };

typedef struct {
  const char *path, *temporary_path;
  FILE *stream;
  char *bytes;
  size_t size;
} Output;

struct OutputSet {
  Arena *arena;
  const char *directory;
  VECTOR(Output *) files;
};

static struct {
  Arena *arena;
  StringVector *paths;
} reads;

static _Noreturn void fail_on(const char *action, const char *path, int error) {
  fail_at(NOWHERE, "cannot %s %s: %s", action, path, strerror(error));
}

void file_list_reads(Arena *arena, StringVector *paths) {
  reads.arena = arena;
  reads.paths = paths;
}

// NULL past the limit. It stops there and after a NUL, since a pipe or a device may have no end.
static char *read_bytes(Arena *arena, const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  struct stat status;
  if (!file || fstat(fileno(file), &status) != 0)
    fail_on("read", path, errno);
  char *bytes = NULL, piece[BUFSIZ];
  FILE *copy = open_memstream(&bytes, size);
  ASSERT(copy);
  size_t total = status.st_size > LARGEST_INPUT ? (size_t)status.st_size : 0;
  while (total <= LARGEST_INPUT && !feof(file) && !ferror(file)) {
    size_t length = fread(piece, 1, sizeof piece, file);
    total += fwrite(piece, 1, length, copy);
    if (ferror(copy) || memchr(piece, '\0', length))
      break;
  }
  int error = ferror(file) ? errno : ferror(copy) ? ENOMEM : 0;
  fclose(file);
  fclose(copy);
  char *text = error || total > LARGEST_INPUT ? NULL : text_copy(arena, bytes, *size);
  free(bytes);
  if (error)
    fail_on("read", path, error);
  return text;
}

char *file_read_text(Arena *arena, const char *path) {
  size_t size;
  char *text = read_bytes(arena, path, &size);
  if (!text)
    fail_at(NOWHERE, "%s is larger than %d MB, the most that weft reads", path,
            LARGEST_INPUT >> 20);
  if (strlen(text) != size)
    fail_at(NOWHERE, "%s holds a NUL byte, so it is binary or UTF-16\nsave it as UTF-8 text", path);
  if (reads.paths)
    PUSH(reads.arena, reads.paths, text_copy(reads.arena, path, strlen(path)));
  for (char *end = text; (end = strchr(end, '\r')); end++)
    *end = end[1] == '\n' ? '\r' : '\n';
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  size_t mark_length = strlen(byte_order_mark);
  return strncmp(text, byte_order_mark, mark_length) == 0 ? text + mark_length : text;
}

const char *path_extension(const char *path) {
  const char *name = basename(path), *dot = strrchr(name, '.');
  return dot && dot != name ? dot : "";
}

const char *path_stem(Arena *arena, const char *path) {
  const char *name = basename(path);
  return text_copy(arena, name, strlen(name) - strlen(path_extension(path)));
}

const char *path_join(Arena *arena, const char *directory, const char *name) {
  const char *slash = directory[strlen(directory) - 1] == '/' ? "" : "/";
  return text_format(arena, "%s%s%s", directory, slash, name);
}

bool is_directory(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool are_same_file(const char *path, const char *other) {
  struct stat first, second;
  return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

// Returns the message of a failure, or NULL.
static const char *try_making(Arena *arena, const char *path) {
  size_t length = 0;
  do {
    length += strspn(path + length, "/");
    length += strcspn(path + length, "/");
    const char *prefix = text_copy(arena, path, length);
    int error = mkdir(prefix, ACCESSPERMS) == 0 ? 0 : errno;
    if (error && !is_directory(prefix))
      return text_format(arena, "cannot make the directory %s: %s", prefix, strerror(error));
  } while (path[length]);
  return NULL;
}

static void require_success(const char *failure) {
  if (failure)
    fail_at(NOWHERE, "%s", failure);
}

void directory_make(Arena *arena, const char *path) { require_success(try_making(arena, path)); }

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

void path_remove(const char *path) {
  enum { MOST_OPEN = 8 };
  if (nftw(path, remove_entry, MOST_OPEN, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
    fail_on("remove", path, errno);
}

OutputSet *outputs_begin(Arena *arena, const char *directory) {
  OutputSet *outputs = NEW(arena, OutputSet);
  *outputs = (OutputSet){.arena = arena, .directory = directory};
  return outputs;
}

FILE *outputs_add(OutputSet *outputs, const char *name) {
  Arena *arena = outputs->arena;
  Output *output = NEW(arena, Output);
  output->path = path_join(arena, outputs->directory, name);
  output->temporary_path =
      text_format(arena, "%s/.weft-%d-%u", outputs->directory, getpid(), outputs->files.count);
  output->stream = open_memstream(&output->bytes, &output->size);
  if (!output->stream)
    fail_on("write", output->path, errno);
  PUSH(arena, &outputs->files, output);
  return output->stream;
}

// Returns an error number, or zero.
static int write_temporary(const Output *output) {
  if (ferror(output->stream) || fflush(output->stream) != 0)
    return ENOMEM;
  if (is_directory(output->path))
    return EISDIR;
  FILE *file = fopen(output->temporary_path, "wb");
  if (!file)
    return errno;
  int error = fwrite(output->bytes, 1, output->size, file) == output->size ? 0 : errno;
  return fclose(file) == 0 ? error : errno;
}

static int put_in_place(const Output *output) {
  return rename(output->temporary_path, output->path) == 0 ? 0 : errno;
}

static const char *take_step(const OutputSet *outputs, int (*step)(const Output *output)) {
  FOR_EACH (output, outputs->files) {
    int error = step(*output);
    if (error)
      return text_format(outputs->arena, "cannot write %s: %s", (*output)->path, strerror(error));
  }
  return NULL;
}

const char *outputs_try_commit(OutputSet *outputs) {
  sigset_t all, earlier;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &earlier);
  const char *failure = try_making(outputs->arena, outputs->directory);
  failure = failure ? failure : take_step(outputs, write_temporary);
  failure = failure ? failure : take_step(outputs, put_in_place);
  FOR_EACH (output, outputs->files) {
    if (failure)
      unlink((*output)->temporary_path);
    fclose((*output)->stream);
    free((*output)->bytes);
  }
  sigprocmask(SIG_SETMASK, &earlier, NULL);
  return failure;
}

void outputs_commit(OutputSet *outputs) { require_success(outputs_try_commit(outputs)); }
