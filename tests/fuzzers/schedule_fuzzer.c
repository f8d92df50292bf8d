// The text of --schedule, for a network whose names can run together or need quotes.
// seeds: tests/fuzzers/schedule/*
#include "harness.h"
#include "network_analyses.h"

void fuzz_text(Arena *arena, const char *text, const char *path) {
  (void)path;
  Actor actors[] = {{.name = "x", .kind = ACTOR_INPUT},
                    {.name = "A"},
                    {.name = "AB"},
                    {.name = "B2"},
                    {.name = "2 \"("},
                    {.name = "y", .kind = ACTOR_OUTPUT}};
  Arc arcs[] = {{{0, .rate = 1}, {1, .rate = 3}, .initial_tokens = 0},
                {{1, .rate = 2}, {2, .rate = 1}, .initial_tokens = 1},
                {{2, .rate = 2}, {3, .rate = 1}, .initial_tokens = 0},
                {{3, .rate = 1}, {2, .rate = 2}, .initial_tokens = 4},
                {{3, .rate = 1}, {4, .rate = 4}, .initial_tokens = 9},
                {{4, .rate = 2}, {5, .rate = 1}, .initial_tokens = 0}};
  Network network = {.name = "network",
                     .actors = {actors, .count = COUNT_OF(actors)},
                     .arcs = {arcs, .count = COUNT_OF(arcs)}};
  network_list_arcs(arena, &network);
  analyse(arena, &network, text);
}
