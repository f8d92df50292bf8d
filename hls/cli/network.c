#include "cli/network.h"

#include "cli/dependencies.h"
#include "cli/graph.h"
#include "cli/input.h"
#include "dynamic/roles.h"
#include "ir/identifier.h"
#include "network/sdf3.h"
#include "report/network.h"
#include "support/file.h"
#include "support/text.h"

#include <string.h>

static const Network *read_sdf3_alone(Arena *arena, const Source *source, const char *path) {
  if (source->files.count > 1)
    fail_usage("%s is an SDF3 network, which is analysed alone\ngive no other file", path);
  Network *network = sdf3_read(arena, path);
  if (source->top)
    network->name = source->top;
  return network;
}

static const Network *read_network_without_code(const Request *request) {
  const Source *source = &request->source;
  FOR_EACH (path, source->files)
    if (is_sdf3_file(*path))
      return read_sdf3_alone(request->arena, source, *path);
  return request->network.c_files.count ? NULL : request->network.network;
}

static NetworkReport analyse(const Request *request, const Network *network) {
  FOR_EACH (actor, network->actors)
    if (written_role(actor) != ROLE_PLAIN)
      fail_at(actor->location,
              "'%s' %s, so the network has no fixed rates to analyse\n"
              "a dynamic network needs its actors' code",
              actor->name, actor->body ? "contains itself" : "fires as the data decides");
  if (request->source.network.processors)
    fail_usage("--processors needs the actors' code, and this network has none");
  NetworkReport report = {
      network, .schedules = network_schedules(request->arena, network, request->source.schedule)};
  report.throughput = find_throughput(request->arena, network, report.schedules.repetitions);
  return report;
}

static void report_network(const Request *request, const Network *network) {
  Arena *arena = request->arena;
  NetworkReport report = analyse(request, network);
  const char *top = identifier_from_text(arena, network->name);
  const char *json = text_format(arena, "%s.json", top), *html = text_format(arena, "%s.html", top);
  StringVector paths = {0};
  PUSH(arena, &paths, path_join(arena, request->directory, json));
  PUSH(arena, &paths, path_join(arena, request->directory, html));

  OutputSet *outputs = outputs_begin(arena, request->directory);
  FILE *json_stream = outputs_add(outputs, json);
  network_print_files(json_stream, outputs_add(outputs, html), top, &report);
  if (request->wants_depfile)
    depfile_print(outputs_add(outputs, text_format(arena, "%s.d", top)), paths,
                  find_dependencies(request), &request->source);
  outputs_commit(outputs);

  printf("%s, a network of %u actor%s and %u arc%s\n", top, network->actors.count,
         network->actors.count == 1 ? "" : "s", network->arcs.count,
         network->arcs.count == 1 ? "" : "s");
  network_print_summary(stdout, &report);
  printf("  note     the actors have no code, so there is no Verilog\n");
  printf("wrote %s\n", text_join(arena, paths, " and "));
}

bool run_on_network_without_code(const Subcommand *command, const Request *request) {
  const Network *network = read_network_without_code(request);
  if (!network)
    return false;
  load_settings(request); // a wrong target is an error here too
  if (strcmp(command->name, "build") == 0)
    report_network(request, network);
  else if (strcmp(command->name, "graph") == 0 && !graph_needs_design(&request->picture))
    draw_network(request, network);
  else
    fail_at((Location){.file = network->location.file},
            "the network has no actor code, so it has no hardware\n`weft build` analyses it; for "
            "hardware, give each actor of a DOT network a function in C");
  return true;
}
