// Builds what each place must have: its effects, and the merges of its parameters. Those ask
// elastic/routes.h for the rest.
#include "elastic/steering.h"

#include "elastic/awaited_loops.h"
#include "elastic/order.h"
#include "elastic/routes.h"
#include "ir/builder.h"
#include "support/number.h"

static bool needs_control_merge(const Place *place) {
  return place->sources.count > 1 && place->decider == NO_PLACE;
}

static void add_control_merge(Steering *steering, PlaceId meeting) {
  IndexVector sources = place_of(steering, meeting)->sources;
  ComponentId id = add_component_at(steering, COMPONENT_CONTROL_MERGE, NO_NODE, meeting);
  FOR_EACH (source, sources)
    want_choice(steering, id, PROGRESS, *source, meeting);
  set_variable(steering, PROGRESS, meeting, add_pipe_for(steering, id, PROGRESS));
  steering->indices[meeting] =
      circuit_add_output(steering->circuit, id, index_width(sources.count)) + 1;
}

// The different pipes that these tokens are in.
static IndexVector fetch_tokens(Steering *steering, IndexVector tokens, PlaceId place) {
  IndexVector pipes = {0};
  Map is_listed = {0};
  FOR_EACH (token, tokens) {
    PipeId pipe = fetch_variable(steering, FIRST_ORDER_TOKEN + *token, place);
    if (!(*map_slot(steering->scratch, &is_listed, pipe))++)
      PUSH(steering->scratch, &pipes, pipe);
  }
  return pipes;
}

static PipeId join_tokens(Steering *steering, IndexVector tokens, PlaceId place) {
  IndexVector pipes = fetch_tokens(steering, tokens, place);
  if (pipes.count == 1)
    return pipes.items[0];
  ComponentId join = add_component_at(steering, COMPONENT_JOIN, NO_NODE, place);
  FOR_EACH (pipe, pipes)
    circuit_add_input(steering->circuit, join, *pipe);
  return circuit_add_output(steering->circuit, join, 0);
}

// The token is NO_PIPE for an effect that has no step.
static ComponentId add_effect(Steering *steering, NodeId node, PipeId token, PlaceId place) {
  Opcode opcode = node_opcode(steering->graph, node);
  ComponentKind kind = opcode == OP_LOAD     ? COMPONENT_LOAD
                       : opcode == OP_STORE  ? COMPONENT_STORE
                       : opcode == OP_OUTPUT ? COMPONENT_OUTPUT
                                             : COMPONENT_FAIL;
  ComponentId id = add_component_at(steering, kind, node, place);
  if (want_operands(steering, id, node, place) || token != NO_PIPE)
    circuit_add_input(steering->circuit, id, token);
  else
    want_input(steering, id, TRIGGER, place);
  Variable word = value_variable(steering, node);
  if (opcode == OP_LOAD)
    set_variable(steering, word, place, add_pipe_for(steering, id, word));
  return id;
}

static OrderSteps steps_at(const Steering *steering, PlaceId id) {
  const Order *order = steering->circuit->order;
  NodeId exit = place_of(steering, id)->exit;
  return id < steering->places.end ? order->of_block[id]
         : exit                    ? order->of_exit[exit]
                                   : (OrderSteps){0};
}

static void run_steps(Steering *steering, PlaceId place, bool *has_step) {
  OrderSteps steps = steps_at(steering, place);
  FOR_EACH (step, steps) {
    PipeId token = join_tokens(steering, step->takes, place);
    if (step->effect)
      token = add_pipe_for(steering, add_effect(steering, step->effect, token, place),
                           FIRST_ORDER_TOKEN + step->gives.items[0]);
    has_step[step->effect] = true;
    FOR_EACH (given, step->gives)
      set_variable(steering, FIRST_ORDER_TOKEN + *given, place, token);
  }
}

// The state is there before a call starts, and must wait for it.
static void add_entry(Steering *steering, IndexVector *delays) {
  PipeId start = add_pipe_for(
      steering, add_component_at(steering, COMPONENT_ENTRY, NO_NODE, ENTRY_BLOCK), TRIGGER);
  for (Variable token = 0; token < FIRST_ORDER_TOKEN + steering->circuit->order->lasting; token++)
    set_variable(steering, token, ENTRY_BLOCK, start);
  FOR_EACH (state, graph_block(steering->graph, ENTRY_BLOCK)->parameters) {
    PUSH(steering->scratch, delays,
         add_delay(steering, *state, node_operand(steering->graph, *state, 0), ENTRY_BLOCK));
    ComponentId join = add_component_at(steering, COMPONENT_JOIN, NO_NODE, ENTRY_BLOCK);
    circuit_add_input(steering->circuit, join, first_output(steering, LAST(*delays)));
    circuit_add_input(steering->circuit, join, start);
    Variable variable = value_variable(steering, *state);
    set_variable(steering, variable, ENTRY_BLOCK, add_pipe_for(steering, join, variable));
  }
}

static void add_block(Steering *steering, BlockId block, const bool *has_step) {
  NodeVector parameters = graph_block(steering->graph, block)->parameters;
  for (uint32_t position = 0; block != ENTRY_BLOCK && position < parameters.count; position++) {
    Variable variable = value_variable(steering, parameters.items[position]);
    set_variable(steering, variable, block, merge_arguments(steering, block, position, variable));
  }
  FOR_EACH (node, graph_block(steering->graph, block)->nodes)
    if (node_kind(steering->graph, *node) == KIND_EFFECT && !has_step[*node])
      add_effect(steering, *node, NO_PIPE, block);
}

// A pipe that never has a token.
static PipeId add_dry_pipe(Steering *steering, uint32_t width) {
  Builder builder = {steering->graph, NO_BLOCK, NOWHERE};
  Variable value = value_variable(steering, build_constant(&builder, width, 0));
  ComponentId id = add_component_at(steering, COMPONENT_STEER, NO_NODE, ENTRY_BLOCK);
  want_input(steering, id, value_variable(steering, build_bit(&builder, false)), ENTRY_BLOCK);
  want_input(steering, id, value, ENTRY_BLOCK);
  add_pipe_for(steering, id, value);
  add_pipe_for(steering, id, value);
  return first_output(steering, id);
}

static PipeId returned(Steering *steering, uint32_t position, uint32_t width) {
  IndexVector sources = place_of(steering, steering->places.end)->sources;
  if (!sources.count)
    return add_dry_pipe(steering, width);
  Variable first = argument_from(steering, sources.items[0], position);
  return sources.count == 1 ? fetch_variable(steering, first, sources.items[0])
                            : merge_arguments(steering, steering->places.end, position, first);
}

static void add_exit(Steering *steering, IndexVector delays) {
  Circuit *circuit = steering->circuit;
  PlaceId end = steering->places.end;
  ComponentId exit = add_component_at(steering, COMPONENT_EXIT, NO_NODE, end);
  uint32_t result_width = steering->graph->interface->result.width;
  if (result_width)
    circuit_add_input(circuit, exit, returned(steering, delays.count, result_width));
  for (uint32_t position = 0; position < delays.count; position++) {
    ComponentId delay = delays.items[position];
    PipeId next =
        returned(steering, position, circuit_pipe(circuit, first_output(steering, delay))->width);
    circuit_add_input(circuit, delay, next);
    circuit_add_input(circuit, exit, next);
  }
  if (!place_of(steering, end)->sources.count) {
    circuit_add_input(circuit, exit, add_dry_pipe(steering, 1));
    return;
  }
  IndexVector lasting = {0};
  for (uint32_t token = 0; token < circuit->order->lasting; token++)
    PUSH(steering->scratch, &lasting, token);
  IndexVector pipes = fetch_tokens(steering, lasting, end);
  FOR_EACH (pipe, pipes)
    circuit_add_input(circuit, exit, *pipe);
  want_input(steering, exit, PROGRESS, end);
}

static void note_setter(Steering *steering, Variable token, uint32_t number) {
  IndexVector *setters = &steering->setters[token];
  if (!setters->count || LAST(*setters) != number)
    PUSH(steering->scratch, setters, number);
}

static void find_setters(Steering *steering, const LoopForest *forest) {
  const Dominators *dominators = &steering->places.dominators;
  const bool *is_awaited = find_awaited_loops(steering, forest);
  PlaceId *preorder = NEW_ARRAY(steering->scratch, PlaceId, dominators->order.count);
  uint32_t base = dominators->tree_first[ENTRY_BLOCK];
  FOR_EACH (place, dominators->order)
    preorder[dominators->tree_first[*place] - base] = *place;
  steering->setters = NEW_ARRAY(steering->scratch, IndexVector, steering->first_value);
  for (uint32_t index = 0; index < dominators->order.count; index++) {
    PlaceId place = preorder[index];
    if (needs_control_merge(place_of(steering, place)) ||
        (is_loop_header(steering, place) && !is_awaited[place]))
      note_setter(steering, PROGRESS, base + index);
    OrderSteps steps = steps_at(steering, place);
    FOR_EACH (step, steps)
      FOR_EACH (given, step->gives)
        note_setter(steering, FIRST_ORDER_TOKEN + *given, base + index);
  }
}

static void add_places(Steering *steering) {
  bool *has_step = NEW_ARRAY(steering->scratch, bool, steering->graph->nodes.count);
  IndexVector delays = {0};
  add_entry(steering, &delays);
  FOR_EACH (place, steering->places.dominators.order) {
    if (needs_control_merge(place_of(steering, *place)))
      add_control_merge(steering, *place);
    run_steps(steering, *place, has_step);
    if (*place < steering->places.end)
      add_block(steering, *place, has_step);
  }
  add_exit(steering, delays);
}

Circuit *circuit_from_graph(Arena *arena, Graph *graph, const Target *target) {
  Circuit *circuit = NEW(arena, Circuit);
  *circuit =
      (Circuit){.arena = arena, .graph = graph, .order = order_effects(arena, graph, target)};
  Arena *scratch = arena_create();
  const LoopForest *forest = &circuit->order->forest;
  Steering steering = {scratch, graph, circuit, places_find(scratch, forest),
                       .first_value = FIRST_ORDER_TOKEN + circuit->order->count};
  steering.indices = NEW_ARRAY(scratch, PipeId, steering.places.end + 1);
  find_setters(&steering, forest);
  add_places(&steering);
  finish_routes(&steering);
  arena_destroy(scratch);
  return circuit;
}
