#include "front/split_arguments.h"

static Argument part_of(Arena *arena, const Argument *whole, uint32_t number) {
  Argument part = *whole;
  Partition partition = whole->wishes->partition;
  part.name = part_name(arena, whole->name, partition, number);
  part.wishes = NULL;
  part.length = part_length(partition, number);
  if (number)
    part.attachment.register_offset = 0;
  if (argument_is_scattered(whole)) {
    part.kind = ARGUMENT_POINTER;
    part.length = 0;
  }
  return part;
}

void split_arguments(Arena *arena, Graph *graph) {
  const Interface *source = graph->interface;
  Interface *split = arena_copy(arena, source, 1, sizeof *split);
  split->source = source;
  split->arguments = (__typeof__(split->arguments)){0};
  IndexVector first_parts = {0};
  FOR_EACH (argument, source->arguments) {
    PUSH(graph->arena, &first_parts, split->arguments.count);
    if (!wishes_split(argument->wishes))
      PUSH(arena, &split->arguments, *argument);
    else
      for (uint32_t part = 0; part < partition_count(argument->wishes->partition); part++)
        PUSH(arena, &split->arguments, part_of(arena, argument, part));
  }
  if (split->arguments.count == source->arguments.count)
    return;
  interface_name_ports(arena, split);
  graph->interface = split;
  FOR_EACH (memory, graph->memories)
    if (memory->kind == MEMORY_ARGUMENT)
      memory->argument = first_parts.items[memory->argument];
  FOR_EACH (node, graph->nodes)
    if (node->opcode == OP_INPUT || node->opcode == OP_OUTPUT)
      node->attribute = first_parts.items[node->attribute];
}
