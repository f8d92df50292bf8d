#include "cli/graph.h"

#include "cli/input.h"
#include "dynamic/dynamic.h"
#include "dynamic/tokens.h"
#include "flow/elastic.h"
#include "ir/identifier.h"
#include "network/actor_code.h"
#include "report/graph_listing.h"
#include "report/network.h"
#include "report/picture_dot.h"
#include "report/picture_kinds.h"
#include "report/systolic.h"
#include "support/file.h"
#include "support/process.h"
#include "support/text.h"
#include "systolic/systolic.h"

enum { FORMAT_DOT };

const char *graph_kind_name(uint32_t index) { return picture_kinds[index].name; }

const char *graph_format_name(uint32_t index) {
  static const char *const names[] = {[FORMAT_DOT] = "dot", "svg", "png", NULL};
  return names[index];
}

void graph_check_options(const Request *request) {
  const PictureRequest *picture = &request->picture;
  const PictureKind *kind = &picture_kinds[picture->kind];
  if (kind->shows_hardware && request->settings.style == STYLE_ELASTIC)
    fail_usage(
        "--kind %s shows a scheduled design\ndraw an elastic one with --kind steer --optimized",
        kind->name);
  if (picture->slice && !kind->slices)
    fail_usage("--kind %s has no values to slice\nleave out --slice", kind->name);
  if (picture->opened.count && !kind->opens_blocks)
    fail_usage("--kind %s has no blocks to open\nuse --kind cdfg", kind->name);
  if (picture->format != FORMAT_DOT)
    program_require(request->arena, "dot", "graphviz");
}

bool graph_needs_design(const PictureRequest *picture) {
  return picture_kinds[picture->kind].shows_hardware || picture->is_optimized;
}

static void refuse_input_as_output(const Request *request, const char *path) {
  FOR_EACH (file, request->source.files)
    if (are_same_file(path, *file))
      fail_usage("the picture would overwrite the input %s\nchoose another directory with -o",
                 *file);
}

static void write_picture(const Request *request, const Picture *picture, const char *top,
                          const PictureKind *kind) {
  Arena *arena = request->arena;
  const char *format = graph_format_name(request->picture.format);
  const char *name = text_format(arena, "%s_%s.%s", top, kind->name, format);
  const char *path = path_join(arena, request->directory, name);
  refuse_input_as_output(request, path);
  OutputSet *outputs = outputs_begin(arena, request->directory);
  if (request->picture.format == FORMAT_DOT)
    picture_print_dot(outputs_add(outputs, name), picture, top);
  else
    picture_render(outputs_add(outputs, name), picture, top, format,
                   kind->slices ? "draw a part with --slice NAME, or use --format dot"
                                : "use --format dot");
  outputs_commit(outputs);
  printf("wrote %s\n", path);
}

static void draw_listing(const Request *request, const Listing *listing, const Report *report,
                         const Circuit *circuit) {
  const PictureKind *kind = &picture_kinds[request->picture.kind];
  Picture picture = kind->draw(&(Subject){request->arena, listing, report, request->picture.slice,
                                          request->picture.opened, circuit});
  write_picture(request, &picture, listing->module, kind);
}

void draw_network(const Request *request, const Network *network) {
  if (request->picture.slice || request->picture.opened.count)
    fail_usage("an actor network is drawn whole\nleave out --slice and --open");
  Picture picture = network_picture(request->arena, network);
  write_picture(request, &picture, identifier_from_text(request->arena, network->name),
                &(PictureKind){.name = "network"});
}

// Its rates are in the C.
static void draw_network_with_code(const Request *request) {
  NetworkFiles files = request->network;
  CSession *session = open_actor_code(request->arena, &request->source, &files);
  if (network_is_dynamic(files.network, &request->source)) {
    Cast cast = cast_actors(request->arena, files.network);
    type_tokens(request->arena, session, &cast);
    files.network = cast.network;
  } else {
    bind_actors(request->arena, session, files.network);
  }
  draw_network(request, files.network);
  c_session_close(session);
}

static void draw_graph(const Request *request, const Graph *graph, const Report *report,
                       const Circuit *circuit) {
  GraphListing code = list_graph(request->arena, graph);
  draw_listing(request, &code.listing, report, circuit);
}

static void draw_circuit_as_written(const Request *request) {
  Settings settings = load_settings(request);
  Source source = request->source;
  source.is_verbatim = true;
  Program program = read_program(request->arena, &source);
  Graph *graph;
  const Circuit *circuit = elastic_sketch(request->arena, program.graph, &settings, &graph);
  draw_graph(request, graph, NULL, circuit);
  graph_destroy(graph);
  graph_destroy(program.graph);
}

// It prints the analysis too, so a system of any size can be scheduled without being built.
static void draw_recurrences(const Request *request) {
  if (request->picture.slice || request->picture.opened.count)
    fail_usage("a dependence graph is drawn whole\nleave out --slice and --open");
  Program program = systolic_analyze(request->arena, &request->source);
  const char *top = systolic_name(program.systolic);
  printf("%s\n", top);
  systolic_print_analysis(stdout, request->arena, program.systolic);
  Picture picture = systolic_picture(request->arena, program.systolic);
  write_picture(request, &picture, top, &(PictureKind){.name = "dependences"});
  if (program.graph)
    graph_destroy(program.graph);
}

void draw_source(const Request *request) {
  if (picture_kinds[request->picture.kind].shows_recurrences ||
      (request->settings.style == STYLE_SYSTOLIC && !request_gives(request, "--kind"))) {
    draw_recurrences(request);
    return;
  }
  if (is_sure_file(request->source.files.items[0]))
    fail_usage("equations have no code to draw until they are built\n"
               "add --optimized, or use --kind dependences");
  if (request->network.network) {
    draw_network_with_code(request);
    return;
  }
  if (picture_kinds[request->picture.kind].shows_circuit) {
    draw_circuit_as_written(request);
    return;
  }
  Listing listing = read_listing(request->arena, &request->source);
  draw_listing(request, &listing, NULL, NULL);
}

void draw_design(const Request *request, const Report *report) {
  draw_graph(request, report->design->graph, report, report->design->circuit);
}
