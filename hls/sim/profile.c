// The testbench runs natively, as for a simulation. Its calls are then replayed on the graph, so
// that what is counted is just what the compiler sees: each inlined copy of a function apart.
#include "sim/profile.h"

#include "analysis/traffic.h"
#include "ir/sweep.h"
#include "sim/native_build.h"
#include "sim/record.h"
#include "support/distribution.h"
#include "support/file.h"

// A call is endless after so many steps of the graph, and some for each step of the source.
enum { SPARE_STEPS = 300000000, STEPS_PER_STEP = 1000 };

typedef struct {
  uint64_t runs;                // since the loop was last entered
  Map numbers;                  // from a count to its place among the outcomes, counting from 1
  VECTOR(CountChance) outcomes; // each with the times that it came about
} Tally;

typedef struct {
  Arena *arena;
  Graph *graph;
  LoopForest forest;
  uint64_t *taken; // for each exit
  Tally *tallies;  // for each header
  Interpreter *interpreter;
} Profiler;

static void end_runs(Arena *arena, Tally *tally) {
  if (!tally->runs)
    return;
  uint32_t *number = map_slot(arena, &tally->numbers, tally->runs);
  if (!*number) {
    PUSH(arena, &tally->outcomes, (CountChance){tally->runs, 0});
    *number = tally->outcomes.count;
  }
  tally->outcomes.items[*number - 1].chance++;
  tally->runs = 0;
}

static void count_exit(void *context, NodeId exit) {
  Profiler *profiler = context;
  const Node *node = graph_node(profiler->graph, exit);
  const Loop *loop = profiler->forest.innermost[node->attribute];
  profiler->taken[exit]++;
  if (!loop || loop->header != node->attribute)
    return;
  if (!loop_contains(&profiler->forest, loop, node->block))
    end_runs(profiler->arena, &profiler->tallies[loop->header]);
  profiler->tallies[loop->header].runs++;
}

static void reset(void *context, Arena *arena, uint64_t noise_seed) {
  Profiler *profiler = context;
  profiler->interpreter = interpreter_create(
      arena, profiler->graph,
      (InterpreterOptions){.noise_seed = noise_seed, .see_exit = count_exit, .context = profiler});
}

static const char *call(void *context, ArgumentValue *arguments, uint64_t steps, Bits *result) {
  const Profiler *profiler = context;
  CallOutcome outcome =
      interpreter_call(profiler->interpreter, arguments, SPARE_STEPS + (steps * STEPS_PER_STEP));
  *result = outcome.result;
  if (outcome.end == CALL_RETURNED)
    return NULL;
  return outcome.end == CALL_TOO_LONG ? "it does not end"
         : node_opcode(profiler->graph, outcome.culprit) == OP_FAIL
             ? "the stack or the heap runs out; raise --stack-depth or --heap-size"
             : "it reads or writes out of bounds";
}

static void keep_counts(Profiler *profiler) {
  Graph *graph = profiler->graph;
  FOR_EACH (block, graph->blocks) {
    uint64_t runs = 0;
    FOR_EACH (exit, block->exits)
      runs += profiler->taken[*exit];
    FOR_EACH (exit, block->exits)
      if (runs)
        graph_node(graph, *exit)->traffic = (double)profiler->taken[*exit] + SELDOM;
    Tally *tally = &profiler->tallies[block - graph->blocks.items];
    end_runs(profiler->arena, tally);
    if (!tally->outcomes.count)
      continue;
    Distribution law = distribution_of_outcomes(tally->outcomes.items, tally->outcomes.count);
    block->loop.law = arena_copy(profiler->arena, &law, 1, sizeof law);
  }
  graph->traffic = TRAFFIC_AS_ODDS;
}

static bool is_among(StringVector files, const char *path) {
  FOR_EACH (file, files)
    if (are_same_file(*file, path))
      return true;
  return false;
}

void profile_program(Arena *arena, const Source *source, const Program *program,
                     const char *directory) {
  const char *testbench = source->profile;
  Graph *graph = program->graph;
  const Interface *interface = graph->interface;
  if (program->language != LANGUAGE_C || program->generated)
    fail_usage("--profile measures C and LLVM IR\n"
               "leave it out; in a network, give an actor a `distribution`");
  bool is_whole_program = program_is_whole(program);
  if (is_whole_program && !is_among(source->files, testbench))
    fail_usage("a testbench cannot call main\nto profile the program's own run, give --profile %s",
               source->files.items[0]);
  Simulation simulation = {.source = source,
                           .program = program,
                           .directory = directory,
                           .testbench = is_whole_program ? NULL : testbench,
                           .hides_output = true};
  Recording recording =
      record_in_parts(arena, &simulation,
                      path_join(arena, simulation_directory(arena, &simulation), "build/profile"));
  graph_sweep(graph);
  Profiler profiler = {arena, graph, loops_find(arena, graph),
                       NEW_ARRAY(arena, uint64_t, graph->nodes.count),
                       .tallies = NEW_ARRAY(arena, Tally, graph->blocks.count)};
  Difference difference = behaviour_replay(
      arena, recording_behaviour(arena, &recording, interface, recording.calls.count),
      &(Performer){interface, &profiler, reset, call, NULL});
  if (difference.text)
    fail_at((Location){.file = testbench},
            "cannot profile call %u of `%s`, which goes otherwise in hardware: %s",
            difference.call + 1, interface->name, difference.text);
  keep_counts(&profiler);
}
