// Native code knows an argument whole, where the hardware has ports for each of its parts.
#include "sim/record.h"

#include <string.h>

// Returns the place after the last part.
static Values *split_values(Arena *arena, Values *place, const Argument *argument, Values whole) {
  if (!wishes_split(argument->wishes)) {
    *place = whole;
    return place + 1;
  }
  Partition partition = argument->wishes->partition;
  void **before = partition_deal(arena, partition, whole.before, whole.count, whole.size);
  void **after = argument->is_written
                     ? partition_deal(arena, partition, whole.after, whole.count, whole.size)
                     : before;
  for (uint32_t part = 0, count = partition_count(partition); part < count; part++, place++) {
    *place = whole;
    place->before = before[part];
    place->after = after[part];
    place->used_from = 0;
    place->used_to = place->count = part_length(partition, part);
    place->is_stored = memcmp(place->before, place->after, place->count * whole.size) != 0;
  }
  return place;
}

Recording record_in_parts(Arena *arena, const Simulation *simulation, const char *directory) {
  const Interface *split = simulation->program->graph->interface, *source = split->source;
  if (!source)
    return record_native(arena, simulation, directory);
  Graph graph = {.interface = source};
  Program program = *simulation->program;
  Simulation native = *simulation;
  program.graph = &graph;
  native.program = &program;
  Recording recording = record_native(arena, &native, directory);
  FOR_EACH (call, recording.calls) {
    const Values *whole = *call;
    Values *place = *call = NEW_ARRAY(arena, Values, split->arguments.count + 1);
    FOR_EACH (argument, source->arguments)
      place = split_values(arena, place, argument, *whole++);
    *place = *whole;
  }
  return recording;
}
