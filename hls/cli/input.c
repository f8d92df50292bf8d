#include "cli/input.h"

#include "dynamic/dynamic.h"
#include "network/build_network.h"
#include "report/systolic.h"
#include "shell/shell.h"
#include "sim/profile.h"
#include "split/split.h"
#include "systolic/systolic.h"

Settings load_settings(const Request *request) {
  Settings settings = request->settings;
  settings.library = library_load(request->arena, request->target, request->device);
  if (!settings.clock)
    settings.clock = settings.library->default_clock;
  return settings;
}

// It is read anew, since building changes it and a comparison builds it several times.
static Program read_network(Arena *arena, const Source *source, const Settings *settings) {
  NetworkFiles files = read_dot_network(arena, source);
  CSession *session = open_actor_code(arena, source, &files);
  Program program = (network_is_dynamic(files.network, source)
                         ? build_dynamic_network
                         : build_network)(arena, files.network, session, source, settings);
  c_session_close(session);
  return program;
}

static Program read_systolic(Arena *arena, const Source *source, const Settings *settings) {
  Program program = systolic_analyze(arena, source);
  const char *excess = systolic_build(arena, &program, source, settings);
  if (!excess)
    return program;
  systolic_print_analysis(stdout, arena, program.systolic);
  fflush(stdout);
  fail_at((Location){.file = source->files.items[0]},
          "the system is too large to build: %s\ngive its parameters smaller values with -D",
          excess);
}

static Program read_any(const Request *request, const Source *source, const Settings *settings) {
  if (source_is_systolic(source, settings))
    return read_systolic(request->arena, source, settings);
  return request->network.network ? read_network(request->arena, source, settings)
                                  : read_program(request->arena, source);
}

Input read_input(const Request *request, const Settings *settings) {
  Input input = {.source = request->source};
  input.source.is_verbatim = settings->library->is_stepwise;
  input.source.keeps_graphs |= scheduler_is_named(&settings->scheduling);
  input.source.keeps_arms = settings->style == STYLE_ELASTIC;
  static const uint32_t duplication[] = {
      [GOAL_BALANCED] = 500, [GOAL_SPEED] = 5000, [GOAL_AREA] = 40};
  input.source.most_duplication = input.source.is_verbatim ? 0 : duplication[settings->goal];
  input.program = read_any(request, &input.source, settings);
  shell_check(input.program.graph->interface);
  if (request->source.profile)
    profile_program(request->arena, &input.source, &input.program, request->directory);
  if (!input.program.systolic)
    split_program(request->arena, &input.program, settings);
  return input;
}
