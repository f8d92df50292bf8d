// Components are made on demand, backwards from the effects and the exit. Where a variable is
// wanted, it is fetched from the earliest peer of that place (elastic/places.h) since which nothing
// has set it, so it goes straight past the branches and loops between. Unless that peer sets it, a
// steer or a merge brings it there, whose inputs are wanted in their turn.
#include "elastic/steering.h"

#include "elastic/order.h"
#include "elastic/places.h"
#include "ir/builder.h"
#include "support/number.h"

// The order's tokens follow these two, and the graph's nodes follow those.
typedef uint32_t Variable;
enum {
  TRIGGER,  // set by the entry alone, for what has no operand to wait for
  PROGRESS, // passes each control merge, one at a time, and each loop that nothing else awaits
  FIRST_ORDER_TOKEN,
};

// An input that is to get a variable as it is at the end of a place.
typedef struct {
  PipeEnd input;
  Variable variable;
  PlaceId place;
} Want;

typedef struct {
  Arena *scratch;
  Graph *graph;
  Circuit *circuit;
  Places places;
  Variable first_value;
  IndexVector *setters; // for each token, the places that set it, by the dominators' `tree_first`
  // By variable and place, one more than the pipe that it sets or is entered by, or than its steer.
  Map set, entered, steered;
  PipeId *indices; // for each place, one more than what its merges choose by
  VECTOR(Want) wants;
  VECTOR(PipeEnd) back_inputs;
} Steering;

static const Place *place_of(const Steering *steering, PlaceId id) {
  return &steering->places.items[id];
}

static Variable value_variable(const Steering *steering, NodeId node) {
  return steering->first_value + node;
}

static NodeId variable_node(const Steering *steering, Variable variable) {
  return variable < steering->first_value ? NO_NODE : variable - steering->first_value;
}

static ComponentId add_at(Steering *steering, ComponentKind kind, NodeId node, PlaceId place) {
  return circuit_add(steering->circuit, kind, node, place_of(steering, place)->block);
}

static PipeId add_output(Steering *steering, ComponentId source, Variable variable) {
  NodeId node = variable_node(steering, variable);
  PipeId pipe =
      circuit_add_output(steering->circuit, source, node ? node_width(steering->graph, node) : 0);
  if (node)
    circuit_pipe(steering->circuit, pipe)->name = graph_node(steering->graph, node)->name;
  else if (variable >= FIRST_ORDER_TOKEN)
    circuit_pipe(steering->circuit, pipe)->name =
        steering->circuit->order->names[variable - FIRST_ORDER_TOKEN];
  return pipe;
}

static PipeEnd want(Steering *steering, ComponentId target, Variable variable, PlaceId place) {
  PipeEnd input = {target, circuit_component(steering->circuit, target)->inputs.count};
  circuit_add_input(steering->circuit, target, NO_PIPE);
  PUSH(steering->scratch, &steering->wants, (Want){input, variable, place});
  return input;
}

static void want_condition(Steering *steering, ComponentId target, PlaceId branch) {
  want(steering, target, value_variable(steering, place_of(steering, branch)->condition), branch);
}

static void want_choice(Steering *steering, ComponentId merge, Variable variable, PlaceId source,
                        PlaceId meeting) {
  PipeEnd input = want(steering, merge, variable, source);
  PUSH(steering->circuit->arena, &circuit_component(steering->circuit, merge)->choice_exits,
       place_of(steering, source)->exit);
  if (place_retreats(&steering->places, source, meeting))
    PUSH(steering->scratch, &steering->back_inputs, input);
}

// Returns whether any operand comes by a pipe.
static bool want_operands(Steering *steering, ComponentId target, NodeId id, PlaceId place) {
  const Node *node = graph_node(steering->graph, id);
  bool waits = false;
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (node_is_floating(steering->graph, node->operands[index])) {
      circuit_add_input(steering->circuit, target, NO_PIPE);
    } else {
      want(steering, target, value_variable(steering, node->operands[index]), place);
      waits = true;
    }
  return waits;
}

static void remember(Steering *steering, Map *map, Variable variable, PlaceId place, uint32_t id) {
  *map_slot(steering->scratch, map, pair_key(variable, place)) = id + 1;
}

// NO_PIPE where nothing is remembered.
static uint32_t recall(const Map *map, Variable variable, PlaceId place) {
  return map_get(map, pair_key(variable, place)) - 1;
}

// A buffer that carries a token from one iteration or call to the next.
static ComponentId add_delay(Steering *steering, NodeId node, NodeId initial, PlaceId place) {
  ComponentId buffer = add_at(steering, COMPONENT_BUFFER, node, place);
  circuit_component(steering->circuit, buffer)->buffering = (Buffering){2, true, true, initial};
  PipeId output =
      circuit_add_output(steering->circuit, buffer, node_width(steering->graph, initial));
  circuit_pipe(steering->circuit, output)->goes_back = true;
  return buffer;
}

static PipeId first_output(const Steering *steering, ComponentId id) {
  return circuit_component(steering->circuit, id)->outputs.items[0];
}

static bool is_loop_header(const Steering *steering, PlaceId id) {
  PlaceId decider = place_of(steering, id)->decider;
  return decider != NO_PLACE && place_retreats(&steering->places, decider, id);
}

// A loop's first index is the condition that ended its last run, or one like it after reset.
static PipeId loop_index(Steering *steering, PlaceId header) {
  const Place *place = place_of(steering, header);
  bool enters_if_set = place_retreats(&steering->places, place->sources.items[0], header);
  NodeId initial = build_bit(&(Builder){steering->graph, NO_BLOCK, NOWHERE}, enters_if_set);
  ComponentId delay = add_delay(steering, NO_NODE, initial, header);
  want_condition(steering, delay, place->decider);
  return first_output(steering, delay);
}

// With its index, and without choices.
static ComponentId add_merge(Steering *steering, PlaceId meeting) {
  if (is_loop_header(steering, meeting) && !steering->indices[meeting])
    steering->indices[meeting] = loop_index(steering, meeting) + 1;
  ComponentId merge = add_at(steering, COMPONENT_MERGE, NO_NODE, meeting);
  if (steering->indices[meeting])
    circuit_add_input(steering->circuit, merge, steering->indices[meeting] - 1);
  else
    want_condition(steering, merge, place_of(steering, meeting)->decider);
  return merge;
}

static Variable argument_from(const Steering *steering, PlaceId source, uint32_t position) {
  NodeId exit = place_of(steering, source)->exit;
  return value_variable(steering, node_operand(steering->graph, exit, FIRST_ARGUMENT + position));
}

// The argument that enters a place in this position, as a pipe that is named after `model`.
static PipeId merge_arguments(Steering *steering, PlaceId meeting, uint32_t position,
                              Variable model) {
  IndexVector sources = place_of(steering, meeting)->sources;
  ComponentId merge = sources.count > 1 ? add_merge(steering, meeting)
                                        : add_at(steering, COMPONENT_JOIN, NO_NODE, meeting);
  FOR_EACH (source, sources)
    want_choice(steering, merge, argument_from(steering, *source, position), *source, meeting);
  return add_output(steering, merge, model);
}

static PipeId compute(Steering *steering, NodeId node, PlaceId place) {
  bool is_floating = node_is_floating(steering->graph, node);
  ComponentId id =
      add_at(steering, is_floating ? COMPONENT_CONSTANT : COMPONENT_OPERATOR, node, place);
  if (is_floating || !want_operands(steering, id, node, place))
    want(steering, id, TRIGGER, place);
  return add_output(steering, id, value_variable(steering, node));
}

// The setters that come before a number of the preorder.
static uint32_t count_setters_before(IndexVector setters, uint32_t number) {
  uint32_t low = 0, high = setters.count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (setters.items[middle] < number)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// The places that set a variable, among `count` from `first` on in the dominators' preorder.
static uint32_t count_setters(const Steering *steering, Variable variable, uint32_t first,
                              uint32_t count) {
  NodeId node = variable_node(steering, variable);
  if (node) {
    BlockId block = graph_node(steering->graph, node)->block;
    return steering->places.dominators.tree_first[block] - first < count;
  }
  return count_setters_before(steering->setters[variable], first + count) -
         count_setters_before(steering->setters[variable], first);
}

// The earliest peer after whose end nothing sets the variable until the place starts.
static PlaceId earliest_peer(const Steering *steering, Variable variable, PlaceId id) {
  const uint32_t *first = steering->places.dominators.tree_first;
  const uint32_t *size = steering->places.dominators.tree_size;
  const Place *place = place_of(steering, id);
  uint32_t later = count_setters(steering, variable, first[id], size[id]);
  uint32_t low = 0, high = place->rank;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    PlaceId peer = place->peers->items[middle];
    if (count_setters(steering, variable, first[peer] + 1, size[peer] - 1) > later)
      low = middle + 1;
    else
      high = middle;
  }
  return place->peers->items[low];
}

// What a place has so far set a variable to, or NO_PIPE.
static PipeId own_value(Steering *steering, Variable variable, PlaceId place) {
  PipeId pipe = recall(&steering->set, variable, place);
  NodeId node = variable_node(steering, variable);
  if (pipe != NO_PIPE || !node ||
      !(node_is_floating(steering->graph, node) ||
        graph_node(steering->graph, node)->block == place))
    return pipe;
  pipe = compute(steering, node, place);
  remember(steering, &steering->set, variable, place, pipe);
  return pipe;
}

static PipeId steer(Steering *steering, Variable variable, PlaceId branch, PlaceId way) {
  ComponentId id = recall(&steering->steered, variable, branch);
  if (id == NO_PIPE) {
    id = add_at(steering, COMPONENT_STEER, NO_NODE, branch);
    remember(steering, &steering->steered, variable, branch, id);
    want_condition(steering, id, branch);
    want(steering, id, variable, branch);
    add_output(steering, id, variable);
    add_output(steering, id, variable);
  }
  bool is_true = place_of(steering, branch)->ways[true] == way;
  return circuit_component(steering->circuit, id)
      ->outputs.items[is_true ? STEER_TRUE : STEER_FALSE];
}

static PipeId merge(Steering *steering, Variable variable, PlaceId meeting) {
  PipeId pipe = recall(&steering->entered, variable, meeting);
  if (pipe != NO_PIPE)
    return pipe;
  ComponentId id = add_merge(steering, meeting);
  FOR_EACH (source, place_of(steering, meeting)->sources)
    want_choice(steering, id, variable, *source, meeting);
  pipe = add_output(steering, id, variable);
  remember(steering, &steering->entered, variable, meeting, pipe);
  return pipe;
}

// The variable in a place, after what has been built there so far. The places that dominate it must
// be built.
static PipeId fetch(Steering *steering, Variable variable, PlaceId place) {
  for (;;) {
    PipeId pipe = own_value(steering, variable, place);
    if (pipe != NO_PIPE)
      return pipe;
    PlaceId peer = earliest_peer(steering, variable, place);
    IndexVector sources = place_of(steering, place)->sources;
    ASSERT(sources.count);
    if (peer != place)
      place = peer;
    else if (sources.count > 1)
      return merge(steering, variable, place);
    else if (place_of(steering, sources.items[0])->condition)
      return steer(steering, variable, sources.items[0], place);
    else
      place = sources.items[0];
  }
}

static bool needs_control_merge(const Place *place) {
  return place->sources.count > 1 && place->decider == NO_PLACE;
}

static void add_control_merge(Steering *steering, PlaceId meeting) {
  IndexVector sources = place_of(steering, meeting)->sources;
  ComponentId id = add_at(steering, COMPONENT_CONTROL_MERGE, NO_NODE, meeting);
  FOR_EACH (source, sources)
    want_choice(steering, id, PROGRESS, *source, meeting);
  remember(steering, &steering->set, PROGRESS, meeting, add_output(steering, id, PROGRESS));
  steering->indices[meeting] =
      circuit_add_output(steering->circuit, id, index_width(sources.count)) + 1;
}

// The different pipes that these tokens are in.
static IndexVector fetch_tokens(Steering *steering, IndexVector tokens, PlaceId place) {
  IndexVector pipes = {0};
  Map is_listed = {0};
  FOR_EACH (token, tokens) {
    PipeId pipe = fetch(steering, FIRST_ORDER_TOKEN + *token, place);
    if (!(*map_slot(steering->scratch, &is_listed, pipe))++)
      PUSH(steering->scratch, &pipes, pipe);
  }
  return pipes;
}

static PipeId join_tokens(Steering *steering, IndexVector tokens, PlaceId place) {
  IndexVector pipes = fetch_tokens(steering, tokens, place);
  if (pipes.count == 1)
    return pipes.items[0];
  ComponentId join = add_at(steering, COMPONENT_JOIN, NO_NODE, place);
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
  ComponentId id = add_at(steering, kind, node, place);
  if (want_operands(steering, id, node, place) || token != NO_PIPE)
    circuit_add_input(steering->circuit, id, token);
  else
    want(steering, id, TRIGGER, place);
  Variable word = value_variable(steering, node);
  if (opcode == OP_LOAD)
    remember(steering, &steering->set, word, place, add_output(steering, id, word));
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
      token = add_output(steering, add_effect(steering, step->effect, token, place),
                         FIRST_ORDER_TOKEN + step->gives.items[0]);
    has_step[step->effect] = true;
    FOR_EACH (given, step->gives)
      remember(steering, &steering->set, FIRST_ORDER_TOKEN + *given, place, token);
  }
}

// The state is there before a call starts, and must wait for it.
static void add_entry(Steering *steering, IndexVector *delays) {
  PipeId start =
      add_output(steering, add_at(steering, COMPONENT_ENTRY, NO_NODE, ENTRY_BLOCK), TRIGGER);
  for (Variable token = 0; token < FIRST_ORDER_TOKEN + steering->circuit->order->lasting; token++)
    remember(steering, &steering->set, token, ENTRY_BLOCK, start);
  FOR_EACH (state, graph_block(steering->graph, ENTRY_BLOCK)->parameters) {
    PUSH(steering->scratch, delays,
         add_delay(steering, *state, node_operand(steering->graph, *state, 0), ENTRY_BLOCK));
    ComponentId join = add_at(steering, COMPONENT_JOIN, NO_NODE, ENTRY_BLOCK);
    circuit_add_input(steering->circuit, join, first_output(steering, LAST(*delays)));
    circuit_add_input(steering->circuit, join, start);
    Variable variable = value_variable(steering, *state);
    remember(steering, &steering->set, variable, ENTRY_BLOCK, add_output(steering, join, variable));
  }
}

static void add_block(Steering *steering, BlockId block, const bool *has_step) {
  NodeVector parameters = graph_block(steering->graph, block)->parameters;
  for (uint32_t position = 0; block != ENTRY_BLOCK && position < parameters.count; position++) {
    Variable variable = value_variable(steering, parameters.items[position]);
    remember(steering, &steering->set, variable, block,
             merge_arguments(steering, block, position, variable));
  }
  FOR_EACH (node, graph_block(steering->graph, block)->nodes)
    if (node_kind(steering->graph, *node) == KIND_EFFECT && !has_step[*node])
      add_effect(steering, *node, NO_PIPE, block);
}

// A pipe that never has a token.
static PipeId add_dry_pipe(Steering *steering, uint32_t width) {
  Builder builder = {steering->graph, NO_BLOCK, NOWHERE};
  Variable value = value_variable(steering, build_constant(&builder, width, 0));
  ComponentId id = add_at(steering, COMPONENT_STEER, NO_NODE, ENTRY_BLOCK);
  want(steering, id, value_variable(steering, build_bit(&builder, false)), ENTRY_BLOCK);
  want(steering, id, value, ENTRY_BLOCK);
  add_output(steering, id, value);
  add_output(steering, id, value);
  return first_output(steering, id);
}

static PipeId returned(Steering *steering, uint32_t position, uint32_t width) {
  IndexVector sources = place_of(steering, steering->places.end)->sources;
  if (!sources.count)
    return add_dry_pipe(steering, width);
  Variable first = argument_from(steering, sources.items[0], position);
  return sources.count == 1 ? fetch(steering, first, sources.items[0])
                            : merge_arguments(steering, steering->places.end, position, first);
}

static void add_exit(Steering *steering, IndexVector delays) {
  Circuit *circuit = steering->circuit;
  PlaceId end = steering->places.end;
  ComponentId exit = add_at(steering, COMPONENT_EXIT, NO_NODE, end);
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
  want(steering, exit, PROGRESS, end);
}

// For each block, whether it heads a loop that must have ended before the call can, because an
// order token or the result passes through it.
static bool *find_awaited_loops(const Steering *steering, const LoopForest *forest) {
  const Graph *graph = steering->graph;
  bool *is_awaited = NEW_ARRAY(steering->scratch, bool, graph->blocks.count);
  FOR_EACH (block, forest->dominators.order)
    for (const Loop *loop = forest->innermost[*block];
         steps_at(steering, *block).count && loop && !is_awaited[loop->header]; loop = loop->parent)
      is_awaited[loop->header] = true;
  IndexVector returns = place_of(steering, steering->places.end)->sources;
  if (returns.count == 1 && graph->interface->result.width) {
    uint32_t position = graph_block(graph, ENTRY_BLOCK)->parameters.count;
    NodeId result = variable_node(steering, argument_from(steering, returns.items[0], position));
    BlockId block = graph_node(graph, result)->block;
    if (block != NO_BLOCK && forest->innermost[block])
      is_awaited[forest->innermost[block]->header] = true;
  }
  return is_awaited;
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
  LoopForest forest = loops_find(scratch, graph);
  Steering steering = {scratch, graph, circuit, places_find(scratch, &forest),
                       .first_value = FIRST_ORDER_TOKEN + circuit->order->count};
  steering.indices = NEW_ARRAY(scratch, PipeId, steering.places.end + 1);
  find_setters(&steering, &forest);
  add_places(&steering);
  for (uint32_t next = 0; next < steering.wants.count; next++) {
    Want wanted = steering.wants.items[next];
    circuit_set_input(circuit, wanted.input.component, wanted.input.index,
                      fetch(&steering, wanted.variable, wanted.place));
  }
  circuit_add_forks(circuit);
  FOR_EACH (input, steering.back_inputs) {
    PipeId pipe = circuit_component(circuit, input->component)->inputs.items[input->index];
    circuit_pipe(circuit, pipe)->goes_back = true;
  }
  arena_destroy(scratch);
  return circuit;
}

static bool reads_argument(const Graph *graph, const Component *component) {
  if (!component->node)
    return false;
  const Node *node = graph_node(graph, component->node);
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (node_opcode(graph, node->operands[index]) == OP_INPUT)
      return true;
  return node->opcode == OP_INPUT;
}

// For each pipe, whether its data may follow a scalar argument with no register between. A pipe
// that goes back always gets one.
static bool *find_unsteady_pipes(Arena *arena, const Circuit *circuit) {
  bool *is_unsteady = NEW_ARRAY(arena, bool, circuit->pipes.count);
  IndexVector pending = {0};
  for (ComponentId id = 0; id < circuit->components.count; id++)
    if (reads_argument(circuit->graph, circuit_component(circuit, id)))
      PUSH(arena, &pending, id);
  while (pending.count) {
    const Component *component = circuit_component(circuit, POP(&pending));
    FOR_EACH (id, component->outputs) {
      const Pipe *pipe = circuit_pipe(circuit, *id);
      if (is_unsteady[*id] || pipe->goes_back)
        continue;
      is_unsteady[*id] = true;
      if (circuit_component(circuit, pipe->target.component)->kind != COMPONENT_STEER ||
          pipe->target.index == STEER_VALUE)
        PUSH(arena, &pending, pipe->target.component);
    }
  }
  return is_unsteady;
}

void circuit_hold_conditions(Circuit *circuit) {
  Arena *scratch = arena_create();
  bool *is_unsteady = find_unsteady_pipes(scratch, circuit);
  IndexVector held = {0};
  FOR_EACH (component, circuit->components) {
    if (component->kind != COMPONENT_STEER && component->kind != COMPONENT_MERGE)
      continue;
    PipeId pipe = component->inputs.items[0];
    const Component *source =
        circuit_component(circuit, circuit_pipe(circuit, pipe)->source.component);
    pipe = source->kind == COMPONENT_FORK ? source->inputs.items[0] : pipe;
    if (is_unsteady[pipe])
      PUSH(scratch, &held, pipe);
    is_unsteady[pipe] = false;
  }
  FOR_EACH (pipe, held) {
    ComponentId slot = circuit_insert(circuit, *pipe, COMPONENT_BUFFER);
    circuit_component(circuit, slot)->buffering = (Buffering){.slots = 1, .cuts_ready = true};
  }
  arena_destroy(scratch);
}
