// A scratch folder holds the earlier products and the tool's temporary files. The tool knows it by
// a path with no part of the user's, since Yosys and Icarus pass that through shells unquoted.
#include "support/tool.h"

#include "support/file.h"
#include "support/text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// Some tools end well although they could not write. Returns an error number, or zero.
static int probe_for_room(const char *path) {
  static const char bytes[16 << 10];
  FILE *file = fopen(path, "wb");
  if (!file)
    return errno;
  int error = fwrite(bytes, sizeof bytes, 1, file) ? 0 : errno;
  return fclose(file) == 0 ? error : errno;
}

static void replace(const char *target, const char *source) {
  path_remove(target);
  rename(source, target); // there may be none
}

CommandResult tool_run(Arena *arena, Command command, const char *const *products) {
  if (command.package)
    program_require(arena, command.words.items[0], command.package);
  const char *own_name = text_format(arena, ".weft-%d", getpid());
  const char *scratch = path_join(arena, command.directory, own_name);
  command.temporary_directory = path_join(arena, "/proc/self/cwd", own_name);
  sigset_t earlier = hold_requests_to_stop();
  directory_make(arena, scratch);
  for (const char *const *name = products; *name; name++)
    replace(path_join(arena, scratch, basename(*name)), path_join(arena, command.directory, *name));
  CommandResult result = command_run(arena, &command);
  int error = result.status == SIGNAL_STATUS + SIGXFSZ
                  ? EFBIG
                  : probe_for_room(path_join(arena, scratch, "probe"));
  for (const char *const *name = products; *name && (error || result.was_interrupted); name++)
    replace(path_join(arena, command.directory, *name), path_join(arena, scratch, basename(*name)));
  path_remove(scratch);
  release_requests_to_stop(earlier);
  if (error)
    fail_at(NOWHERE, "%s cannot write in %s: %s", basename(command.words.items[0]),
            command.directory, strerror(error));
  return result;
}
