// An elastic circuit, as its components and pipes.
#include "elastic/circuit.h"
#include "report/graph_listing.h"
#include "report/picture_kinds.h"
#include "support/text.h"

typedef struct {
  Picture picture; // its first nodes are the components
  const Circuit *circuit;
  GraphListing code;
} Drawing;

static const char *floating_text(const Drawing *drawing, NodeId id) {
  const Graph *graph = drawing->circuit->graph;
  return node_is_constant(graph, id)
             ? constant_text(drawing->picture.arena, graph, id)
             : graph->interface->arguments.items[graph_node(graph, id)->attribute].name;
}

// The listing leaves casts out.
static const char *operation_text(const Drawing *drawing, NodeId id) {
  const Statement *statement =
      listing_statement(&drawing->code.listing, drawing->code.statements[id]);
  return statement->node == id ? statement->symbol
                               : opcode_traits[node_opcode(drawing->circuit->graph, id)].text;
}

static PictureNode draw_buffer(const Drawing *drawing, Buffering buffering) {
  Arena *arena = drawing->picture.arena;
  if (buffering.initial)
    return (PictureNode){text_format(arena, "first %s", floating_text(drawing, buffering.initial)),
                         .shape = SHAPE_REGISTER};
  return (PictureNode){
      text_format(arena, "%u slot%s", buffering.slots, buffering.slots == 1 ? "" : "s"),
      .shape = SHAPE_REGISTER};
}

static PictureNode draw_component(const Drawing *drawing, const Component *component) {
  const char *name = component_kind_name(component->kind);
  switch (component->kind) {
  case COMPONENT_ENTRY:
    return (PictureNode){"start", .shape = SHAPE_INPUT};
  case COMPONENT_EXIT:
    return (PictureNode){"return", .shape = SHAPE_OUTPUT};
  case COMPONENT_CONSTANT:
    return (PictureNode){floating_text(drawing, component->node), .shape = SHAPE_VALUE};
  case COMPONENT_OPERATOR:
    return (PictureNode){operation_text(drawing, component->node), .shape = SHAPE_OPERATOR};
  case COMPONENT_FORK:
    return (PictureNode){name, .shape = SHAPE_FORK};
  case COMPONENT_STEER:
    return (PictureNode){name, .shape = SHAPE_STEER};
  case COMPONENT_MERGE:
    return (PictureNode){component->choice_exits.count == 1 ? "repeat" : name,
                         .shape = SHAPE_MULTIPLEXER};
  case COMPONENT_JOIN:
    return (PictureNode){name, .shape = SHAPE_MULTIPLEXER};
  case COMPONENT_CONTROL_MERGE:
    return (PictureNode){"control merge", .shape = SHAPE_MULTIPLEXER};
  case COMPONENT_SINK:
    return (PictureNode){name, .shape = SHAPE_TEXT};
  case COMPONENT_BUFFER:
    return draw_buffer(drawing, component->buffering);
  default:
    return (PictureNode){operation_text(drawing, component->node), .shape = SHAPE_MEMORY};
  }
}

static Side operand_side(const Circuit *circuit, const Component *component, uint32_t index) {
  if (component->kind != COMPONENT_OPERATOR)
    return SIDE_ANY;
  const Node *node = graph_node(circuit->graph, component->node);
  if (node->operand_count != 2 || opcode_traits[node->opcode].commutes || index > 1)
    return SIDE_ANY;
  return index ? SIDE_RIGHT : SIDE_LEFT;
}

// Constants and scalar arguments need no pipe. A predicate that is always set is left out.
static void draw_floating_operands(Drawing *drawing, ComponentId id) {
  const Graph *graph = drawing->circuit->graph;
  const Component *component = circuit_component(drawing->circuit, id);
  if (!component->node || node_kind(graph, component->node) == KIND_LEAF)
    return;
  const Node *node = graph_node(graph, component->node);
  for (uint32_t index = 0; index < node->operand_count; index++) {
    NodeId operand = node->operands[index];
    bool is_predicate = node_kind(graph, component->node) == KIND_EFFECT && index == PREDICATE;
    if (!node_is_floating(graph, operand) || (is_predicate && node_is_constant(graph, operand)))
      continue;
    uint32_t text = picture_add_node(
        &drawing->picture, (PictureNode){floating_text(drawing, operand), .shape = SHAPE_TEXT});
    picture_add_edge(
        &drawing->picture,
        (PictureEdge){text, id + 1, .side = operand_side(drawing->circuit, component, index)});
  }
}

static bool chooses(const Circuit *circuit, const Pipe *pipe) {
  ComponentKind kind = circuit_component(circuit, pipe->target.component)->kind;
  return (kind == COMPONENT_STEER || kind == COMPONENT_MERGE) && pipe->target.index == 0;
}

// The side of a steer, the variable unless it has just been named, and the choice of a merge.
static const char *pipe_label(Arena *arena, const Circuit *circuit, const Pipe *pipe) {
  ComponentKind source = circuit_component(circuit, pipe->source.component)->kind;
  StringVector words = {0};
  if (source == COMPONENT_STEER)
    PUSH(arena, &words, pipe->source.index == STEER_TRUE ? "T" : "F");
  else if (pipe->name && source != COMPONENT_FORK && source != COMPONENT_BUFFER)
    PUSH(arena, &words, pipe->name);
  const Component *target = circuit_component(circuit, pipe->target.component);
  if (target->kind == COMPONENT_MERGE && !chooses(circuit, pipe))
    PUSH(arena, &words,
         text_format(arena, "(%u)", target->fresh_index + pipe->target.index - MERGE_FIRST_CHOICE));
  return words.count ? text_format(arena, " %s", text_join(arena, words, " ")) : NULL;
}

static void draw_pipe(Drawing *drawing, const Pipe *pipe) {
  const Circuit *circuit = drawing->circuit;
  bool is_control = !pipe->width || chooses(circuit, pipe);
  picture_add_edge(&drawing->picture,
                   (PictureEdge){pipe->source.component + 1, pipe->target.component + 1,
                                 pipe_label(drawing->picture.arena, circuit, pipe),
                                 pipe->goes_back ? EDGE_BACK
                                 : is_control    ? EDGE_CONTROL
                                                 : EDGE_PLAIN,
                                 .side = operand_side(
                                     circuit, circuit_component(circuit, pipe->target.component),
                                     pipe->target.index)});
}

Picture draw_steer(const Subject *subject) {
  const Circuit *circuit = subject->circuit;
  Drawing drawing = {
      {.arena = subject->arena}, circuit, list_graph(subject->arena, circuit->graph)};
  FOR_EACH (component, circuit->components) {
    PictureNode node = draw_component(&drawing, component);
    node.location = component->location;
    picture_add_node(&drawing.picture, node);
  }
  for (ComponentId id = 0; id < circuit->components.count; id++)
    draw_floating_operands(&drawing, id);
  FOR_EACH (pipe, circuit->pipes)
    draw_pipe(&drawing, pipe);
  return drawing.picture;
}
