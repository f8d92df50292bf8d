#include "ir/task_system.h"

LinkEnds *task_system_find_ends(Arena *arena, const TaskSystem *system) {
  LinkEnds *ends = NEW_ARRAY(arena, LinkEnds, system->links.count);
  for (uint32_t link = 0; link < system->links.count; link++)
    ends[link] = (LinkEnds){NO_TASK, NO_TASK};
  for (uint32_t index = 0; index < system->tasks.count; index++) {
    const Task *task = &system->tasks.items[index];
    const Argument *argument = task->graph->interface->arguments.items;
    ASSERT(task->ties.count == task->graph->interface->arguments.count);
    FOR_EACH (tie, task->ties) {
      if (tie->kind == TIE_LINK) {
        ASSERT(argument->type.width == system->links.items[tie->index].width);
        LinkEnds *own = &ends[tie->index];
        *(argument->is_written && own->writer == NO_TASK ? &own->writer : &own->reader) = index;
      }
      argument++;
    }
  }
  return ends;
}
