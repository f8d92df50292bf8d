// Technology libraries, and a small design built for each one that is accepted.
// seeds: tests/fuzzers/library/* techlib/textbook techlib/ice40-up5k
#include "harness.h"

#include "flow/flow.h"
#include "ir/parser.h"

static const char design_text[] =
    "function f signed width 32 size 4\n"
    "argument $a.0 array signed width 16 size 2 length 64 read written\n"
    "argument $d.1 scalar width 32 size 4 read\n"
    "memory @a.0 argument $a.0 width 16 length 64 read_only\n"
    "%1:32 = input $d.1\n"
    "block ^0\n"
    "  jump ^1, 1:1, 0:32, 0:32\n"
    "block ^1\n"
    "  %i.2:32 = parameter\n"
    "  %s.3:32 = parameter\n"
    "  %4:16 = load @a.0, 1:1, %i.2\n"
    "  %5:32 = sext %4\n"
    "  %6:32 = mul %5, %5\n"
    "  %7:32 = add %s.3, %6\n"
    "  %8:32 = add %i.2, 1:32\n"
    "  %9:1 = ult %i.2, 63:32\n"
    "  %10:1 = not %9\n"
    "  jump ^1, %9, %8, %7\n"
    "  jump ^2, %10\n"
    "block ^2\n"
    "  %11:32 = udiv %7, %1\n"
    "  %12:32 = shl %11, %1\n"
    "  return 1:1, %12\n";

static void check_cost(const Library *library, Cost cost) {
  ASSERT(cost.occupancy && cost.input_delay >= 0 && cost.output_delay >= 0);
  ASSERT(isfinite(library_weigh(library, cost.area)) && library_weigh(library, cost.area) >= 0);
}

static void check_costs(const Library *library, Picoseconds budget, uint32_t width) {
  static const Opcode opcodes[] = {OP_ADD,        OP_LESS,     OP_EQUAL,
                                   OP_SHIFT_LEFT, OP_MULTIPLY, OP_LONG_DIVIDE};
  for (size_t index = 0; index < COUNT_OF(opcodes); index++)
    check_cost(
        library,
        operator_cost(library, (Operator){opcodes[index], width, width, width, false}, budget));
  check_cost(library, multiplexer_cost(library, 100 * width, width));
  for (RamStyle style = RAM_EXTERNAL; style <= RAM_DISTRIBUTED; style++)
    check_cost(library, ram_cost(library, (RamShape){style, width, UINT64_C(1000) * width,
                                                     .read_ports = 2, .write_ports = 1}));
}

void fuzz_text(Arena *arena, const char *text, const char *path) {
  (void)text;
  const Library *library = library_load(arena, path, NULL);
  Settings settings = {.library = library,
                       .clock = library->default_clock,
                       .budget = UNLIMITED_AREA,
                       .scheduling = {.scheduler = SCHEDULER_LIST, .pipelines = true}};
  for (uint32_t width = 1; width <= MAXIMUM_WIDTH; width *= 32)
    check_costs(library, library_logic_budget(library, settings.clock), width);
  Program program = {.graph = graph_parse(arena, "design", design_text)};
  synthesize_program(arena, &program, &settings);
}
