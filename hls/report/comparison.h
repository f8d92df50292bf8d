// Designs side by side: a row of figures for each, and the forms in which they are printed.
#pragma once

#include "report/report.h"

#include <jansson.h>

// Text is NULL and a number is NAN where it is unknown. Times are in nanoseconds.
typedef struct {
  const char *name, *top, *target;
  const char *remark;
  const char *command; // that builds it
  double clock, period;
  double least_cycles, most_cycles;
  double likely_cycles; // with guesses where the data decides
  double time;          // of a call: the likely cycles or else the least, at a clock that it meets
  double steps;         // of the longest block
  double states;        // of the controller
  double units[UNIT_CLASS_COUNT];
  double registers, multiplexer_inputs; // of the datapath, each a whole word
  Area resources;
  double area;
  bool is_measured; // `period`, `time`, `resources` and `area` then come from synthesis
  double estimated_time, estimated_area;
} ComparisonRow;

typedef VECTOR(ComparisonRow) ComparisonRows;

// What the rows differ in, which decides the columns of the table.
typedef enum { BY_SCHEDULER, BY_GOAL, BY_TARGET, BY_STYLE, BY_REPORT, BY_POINT } ComparisonKind;

typedef struct {
  ComparisonKind kind;
  const char *title;
  ComparisonRows rows;
  ComparisonRows others; // points that are not on the front
} Comparison;

typedef enum { FORM_TABLE, FORM_CSV, FORM_JSON, FORM_CHART } ComparisonForm;

ComparisonRow comparison_blank_row(void);
// Without a name.
ComparisonRow comparison_row(const Report *report);
// These fill in the area and the time. The weights may be NULL, and a measured period NAN.
void comparison_row_estimate(ComparisonRow *row, const Library *weights);
void comparison_row_measure(ComparisonRow *row, const Library *weights, Area used, double period);
// The rows of a TOP.json, or of each in a folder. `known` weighs the area of those for its target.
void comparison_read_reports(Arena *arena, const char *path, const Library *known,
                             ComparisonRows *rows);

json_t *comparison_row_json(Arena *arena, const ComparisonRow *row);
ComparisonRow comparison_row_from_json(Arena *arena, const json_t *object);
// What --figures writes, in a file of this suffix.
#define FIGURES_SUFFIX ".figures.json"
void comparison_print_figures(Arena *arena, FILE *stream, const Report *report);

// In three figures, with a unit.
const char *duration_text(Arena *arena, double nanoseconds);
// Marked where the data decides it.
const char *comparison_time_text(Arena *arena, const ComparisonRow *row, double time);

void comparison_print_table(Arena *arena, FILE *stream, const Comparison *comparison);
void comparison_print_csv(Arena *arena, FILE *stream, const Comparison *comparison);
void comparison_print_json(Arena *arena, FILE *stream, const Comparison *comparison);
void comparison_print_chart(Arena *arena, FILE *stream, const Comparison *comparison);
void comparison_print(Arena *arena, FILE *stream, const Comparison *comparison,
                      ComparisonForm form);
