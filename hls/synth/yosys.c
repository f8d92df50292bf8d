// Scripts name only files of their own directory, so no path of the user's is ever parsed by Yosys.
#include "synth/yosys.h"

#include "support/file.h"
#include "support/text.h"
#include "support/tool.h"

#include <string.h>

void yosys_require(Arena *arena) { program_require(arena, "yosys", "yosys"); }

void yosys_run(Arena *arena, const char *directory, const char *name, const char *script,
               const char *product) {
  const char *file = text_format(arena, "%s.ys", name), *log = text_format(arena, "%s.log", name);
  OutputSet *outputs = outputs_begin(arena, directory);
  fprintf(outputs_add(outputs, file), "%s\n", script);
  outputs_commit(outputs);

  Command command = {.package = "yosys", .directory = directory};
  command_add(arena, &command, "yosys", "-q", "-l", log, "-s", file, NULL);
  CommandResult result = tool_run(arena, command, (const char *[]){log, product, NULL});
  if (!result.status)
    return;
  const char *error = strstr(result.errors, "ERROR");
  error = error ? error : "it gave no reason";
  fail_at(NOWHERE, "yosys ended with status %d: %.*s\nits log is %s/%s", result.status,
          (int)strcspn(error, "\n"), error, directory, log);
}

void yosys_map(Arena *arena, const char *directory, const Library *library, const char *module,
               const char *source, const char *writer, const char *product) {
  FamilyTools family = family_load(arena, library);
  const char *dsp = family_value(&family, library->dsp_widths[0] ? "with_dsp" : "without_dsp");
  yosys_run(arena, directory, "map",
            text_format(arena, "read_verilog %s\n%s -top %s %s\n" YOSYS_DROP_SCOPES "%s %s", source,
                        family_value(&family, "synthesise"), module, dsp ? dsp : "", writer,
                        product),
            product);
}
