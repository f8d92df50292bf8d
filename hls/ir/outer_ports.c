#include "ir/outer_ports.h"

#include "support/map.h"
#include "support/number.h"
#include "support/text.h"

#include <string.h>

bool interface_has_axi(const Interface *interface) {
  FOR_EACH (argument, interface->arguments)
    if (argument->attachment.protocol >= PROTOCOL_AXI_STREAM)
      return true;
  return interface->control_bundle;
}

bool interface_has_control_ports(const Interface *interface) {
  return interface->control != CONTROL_NONE && !interface->control_bundle;
}

bool interface_has_result_port(const Interface *interface) {
  return interface->result.width && !interface->control_bundle;
}

bool argument_has_fifo_ports(const Argument *argument) {
  Protocol protocol = argument->attachment.protocol;
  return protocol == PROTOCOL_FIFO ||
         (protocol == PROTOCOL_DEFAULT && argument_is_queued(argument));
}

const OuterPort *find_outer_port(OuterPortVector ports, OuterRole role, bool is_of_writing) {
  FOR_EACH (port, ports)
    if (port->role == role && port->is_of_writing == is_of_writing)
      return port;
  return NULL;
}

// What the ports of one direction are called, by role.
typedef struct {
  const char *data, *valid, *ready;
} Suffixes;

static Suffixes suffixes_of(const Argument *argument, bool is_of_writing) {
  if (argument_has_fifo_ports(argument))
    return is_of_writing ? (Suffixes){"_din", "_write", "_full_n"}
                         : (Suffixes){"_dout", "_empty_n", "_read"};
  static const Suffixes table[] = {
      [PROTOCOL_NONE] = {"", NULL, NULL},
      [PROTOCOL_VALID] = {"", "_ap_vld", NULL},
      [PROTOCOL_ACKNOWLEDGE] = {"", NULL, "_ap_ack"},
      [PROTOCOL_HANDSHAKE] = {"", "_ap_vld", "_ap_ack"},
      [PROTOCOL_AXI_STREAM] = {"_TDATA", "_TVALID", "_TREADY"},
  };
  Protocol protocol = argument->attachment.protocol;
  Protocol usual = is_of_writing ? PROTOCOL_VALID : PROTOCOL_NONE;
  return table[protocol == PROTOCOL_DEFAULT ? usual : protocol];
}

typedef enum {
  FIELD_DATA,
  FIELD_KEEP,
  FIELD_STROBE,
  FIELD_USER,
  FIELD_LAST,
  FIELD_ID,
  FIELD_DESTINATION,
  FIELD_COUNT,
} Field;

static const struct {
  const char *member, *suffix;
} fields[FIELD_COUNT] = {{".data", "_TDATA"}, {".keep", "_TKEEP"}, {".strb", "_TSTRB"},
                         {".user", "_TUSER"}, {".last", "_TLAST"}, {".id", "_TID"},
                         {".dest", "_TDEST"}};

static Field field_of(const Member *member) {
  Field field = 0;
  for (; field < FIELD_COUNT; field++) {
    size_t length = strlen(fields[field].member);
    if (!strncmp(member->name, fields[field].member, length) && strchr(".[", member->name[length]))
      break;
  }
  return field;
}

typedef struct {
  uint32_t low, width;
} Span;

// Where the members of a packet lie. Any other type is data throughout.
static void find_fields(ValueType type, Span spans[FIELD_COUNT]) {
  bool is_packet = true;
  FOR_EACH (member, type.members) {
    Field field = field_of(member);
    is_packet &= field < FIELD_COUNT;
    if (!is_packet)
      break;
    if (!spans[field].width)
      spans[field].low = member->low;
    spans[field].width = member->low + member->width - spans[field].low;
  }
  if (!is_packet || !spans[FIELD_DATA].width) {
    memset(spans, 0, FIELD_COUNT * sizeof *spans);
    spans[FIELD_DATA].width = type.width;
  }
}

typedef struct {
  Arena *arena;
  OuterPortVector *ports;
  const char *stem;
  bool is_of_writing;
} Side;

static void add_port(const Side *side, const char *suffix, OuterRole role, uint32_t width,
                     Span span) {
  if (suffix)
    PUSH(side->arena, side->ports,
         (OuterPort){text_format(side->arena, "%s%s", side->stem, suffix), role, width,
                     side->is_of_writing != (role == OUTER_READY), side->is_of_writing, span.low,
                     MIN(span.width, width)});
}

static void add_stream_fields(const Side *side, const Argument *argument) {
  Span spans[FIELD_COUNT] = {0};
  find_fields(argument->type, spans);
  uint32_t bytes = (uint32_t)divide_up(spans[FIELD_DATA].width, 8);
  const uint32_t fixed_widths[FIELD_COUNT] = {
      [FIELD_DATA] = 8 * bytes, [FIELD_KEEP] = bytes, [FIELD_STROBE] = bytes, [FIELD_LAST] = 1};
  for (Field field = 0; field < FIELD_COUNT; field++)
    if (spans[field].width)
      add_port(side, fields[field].suffix, OUTER_DATA,
               fixed_widths[field] ? fixed_widths[field] : spans[field].width, spans[field]);
  if (side->is_of_writing && argument->kind == ARGUMENT_ARRAY && !spans[FIELD_LAST].width)
    add_port(side, fields[FIELD_LAST].suffix, OUTER_END, 1, (Span){0});
}

static void add_side(Arena *arena, OuterPortVector *ports, const Argument *argument,
                     bool is_of_writing) {
  Side side = {arena, ports, argument->port, is_of_writing};
  if (argument->is_read && argument->is_written)
    side.stem = text_format(arena, "%s_%c", argument->port, is_of_writing ? 'o' : 'i');
  Suffixes suffixes = suffixes_of(argument, is_of_writing);
  if (argument->attachment.protocol == PROTOCOL_AXI_STREAM)
    add_stream_fields(&side, argument);
  else
    add_port(&side, suffixes.data, OUTER_DATA, argument->type.width,
             (Span){0, argument->type.width});
  add_port(&side, suffixes.valid, OUTER_VALID, 1, (Span){0});
  add_port(&side, suffixes.ready, OUTER_READY, 1, (Span){0});
}

OuterPortVector argument_outer_ports(Arena *arena, const Argument *argument) {
  OuterPortVector ports = {0};
  if (argument_is_on_master(argument)) {
    if (argument->attachment.base == BASE_ON_PORT)
      PUSH(arena, &ports,
           (OuterPort){.name = argument->port, .role = OUTER_BASE, .width = MASTER_ADDRESS_WIDTH});
    return ports;
  }
  if (argument->attachment.protocol == PROTOCOL_AXI_LITE)
    return ports;
  if (argument_ram_ports(argument)) {
    PortVector inner = argument_ports(arena, argument);
    FOR_EACH (port, inner)
      PUSH(arena, &ports,
           (OuterPort){port->name, OUTER_RAM, port->width, port->is_output, false, 0, 0});
    return ports;
  }
  if (argument_has_input(argument))
    add_side(arena, &ports, argument, false);
  if (argument->is_written)
    add_side(arena, &ports, argument, true);
  return ports;
}

MasterVector interface_masters(Arena *arena, const Interface *interface) {
  enum { NARROWEST_BUS = 32, WIDEST_BUS = 1024 };
  MasterVector masters = {0};
  StringMap places = {0};
  FOR_EACH (argument, interface->arguments) {
    if (!argument_is_on_master(argument))
      continue;
    uint32_t size = argument->type.size;
    if (!is_power_of_two(size) || size > WIDEST_BUS / 8)
      fail_at(argument->attachment.location,
              "an element of '%s' has %u bytes, which an AXI master cannot move\n"
              "pad it to a power of two, of at most %u bytes",
              argument->name, size, WIDEST_BUS / 8);
    uint32_t *place = string_map_slot(arena, &places, argument->attachment.master_bundle);
    if (!*place) {
      PUSH(arena, &masters, (Master){argument->attachment.master_bundle, NARROWEST_BUS, {0}});
      *place = masters.count;
    }
    Master *master = &masters.items[*place - 1];
    master->data_width = MAX(master->data_width, 8 * size);
    PUSH(arena, &master->arguments, argument);
  }
  return masters;
}

enum { AS_ADDRESS = -1, AS_DATA = -2, AS_STROBES = -3 };

static const struct {
  const char *name;
  int width;
  bool is_from_master, is_in_lite;
} bus_signals[] = {
    {"AWVALID", 1, true, true},
    {"AWREADY", 1, false, true},
    {"AWADDR", AS_ADDRESS, true, true},
    {"AWID", 1, true, false},
    {"AWLEN", 8, true, false},
    {"AWSIZE", 3, true, false},
    {"AWBURST", 2, true, false},
    {"AWLOCK", 1, true, false},
    {"AWCACHE", 4, true, false},
    {"AWPROT", 3, true, false},
    {"AWQOS", 4, true, false},
    {"AWREGION", 4, true, false},
    {"AWUSER", 1, true, false},
    {"WVALID", 1, true, true},
    {"WREADY", 1, false, true},
    {"WDATA", AS_DATA, true, true},
    {"WSTRB", AS_STROBES, true, true},
    {"WLAST", 1, true, false},
    {"WID", 1, true, false},
    {"WUSER", 1, true, false},
    {"ARVALID", 1, true, true},
    {"ARREADY", 1, false, true},
    {"ARADDR", AS_ADDRESS, true, true},
    {"ARID", 1, true, false},
    {"ARLEN", 8, true, false},
    {"ARSIZE", 3, true, false},
    {"ARBURST", 2, true, false},
    {"ARLOCK", 1, true, false},
    {"ARCACHE", 4, true, false},
    {"ARPROT", 3, true, false},
    {"ARQOS", 4, true, false},
    {"ARREGION", 4, true, false},
    {"ARUSER", 1, true, false},
    {"RVALID", 1, false, true},
    {"RREADY", 1, true, true},
    {"RDATA", AS_DATA, false, true},
    {"RLAST", 1, false, false},
    {"RID", 1, false, false},
    {"RUSER", 1, false, false},
    {"RRESP", 2, false, true},
    {"BVALID", 1, false, true},
    {"BREADY", 1, true, true},
    {"BRESP", 2, false, true},
    {"BID", 1, false, false},
    {"BUSER", 1, false, false},
};

static BusPortVector bus_ports(Arena *arena, bool is_master, const char *bundle,
                               uint32_t address_width, uint32_t data_width) {
  const uint32_t widths[] = {
      [-AS_ADDRESS] = address_width, [-AS_DATA] = data_width, [-AS_STROBES] = data_width / 8};
  BusPortVector ports = {0};
  for (size_t i = 0; i < COUNT_OF(bus_signals); i++) {
    const char *signal = bus_signals[i].name;
    int width = bus_signals[i].width;
    if (is_master || bus_signals[i].is_in_lite)
      PUSH(arena, &ports,
           (BusPort){text_format(arena, "%c_axi_%s_%s", is_master ? 'm' : 's', bundle, signal),
                     signal, width < 0 ? widths[-width] : (uint32_t)width,
                     bus_signals[i].is_from_master == is_master});
  }
  return ports;
}

BusPortVector master_ports(Arena *arena, const char *bundle, uint32_t data_width) {
  return bus_ports(arena, true, bundle, MASTER_ADDRESS_WIDTH, data_width);
}

BusPortVector slave_ports(Arena *arena, const char *bundle, uint32_t address_width) {
  return bus_ports(arena, false, bundle, address_width, SLAVE_DATA_WIDTH);
}
