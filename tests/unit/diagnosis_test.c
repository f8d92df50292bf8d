// The diagnosis of a failed simulation, given graphs and netlists that were corrupted on purpose.
#include "ir/parser.h"
#include "sim/diagnosis.h"

#include <stdlib.h>
#include <string.h>

// b[i] = a[i] + k for four words; the result is the last of them, and `unused` feeds only `p`.
#define SOURCE(operation, predicate, index, result)                                                \
  "function add width 8 size 1 at add.c:1:1\n"                                                     \
  "argument $a array width 8 size 1 length 4 read\n"                                               \
  "argument $b array width 8 size 1 length 4 read written\n"                                       \
  "argument $k scalar width 8 size 1 read\n"                                                       \
  "argument $p pointer width 8 size 1 written\n"                                                   \
  "memory @a argument $a width 8 length 4 read_only\n"                                             \
  "memory @b argument $b width 8 length 4\n"                                                       \
  "%k:8 = input $k\n"                                                                              \
  "block ^entry\n"                                                                                 \
  "  %unused:8 = not %k at add.c:2:1\n"                                                            \
  "  output $p, 1:1, %unused at add.c:2:1\n"                                                       \
  "  jump ^loop, 1:1, 0:32\n"                                                                      \
  "block ^loop\n"                                                                                  \
  "  %i:32 = parameter at add.c:3:1\n"                                                             \
  "  %next:32 = add %i, 1:32 at add.c:3:1\n"                                                       \
  "  %more:1 = ult %i, 3:32 at add.c:3:1\n"                                                        \
  "  %done:1 = not %more at add.c:3:1\n"                                                           \
  "  %word:8 = load @a, 1:1, %i at add.c:4:1\n"                                                    \
  "  %right:8 = add %word, %k at add.c:5:1\n"                                                      \
  "  %stored:8 = " operation " %word, %k at add.c:6:1\n"                                           \
  "  store @b, " predicate ", " index ", %stored at add.c:7:1\n"                                   \
  "  jump ^loop, %more, %next\n"                                                                   \
  "  return %done, " result " at add.c:8:1\n"

static const char right[] = SOURCE("add", "1:1", "%i", "%right");
static const char wrong_operation[] = SOURCE("sub", "1:1", "%i", "%right");
static const char lost_store[] = SOURCE("add", "%more", "%i", "%right");
static const char wild_store[] = SOURCE("add", "1:1", "%next", "%right");
static const char wrong_result[] = SOURCE("add", "1:1", "%i", "%word");

typedef struct {
  Arena *arena;
  Graph *graph;
  const Behaviour *behaviour;
  Settings settings;
} Fixture;

// What was printed must hold these parts in order, and nothing that only feeds `p`.
static void expect(char *printed, const char *const *parts) {
  fputs(printed, stdout);
  ASSERT(!strstr(printed, "add.c:2"));
  for (const char *rest = printed; *parts; parts++) {
    rest = strstr(rest, *parts);
    ASSERT(rest);
  }
  free(printed);
}

static char *diagnose_graph(const Fixture *fixture, const char *corrupted) {
  char *printed;
  size_t size;
  Diagnosis diagnosis = {.stream = open_memstream(&printed, &size),
                         .arena = fixture->arena,
                         .behaviour = fixture->behaviour};
  Graph *wrong = graph_parse(fixture->arena, "corrupted", corrupted);
  diagnose_stage(&diagnosis, fixture->graph, "earlier");
  diagnose_stage(&diagnosis, wrong, "faulty");
  diagnose_stage(&diagnosis, wrong, "later");
  fclose(diagnosis.stream);
  ASSERT(!strstr(printed, "earlier") && !strstr(printed, "later"));
  return printed;
}

static void test_graphs(const Fixture *fixture) {
  expect(diagnose_graph(fixture, wrong_operation),
         (const char *[]){"first wrong stage: faulty", "is last written at add.c:7", "store @b",
                          "add.c:6", "sub", "load @a", NULL});
  expect(diagnose_graph(fixture, lost_store),
         (const char *[]){"faulty", "b[3] should be last written at add.c:7", "store @b", NULL});
  expect(diagnose_graph(fixture, wild_store),
         (const char *[]){"faulty", "a word out of bounds is written at add.c:7", NULL});
  expect(diagnose_graph(fixture, wrong_result),
         (const char *[]){"faulty", "the result is last written at add.c:8", "load @a", NULL});
}

// Every stage runs on the right graph, but the netlist is made from `built`.
static char *diagnose_netlist(const Fixture *fixture, const char *built) {
  Arena *arena = fixture->arena;
  Design design =
      synthesize_program(arena, &(Program){.graph = fixture->graph}, &fixture->settings);
  Design other = synthesize_program(arena, &(Program){.graph = graph_parse(arena, "built", built)},
                                    &fixture->settings);
  Simulation simulation = {.program = &(Program){.graph = fixture->graph},
                           .settings = &fixture->settings,
                           .design = &design};
  NetlistTrial trial = {other.netlist, fixture->graph->interface, other.latency,
                        .cycle_limit = 100};
  char *printed;
  size_t size;
  FILE *stream = open_memstream(&printed, &size);
  diagnose(stream, &simulation, &trial, fixture->behaviour,
           (Difference){.text = "seen", .is_in_word = true, .word = {1, 2}});
  fclose(stream);
  return printed;
}

static void test_netlists(const Fixture *fixture) {
  expect(diagnose_netlist(fixture, wrong_operation),
         (const char *[]){"stage: scheduling, binding or the netlist", "at add.c:7", NULL});
  expect(diagnose_netlist(fixture, right),
         (const char *[]){"stage: the Verilog printer", "b[2] should be", "at add.c:7", NULL});
}

int main(void) {
  Arena *arena = arena_create();
  Graph *graph = graph_parse(arena, "right", right);
  const Library *library = library_load(arena, "xc7", NULL);
  Fixture fixture = {arena, graph, behaviour_record(arena, graph),
                     (Settings){.library = library, .clock = library->default_clock}};
  test_graphs(&fixture);
  test_netlists(&fixture);
  return 0;
}
