// The reduced dependence graph as a diagram: values flow along the arrows.
#include "report/systolic.h"
#include "support/text.h"
#include "systolic/mapping_text.h"
#include "systolic/outcome.h"

static PictureNode variable_node(Arena *arena, const Systolic *systolic, VariableId index) {
  static const PictureShape shapes[] = {[VARIABLE_INPUT] = SHAPE_INPUT,
                                        [VARIABLE_LOCAL] = SHAPE_BLOCK,
                                        [VARIABLE_OUTPUT] = SHAPE_OUTPUT};
  const Variable *variable = &systolic->system->variables.items[index];
  PictureNode node = {subscripted(arena, variable->name, text_join(arena, variable->indices, ", ")),
                      shapes[variable->kind], .location = variable->location};
  if (variable->kind == VARIABLE_LOCAL)
    node.detail = text_format(
        arena, "t = %s", functions_text(arena, systolic->mapping.time[index], variable->indices));
  return node;
}

Picture systolic_picture(Arena *arena, const Systolic *systolic) {
  const System *system = systolic->system;
  Picture picture = {.arena = arena};
  for (VariableId variable = 0; variable < system->variables.count; variable++)
    picture_add_node(&picture, variable_node(arena, systolic, variable));
  FOR_EACH (dependence, systolic->mapping.dependences)
    picture_add_edge(&picture, (PictureEdge){dependence->read + 1, dependence->reader + 1,
                                             .label = dependence_label(arena, system, dependence)});
  return picture;
}

const char *systolic_name(const Systolic *systolic) { return systolic->system->interface->name; }
