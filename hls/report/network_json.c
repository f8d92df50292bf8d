// The `network` of TOP.json. docs/network-analysis.md describes its keys.
#include "report/json_values.h"
#include "report/network.h"
#include "report/page.h"

#include <stdlib.h>

static json_t *actor_json(Arena *arena, const NetworkReport *report, ActorId actor) {
  return text_json(arena, report->network->actors.items[actor].name);
}

static json_t *schedule_json(Arena *arena, const NetworkReport *report,
                             const NetworkSchedule *found) {
  return json_pack("{sssosIsI}", "algorithm", found->algorithm, "schedule",
                   text_json(arena, looped_text(arena, report->network, &found->schedule)),
                   "buffer_tokens", (json_int_t)found->buffers.total, "appearances",
                   (json_int_t)looped_appearances(&found->schedule));
}

static json_t *arc_json(Arena *arena, const NetworkReport *report, ArcId index) {
  const Arc *arc = &report->network->arcs.items[index];
  const uint64_t *depths = report->throughput.depths;
  return json_pack(
      "{sososIsIsIsIsIso*}", "source", actor_json(arena, report, arc->source.actor), "target",
      actor_json(arena, report, arc->target.actor), "produce", (json_int_t)arc->source.rate,
      "consume", (json_int_t)arc->target.rate, "initial_tokens", (json_int_t)arc->initial_tokens,
      "looped_buffer_tokens", (json_int_t)report->schedules.chosen.buffers.of_arc[index],
      "minimum_buffer_tokens", (json_int_t)report->schedules.least.buffers.of_arc[index],
      "queue_depth", depths ? json_integer((json_int_t)depths[index]) : NULL);
}

static json_t *throughput_json(Arena *arena, const NetworkReport *report) {
  const Throughput *throughput = &report->throughput;
  if (!throughput->depths)
    return NULL;
  json_t *bottleneck = json_array();
  FOR_EACH (actor, throughput->bottleneck)
    json_array_append_new(bottleneck, actor_json(arena, report, *actor));
  return json_pack("{sosfsbso}", "period_cycles", number_json(throughput->period),
                   "iterations_per_cycle", 1 / throughput->period, "exact", throughput->is_exact,
                   "bottleneck", bottleneck);
}

json_t *network_json(const NetworkReport *report) {
  Arena *arena = arena_create();
  const Network *network = report->network;
  const NetworkSchedules *schedules = &report->schedules;
  json_t *repetitions = json_object(), *cycles = json_object();
  for (ActorId actor = 0; actor < network->actors.count; actor++) {
    json_t *name = actor_json(arena, report, actor);
    uint64_t time = network->actors.items[actor].cycles;
    json_object_set_new(repetitions, json_string_value(name),
                        json_integer((json_int_t)schedules->repetitions[actor]));
    json_object_set_new(cycles, json_string_value(name),
                        time ? json_integer((json_int_t)time) : json_null());
    json_decref(name);
  }
  json_t *all = json_array(), *arcs = json_array();
  FOR_EACH (found, schedules->all)
    json_array_append_new(all, schedule_json(arena, report, found));
  for (ArcId arc = 0; arc < network->arcs.count; arc++)
    json_array_append_new(arcs, arc_json(arena, report, arc));
  json_t *whole = json_pack(
      "{sosssosIsIsIso*sososo}", "repetitions", repetitions, "algorithm",
      schedules->chosen.algorithm, "looped_schedule",
      text_json(arena, looped_text(arena, network, &schedules->chosen.schedule)),
      "looped_buffer_tokens", (json_int_t)schedules->chosen.buffers.total, "minimum_buffer_tokens",
      (json_int_t)schedules->least.buffers.total, "buffer_lower_bound",
      (json_int_t)schedules->least.lower_bound, "throughput", throughput_json(arena, report),
      "schedules", all, "firing_cycles", cycles, "arcs", arcs);
  arena_destroy(arena);
  return whole;
}

void network_print_files(FILE *json, FILE *html, const char *top, const NetworkReport *report) {
  json_t *whole = json_pack("{sisoso}", "format", REPORT_FORMAT, "top", text_or_null(top),
                            "network", network_json(report));
  char *text = json_dumps(whole, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
  ASSERT(text);
  fprintf(json, "%s\n", text);
  page_print(html, "network.html", &(PagePiece){"json", text}, 1);
  free(text);
  json_decref(whole);
}
