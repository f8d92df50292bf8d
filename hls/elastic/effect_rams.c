// The loads and stores of one RAM: the queues of stores, the arbiter of each port, and the slots in
// which words wait. No access ever keeps a port that it shares, so the oldest can always go on.
#include "elastic/effect.h"
#include "elastic/order_queues.h"
#include "ir/compose.h"
#include "rtl/access_pins.h"
#include "rtl/template_logic.h"
#include "support/number.h"
#include "support/text.h"

typedef struct {
  Net *filled;
  Net is_empty, is_full;
} Level;

typedef struct {
  Effect effect;
  Net index;
  // Of a store's queue, the newest first. Without one, `slots` is zero.
  uint32_t slots;
  Level level;
  Net *indices, *predicates;
  Net commits; // a wire: the oldest leaves
  // What it asks of its port, and whether it has that.
  Net wants, address, is_granted;
  Net is_clear; // of the queues
} Access;

typedef VECTOR(Access *) AccessVector;

typedef struct {
  Layout *layout;
  Generator *generator;
  Builder *builder;
  const Order *order;
  AccessVector queued;
} Bank;

static bool is_load(const Access *access) { return access->effect.node->opcode == OP_LOAD; }

static Net add_register(const Bank *bank, const Access *access, const char *role, Net enable,
                        Net value) {
  Generator *generator = bank->generator;
  Net held = add_signal_of(generator, access->effect.name, SIGNAL_REGISTER, PART_MEMORY,
                           node_width(generator->netlist->logic, value), role);
  netlist_assign(generator->netlist, held, enable, value);
  return held;
}

static Net add_flag(const Bank *bank, const Access *access, const char *role, Net enable,
                    Net value) {
  Net flag = add_register(bank, access, role, enable, value),
      clear = build_bit(bank->builder, false);
  netlist_signal(bank->generator->netlist, flag)->reset = clear;
  return flag;
}

static Level lay_level(const Bank *bank, const Access *access, uint32_t slots, Net falls) {
  Level level = {.filled = NEW_ARRAY(bank->generator->arena, Net, slots)};
  Net rises = access->effect.fires;
  lay_template(bank->generator, "elastic_level",
               text_format(bank->generator->netlist->arena, "%s_level", access->effect.name),
               (InstanceParameter[]){{"SLOTS", slots}, {0}},
               (TemplatePin[]){{"rises", &rises},
                               {"falls", &falls},
                               {"filled", level.filled},
                               {"is_empty", &level.is_empty},
                               {"is_full", &level.is_full},
                               {0}});
  return level;
}

// Queues

static void lay_queue(const Bank *bank, Access *store) {
  Arena *arena = bank->generator->arena;
  Effect *effect = &store->effect;
  if (!effect->late_word.valid) // the word is floating
    effect->late_word = (Handshake){
        build_bit(bank->builder, true),
        add_signal_of(bank->generator, effect->name, SIGNAL_WIRE, PART_MEMORY, 1, "commits")};
  store->commits = effect->late_word.ready;
  store->level = lay_level(bank, store, store->slots, store->commits);
  store->indices = NEW_ARRAY(arena, Net, store->slots);
  store->predicates = NEW_ARRAY(arena, Net, store->slots);
  Net index = store->index, predicate = effect->predicate;
  for (uint32_t slot = 0; slot < store->slots; slot++) {
    index = store->indices[slot] =
        add_register(bank, store, text_format(arena, "index%u", slot), effect->fires, index);
    if (!node_is_constant(bank->generator->netlist->logic, predicate))
      predicate =
          add_register(bank, store, text_format(arena, "is_on%u", slot), effect->fires, predicate);
    store->predicates[slot] = predicate;
  }
  effect->has_room =
      build_and(bank->builder, effect->has_room, build_not(bank->builder, store->level.is_full));
}

static Net oldest_of(const Bank *bank, const Access *store, const Net *values) {
  ChoiceVector choices = {0};
  for (uint32_t slot = 0; slot < store->slots; slot++) {
    Net is_oldest = store->level.filled[slot];
    if (slot + 1 < store->slots)
      is_oldest = build_and(bank->builder, is_oldest,
                            build_not(bank->builder, store->level.filled[slot + 1]));
    PUSH(bank->generator->arena, &choices, (Choice){is_oldest, values[slot]});
  }
  return build_choice(bank->builder, choices);
}

static Net queue_holds(const Bank *bank, const Access *store, Net index) {
  Builder *builder = bank->builder;
  uint32_t width = MIN(node_width(builder->graph, index), (uint32_t)COMPARED_BITS);
  NodeVector matches = {0};
  for (uint32_t slot = 0; slot < store->slots; slot++) {
    Net is_same = build_binary(builder, OP_EQUAL, build_slice(builder, index, 0, width),
                               build_slice(builder, store->indices[slot], 0, width));
    PUSH(bank->generator->arena, &matches,
         build_and(builder, is_same,
                   build_and(builder, store->level.filled[slot], store->predicates[slot])));
  }
  return any_of(bank->generator, matches);
}

static Net is_clear_of_queues(const Bank *bank, const Access *access) {
  NodeVector hazards = {0};
  FOR_EACH (store, bank->queued)
    if (*store != access)
      PUSH(bank->generator->arena, &hazards,
           access_searches_queue(bank->order, access->effect.component->node,
                                 (*store)->effect.component->node)
               ? queue_holds(bank, *store, access->index)
               : build_not(bank->builder, (*store)->level.is_empty));
  return build_not(bank->builder, any_of(bank->generator, hazards));
}

// Words

// A word that is `latency` cycles away must find a slot, so the load counts those that it owes.
// Adds the cycles in which the RAM's output registers must advance to `enables`.
static void catch_words(const Bank *bank, Access *load, Net word, NodeVector *enables) {
  Builder *builder = bank->builder;
  Effect *effect = &load->effect;
  bool is_early = !effect->timing->token_latency;
  uint32_t slots = effect->timing->latency + is_early;
  Net lands = effect->fires;
  for (uint32_t stage = 0; stage < effect->timing->latency; stage++) {
    if (stage)
      PUSH(bank->generator->arena, enables, lands);
    lands = add_flag(bank, load, "is_due", build_bit(builder, true), lands);
  }
  effect_give_word(bank->layout, effect, (Buffering){.slots = slots, .cuts_ready = true}, lands,
                   word);
  Handshake given = bank->layout->given[effect->component->outputs.items[0]];
  Net leaves = build_and(builder, given.valid, given.ready);
  Net is_sure = build_not(builder, lay_level(bank, load, slots, leaves).is_full);
  effect->is_sure = build_and(builder, effect->is_sure, is_sure);
  effect->has_room =
      build_and(builder, effect->has_room, is_early ? is_sure : build_or(builder, is_sure, leaves));
}

static void give_words(const Bank *bank, Access *load, RamStyle style, Net word, bool is_alone,
                       NodeVector *enables) {
  Layout *layout = bank->layout;
  Effect *effect = &load->effect;
  PipeId pipe = effect->component->outputs.items[0];
  Net has_room;
  if (!effect->timing->latency) {
    drive(bank->generator, layout->given[pipe].valid, effect->is_valid);
    drive(bank->generator, layout->data[pipe], word);
    has_room = layout->given[pipe].ready;
  } else if (style == RAM_DISTRIBUTED) {
    Buffering two_slots = {.slots = 2, .cuts_forward = true, .cuts_ready = true};
    has_room = effect_give_word(
        layout, effect, effect->timing->token_latency ? ONE_STAGE : two_slots, effect->fires, word);
  } else if (is_alone && effect->timing->latency == 1 && effect->timing->token_latency) {
    has_room = effect_give_word(layout, effect, ONE_STAGE, effect->fires, NO_NODE);
    drive(bank->generator, layout->data[pipe], word); // the port holds it
  } else {
    catch_words(bank, load, word, enables);
    return;
  }
  effect->has_room = build_and(bank->builder, effect->has_room, has_room);
}

// Ports

static Net has_oldest_word(const Bank *bank, const Access *store) {
  return build_and(bank->builder, store->effect.late_word.valid,
                   build_not(bank->builder, store->level.is_empty));
}

static void ask_for_port(const Bank *bank, Access *access) {
  Builder *builder = bank->builder;
  const Effect *effect = &access->effect;
  access->is_clear = is_clear_of_queues(bank, access);
  access->address = access->slots ? oldest_of(bank, access, access->indices) : access->index;
  access->wants = access->slots
                      ? build_and(builder, has_oldest_word(bank, access),
                                  oldest_of(bank, access, access->predicates))
                      : build_and(builder, build_and(builder, effect->is_valid, effect->predicate),
                                  access->is_clear);
}

// Leaves only the first bit that is set, in few levels of logic.
static void keep_first(const Bank *bank, NodeVector bits) {
  Builder *builder = bank->builder;
  Net *so_far = arena_copy(bank->generator->arena, bits.items, bits.count, sizeof(Net));
  for (uint32_t span = 1; span < bits.count; span *= 2)
    for (uint32_t place = span; place < bits.count; place++)
      if (place & span)
        so_far[place] = build_or(builder, so_far[place], so_far[(place & ~(span - 1)) - 1]);
  for (uint32_t place = 1; place < bits.count; place++)
    bits.items[place] =
        build_and(builder, bits.items[place], build_not(builder, so_far[place - 1]));
}

// The port goes to the first access that is sure to use it. Failing that, it goes to one that may
// find room yet: to the last that had it, so that one access can go in every cycle, or else to the
// first. No grant hangs on a `ready`.
static void arbitrate(const Bank *bank, AccessVector rivals) {
  Generator *generator = bank->generator;
  Builder *builder = bank->builder;
  NodeVector sure = {0}, hopeful = {0}, staying = {0};
  FOR_EACH (rival, rivals) {
    Access *access = *rival;
    bool may_hope = !access->slots && access->effect.timing->token_latency;
    access->is_granted =
        add_signal_of(generator, access->effect.name, SIGNAL_WIRE, PART_MEMORY, 1, "has_port");
    Net had_port = add_flag(bank, access, "had_port", build_bit(builder, true), access->is_granted);
    PUSH(generator->arena, &sure,
         access->slots ? access->wants : build_and(builder, access->wants, access->effect.is_sure));
    PUSH(generator->arena, &hopeful, may_hope ? access->wants : build_bit(builder, false));
    PUSH(generator->arena, &staying, build_and(builder, LAST(hopeful), had_port));
  }
  Net is_any_sure = any_of(generator, sure), is_any_staying = any_of(generator, staying);
  keep_first(bank, sure);
  keep_first(bank, hopeful);
  for (uint32_t place = 0; place < rivals.count; place++)
    drive(generator, rivals.items[place]->is_granted,
          build_select(
              builder, is_any_sure, sure.items[place],
              build_select(builder, is_any_staying, staying.items[place], hopeful.items[place])));
}

// Returns whether it uses the port in this cycle.
static Net take_turns(const Bank *bank, const Access *access) {
  Builder *builder = bank->builder;
  if (!access->slots)
    return effect_fire(bank->layout, &access->effect,
                       build_and(builder, access->is_clear, access->is_granted));
  effect_fire(bank->layout, &access->effect, access->is_clear);
  drive(bank->generator, access->commits,
        build_and(builder, has_oldest_word(bank, access),
                  build_or(builder, build_not(builder, access->wants), access->is_granted)));
  return build_and(builder, access->wants, access->is_granted);
}

static void feed_port(const Bank *bank, const Access *access, const Net *pins) {
  Netlist *netlist = bank->generator->netlist;
  netlist_assign(netlist, pins[PORT_ADDRESS], access->is_granted,
                 build_resize(bank->builder, access->address,
                              node_width(netlist->logic, pins[PORT_ADDRESS]), false));
  if (!is_load(access))
    netlist_assign(netlist, pins[PORT_WRITE_DATA], access->is_granted,
                   component_operand(bank->layout, access->effect.component, STORED_VALUE));
}

static void lay_port(const Bank *bank, AccessVector rivals, uint32_t number, uint32_t *ram_of) {
  Generator *generator = bank->generator;
  RamShape shape = bank->layout->allocation->rams[rivals.items[0]->effect.node->attribute];
  NodeVector nodes = {0}, enables = {0}, writes = {0};
  FOR_EACH (access, rivals)
    PUSH(generator->arena, &nodes, (*access)->effect.component->node);
  Pins port = memory_port_pins(generator, ram_of, shape, nodes, number);
  const Net *pins = port.of_role;
  FOR_EACH (access, rivals) {
    bank->builder->location = (*access)->effect.component->location;
    if (is_load(*access))
      give_words(bank, *access, shape.style, pins[PORT_READ_DATA], rivals.count == 1, &enables);
    ask_for_port(bank, *access);
    (*access)->is_granted = build_bit(bank->builder, true);
  }
  if (rivals.count > 1)
    arbitrate(bank, rivals);
  FOR_EACH (access, rivals) {
    bank->builder->location = (*access)->effect.component->location;
    feed_port(bank, *access, pins);
    PUSH(generator->arena, &enables, take_turns(bank, *access));
    if (!is_load(*access))
      PUSH(generator->arena, &writes, LAST(enables));
  }
  if (pins[PORT_ENABLE])
    drive(generator, pins[PORT_ENABLE], any_of(generator, enables));
  if (pins[PORT_WRITE_ENABLE])
    drive(generator, pins[PORT_WRITE_ENABLE], any_of(generator, writes));
}

static Access *begin_access(Bank *bank, Effect effect) {
  const Graph *graph = bank->generator->graph;
  uint64_t length = graph_memory(graph, effect.node->attribute)->length;
  bank->builder->location = effect.component->location;
  Access *access = NEW(bank->generator->arena, Access);
  *access =
      (Access){effect,
               build_resize(bank->builder, component_operand(bank->layout, effect.component, INDEX),
                            length ? index_width(length) : INDEX_WIDTH, false),
               .slots = bank->order->queue_slots[effect.component->node]};
  if (access->slots) {
    lay_queue(bank, access);
    PUSH(bank->generator->arena, &bank->queued, access);
  }
  return access;
}

Net lay_ram_accesses(Layout *layout, EffectVector effects, uint32_t *ram_of) {
  Generator *generator = &layout->generator;
  Arena *arena = generator->arena;
  Bank bank = {layout, generator, &generator->builder, layout->circuit->order, .queued = {0}};
  VECTOR(AccessVector) ports = {0};
  FOR_EACH (effect, effects) {
    while (ports.count <= effect->timing->port)
      PUSH(arena, &ports, (AccessVector){0});
    PUSH(arena, &ports.items[effect->timing->port], begin_access(&bank, *effect));
  }
  for (uint32_t number = 0; number < ports.count; number++)
    if (ports.items[number].count)
      lay_port(&bank, ports.items[number], number, ram_of);
  NodeVector pending = {0};
  FOR_EACH (store, bank.queued)
    PUSH(arena, &pending, build_not(bank.builder, (*store)->level.is_empty));
  return any_of(generator, pending);
}
