// Scripts name only files of their own directory, so no path of the user's is ever parsed by Yosys.
#include "synth/yosys.h"

#include "support/file.h"
#include "support/process.h"
#include "support/text.h"

#include <string.h>

char *yosys_run(Arena *arena, const char *directory, const char *name, const char *script) {
  const char *file = text_format(arena, "%s.ys", name), *log = text_format(arena, "%s.log", name);
  OutputSet *outputs = outputs_begin(arena, directory);
  fprintf(outputs_add(outputs, file), "%s\n", script);
  outputs_commit(outputs);

  Command command = {.package = "yosys", .directory = directory};
  command_add(arena, &command, "yosys", "-q", "-l", log, "-s", file, NULL);
  CommandResult result = command_run(arena, &command);
  const char *path = text_format(arena, "%s/%s", directory, log);
  if (result.status) {
    const char *error = strstr(result.errors, "ERROR");
    error = error ? error : "it gave no reason";
    fail_at(NOWHERE, "yosys ended with status %d: %.*s\nits log is %s", result.status,
            (int)strcspn(error, "\n"), error, path);
  }
  return file_read_text(arena, path);
}

void yosys_map(Arena *arena, const Mapping *mapping, const char *ending) {
  const char *dsp = family_value(mapping->family, mapping->uses_dsp ? "with_dsp" : "without_dsp");
  StringVector words = {0};
  PUSH(arena, &words, family_value(mapping->family, "synthesise"));
  if (dsp)
    PUSH(arena, &words, dsp);
  if (mapping->options)
    PUSH(arena, &words, mapping->options);
  yosys_run(arena, mapping->directory, "map",
            text_format(arena, "read_verilog %s\n%s -top %s\n%s", mapping->source,
                        text_join(arena, words, " "), mapping->module, ending));
}

void yosys_write_netlist(Arena *arena, const Mapping *mapping, const char *file) {
  yosys_map(arena, mapping, text_format(arena, "write_verilog -noattr %s", file));
}
