#include "sim/diagnosis.h"

#include "ir/rewriter.h"
#include "ir/slice.h"
#include "support/text.h"

enum { SHOWN_NODES = 24 };

// Where the optimiser made the writer, the nearest node that has a line stands for it.
static Location first_location(const Graph *graph, NodeVector slice) {
  FOR_EACH (id, slice)
    if (graph_node(graph, *id)->location.line)
      return graph_node(graph, *id)->location;
  return graph->interface->location;
}

static const char *describe_write(Arena *arena, const Graph *graph, NodeId writer,
                                  const Difference *difference, const char *verb) {
  if (difference->is_in_word)
    return text_format(arena, "%s %s last written",
                       output_word_name(arena, graph->interface, difference->word), verb);
  return node_opcode(graph, writer) == OP_FAIL ? "ap_error is raised"
                                               : "a word out of bounds is written";
}

// Returns whether anything in the graph writes the wrong word.
static bool show_writer(const Diagnosis *diagnosis, const Graph *graph,
                        const Difference *difference, const char *verb) {
  NodeId writer = behaviour_find_writer(diagnosis->behaviour, graph, difference);
  if (!writer)
    return false;
  NodeVector slice = slice_backward(diagnosis->arena, graph, writer);
  Location location = first_location(graph, slice);
  fprintf(diagnosis->stream, "%s at %s:%u, from this slice of the graph:\n",
          describe_write(diagnosis->arena, graph, writer, difference, verb), location.file,
          location.line);
  slice_print(diagnosis->stream, graph, slice, SHOWN_NODES);
  return true;
}

// `wrong` is NULL where the fault lies after the last graph, and `right` where it is in the first.
static void show_origin(const Diagnosis *diagnosis, const Graph *wrong, const Graph *right,
                        const Difference *difference) {
  if (wrong && show_writer(diagnosis, wrong, difference, "is"))
    return;
  if (!difference->is_in_word)
    return;
  if (!right || !show_writer(diagnosis, right, difference, "should be"))
    fprintf(
        diagnosis->stream, "nothing in the graph writes %s in that call\n",
        output_word_name(diagnosis->arena, (wrong ? wrong : right)->interface, difference->word));
}

static void blame(Diagnosis *diagnosis, const char *stage, const Difference *difference) {
  fprintf(diagnosis->stream, "first wrong stage: %s (call %u: %s)\n", stage, difference->call + 1,
          difference->text);
  diagnosis->has_verdict = true;
}

void diagnose_stage(void *context, const Graph *graph, const char *stage) {
  Diagnosis *diagnosis = context;
  if (diagnosis->has_verdict)
    return;
  Difference difference = behaviour_check(diagnosis->arena, diagnosis->behaviour, graph);
  if (difference.text) {
    blame(diagnosis, stage, &difference);
    show_origin(diagnosis, graph, diagnosis->last_right, &difference);
    return;
  }
  if (diagnosis->last_right)
    graph_destroy(diagnosis->last_right);
  diagnosis->last_right = graph_rewrite(graph, rewrite_unchanged, NULL);
}

static void diagnose_hardware(Diagnosis *diagnosis, const Simulation *simulation,
                              const NetlistTrial *trial, Difference failure) {
  Difference difference =
      simulation->simulator == SIMULATOR_BUILTIN
          ? failure
          : netlist_check(diagnosis->arena, trial, diagnosis->behaviour, &(CycleCounts){0});
  if (difference.text)
    blame(diagnosis,
          simulation->design->tasks ? "the tasks or what joins them"
                                    : "scheduling, binding or the netlist",
          &difference);
  else
    fprintf(diagnosis->stream,
            "first wrong stage: %sthe Verilog printer%s or the simulator (every graph and weft's "
            "netlist agree with the source)\n",
            interface_has_shell(trial->interface) ? "the adapters, " : "",
            simulation->runs_netlist ? ", Yosys" : "");
  show_origin(diagnosis, NULL,
              simulation->design->tasks ? simulation->program->graph : simulation->design->graph,
              difference.text ? &difference : &failure);
}

void diagnose(FILE *stream, const Simulation *simulation, const NetlistTrial *trial,
              const Behaviour *behaviour, Difference failure) {
  Diagnosis diagnosis = {.stream = stream, .arena = arena_create(), .behaviour = behaviour};
  const Graph *graph = simulation->program->graph;
  diagnose_stage(&diagnosis, graph, "the front end");
  if (diagnosis.has_verdict) {
    fputs("the C may depend on undefined behaviour, on __SYNTHESIS__, or on a global variable that "
          "the testbench sets\n",
          stream);
  } else {
    if (!simulation->design->tasks) // a task's graph cannot be run alone
      design_retrace(simulation->design, graph, simulation->settings,
                     &(Watcher){diagnose_stage, &diagnosis});
    if (!diagnosis.has_verdict)
      diagnose_hardware(&diagnosis, simulation, trial, failure);
    graph_destroy(diagnosis.last_right);
  }
  arena_destroy(diagnosis.arena);
}
