#include "network/actor_code.h"

#include "network/initial_tokens.h"
#include "network/ports.h"

#include <inttypes.h>
#include <string.h>

CSession *open_actor_code(Arena *arena, const Source *source, const NetworkFiles *files) {
  ASSERT(files->c_files.count);
  Source code = *source;
  code.files = files->c_files;
  return c_session_open(arena, &code);
}

void declare_ports(Arena *arena, CSession *session, Actor *actor) {
  const Signature *signature = c_session_signature(session, actor->function, actor->location);
  FOR_EACH (parameter, signature->parameters)
    PUSH(arena, &actor->ports,
         (ActorPort){parameter->name, parameter->is_output, parameter->count, parameter->type,
                     parameter->location});
}

static void type_end(const Network *network, Actor *actor, Arc *arc, bool is_source) {
  ArcEnd *end = is_source ? &arc->source : &arc->target;
  const ActorPort *port = &actor->ports.items[end->port_index];
  if (end->is_rate_given && end->rate != port->rate)
    fail_at(arc->location,
            "this arc has %s=%" PRIu64 ", but '%s' of '%s' has the rate %" PRIu64 "\n"
            "leave it out: the function's declaration gives the rate",
            is_source ? "produce" : "consume", end->rate, port->name, actor->name, port->rate);
  end->rate = port->rate;
  if (arc->type.identity && strcmp(arc->type.identity, port->type.identity) != 0)
    fail_at(arc->location,
            "'%s' gives tokens of type '%s', but '%s' takes '%s'\n"
            "give both parameters one type, or put an actor between them that converts",
            network->actors.items[arc->source.actor].name,
            (is_source ? port->type : arc->type).spelling,
            network->actors.items[arc->target.actor].name,
            (is_source ? arc->type : port->type).spelling);
  arc->type = port->type;
}

// A pointer does not say how many tokens it points to.
static void take_stated_rate(Actor *actor, ArcEnd end) {
  ActorPort *port = &actor->ports.items[end.port_index];
  if (!port->rate && end.is_rate_given)
    port->rate = end.rate;
}

void type_arcs(Network *network, Actor *actor) {
  FOR_EACH (id, actor->inputs)
    take_stated_rate(actor, network->arcs.items[*id].target);
  FOR_EACH (id, actor->outputs)
    take_stated_rate(actor, network->arcs.items[*id].source);
  FOR_EACH (port, actor->ports)
    port->rate += !port->rate;
  FOR_EACH (id, actor->inputs)
    type_end(network, actor, &network->arcs.items[*id], false);
  FOR_EACH (id, actor->outputs)
    type_end(network, actor, &network->arcs.items[*id], true);
}

void bind_actors(Arena *arena, CSession *session, Network *network) {
  network_list_arcs(arena, network);
  FOR_EACH (actor, network->actors)
    if (actor->function) {
      declare_ports(arena, session, actor);
      match_ports(arena, network, actor);
      type_arcs(network, actor);
    }
}

static void type_boundary(Arena *arena, Network *network, Actor *node) {
  bool is_input = node->kind == ACTOR_INPUT;
  IndexVector arcs = is_input ? node->outputs : node->inputs;
  ActorPort port = {node->name, is_input, .rate = 1, .location = node->location};
  FOR_EACH_REVERSE (id, arcs)
    if (network->arcs.items[*id].type.identity)
      port.type = network->arcs.items[*id].type;
  if (!port.type.identity)
    fail_at(node->location,
            "no actor %s '%s', so its tokens have no type\nconnect it to one, or remove it",
            is_input ? "reads" : "feeds", node->name);
  node->ports.count = 0;
  PUSH(arena, &node->ports, port);
  FOR_EACH (id, arcs) {
    Arc *arc = &network->arcs.items[*id];
    ArcEnd *end = is_input ? &arc->source : &arc->target;
    end->port_index = 0;
    end->is_rate_given = false; // a stream moves a token at a time, whatever the drawing says
    type_end(network, node, arc, is_input);
  }
}

void settle_tokens(Arena *arena, Network *network) {
  network_list_arcs(arena, network);
  for (ActorKind kind = ACTOR_INPUT; kind <= ACTOR_OUTPUT; kind++)
    FOR_EACH (actor, network->actors)
      if (actor->kind == kind)
        type_boundary(arena, network, actor);
  FOR_EACH (arc, network->arcs) {
    if (!arc->type.identity)
      fail_at(
          arc->location,
          "nothing gives the tokens of this arc a type\nconnect it to an actor with a function");
    arc->initial_words = read_initial_words(arena, arc);
  }
}
