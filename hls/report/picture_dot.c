// Nodes are numbered and no shape is a record, so users' text appears only in quoted labels.
#include "report/picture_dot.h"

#include "support/process.h"
#include "support/text.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>

enum { LONGEST_LINE = 200, MOST_NODES = 1000, MOST_EDGES = 2000, MOST_LINES = 5000 };
enum { LAYOUT_SECONDS = 20 };

static const char *const shape_attributes[SHAPE_COUNT] = {
    [SHAPE_TEXT] = "shape=plaintext, style=\"\", margin=0.02",
    [SHAPE_OPERATOR] = "shape=ellipse, width=0.45, height=0.45, margin=0.02, fillcolor=\"#ffe9b8\"",
    [SHAPE_VALUE] = "shape=square, margin=0.04, width=0.4, fillcolor=\"#e3eefa\"",
    [SHAPE_BLOCK] = "shape=box, fillcolor=\"#e3eefa\"",
    [SHAPE_DECISION] = "shape=diamond, margin=0.03, fillcolor=\"#ffe9b8\"",
    [SHAPE_JUNCTION] = "shape=point, style=invis, width=0.01, height=0.01",
    [SHAPE_STATE] = "shape=box, style=\"rounded,filled\", fillcolor=\"#e3eefa\"",
    [SHAPE_UNIT] = "shape=invtrapezium, margin=0.03, fillcolor=\"#ffe9b8\"",
    [SHAPE_REGISTER] = "shape=box, margin=\"0.1,0.02\", fillcolor=\"#e3eefa\"",
    [SHAPE_MULTIPLEXER] = "shape=invtrapezium, margin=0, fontsize=9, fillcolor=\"#eeeeee\"",
    [SHAPE_MEMORY] = "shape=box3d, fillcolor=\"#dff2df\"",
    [SHAPE_INPUT] = "shape=invhouse, margin=0.03, fillcolor=white",
    [SHAPE_OUTPUT] = "shape=house, margin=0.03, fillcolor=white",
    [SHAPE_FORK] = "shape=point, width=0.09, height=0.09",
    [SHAPE_STEER] = "shape=trapezium, margin=0, fontsize=9, fillcolor=\"#dff2df\"",
};

// Graphviz reads escapes and entities in a label, and SVG takes only UTF-8 without control codes.
static void print_line(FILE *stream, const char *line, size_t length) {
  json_t *valid = json_stringn(line, length);
  for (size_t index = 0; index < length; index++) {
    unsigned char byte = line[index];
    if (index >= LONGEST_LINE && (!valid || (byte & 0xc0) != 0x80)) {
      fputs("...", stream);
      break;
    }
    if (byte == '"' || byte == '\\')
      fputc('\\', stream);
    if (byte == '&')
      fputs("&amp;", stream);
    else
      fputc(byte < ' ' || (byte > '~' && !valid) ? '?' : byte, stream);
  }
  json_decref(valid);
}

// Graphviz limits the length of a string, but not of a sum of them.
static void print_lines(FILE *stream, const char *text, const char *line_end) {
  enum { LINES_IN_STRING = 10 };
  for (uint32_t count = 1; *text; count++) {
    size_t length = strcspn(text, "\n");
    print_line(stream, text, length);
    text += length + (text[length] == '\n');
    if (*text || line_end[1] == 'l')
      fputs(line_end, stream);
    if (*text && count % LINES_IN_STRING == 0)
      fputs("\" +\n      \"", stream);
  }
}

static void print_label(FILE *stream, const char *label) {
  fputs("label=\"", stream);
  print_lines(stream, label, "\\n");
  fputc('"', stream);
}

static void print_node(FILE *stream, const Picture *picture, uint32_t id) {
  const PictureNode *node = &picture->nodes.items[id - 1];
  bool is_code = node->shape == SHAPE_BLOCK || (node->shape == SHAPE_STATE && !node->rank);
  fprintf(stream, "  n%u [label=\"", id);
  print_lines(stream, node->label, "\\n");
  if (node->detail) {
    fputs("\\n", stream);
    print_lines(stream, node->detail, is_code ? "\\l" : "\\n");
  }
  fprintf(stream, "\", %s%s];\n", shape_attributes[node->shape],
          node->rank && node->rank % 2 == 0 ? ", fillcolor=\"#ffe9b8\"" : "");
}

static void print_group(FILE *stream, const Picture *picture, IndexVector members,
                        IndexVector *ranks) {
  FOR_EACH (id, members)
    print_node(stream, picture, *id);
  FOR_EACH (id, members) {
    IndexVector *row = &ranks[picture->nodes.items[*id - 1].rank];
    if (row == ranks || row->items[0] != *id)
      continue;
    fputs("  {rank=same;", stream);
    FOR_EACH (member, *row)
      fprintf(stream, " n%u;", *member);
    fputs("}\n", stream);
  }
}

// Graphviz finds the back edges of control by itself, from the entry, unless there are frames.
// Others are written from head to tail, with the arrow at their start, to rank their ends rightly.
static bool must_turn(const Picture *picture, const PictureEdge *edge) {
  PictureShape shape = picture->nodes.items[edge->to - 1].shape;
  bool is_control = shape == SHAPE_BLOCK || shape == SHAPE_DECISION || shape == SHAPE_STATE;
  return edge->style == EDGE_BACK && edge->from != edge->to &&
         (!is_control || picture->groups.count);
}

static void print_edge(FILE *stream, const Picture *picture, const PictureEdge *edge) {
  static const char *const styles[] = {[EDGE_PLAIN] = "style=solid",
                                       [EDGE_CONTROL] = "style=dashed, color=\"#777777\"",
                                       [EDGE_BACK] = " color=\"#1f5fa8\"",
                                       [EDGE_HIDDEN] = "style=invis"};
  static const char *const sides[] = {
      [SIDE_ANY] = "", [SIDE_LEFT] = ", headport=nw", [SIDE_RIGHT] = ", headport=ne"};
  uint32_t from = picture->nodes.items[edge->from - 1].group,
           to = picture->nodes.items[edge->to - 1].group;
  bool is_turned = must_turn(picture, edge);
  fprintf(stream, "  n%u -> n%u [%s%s", is_turned ? edge->to : edge->from,
          is_turned ? edge->from : edge->to, styles[edge->style],
          is_turned ? ", dir=back" : sides[edge->side]);
  if (edge->style == EDGE_HIDDEN &&
      picture->nodes.items[edge->from - 1].rank != picture->nodes.items[edge->to - 1].rank)
    fputs(", weight=100", stream); // keeps the heads of rows in a column
  if (edge->leaves_group && from != to)
    fprintf(stream, ", %s=cluster%u", is_turned ? "lhead" : "ltail", from);
  if (edge->enters_group && from != to)
    fprintf(stream, ", %s=cluster%u", is_turned ? "ltail" : "lhead", to);
  if (edge->label) {
    fputs(", ", stream);
    print_label(stream, edge->label);
  }
  fputs("];\n", stream);
}

// The wires around shared units need room to cross.
static bool has_units(const Picture *picture) {
  FOR_EACH (node, picture->nodes)
    if (node->shape == SHAPE_UNIT)
      return true;
  return false;
}

void picture_print_dot(FILE *stream, const Picture *picture, const char *title) {
  Arena *arena = picture->arena;
  IndexVector *groups = NEW_ARRAY(arena, IndexVector, picture->groups.count + 1);
  IndexVector *ranks = NEW_ARRAY(arena, IndexVector, picture->rank_count + 1);
  for (uint32_t id = 1; id <= picture->nodes.count; id++) {
    PUSH(arena, &groups[picture->nodes.items[id - 1].group], id);
    PUSH(arena, &ranks[picture->nodes.items[id - 1].rank], id);
  }
  fputs("digraph \"", stream);
  print_lines(stream, title, "\\n");
  fputs("\" {\n"
        "  graph [fontname=Helvetica, fontsize=12, compound=true, labeljust=l];\n"
        "  node [fontname=Helvetica, fontsize=12, style=filled, width=0.2, height=0.2];\n"
        "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.7];\n",
        stream);
  fprintf(stream, "  ranksep=%s;\n", has_units(picture) ? "0.7" : "0.3");
  print_group(stream, picture, groups[0], ranks);
  for (uint32_t group = 1; group <= picture->groups.count; group++) {
    fprintf(stream, "  subgraph cluster%u {\n  graph [color=\"#777777\", ", group);
    print_label(stream, picture->groups.items[group - 1]);
    fputs("];\n", stream);
    print_group(stream, picture, groups[group], ranks);
    fputs("  }\n", stream);
  }
  FOR_EACH (edge, picture->edges)
    print_edge(stream, picture, edge);
  fputs("}\n", stream);
}

static void require_small(const Picture *picture, const char *remedy) {
  uint32_t lines = 0;
  FOR_EACH (node, picture->nodes)
    for (const char *at = node->detail; at; at = strchr(at + 1, '\n'))
      lines++;
  if (picture->nodes.count > MOST_NODES || picture->edges.count > MOST_EDGES || lines > MOST_LINES)
    fail_at(NOWHERE,
            "the picture has %u nodes, %u edges and %u lines of text, but weft lays out at most "
            "%d, %d and %d\n%s",
            picture->nodes.count, picture->edges.count, lines, MOST_NODES, MOST_EDGES, MOST_LINES,
            remedy);
}

void picture_render(FILE *stream, const Picture *picture, const char *title, const char *format,
                    const char *remedy) {
  Arena *arena = picture->arena;
  require_small(picture, remedy);
  FILE *text = tmpfile();
  if (text)
    picture_print_dot(text, picture, title);
  if (!text || fflush(text) != 0)
    fail_at(NOWHERE, "cannot write a temporary file: %s", strerror(errno));
  Command command = {.package = "graphviz", .timeout_seconds = LAYOUT_SECONDS};
  // The size, in inches, scales down a drawing whose pixels would not fit in memory.
  command_add(arena, &command, "dot", "-T", format, "-Gsize=100,100",
              text_format(arena, "/dev/fd/%d", fileno(text)), NULL);
  CommandResult result = command_run(arena, &command);
  fclose(text);
  if (result.timed_out)
    fail_at(NOWHERE, "Graphviz did not lay out the picture within %d seconds\n%s", LAYOUT_SECONDS,
            remedy);
  if (result.status)
    fail_at(NOWHERE, "Graphviz could not lay out the picture: %.*s\n%s",
            (int)strcspn(result.errors, "\n"), result.errors, remedy);
  fwrite(result.output, 1, result.output_size, stream);
}
