#include "explore/inputs.h"

#include "support/number.h"
#include "support/text.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool mix_in_file(uint64_t *hash, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file)
    return false;
  for (size_t length = sizeof(uint64_t); length == sizeof(uint64_t);) {
    uint64_t word = 0;
    length = fread_unlocked(&word, 1, sizeof word, file);
    *hash = hash_combine(hash_combine(*hash, word), length);
  }
  bool is_read = !ferror(file);
  fclose(file);
  return is_read;
}

static const char *hash_text(Arena *arena, uint64_t hash) {
  return text_format(arena, "%016" PRIx64, hash);
}

const char *hash_of_file(Arena *arena, const char *path) {
  uint64_t hash = 0;
  return mix_in_file(&hash, path) ? hash_text(arena, hash) : NULL;
}

static uint64_t version_of(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0)
    return 0;
  return hash_combine(
      hash_combine(hash_combine(status.st_ino, status.st_size), status.st_mtim.tv_sec),
      status.st_mtim.tv_nsec);
}

Inputs inputs_read(Arena *arena, const Exploration *exploration) {
  Inputs inputs = {.program = realpath("/proc/self/exe", NEW_ARRAY(arena, char, PATH_MAX))};
  if (!inputs.program)
    fail_at(NOWHERE, "cannot find weft's own program: %s", strerror(errno));
  PUSH(arena, &inputs.paths, inputs.program);
  FOR_EACH (path, exploration->dependencies)
    PUSH(arena, &inputs.paths, *path);
  inputs.versions = NEW_ARRAY(arena, uint64_t, inputs.paths.count);
  uint64_t hash = 0;
  for (uint32_t index = 0; index < inputs.paths.count; index++) {
    const char *path = inputs.paths.items[index];
    inputs.versions[index] = version_of(path);
    if (!mix_in_file(&hash, path))
      fail_at(NOWHERE, "cannot read %s: %s", path, strerror(errno));
  }
  inputs.contents = hash_text(arena, hash);
  return inputs;
}

const char *inputs_find_changed(const Inputs *inputs) {
  for (uint32_t index = 0; index < inputs->paths.count; index++)
    if (version_of(inputs->paths.items[index]) != inputs->versions[index])
      return inputs->paths.items[index];
  return NULL;
}
