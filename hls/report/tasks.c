#include "report/tasks.h"

#include "flow/task_timing.h"
#include "report/json_values.h"
#include "support/number.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_LINES = 12 };

const char *report_task_name(const Report *report, uint32_t part) {
  return report->design->tasks ? report->design->tasks->system->tasks.items[part].name : NULL;
}

static const NodeId *copies_of(Arena *arena, const NodeId *nets, uint32_t count,
                               const NodeId *copies) {
  NodeId *placed = NEW_ARRAY(arena, NodeId, count);
  for (uint32_t index = 0; index < count; index++)
    placed[index] = copies[nets[index]];
  return placed;
}

static Design *place_part(Arena *arena, const Design *whole, uint32_t task) {
  Design *part = arena_copy(arena, &whole->tasks->parts[task], 1, sizeof *part);
  const NodeId *copies = whole->tasks->joined.copies[task];
  const Provenance *own = &part->netlist->provenance;
  Provenance placed = {
      .results = copies_of(arena, own->results, part->graph->nodes.count, copies),
      .registers = copies_of(arena, own->registers, part->binding->registers.count, copies)};
  FOR_EACH (feed, own->feeds)
    PUSH(arena, &placed.feeds, (Feed){feed->operation, copies[feed->signal], copies[feed->value]});
  part->netlist = arena_copy(arena, whole->netlist, 1, sizeof *part->netlist);
  part->netlist->provenance = placed;
  return part;
}

const Report *report_placed_parts(Arena *arena, const Report *report) {
  if (!report->design->tasks)
    return report;
  uint32_t count = design_parts(report->design).count;
  Report *parts = NEW_ARRAY(arena, Report, count);
  for (uint32_t task = 0; task < count; task++)
    parts[task] =
        (Report){report->program, report->settings, place_part(arena, report->design, task), NULL};
  return parts;
}

json_t *task_json(const Report *report, uint32_t task) {
  const TaskDesign *design = report->design->tasks;
  const Task *source = &design->system->tasks.items[task];
  return json_pack("{sosisIsI}", "name", text_or_null(source->name), "line",
                   (int)source->location.line, "calls", (json_int_t)task_calls(source), "cycles",
                   llround(task_cycles(design, task)));
}

static json_t *end_json(const Report *report, uint32_t task) {
  return text_or_null(task == NO_TASK ? NULL : report_task_name(report, task));
}

json_t *links_json(const Report *report) {
  const TaskDesign *design = report->design->tasks;
  json_t *list = json_array();
  for (uint32_t index = 0; index < design->system->links.count; index++) {
    const Link *link = &design->system->links.items[index];
    json_array_append_new(
        list, json_pack("{sosssososisIsIsssosi}", "name", text_or_null(link->name), "kind",
                        link->kind == LINK_QUEUE ? "queue" : "memory", "from",
                        end_json(report, design->ends[index].writer), "to",
                        end_json(report, design->ends[index].reader), "width", (int)link->width,
                        "depth", (json_int_t)design->depths[index], "initial_tokens",
                        (json_int_t)link->initial_count, "storage",
                        queue_storage_name(design->joined.links[index].storage), "purpose",
                        text_or_null(link->purpose), "line", (int)link->location.line));
  }
  return list;
}

static void print_task(FILE *stream, const TaskDesign *design, uint32_t index) {
  const Task *task = &design->system->tasks.items[index];
  double cycles = round(task_cycles(design, index));
  Latency latency = design->parts[index].latency;
  fprintf(stream, "  task     %s: %s%.0f cycle%s a call%s\n", task->name,
          latency.minimum == latency.maximum ? "" : "about ", cycles, cycles == 1 ? "" : "s",
          index == design->bottleneck ? ", the bottleneck" : "");
}

static void print_link(FILE *stream, const TaskDesign *design, uint32_t index) {
  const Link *link = &design->system->links.items[index];
  fprintf(stream, "  %-8s %s: %" PRIu64 " x %u bits in %s",
          link->kind == LINK_QUEUE ? "queue" : "buffer", link->name, design->depths[index],
          link->width, queue_storage_name(design->joined.links[index].storage));
  if (link->purpose)
    fprintf(stream, " (%s)", link->purpose);
  fputc('\n', stream);
}

void print_tasks(FILE *stream, const Report *report) {
  const TaskDesign *design = report->design->tasks;
  uint32_t tasks = design->system->tasks.count, links = design->system->links.count;
  if (design->window > 1)
    fprintf(stream, "  interval a call every %s%.6g cycle%s\n", design->is_exact ? "" : "about ",
            design->interval, design->interval == 1 ? "" : "s");
  for (uint32_t task = 0; task < MIN(tasks, MOST_LINES); task++)
    print_task(stream, design, task);
  if (design->bottleneck >= MOST_LINES)
    print_task(stream, design, design->bottleneck);
  for (uint32_t link = 0; link < MIN(links, MOST_LINES); link++)
    print_link(stream, design, link);
  if (MAX(tasks, links) > MOST_LINES)
    fprintf(stream, "           %u tasks and %u links in all, in the JSON report\n", tasks, links);
}
