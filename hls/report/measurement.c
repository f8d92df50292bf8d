// The measurement in the summary, in TOP.json and as an error.
#include "report/measurement.h"

#include "report/facts.h"
#include "report/json_values.h"
#include "support/text.h"

#include <math.h>
#include <string.h>

static const char *path_text(Arena *arena, SourcePath path) {
  StringVector steps = {0};
  FOR_EACH (step, path)
    PUSH(arena, &steps,
         text_format(arena, "%s (%s:%u)", step->name, basename(step->location.file),
                     step->location.line));
  return steps.count ? text_join(arena, steps, " -> ") : "control logic, of no one source line";
}

static void print_resource(FILE *stream, const char *name, double estimated, double measured,
                           double capacity) {
  fprintf(stream, "    %-12s %9.0f %9.0f", name, estimated, measured);
  if (isfinite(capacity))
    fprintf(stream, " %9.0f", capacity);
  fputc('\n', stream);
}

static void print_timing(Arena *arena, FILE *stream, const Report *report) {
  const Measurement *measurement = report->measurement;
  Picoseconds clock = report->settings->clock;
  fprintf(stream, "    %-12s %9.2f %9.2f %9.2f\n", "period, ns", report_shortest_period(report),
          measurement->period / 1000.0, clock / 1000.0);
  fprintf(stream, "  timing   %s %.2f ns, by %s",
          measurement_meets(measurement, clock) ? "met with a slack of" : "missed by",
          fabs((clock - measurement->period) / 1000.0), measurement->timer);
  if (measurement->logic)
    fprintf(stream, "; %.2f ns in cells, without routing", measurement->logic / 1000.0);
  fprintf(stream, "\n  path     %s\n", path_text(arena, measurement->path));
  if (measurement->attempts > 1)
    fprintf(stream, "  closure  the best of %u attempts, scheduled as for --clock %g\n",
            measurement->attempts, measurement->scheduled_clock / 1000.0);
}

void print_measurement(Arena *arena, FILE *stream, const Report *report) {
  const Device *device = &report->settings->library->device;
  Area estimated = report->design->cost.area, measured = report->measurement->area;
  fprintf(stream, "  %-14s %9s %9s %9s\n", device->name ? device->name : "", "estimated",
          "measured", "limit");
  print_resource(stream, "LUTs", estimated.lut, measured.lut, device->capacity.lut);
  print_resource(stream, "flip-flops", estimated.ff, measured.ff, device->capacity.ff);
  print_resource(stream, "DSP blocks", estimated.dsp, measured.dsp, device->capacity.dsp);
  print_resource(stream, "block RAMs", estimated.bram, measured.bram, device->capacity.bram);
  if (!report->measurement->excess)
    print_timing(arena, stream, report);
  FOR_EACH (note, report->measurement->notes)
    fprintf(stream, "  note     %s\n", *note);
}

static json_t *nanoseconds_or_null(Picoseconds time, bool is_known) {
  return is_known ? json_real(time / 1000.0) : json_null();
}

json_t *measurement_json(const Report *report) {
  const Measurement *measurement = report->measurement;
  Picoseconds clock = report->settings->clock;
  bool fits = !measurement->excess;
  json_t *path = json_array();
  FOR_EACH (step, measurement->path)
    json_array_append_new(path, json_pack("{sssosi}", "name", step->name, "file",
                                          text_or_null(basename(step->location.file)), "line",
                                          (int)step->location.line));
  return json_pack(
      "{sososbsosososbsosisfso}", "device", text_or_null(report->settings->library->device.name),
      "area", area_json(measurement->area), "fits", fits, "period_ns",
      nanoseconds_or_null(measurement->period, fits), "logic_ns",
      nanoseconds_or_null(measurement->logic, measurement->logic), "slack_ns",
      nanoseconds_or_null(clock - measurement->period, fits), "meets_clock",
      measurement_meets(measurement, clock), "path", path, "attempts", (int)measurement->attempts,
      "scheduled_clock_ns", measurement->scheduled_clock / 1000.0, "notes",
      strings_json(measurement->notes));
}

void report_require_closure(Arena *arena, const Report *report, bool has_tried_closing) {
  const Measurement *measurement = report->measurement;
  const Interface *interface = report->design->graph->interface;
  Picoseconds clock = report->settings->clock;
  if (measurement->excess)
    fail_at(interface->location,
            "%s does not fit the %s: it needs %s\ntry --optimize area, or a larger --device",
            interface->name, report->settings->library->device.name, measurement->excess);
  if (measurement_meets(measurement, clock))
    return;
  double safe_period = ceil(measurement->period / 10.0) / 100;
  fail_at(measurement->path.count ? LAST(measurement->path).location : interface->location,
          "the clock of %g ns %s: this path takes %.2f ns: %s\n%s this Verilog at %.2f ns",
          clock / 1000.0, has_tried_closing ? "cannot be met by rescheduling" : "is missed",
          measurement->period / 1000.0, path_text(arena, measurement->path),
          has_tried_closing ? "shorten that path in the source, or run"
                            : "add --close-timing, or run",
          safe_period);
}
