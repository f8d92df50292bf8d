// An AXI4 master: a reader and a writer for each argument that needs them, and their turns on the
// five channels. All bursts have one ID and so are answered in order; a queue says whose turn it
// is.
#include "shell/assembly.h"
#include "shell/template_area.h"
#include "support/number.h"
#include "support/text.h"

enum {
  USUAL_BURST = 16,
  LONGEST_BURST = 256,
  BOUNDARY_BITS = 12, // no burst crosses 4 KB
  USUAL_LATENCY = 64,
  LONGEST_LATENCY = 4096,
  OWN_LATENCY = 16,     // more than the cycles from a beat's leaving the buffer to the next burst
  OUTSTANDING_BITS = 5, // the logarithm of the bursts under way in one direction
  LENGTH_WIDTH = 8,
};

// A reader or a writer, as the bus sees it.
typedef struct {
  Net has_burst, address, length, is_granted;
  Net is_answered;                                       // by a beat, or by a write response
  Net beat, strobes, is_last_beat, has_beat, takes_beat; // a writer's
} Mover;

typedef VECTOR(Mover) MoverVector;

typedef struct {
  Shell *shell;
  const Master *master;
  const char *prefix;
  MoverVector readers, writers;
} Bus;

static Net bus_port(const Bus *bus, const char *channel, const char *signal) {
  return shell_bus_port(bus->shell, bus->prefix,
                        text_format(bus->shell->arena, "%s%s", channel, signal));
}

static MoverShape shape_of(const Bus *bus, const Argument *argument, bool is_writer) {
  const Attachment *attachment = &argument->attachment;
  uint32_t longest = is_writer ? attachment->write_burst : attachment->read_burst;
  longest = longest ? MIN(longest, (uint32_t)LONGEST_BURST) : USUAL_BURST;
  MoverShape shape = {.size_bits = trailing_zeros(argument->type.size),
                      .beat_bits = trailing_zeros(bus->master->data_width / 8)};
  shape.page_bits = MIN(shape.beat_bits + bit_length(longest) - 1, (uint32_t)BOUNDARY_BITS);
  uint32_t burst = 1U << (shape.page_bits - shape.beat_bits);
  uint32_t latency =
      MIN(MAX(attachment->latency, (uint32_t)USUAL_LATENCY), (uint32_t)LONGEST_LATENCY);
  shape.buffer_bits = index_width(burst + OWN_LATENCY + (is_writer ? 0 : latency));
  return shape;
}

static Instance *add_mover(Bus *bus, const Wiring *wiring, bool is_writer, Mover *mover) {
  Shell *shell = bus->shell;
  const char *stem =
      text_format(shell->arena, "%s_%s", wiring->argument->port, is_writer ? "write" : "read");
  mover->has_burst = shell_wire(shell, 1, stem, "has_burst");
  mover->address = shell_wire(shell, MASTER_ADDRESS_WIDTH, stem, "address");
  mover->length = shell_wire(shell, LENGTH_WIDTH, stem, "length");
  mover->is_granted = shell_wire(shell, 1, stem, "is_granted");
  mover->is_answered = shell_wire(shell, 1, stem, "is_answered");
  MoverShape shape = shape_of(bus, wiring->argument, is_writer);
  Instance *instance =
      shell_instance(shell, is_writer ? "axi_writer" : "axi_reader", stem, "adapter",
                     (is_writer ? writer_area : reader_area)(shell->library, shape));
  PARAMETERS(shell, instance, {"SIZE_BITS", shape.size_bits}, {"BEAT_BITS", shape.beat_bits},
             {"PAGE_BITS", shape.page_bits}, {"BUFFER_BITS", shape.buffer_bits});
  CONNECT(shell, instance, RESET(shell), INPUT("base", wiring->base),
          OUTPUT("has_burst", mover->has_burst), OUTPUT("address", mover->address),
          OUTPUT("length", mover->length), INPUT("is_granted", mover->is_granted));
  return instance;
}

static void add_reader(Bus *bus, const Wiring *wiring, Net has_request, Net may_read) {
  Shell *shell = bus->shell;
  const Argument *argument = wiring->argument;
  const Net *core = wiring->core;
  Net element = shell_wire(shell, 8 * argument->type.size, argument->port, "element");
  Mover mover = {0};
  Instance *reader = add_mover(bus, wiring, false, &mover);
  PARAMETERS(shell, reader, {"REQUEST_BITS", index_width(MOST_REQUESTS)});
  CONNECT(shell, reader, INPUT("request_index", core[PORT_REQUEST_INDEX]),
          INPUT("request_count", core[PORT_REQUEST_COUNT]),
          INPUT("request_put", core[PORT_REQUEST_PUT]),
          OUTPUT("request_has_room", core[PORT_REQUEST_ROOM]), OUTPUT("element", element),
          OUTPUT("has_element", core[PORT_HAS_WORD]), INPUT("take", core[PORT_TAKE]),
          OUTPUT("has_request", has_request), INPUT("may_read", may_read),
          INPUT("beat", bus_port(bus, "R", "DATA")),
          INPUT("is_last_beat", bus_port(bus, "R", "LAST")), INPUT("has_beat", mover.is_answered));
  shell_drive(shell, core[PORT_HEAD],
              build_resize(&shell->builder, element, argument->type.width, false));
  PUSH(shell->arena, &bus->readers, mover);
}

// Returns whether every write has had its response.
static Net add_writer(Bus *bus, const Wiring *wiring, Net hurries) {
  Shell *shell = bus->shell;
  const Argument *argument = wiring->argument;
  const char *stem = argument->port;
  const Net *core = wiring->core;
  Net is_idle = shell_wire(shell, 1, stem, "is_written");
  Net element = build_resize(&shell->builder, core[PORT_TAIL], 8 * argument->type.size,
                             argument->type.is_signed);
  Mover mover = {0};
  mover.beat = shell_wire(shell, bus->master->data_width, stem, "beat");
  mover.strobes = shell_wire(shell, bus->master->data_width / 8, stem, "strobes");
  mover.is_last_beat = shell_wire(shell, 1, stem, "is_last_beat");
  mover.has_beat = shell_wire(shell, 1, stem, "has_beat");
  mover.takes_beat = shell_wire(shell, 1, stem, "takes_beat");
  Instance *writer = add_mover(bus, wiring, true, &mover);
  CONNECT(shell, writer, INPUT("index", core[PORT_TAIL_ADDRESS]), INPUT("element", element),
          INPUT("put", core[PORT_PUT]), OUTPUT("has_room", core[PORT_HAS_ROOM]),
          INPUT("hurries", hurries), OUTPUT("is_idle", is_idle), OUTPUT("beat", mover.beat),
          OUTPUT("strobes", mover.strobes), OUTPUT("is_last_beat", mover.is_last_beat),
          OUTPUT("has_beat", mover.has_beat), INPUT("takes_beat", mover.takes_beat),
          INPUT("has_response", mover.is_answered));
  PUSH(shell->arena, &bus->writers, mover);
  PUSH(shell->arena, &shell->has_drained, is_idle);
  return is_idle;
}

static void add_argument(Bus *bus, Wiring *wiring) {
  Shell *shell = bus->shell;
  const Argument *argument = wiring->argument;
  if (argument->attachment.base == BASE_ON_PORT)
    wiring->base = shell_port(shell, wiring->ports.items[0].name);
  else if (argument->attachment.base == BASE_ZERO)
    wiring->base = build_constant(&shell->builder, MASTER_ADDRESS_WIDTH, 0);
  bool is_read = argument_has_input(argument);
  Net has_request = is_read ? shell_wire(shell, 1, argument->port, "has_request")
                            : build_bit(&shell->builder, false);
  Net is_written =
      argument->is_written
          ? add_writer(bus, wiring, build_or(&shell->builder, has_request, shell->has_finished))
          : build_bit(&shell->builder, true);
  if (is_read)
    add_reader(bus, wiring, has_request, is_written);
}

// A burst that is issued, and the number of its mover.
typedef struct {
  Net happens, mover;
} Issue;

// The earlier argument goes first. It cannot starve the others, for the core waits for them too.
static Issue share_address_channel(Bus *bus, const char *channel, MoverVector movers,
                                   Net has_room) {
  enum { INCREMENTING = 1, MODIFIABLE_AND_BUFFERABLE = 3 };
  Shell *shell = bus->shell;
  Builder *builder = &shell->builder;
  const char *stem = text_format(shell->arena, "%s_%s", bus->master->bundle, channel);
  Net valid = shell_flag(shell, stem, "valid"), any = build_bit(builder, false);
  Net address = bus_port(bus, channel, "ADDR"), length = bus_port(bus, channel, "LEN");
  netlist_signal(shell->netlist, address)->kind = SIGNAL_REGISTER;
  netlist_signal(shell->netlist, length)->kind = SIGNAL_REGISTER;
  Net is_free = build_or(builder, build_not(builder, valid), bus_port(bus, channel, "READY"));
  Net may_issue = build_and(builder, is_free, has_room);
  Net chosen = shell_wire(shell, index_width(movers.count), stem, "chosen");
  FOR_EACH (mover, movers) {
    Net is_first = build_and(builder, mover->has_burst, build_not(builder, any));
    shell_drive(shell, mover->is_granted, build_and(builder, is_first, may_issue));
    netlist_assign(shell->netlist, address, mover->is_granted, mover->address);
    netlist_assign(shell->netlist, length, mover->is_granted, mover->length);
    netlist_assign(
        shell->netlist, chosen, is_first,
        build_constant(builder, index_width(movers.count), (uint64_t)(mover - movers.items)));
    any = build_or(builder, any, mover->has_burst);
  }
  netlist_assign(shell->netlist, valid, is_free, build_and(builder, any, has_room));
  shell_drive(shell, bus_port(bus, channel, "VALID"), valid);
  shell_drive(shell, bus_port(bus, channel, "SIZE"),
              build_constant(builder, 3, trailing_zeros(bus->master->data_width / 8)));
  shell_drive(shell, bus_port(bus, channel, "BURST"), build_constant(builder, 2, INCREMENTING));
  shell_drive(shell, bus_port(bus, channel, "CACHE"),
              build_constant(builder, 4, MODIFIABLE_AND_BUFFERABLE));
  return (Issue){build_and(builder, any, may_issue), chosen};
}

// The movers whose bursts a channel has yet to serve, in order.
typedef struct {
  Net has_turn, mover;
} Turns;

static Turns queue_turns(Bus *bus, const char *channel, Issue issue, Net has_room, Net ends) {
  Shell *shell = bus->shell;
  const char *stem = text_format(shell->arena, "%s_%s", bus->master->bundle, channel);
  uint32_t width = shell_width(shell, issue.mover);
  Turns turns = {.has_turn = shell_wire(shell, 1, stem, "has_turn")};
  turns.mover = shell_wire(shell, width, stem, "turn");
  Instance *queue = shell_instance(shell, "queue", stem, "turns",
                                   queue_area(shell->library, width, OUTSTANDING_BITS));
  PARAMETERS(shell, queue, {"WIDTH", width}, {"DEPTH_BITS", OUTSTANDING_BITS});
  CONNECT(shell, queue, RESET(shell), INPUT("tail", issue.mover), INPUT("put", issue.happens),
          OUTPUT("has_room", has_room), OUTPUT("head", turns.mover),
          OUTPUT("has_word", turns.has_turn), INPUT("take", ends));
  return turns;
}

static Net is_chosen(Bus *bus, Turns turns, MoverVector movers, const Mover *mover) {
  Builder *builder = &bus->shell->builder;
  return movers.count == 1 ? build_bit(builder, true)
                           : build_immediate(builder, OP_EQUAL, turns.mover, mover - movers.items);
}

// Issues bursts on one channel, and hands out what comes back on another.
static Issue share_channels(Bus *bus, const char *out, const char *back, MoverVector movers,
                            Net is_last) {
  Shell *shell = bus->shell;
  Builder *builder = &shell->builder;
  Net has_room =
      shell_wire(shell, 1, bus->master->bundle, text_format(shell->arena, "%s_has_room", back));
  Issue issue = share_address_channel(bus, out, movers, has_room);
  Net valid = bus_port(bus, back, "VALID");
  Turns turns = queue_turns(bus, back, issue, has_room, build_and(builder, valid, is_last));
  shell_drive(shell, bus_port(bus, back, "READY"), turns.has_turn);
  FOR_EACH (mover, movers)
    shell_drive(shell, mover->is_answered,
                build_and(builder, build_and(builder, valid, turns.has_turn),
                          is_chosen(bus, turns, movers, mover)));
  return issue;
}

// Its queue has room whenever that of the responses has, which a burst leaves later.
static void share_write_data(Bus *bus, Issue issue) {
  Shell *shell = bus->shell;
  Builder *builder = &shell->builder;
  Net valid = bus_port(bus, "W", "VALID"), last = bus_port(bus, "W", "LAST");
  Net moves = build_and(builder, valid, bus_port(bus, "W", "READY"));
  Net has_room = shell_wire(shell, 1, bus->master->bundle, "W_has_room");
  Turns turns = queue_turns(bus, "W", issue, has_room, build_and(builder, moves, last));
  FOR_EACH (mover, bus->writers) {
    Net is_its = is_chosen(bus, turns, bus->writers, mover);
    netlist_assign(shell->netlist, valid, is_its,
                   build_and(builder, turns.has_turn, mover->has_beat));
    netlist_assign(shell->netlist, last, is_its, mover->is_last_beat);
    netlist_assign(shell->netlist, bus_port(bus, "W", "DATA"), is_its, mover->beat);
    netlist_assign(shell->netlist, bus_port(bus, "W", "STRB"), is_its, mover->strobes);
    shell_drive(shell, mover->takes_beat, build_and(builder, moves, is_its));
  }
}

void add_master(Shell *shell, const Master *master) {
  Bus bus = {.shell = shell,
             .master = master,
             .prefix = text_format(shell->arena, "m_axi_%s", master->bundle)};
  FOR_EACH (argument, master->arguments)
    add_argument(&bus, shell_wiring(shell, *argument));
  if (bus.readers.count)
    share_channels(&bus, "AR", "R", bus.readers, bus_port(&bus, "R", "LAST"));
  if (bus.writers.count)
    share_write_data(
        &bus, share_channels(&bus, "AW", "B", bus.writers, build_bit(&shell->builder, true)));
}
