// What other programs write for weft: Yosys, nextpnr, the Verilog testbench and the recorder.
// seeds: tests/fuzzers/tool_output/*
#include "harness.h"

#include "sim/recording.h"
#include "sim/verdict.h"
#include "synth/job.h"
#include "synth/tool_logs.h"

#include <string.h>
#include <sys/stat.h>

static void read_json(Arena *arena, const char *text) {
  const Library *library = library_load(arena, "ice40", "up5k");
  json_t *json = json_loads(text, 0, NULL);
  Job job = {.arena = arena, .family = family_load(arena, library), .cells = json};
  cells_area(&job);
  cell_output_nets(arena, json, "cell");
  find_longest_path(arena, library, json);
  json_decref(json);
}

static void read_trace(Arena *arena, const char *bytes, size_t size, const Interface *interface) {
  IndexVector sizes = {(uint32_t[]){2, 0}, 2, 2};
  Recording recording = recording_read(arena, (const uint8_t *)bytes, size, sizes);
  recording_behaviour(arena, &recording, interface, recording.calls.count);
}

void fuzz_text(Arena *arena, const char *text, const char *path) {
  Interface interface = {0};
  PUSH(arena, &interface.arguments,
       (Argument){.port = "to",
                  .kind = ARGUMENT_ARRAY,
                  .type = {.width = 13, .size = 2},
                  .is_written = true});
  read_cell_timing(arena, text);
  find_overfull_site(arena, text);
  if (*text == '{')
    read_json(arena, text);
  const char *verdict = find_verdict(text);
  ASSERT(!verdict || read_failure(verdict, &interface, 3).call < 3);
  struct stat status; // the text goes on after a NUL
  ASSERT(stat(path, &status) == 0);
  read_trace(arena, text, (size_t)status.st_size, &interface);
}
