#include "elastic/routes.h"

#include "elastic/order.h"
#include "ir/builder.h"

enum { MOST_COMPONENTS = 100000 }; // without buffers

PipeId add_pipe_for(Steering *steering, ComponentId source, Variable variable) {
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

PipeEnd want_input(Steering *steering, ComponentId target, Variable variable, PlaceId place) {
  PipeEnd input = {target, circuit_component(steering->circuit, target)->inputs.count};
  circuit_add_input(steering->circuit, target, NO_PIPE);
  PUSH(steering->scratch, &steering->wants, (Want){input, variable, place});
  return input;
}

static void want_condition(Steering *steering, ComponentId target, PlaceId branch) {
  want_input(steering, target, value_variable(steering, place_of(steering, branch)->condition),
             branch);
}

void want_choice(Steering *steering, ComponentId merge, Variable variable, PlaceId source,
                 PlaceId meeting) {
  PipeEnd input = want_input(steering, merge, variable, source);
  PUSH(steering->circuit->arena, &circuit_component(steering->circuit, merge)->choice_exits,
       place_of(steering, source)->exit);
  if (place_retreats(&steering->places, source, meeting))
    PUSH(steering->scratch, &steering->back_inputs, input);
}

bool want_operands(Steering *steering, ComponentId target, NodeId id, PlaceId place) {
  const Node *node = graph_node(steering->graph, id);
  bool waits = false;
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (node_is_floating(steering->graph, node->operands[index])) {
      circuit_add_input(steering->circuit, target, NO_PIPE);
    } else {
      want_input(steering, target, value_variable(steering, node->operands[index]), place);
      waits = true;
    }
  return waits;
}

static void remember(Steering *steering, Map *map, Variable variable, PlaceId place, uint32_t id) {
  *map_slot(steering->scratch, map, pair_key(variable, place)) = id + 1;
}

void set_variable(Steering *steering, Variable variable, PlaceId place, PipeId pipe) {
  remember(steering, &steering->set, variable, place, pipe);
}

// NO_PIPE where nothing is remembered.
static uint32_t recall(const Map *map, Variable variable, PlaceId place) {
  return map_get(map, pair_key(variable, place)) - 1;
}

ComponentId add_delay(Steering *steering, NodeId node, NodeId initial, PlaceId place) {
  ComponentId buffer = add_component_at(steering, COMPONENT_BUFFER, node, place);
  circuit_component(steering->circuit, buffer)->buffering = (Buffering){2, true, true, initial};
  PipeId output =
      circuit_add_output(steering->circuit, buffer, node_width(steering->graph, initial));
  circuit_pipe(steering->circuit, output)->goes_back = true;
  return buffer;
}

PipeId first_output(const Steering *steering, ComponentId id) {
  return circuit_component(steering->circuit, id)->outputs.items[0];
}

bool is_loop_header(const Steering *steering, PlaceId id) {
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
  ComponentId merge = add_component_at(steering, COMPONENT_MERGE, NO_NODE, meeting);
  if (steering->indices[meeting])
    circuit_add_input(steering->circuit, merge, steering->indices[meeting] - 1);
  else
    want_condition(steering, merge, place_of(steering, meeting)->decider);
  return merge;
}

Variable argument_from(const Steering *steering, PlaceId source, uint32_t position) {
  NodeId exit = place_of(steering, source)->exit;
  return value_variable(steering, node_operand(steering->graph, exit, FIRST_ARGUMENT + position));
}

PipeId merge_arguments(Steering *steering, PlaceId meeting, uint32_t position, Variable model) {
  IndexVector sources = place_of(steering, meeting)->sources;
  ComponentId merge = sources.count > 1
                          ? add_merge(steering, meeting)
                          : add_component_at(steering, COMPONENT_JOIN, NO_NODE, meeting);
  FOR_EACH (source, sources)
    want_choice(steering, merge, argument_from(steering, *source, position), *source, meeting);
  return add_pipe_for(steering, merge, model);
}

static PipeId compute(Steering *steering, NodeId node, PlaceId place) {
  bool is_floating = node_is_floating(steering->graph, node);
  ComponentId id = add_component_at(steering, is_floating ? COMPONENT_CONSTANT : COMPONENT_OPERATOR,
                                    node, place);
  if (is_floating || !want_operands(steering, id, node, place))
    want_input(steering, id, TRIGGER, place);
  return add_pipe_for(steering, id, value_variable(steering, node));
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

bool is_made_where_wanted(const Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  if (node_kind(graph, id) != KIND_WIRING)
    return node_is_floating(graph, id);
  uint32_t pipes = 0, bits = 0;
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (!node_is_floating(graph, node->operands[index])) {
      pipes++;
      bits += node_width(graph, node->operands[index]);
    }
  return pipes <= 1 && bits < node->width;
}

// What a place has so far set a variable to, or NO_PIPE.
static PipeId own_value(Steering *steering, Variable variable, PlaceId place) {
  PipeId pipe = recall(&steering->set, variable, place);
  NodeId node = variable_node(steering, variable);
  if (pipe != NO_PIPE || !node ||
      !(is_made_where_wanted(steering->graph, node) ||
        graph_node(steering->graph, node)->block == place))
    return pipe;
  pipe = compute(steering, node, place);
  remember(steering, &steering->set, variable, place, pipe);
  return pipe;
}

static PipeId steer(Steering *steering, Variable variable, PlaceId branch, PlaceId way) {
  ComponentId id = recall(&steering->steered, variable, branch);
  if (id == NO_PIPE) {
    id = add_component_at(steering, COMPONENT_STEER, NO_NODE, branch);
    remember(steering, &steering->steered, variable, branch, id);
    want_condition(steering, id, branch);
    want_input(steering, id, variable, branch);
    add_pipe_for(steering, id, variable);
    add_pipe_for(steering, id, variable);
  }
  bool is_true = place_of(steering, branch)->ways[true] == way;
  return circuit_component(steering->circuit, id)
      ->outputs.items[is_true ? STEER_TRUE : STEER_FALSE];
}

// The source by which a loop with this header is entered, unless there are several.
static const PlaceId *only_entry(const Steering *steering, PlaceId meeting) {
  const PlaceId *entry = NULL;
  uint32_t count = 0;
  FOR_EACH (source, place_of(steering, meeting)->sources)
    if (!dominates(&steering->places.dominators, meeting, *source)) {
      entry = source;
      count++;
    }
  return count == 1 ? entry : NULL;
}

// What a loop cannot change need not go round it: the merge repeats it.
static PipeId merge(Steering *steering, Variable variable, PlaceId meeting) {
  PipeId pipe = recall(&steering->entered, variable, meeting);
  if (pipe != NO_PIPE)
    return pipe;
  ComponentId id = add_merge(steering, meeting);
  IndexVector sources = place_of(steering, meeting)->sources;
  const PlaceId *entry = only_entry(steering, meeting);
  if (entry && (variable == TRIGGER || variable_node(steering, variable))) {
    circuit_component(steering->circuit, id)->fresh_index = (uint32_t)(entry - sources.items);
    want_choice(steering, id, variable, *entry, meeting);
  } else {
    FOR_EACH (source, sources)
      want_choice(steering, id, variable, *source, meeting);
  }
  pipe = add_pipe_for(steering, id, variable);
  remember(steering, &steering->entered, variable, meeting, pipe);
  return pipe;
}

PipeId fetch_variable(Steering *steering, Variable variable, PlaceId place) {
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

static void check_size(const Circuit *circuit) {
  if (circuit->components.count > MOST_COMPONENTS)
    fail_at(circuit->graph->interface->location,
            "the elastic circuit has more than %d components, the most that weft builds\n"
            "unroll less, or use --style static",
            MOST_COMPONENTS);
}

void finish_routes(Steering *steering) {
  Circuit *circuit = steering->circuit;
  for (uint32_t next = 0; next < steering->wants.count; next++) {
    check_size(circuit);
    Want wanted = steering->wants.items[next];
    circuit_set_input(circuit, wanted.input.component, wanted.input.index,
                      fetch_variable(steering, wanted.variable, wanted.place));
  }
  circuit_add_forks(circuit);
  check_size(circuit);
  FOR_EACH (input, steering->back_inputs) {
    PipeId pipe = circuit_component(circuit, input->component)->inputs.items[input->index];
    circuit_pipe(circuit, pipe)->goes_back = true;
  }
}
