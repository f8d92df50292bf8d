#include "network/build_network.h"

#include "network/actor_tasks.h"
#include "network/looped_code.h"

static void require_functions(const Network *network) {
  FOR_EACH (actor, network->actors)
    if (!actor->function && !actor_is_boundary(actor))
      fail_at(actor->location,
              "node '%s' has no function\ncheck its spelling, or give it function=NAME, "
              "network=\"FILE\", label=input or label=output",
              actor->name);
}

Program build_network(Arena *arena, Network *network, CSession *session, const Source *source,
                      const Settings *settings) {
  require_functions(network);
  bind_actors(arena, session, network);
  settle_tokens(arena, network);
  NetworkReport *report = NEW(arena, NetworkReport);
  *report = (NetworkReport){.network = network,
                            .schedules = network_schedules(arena, network, source->schedule)};
  Glue *glue = glue_begin(arena, session);
  write_looped_code(arena, glue, network, &report->schedules.chosen);
  Program program = settings->goal == GOAL_AREA
                        ? glue_program(glue, *glue_build(glue))
                        : build_actor_tasks(arena, glue, network, report, settings);
  program.network = report;
  return program;
}
