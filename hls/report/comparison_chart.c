// A comparison as one SVG: area against time on logarithmic axes. The points are numbered and a
// list below names them, so that names of any length never cover one another.
#include "report/comparison.h"

#include "support/number.h"
#include "support/printable.h"
#include "support/text.h"

// In pixels.
enum { LEFT = 76, TOP = 48, RIGHT = 736, BOTTOM = 428, MARGIN = 24, LINE = 18, LETTER = 8 };

#define ESTIMATED "#1f5fa8"
#define MEASURED "#c2500f"
#define FAINT "#b5b5b5"

typedef struct {
  double least, most;
  double start, end; // the pixels of those
} Axis;

typedef struct {
  double x, y;
} Place;

typedef struct {
  Place place;
  const char *text;
} Label;

typedef struct {
  Arena *arena;
  FILE *stream;
  Axis time, area;
} Chart;

static void put_text(const Chart *chart, Place place, const char *attributes, const char *text) {
  fprintf(chart->stream, "<text x=\"%.1f\" y=\"%.1f\"%s>", place.x, place.y, attributes);
  for (const char *at = text_printable(chart->arena, text); *at; at++)
    if (*at == '<' || *at == '>' || *at == '&')
      fprintf(chart->stream, "&#%d;", *at);
    else
      fputc(*at, chart->stream);
  fputs("</text>\n", chart->stream);
}

static void put_line(const Chart *chart, Place from, Place to, const char *colour) {
  fprintf(chart->stream, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"/>\n", from.x, from.y, to.x,
          to.y, colour);
}

static void put_dot(const Chart *chart, Place place, double radius, const char *colour) {
  fprintf(chart->stream, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\" fill=\"%s\"/>\n", place.x,
          place.y, radius, colour);
}

static void put_diamond(const Chart *chart, Place place) {
  fprintf(chart->stream, "<path d=\"M%.1f %.1fl6 6l-6 6l-6 -6z\" fill=\"" MEASURED "\"/>\n",
          place.x, place.y - 6);
}

static bool can_plot(double time, double area) { return isfinite(time) && isfinite(area); }

// A logarithm needs more than zero.
static double within_scale(double value) { return fmin(fmax(value, 0.1), 1e30); }

static double pixel(const Axis *axis, double value) {
  double part = log(within_scale(value) / axis->least) / log(axis->most / axis->least);
  return axis->start + part * (axis->end - axis->start);
}

static Place place_of(const Chart *chart, double time, double area) {
  return (Place){pixel(&chart->time, time), pixel(&chart->area, area)};
}

static void cover(Axis *axis, double value) {
  axis->least = fmin(axis->least, within_scale(value));
  axis->most = fmax(axis->most, within_scale(value));
}

static void cover_rows(Chart *chart, ComparisonRows rows) {
  FOR_EACH (row, rows)
    if (can_plot(row->time, row->area)) {
      cover(&chart->time, row->time);
      cover(&chart->time, isnan(row->estimated_time) ? row->time : row->estimated_time);
      cover(&chart->area, row->area);
      cover(&chart->area, isnan(row->estimated_area) ? row->area : row->estimated_area);
    }
}

static void pad(Axis *axis) {
  if (isnan(axis->least))
    cover(axis, 1);
  double factor = fmax(pow(axis->most / axis->least, 0.07), 1.1);
  axis->least /= factor;
  axis->most *= factor;
}

// The first of 1, 2 or 5 times a power of ten that is above the value.
static double next_round_number(double value) {
  double power = pow(10, floor(log10(value * 1.001))), leading = value * 1.001 / power;
  return power * (leading < 2 ? 2 : leading < 5 ? 5 : 10);
}

static double next_tick(const Axis *axis, double value) {
  double span = axis->most / axis->least;
  if (span > 1000) {
    double decades = ceil(log10(span) / 10);
    return pow(10, decades * (floor(log10(value * 1.001) / decades) + 1));
  }
  if (span > 8)
    return next_round_number(value);
  double step = next_round_number((axis->most - axis->least) / 8);
  return step * (floor(value / step + 0.001) + 1);
}

static void put_axes(const Chart *chart) {
  double time = chart->time.least, area = chart->area.least;
  while ((time = next_tick(&chart->time, time)) < chart->time.most) {
    double x = pixel(&chart->time, time);
    put_line(chart, (Place){x, TOP}, (Place){x, BOTTOM}, "#e6e6e6");
    put_text(chart, (Place){x, BOTTOM + LINE}, " text-anchor=\"middle\"",
             duration_text(chart->arena, time));
  }
  while ((area = next_tick(&chart->area, area)) < chart->area.most) {
    double y = pixel(&chart->area, area);
    put_line(chart, (Place){LEFT, y}, (Place){RIGHT, y}, "#e6e6e6");
    put_text(chart, (Place){LEFT - 6, y + 4}, " text-anchor=\"end\"",
             text_format(chart->arena, "%g", area));
  }
  fprintf(chart->stream, "<path d=\"M%d %dV%dH%d\" fill=\"none\" stroke=\"#444\"/>\n", LEFT, TOP,
          BOTTOM, RIGHT);
  put_text(chart, (Place){(LEFT + RIGHT) / 2.0, BOTTOM + 2 * LINE + 2}, " text-anchor=\"middle\"",
           "time of a call (log scale)");
  put_text(chart, (Place){-(TOP + BOTTOM) / 2.0, LINE},
           " text-anchor=\"middle\" transform=\"rotate(-90)\"", "area (log scale)");
}

// The points that lie far outside the front's range would only squeeze it.
static void put_others(const Chart *chart, ComparisonRows others) {
  FOR_EACH (row, others) {
    Place place = place_of(chart, row->time, row->area);
    if (can_plot(row->time, row->area) && place.x > LEFT && place.x < RIGHT && place.y > TOP &&
        place.y < BOTTOM)
      put_dot(chart, place, 3, FAINT);
  }
}

// The least area that reaches each time.
static void put_staircase(const Chart *chart, ComparisonRows front) {
  fputs("<path fill=\"none\" stroke=\"" ESTIMATED "\" stroke-opacity=\"0.5\" d=\"", chart->stream);
  FOR_EACH (row, front) {
    Place place = place_of(chart, row->estimated_time, row->estimated_area);
    if (row == front.items)
      fprintf(chart->stream, "M%.1f %.1f", place.x, place.y);
    else
      fprintf(chart->stream, "V%.1fH%.1f", place.y, place.x);
  }
  fputs("\"/>\n", chart->stream);
}

static void put_point(const Chart *chart, const ComparisonRow *row) {
  Place estimate = place_of(chart, row->estimated_time, row->estimated_area);
  Place place = place_of(chart, row->time, row->area);
  if (can_plot(row->estimated_time, row->estimated_area)) {
    if (row->is_measured)
      put_line(chart, estimate, place, MEASURED);
    put_dot(chart, estimate, 4.5, ESTIMATED);
  }
  if (row->is_measured)
    put_diamond(chart, place);
}

// Points that all but coincide share a label.
static void put_points(const Chart *chart, ComparisonRows rows) {
  VECTOR(Label) labels = {0};
  for (uint32_t index = 0; index < rows.count; index++) {
    const ComparisonRow *row = &rows.items[index];
    if (!can_plot(row->time, row->area))
      continue;
    put_point(chart, row);
    Place place = place_of(chart, row->time, row->area);
    Label *near = NULL;
    FOR_EACH (label, labels)
      if (fabs(label->place.x - place.x) < 2 * LETTER && fabs(label->place.y - place.y) < 12)
        near = label;
    if (near)
      near->text = text_format(chart->arena, "%s, %u", near->text, index + 1);
    else
      PUSH(chart->arena, &labels, (Label){place, text_format(chart->arena, "%u", index + 1)});
  }
  FOR_EACH (label, labels) {
    bool overflows = label->place.x + LETTER * text_columns(label->text) > RIGHT;
    put_text(chart, (Place){label->place.x + (overflows ? -6 : 6), label->place.y - 7},
             overflows ? " font-weight=\"bold\" text-anchor=\"end\"" : " font-weight=\"bold\"",
             label->text);
  }
}

static void put_key(const Chart *chart, const Comparison *comparison, double y) {
  Place place = {LEFT + 5, y - 4};
  put_dot(chart, place, 4.5, ESTIMATED);
  put_text(chart, (Place){place.x + 10, y}, "", "estimated");
  bool has_measures = false;
  FOR_EACH (row, comparison->rows)
    has_measures |= row->is_measured;
  if (has_measures) {
    place.x += 110;
    put_diamond(chart, place);
    put_text(chart, (Place){place.x + 10, y}, "", "measured");
  }
  if (comparison->others.count) {
    place.x += 110;
    put_dot(chart, place, 3, FAINT);
    put_text(chart, (Place){place.x + 10, y}, "", "off the front");
  }
}

enum { KEY_TOP = BOTTOM + 4 * LINE - 8, NAME_LEFT = LEFT + 210 };

static const char *caption(Arena *arena, const ComparisonRow *row) {
  const char *name = row->command ? row->command : row->name;
  return row->remark ? text_format(arena, "%s (%s)", name, row->remark) : name;
}

static void put_list(const Chart *chart, ComparisonRows rows) {
  Arena *arena = chart->arena;
  static const char to_the_right[] = " text-anchor=\"end\"";
  for (uint32_t index = 0; index < rows.count; index++) {
    const ComparisonRow *row = &rows.items[index];
    double y = KEY_TOP + 6 + LINE * (index + 1.0);
    put_text(chart, (Place){LEFT + 10, y}, " font-weight=\"bold\" text-anchor=\"end\"",
             text_format(arena, "%u", index + 1));
    put_text(chart, (Place){LEFT + 100, y}, to_the_right,
             comparison_time_text(arena, row, row->time));
    put_text(chart, (Place){NAME_LEFT - 20, y}, to_the_right,
             isfinite(row->area) ? text_format(arena, "area %.6g", row->area) : "-");
    put_text(chart, (Place){NAME_LEFT, y}, "", caption(arena, row));
  }
}

static uint32_t text_pixels(Arena *arena, const char *text) {
  return LETTER * text_columns(text_printable(arena, text));
}

void comparison_print_chart(Arena *arena, FILE *stream, const Comparison *comparison) {
  Chart chart = {arena, stream, {NAN, NAN, LEFT, RIGHT}, {NAN, NAN, BOTTOM, TOP}};
  cover_rows(&chart, comparison->rows);
  pad(&chart.time);
  pad(&chart.area);
  uint32_t width = LEFT + text_pixels(arena, comparison->title);
  FOR_EACH (row, comparison->rows)
    width = MAX(width, NAME_LEFT + text_pixels(arena, caption(arena, row)));
  width = MAX(width, (uint32_t)RIGHT) + MARGIN;
  uint32_t height = KEY_TOP + LINE * comparison->rows.count + MARGIN;
  fprintf(stream,
          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" "
          "viewBox=\"0 0 %u %u\" font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n"
          "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
          width, height, width, height);
  put_text(&chart, (Place){LEFT, TOP - LINE}, " font-weight=\"bold\"", comparison->title);
  put_axes(&chart);
  put_others(&chart, comparison->others);
  if (comparison->kind == BY_POINT)
    put_staircase(&chart, comparison->rows);
  put_points(&chart, comparison->rows);
  put_key(&chart, comparison, KEY_TOP);
  put_list(&chart, comparison->rows);
  fputs("</svg>\n", stream);
}
