#include "front/pragma_loops.h"

#include "analysis/loops.h"
#include "front/pragma_interface.h"
#include "support/number.h"
#include "support/text.h"

#include <math.h>

// NULL for a kind of which a loop may have any number.
static const Directive **slot_for(LoopWishes *wishes, DirectiveKind kind) {
  return kind == DIRECTIVE_PIPELINE         ? &wishes->pipeline
         : kind == DIRECTIVE_UNROLL         ? &wishes->unroll
         : kind == DIRECTIVE_LOOP_FLATTEN   ? &wishes->flatten
         : kind == DIRECTIVE_LOOP_TRIPCOUNT ? &wishes->trip_count
                                            : NULL;
}

void refuse_repeated_directives(Arena *arena, Interface *interface) {
  StringMap lines = {0};
  FOR_EACH_REVERSE (directive, interface->directives) {
    bool is_inline = directive->kind == DIRECTIVE_INLINE;
    if (directive->refusal || (!slot_for(&(LoopWishes){0}, directive->kind) && !is_inline))
      continue;
    Location owner = is_inline ? directive->function_location : directive->scope.first;
    uint32_t *line = string_map_slot(
        arena, &lines,
        text_format(arena, "%u %s:%u:%u", directive->kind, owner.file, owner.line, owner.column));
    if (*line)
      directive->refusal = text_format(arena, "the one on line %u replaces it", *line);
    else
      *line = directive->location.line;
  }
}

// A DEPENDENCE outside loops is about all those of its function.
static bool governs(const Directive *directive, Location loop) {
  if (directive->loop.file)
    return is_same_place(directive->loop, loop);
  return directive->kind == DIRECTIVE_DEPENDENCE && span_contains(directive->scope, loop);
}

static const Directive *pipeline_around(const Graph *graph, const Loop *loop) {
  if (loop->parent) {
    const LoopWishes *outer = loop_wishes(loop_facts(graph, loop->parent));
    return outer->unrolled_by || !directive_is_on(outer->pipeline) ? outer->unrolled_by
                                                                   : outer->pipeline;
  }
  FOR_EACH_DIRECTIVE (directive, graph->interface->directives, DIRECTIVE_PIPELINE)
    if (directive_is_on(directive) && !directive->loop.file &&
        directive_is_in_top(graph->interface, directive))
      return directive;
  return NULL;
}

// LLVM makes a nest of a loop that has several ways round, and both parts then have its place.
static bool is_part_of_parent(const Graph *graph, const Loop *loop) {
  Location own = graph_block(graph, loop->header)->location;
  Location outer = loop->parent ? graph_block(graph, loop->parent->header)->location : NOWHERE;
  return is_same_place(own, outer);
}

static void take_hints(LoopFacts *facts, const Directive *hint) {
  uint32_t least = directive_number(hint, KEY_MINIMUM, 0);
  uint32_t most = directive_number(hint, KEY_MAXIMUM, directive_number(hint, KEY_AVERAGE, least));
  facts->hinted_least = least;
  facts->hinted_most = fmax(MAX(least, most), 1);
}

static void attach_to_loop(Arena *arena, Graph *graph, const Loop *loop) {
  Block *header = graph_block(graph, loop->header);
  if (is_part_of_parent(graph, loop)) {
    const LoopWishes *whole = loop_wishes(loop_facts(graph, loop->parent));
    LoopWishes part = {.pipeline = whole->pipeline, .unrolled_by = whole->unrolled_by};
    if (part.pipeline || part.unrolled_by)
      header->loop.wishes = arena_copy(arena, &part, 1, sizeof part);
    return;
  }
  LoopWishes wishes = *loop_wishes(&header->loop);
  const Directive *around = pipeline_around(graph, loop);
  wishes.unrolled_by = around ? around : wishes.unrolled_by;
  bool has_any = wishes.unrolled_by;
  FOR_EACH (directive, graph->interface->directives) {
    const Directive **slot = slot_for(&wishes, directive->kind);
    if (directive->refusal || (!slot && directive->kind != DIRECTIVE_DEPENDENCE) ||
        !governs(directive, header->location))
      continue;
    if (slot)
      *slot = directive;
    else
      PUSH(arena, &wishes.promises, directive);
    has_any = true;
  }
  if (has_any)
    header->loop.wishes = arena_copy(arena, &wishes, 1, sizeof wishes);
  if (wishes.trip_count)
    take_hints(&header->loop, wishes.trip_count);
}

void attach_loop_wishes(Arena *arena, Graph *graph) {
  if (!graph->interface->directives.count)
    return;
  Arena *scratch = arena_create();
  LoopForest forest = loops_find(scratch, graph);
  FOR_EACH (loop, forest.loops)
    attach_to_loop(arena, graph, *loop);
  arena_destroy(scratch);
}
