// A data-flow graph has no native code, so its reference is the interpreter, run on the graph as
// the front end gave it.
#include "ir/interpreter.h"
#include "sim/record.h"
#include "sim/runtime/draw.h"
#include "sim/runtime/trace.h"
#include "support/number.h"

static ArgumentValue draw_argument(Arena *arena, Draw *draw, const Argument *argument,
                                   Values *values) {
  *values = (Values){.count = MAX(argument->length, 1),
                     .size = words_for_width(argument->type.width) * (uint32_t)sizeof(uint64_t)};
  uint8_t *bytes = arena_allocate(arena, values->count, values->size);
  draw_values(draw, bytes, values->count, values->size, argument->type.width,
              argument->type.is_signed);
  for (uint64_t index = 0; index < values->count; index++)
    draw_fill(bytes + index * values->size, argument->type.width, values->size * 8, false);
  uint64_t *words = arena_copy(arena, bytes, values->count, values->size);
  values->before = bytes;
  values->after = (const uint8_t *)words;
  return (ArgumentValue){.words = words, .length = values->count};
}

Recording record_graph(Arena *arena, const Simulation *simulation) {
  const Graph *graph = simulation->program->graph;
  const Interface *interface = graph->interface;
  uint32_t count = interface->arguments.count;
  Interpreter *interpreter = interpreter_create(arena, graph, (InterpreterOptions){0});
  ArgumentValue *arguments = NEW_ARRAY(arena, ArgumentValue, count);
  Draw draw = draw_begin(simulation->seed);
  Recording recording = {0};
  uint64_t size = 0;
  for (uint32_t left = simulation->calls ? simulation->calls : DEFAULT_CALLS; left > 0; left--) {
    Values *call = NEW_ARRAY(arena, Values, count + 1);
    draw_next_call(&draw);
    for (uint32_t index = 0; index < count; index++) {
      arguments[index] =
          draw_argument(arena, &draw, &interface->arguments.items[index], &call[index]);
      size += sizeof(Values) + 2 * call[index].count * call[index].size;
    }
    if (size > (uint64_t)TRACE_MEGABYTES << 20)
      fail_at(NOWHERE, "the calls hold more than %d MB of values\nmake fewer calls",
              TRACE_MEGABYTES);
    CallOutcome outcome = interpreter_call(interpreter, arguments, UINT64_MAX);
    ASSERT(outcome.end == CALL_RETURNED && interface->result.width == 0);
    PUSH(arena, &recording.calls, call);
    recording.work += outcome.steps;
    recording.most_work = MAX(recording.most_work, outcome.steps);
  }
  return recording;
}
