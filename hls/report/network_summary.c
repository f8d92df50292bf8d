// The lines of the summary about an actor network.
#include "report/long_lines.h"
#include "report/network.h"
#include "support/text.h"

#include <inttypes.h>

static void print_repetitions(Arena *arena, FILE *stream, const NetworkReport *report) {
  const Network *network = report->network;
  StringVector counts = {0};
  for (ActorId actor = 0; actor < network->actors.count; actor++)
    PUSH(arena, &counts,
         text_format(arena, "%s %" PRIu64, network->actors.items[actor].name,
                     report->schedules.repetitions[actor]));
  fprintf(stream, "  firings  ");
  print_long_line(arena, stream, text_join(arena, counts, ", "));
}

static void print_buffers(FILE *stream, const NetworkSchedules *schedules) {
  fprintf(stream, "  buffers  %" PRIu64 " token%s (", schedules->chosen.buffers.total,
          schedules->chosen.buffers.total == 1 ? "" : "s");
  FOR_EACH (found, schedules->all)
    fprintf(stream, "%s%s %" PRIu64, found == schedules->all.items ? "" : ", ", found->algorithm,
            found->buffers.total);
  fprintf(stream, "); the least of any schedule is ");
  if (schedules->least.lower_bound < schedules->least.buffers.total)
    fprintf(stream, "%" PRIu64 " to ", schedules->least.lower_bound);
  fprintf(stream, "%" PRIu64 "\n", schedules->least.buffers.total);
}

static void print_throughput(Arena *arena, FILE *stream, const NetworkReport *report) {
  const Throughput *throughput = &report->throughput;
  StringVector names = {0};
  FOR_EACH (actor, throughput->bottleneck)
    PUSH(arena, &names, report->network->actors.items[*actor].name);
  bool is_cycle = names.count > 1;
  if (is_cycle)
    PUSH(arena, &names, names.items[0]);
  fprintf(stream, "  period   %s%.12g cycle%s an iteration with concurrent actors, limited by %s",
          throughput->is_exact ? "" : "at least ", throughput->period,
          throughput->period == 1 ? "" : "s", is_cycle ? "the cycle " : "");
  print_long_line(arena, stream, text_join(arena, names, " -> "));
}

void network_print_summary(FILE *stream, const NetworkReport *report) {
  Arena *arena = arena_create();
  print_repetitions(arena, stream, report);
  fprintf(stream, "  looped   ");
  print_long_line(arena, stream,
                  looped_text(arena, report->network, &report->schedules.chosen.schedule));
  print_buffers(stream, &report->schedules);
  if (report->throughput.depths)
    print_throughput(arena, stream, report);
  arena_destroy(arena);
}
