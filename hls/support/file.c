// Outputs gather in memory and reach the disk in one step that signals cannot interrupt, so there
// is never a half-written or temporary file to clean up afterwards.
#include "support/file.h"

#include "support/text.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_INPUT_MEGABYTES = 256 };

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

static _Noreturn void fail_on(const char *action, const char *path, int error) {
  fail_at(NOWHERE, "cannot %s %s: %s", action, path, strerror(error));
}

char *file_read_text(Arena *arena, const char *path) {
  FILE *file = fopen(path, "rb");
  struct stat status;
  if (!file || fstat(fileno(file), &status) != 0)
    fail_on("read", path, errno);
  if (status.st_size > (off_t)LARGEST_INPUT_MEGABYTES << 20)
    fail_at(NOWHERE, "%s is larger than %d MB, the most that weft reads", path,
            LARGEST_INPUT_MEGABYTES);
  char *bytes = NULL;
  size_t capacity = 0;
  ssize_t length = getdelim(&bytes, &capacity, '\0', file);
  if (ferror(file))
    fail_on("read", path, errno);
  fclose(file);
  char *text = length > 0 ? text_copy(arena, bytes, (size_t)length) : text_copy(arena, "", 0);
  free(bytes);
  if (length > 0 && text[length - 1] == '\0')
    fail_at(NOWHERE, "%s holds a NUL byte, so it is binary or UTF-16\nsave it as UTF-8 text", path);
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

void directory_make(Arena *arena, const char *path) {
  size_t length = 0;
  do {
    length += strspn(path + length, "/");
    length += strcspn(path + length, "/");
    const char *prefix = text_copy(arena, path, length);
    int error = mkdir(prefix, ACCESSPERMS) == 0 ? 0 : errno;
    if (error && !is_directory(prefix))
      fail_on("make the directory", prefix, error);
  } while (path[length]);
}

OutputSet *outputs_begin(Arena *arena, const char *directory) {
  OutputSet *outputs = NEW(arena, OutputSet);
  *outputs = (OutputSet){.arena = arena, .directory = directory};
  return outputs;
}

FILE *outputs_add(OutputSet *outputs, const char *name) {
  Arena *arena = outputs->arena;
  Output *output = NEW(arena, Output);
  output->path = text_format(arena, "%s/%s", outputs->directory, name);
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

static void abandon_on_error(const OutputSet *outputs, const Output *failed, int error) {
  if (!error)
    return;
  FOR_EACH (output, outputs->files)
    unlink((*output)->temporary_path);
  fail_on("write", failed->path, error);
}

void outputs_commit(OutputSet *outputs) {
  directory_make(outputs->arena, outputs->directory);
  sigset_t all, earlier;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &earlier);
  FOR_EACH (output, outputs->files)
    abandon_on_error(outputs, *output, write_temporary(*output));
  FOR_EACH (output, outputs->files) {
    bool is_renamed = rename((*output)->temporary_path, (*output)->path) == 0;
    abandon_on_error(outputs, *output, is_renamed ? 0 : errno);
    fclose((*output)->stream);
    free((*output)->bytes);
  }
  sigprocmask(SIG_SETMASK, &earlier, NULL);
}
