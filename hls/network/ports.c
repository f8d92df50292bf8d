#include "network/ports.h"

#include "support/map.h"
#include "support/text.h"

// The inputs or the outputs of one actor.
typedef struct {
  Arena *arena;
  Network *network;
  const Actor *actor;
  bool is_output;
  const char *noun;
  bool *has_arc; // for each port
} Side;

static const char *list_ports(const Side *side, bool only_free) {
  StringVector names = {0};
  FOR_EACH (port, side->actor->ports)
    if (port->is_output == side->is_output &&
        !(only_free && side->has_arc[port - side->actor->ports.items]))
      PUSH(side->arena, &names, port->name);
  return names.count ? text_join(side->arena, names, ", ") : "none";
}

static ArcEnd *own_end(const Side *side, Arc *arc) {
  return side->is_output ? &arc->source : &arc->target;
}

static void connect(const Side *side, Arc *arc, uint32_t index) {
  const ActorPort *port = &side->actor->ports.items[index];
  if (side->has_arc[index] && !side->is_output)
    fail_at(arc->location,
            "a second arc leads to the input '%s' of '%s'\nmerge the two in an actor of their own",
            port->name, side->actor->name);
  side->has_arc[index] = true;
  own_end(side, arc)->port = port->name;
  own_end(side, arc)->port_index = index;
}

static void connect_by_name(const Side *side, Arc *arc, const StringMap *numbers) {
  const char *name = own_end(side, arc)->port;
  uint32_t number = string_map_get(numbers, name);
  if (!number)
    fail_at(arc->location, "'%s' has no %s named '%s'\nits %ss are: %s", side->actor->name,
            side->noun, name, side->noun, list_ports(side, false));
  if (side->actor->ports.items[number - 1].is_output != side->is_output)
    fail_at(arc->location, "'%s' is not an %s of '%s'\n%s", name, side->noun, side->actor->name,
            side->actor->body ? "turn the arc round"
                              : "a value, or a const array or pointer, is an input; any other "
                                "parameter is an output");
  connect(side, arc, number - 1);
}

static void connect_by_order(const Side *side, IndexVector unnamed) {
  IndexVector free = {0}, all = {0};
  for (uint32_t index = 0; index < side->actor->ports.count; index++)
    if (side->actor->ports.items[index].is_output == side->is_output) {
      PUSH(side->arena, &all, index);
      if (!side->has_arc[index])
        PUSH(side->arena, &free, index);
    }
  bool fans_out = side->is_output && all.count == 1;
  for (uint32_t index = 0; index < unnamed.count; index++) {
    Arc *arc = &side->network->arcs.items[unnamed.items[index]];
    if (!all.count || (!side->is_output && index == free.count))
      fail_at(arc->location, "'%s' has no %s left for this arc\nits %ss are: %s%s",
              side->actor->name, side->noun, side->noun, list_ports(side, false),
              side->is_output || side->actor->body
                  ? ""
                  : " (an array or pointer is one only if it is const)");
    if (!fans_out && ((side->is_output && unnamed.count != free.count) ||
                      (free.count > 1 && own_end(side, arc)->is_order_lost)))
      fail_at(arc->location,
              "cannot tell which %s of '%s' this arc belongs to\nname one of %s, as in %s:%s",
              side->noun, side->actor->name, list_ports(side, false), side->actor->name,
              side->actor->ports.items[all.items[0]].name);
    connect(side, arc, fans_out ? all.items[0] : free.items[index]);
  }
}

static void match_side(const Side *side, IndexVector arcs, const StringMap *numbers) {
  IndexVector unnamed = {0};
  FOR_EACH (id, arcs) {
    Arc *arc = &side->network->arcs.items[*id];
    if (own_end(side, arc)->port)
      connect_by_name(side, arc, numbers);
    else
      PUSH(side->arena, &unnamed, *id);
  }
  connect_by_order(side, unnamed);
}

void match_ports(Arena *arena, Network *network, const Actor *actor) {
  StringMap numbers = {0};
  for (uint32_t index = 0; index < actor->ports.count; index++)
    *string_map_slot(arena, &numbers, actor->ports.items[index].name) = index + 1;
  bool *has_arc = NEW_ARRAY(arena, bool, actor->ports.count);
  Side inputs = {arena, network, actor, false, "input", has_arc};
  match_side(&inputs, actor->inputs, &numbers);
  match_side(&(Side){arena, network, actor, true, "output", has_arc}, actor->outputs, &numbers);
  for (uint32_t index = 0; index < actor->ports.count; index++)
    if (!has_arc[index] && !actor->ports.items[index].is_output)
      fail_at(actor->location, "no arc leads to the input '%s' of '%s'\nadd one for each of: %s",
              actor->ports.items[index].name, actor->name, list_ports(&inputs, true));
}
