#include "front/pragma_interface.h"

#include "front/pragma_syntax.h"
#include "ir/identifier.h"
#include "support/text.h"

#include <string.h>
#include <strings.h>

enum { FIRST_FREE_REGISTER = 0x10, REGISTER_BYTES = 4 };

#define ONE_VALUE (1U << ARGUMENT_SCALAR | 1U << ARGUMENT_POINTER)
#define ARRAYS (1U << ARGUMENT_ARRAY)
#define ANY_ARGUMENT (ONE_VALUE | ARRAYS | 1U << ARGUMENT_STREAM)

typedef struct {
  const char *name;
  Protocol protocol;
  uint32_t kinds; // of argument that it suits, one bit each
} Mode;

static const Mode modes[] = {
    {"ap_none", PROTOCOL_NONE, ONE_VALUE},
    {"ap_stable", PROTOCOL_NONE, ONE_VALUE},
    {"ap_vld", PROTOCOL_VALID, ONE_VALUE},
    {"ap_ack", PROTOCOL_ACKNOWLEDGE, ONE_VALUE},
    {"ap_ovld", PROTOCOL_DEFAULT, ONE_VALUE},
    {"ap_hs", PROTOCOL_HANDSHAKE, ANY_ARGUMENT},
    {"ap_fifo", PROTOCOL_FIFO, ANY_ARGUMENT},
    {"axis", PROTOCOL_AXI_STREAM, ANY_ARGUMENT},
    {"ap_memory", PROTOCOL_DEFAULT, ARRAYS},
    {"bram", PROTOCOL_DEFAULT, ARRAYS},
    {"s_axilite", PROTOCOL_AXI_LITE, ONE_VALUE | ARRAYS},
    {"m_axi", PROTOCOL_AXI_MASTER, ARRAYS},
};

static const char *const control_modes[] = {[CONTROL_HANDSHAKE] = "ap_ctrl_hs",
                                            [CONTROL_CHAIN] = "ap_ctrl_chain",
                                            [CONTROL_NONE] = "ap_ctrl_none"};

// A port may have two pragmas: one for its protocol, and one that puts it into a register map.
typedef struct {
  Directive *protocol, *registers;
} PortPragmas;

static const char *mode_name(const Directive *directive) {
  return directive->values[KEY_MODE].word;
}

// NULL for a mode of the function itself.
static const Mode *mode_of(const Directive *directive) {
  for (const Mode *mode = modes; mode < modes + COUNT_OF(modes); mode++)
    if (directive_says(directive, KEY_MODE, mode->name))
      return mode;
  return NULL;
}

bool directive_is_in_top(const Interface *interface, const Directive *directive) {
  return locations_share_line(directive->function_location, interface->location) &&
         !strcmp(directive->function, interface->name);
}

static void add_remark(Arena *arena, Directive *directive, const char *remark) {
  directive->remark =
      directive->remark ? text_format(arena, "%s; %s", directive->remark, remark) : remark;
}

// The number of the argument, or the count of them for `return`.
static uint32_t find_port(Arena *arena, const Interface *interface, const Directive *directive) {
  const char *port = directive->values[KEY_PORT].word;
  if (!port && mode_of(directive))
    fail_at(directive->location, "INTERFACE needs port=\nname an argument, or return");
  StringVector names = {0};
  FOR_EACH (argument, interface->arguments) {
    if (port && !strcmp(argument->name, port))
      return names.count;
    PUSH(arena, &names, argument->name);
  }
  if (!port || !strcasecmp(port, "return"))
    return names.count;
  PUSH(arena, &names, "return");
  fail_at(directive->location, "'%s' has no argument '%s'\n%s", interface->name, port,
          suggest_word(arena, port, names));
}

static _Noreturn void fail_conflict(const Directive *directive, const Directive *other) {
  fail_at(directive->location,
          "this %s conflicts with the %s that line %u gives the same port\nkeep one of them",
          mode_name(directive), mode_name(other), other->location.line);
}

// One for each argument, and then one for `return`.
static PortPragmas *sort_by_port(Arena *arena, const Interface *interface) {
  PortPragmas *ports = NEW_ARRAY(arena, PortPragmas, interface->arguments.count + 1);
  FOR_EACH_DIRECTIVE (directive, interface->directives, DIRECTIVE_INTERFACE) {
    PortPragmas *port = &ports[find_port(arena, interface, directive)];
    Directive **slot =
        directive_says(directive, KEY_MODE, "s_axilite") ? &port->registers : &port->protocol;
    if (*slot && strcmp((*slot)->text, directive->text) != 0)
      fail_conflict(directive, *slot);
    *slot = directive;
  }
  return ports;
}

static const char *bundle_of(Arena *arena, const Directive *directive, const char *otherwise) {
  const char *bundle = directive ? directive->values[KEY_BUNDLE].word : NULL;
  if (bundle && *bundle == '"')
    bundle = text_copy(arena, bundle + 1, strcspn(bundle + 1, "\""));
  return bundle ? identifier_from_text(arena, bundle) : otherwise;
}

static void attach_control(Arena *arena, Interface *interface, PortPragmas port) {
  if (port.registers)
    interface->control_bundle = bundle_of(arena, port.registers, "control");
  if (!port.protocol)
    return;
  if (mode_of(port.protocol))
    fail_at(port.protocol->location,
            "port=return cannot be %s\nuse ap_ctrl_hs, ap_ctrl_chain, ap_ctrl_none or s_axilite, "
            "or pass the result through a pointer",
            mode_name(port.protocol));
  for (Control control = 0; control < COUNT_OF(control_modes); control++)
    if (directive_says(port.protocol, KEY_MODE, control_modes[control]))
      interface->control = control;
}

static void attach_master(Arena *arena, Attachment *attachment, PortPragmas port) {
  const Directive *master = port.protocol;
  if (directive_has(master, KEY_OFFSET) && !master->values[KEY_OFFSET].word)
    fail_at(master->location, "the offset of m_axi is slave, direct or off");
  attachment->base = directive_says(master, KEY_OFFSET, "direct") ? BASE_ON_PORT
                     : directive_says(master, KEY_OFFSET, "off")  ? BASE_ZERO
                                                                  : BASE_IN_REGISTER;
  if (port.registers && attachment->base != BASE_IN_REGISTER)
    fail_at(port.registers->location,
            "line %u says offset=%s, so there is no address to keep in a register\n"
            "remove this pragma, or say offset=slave there",
            master->location.line, master->values[KEY_OFFSET].word);
  attachment->protocol = PROTOCOL_AXI_MASTER;
  attachment->master_bundle = bundle_of(arena, master, "gmem");
  if (attachment->base == BASE_IN_REGISTER)
    attachment->register_bundle = bundle_of(arena, port.registers, "control");
  attachment->read_burst = master->values[KEY_READ_BURST].number;
  attachment->write_burst = master->values[KEY_WRITE_BURST].number;
  attachment->latency = master->values[KEY_LATENCY].number;
}

static void attach_registers(Arena *arena, Attachment *attachment, const Directive *directive) {
  uint32_t offset = directive->values[KEY_OFFSET].number;
  if (directive_has(directive, KEY_OFFSET) &&
      (offset < FIRST_FREE_REGISTER || offset % REGISTER_BYTES))
    fail_at(directive->location, "the offset of s_axilite is a multiple of %d, from 0x%x on",
            REGISTER_BYTES, FIRST_FREE_REGISTER);
  attachment->protocol = PROTOCOL_AXI_LITE;
  attachment->register_bundle = bundle_of(arena, directive, "control");
  attachment->register_offset = offset;
}

static bool has_ram_mode(const Directive *directive) {
  return mode_of(directive)->kinds == ARRAYS && mode_of(directive)->protocol == PROTOCOL_DEFAULT;
}

static void attach_ram(Arena *arena, Attachment *attachment, Directive *directive) {
  const char *type = directive->values[KEY_STORAGE_TYPE].word;
  attachment->latency = directive->values[KEY_LATENCY].number;
  attachment->has_one_port = type && strstr(type, "_1p");
  if (directive_says(directive, KEY_MODE, "bram"))
    add_remark(arena, directive, "bram is taken as ap_memory, whose addresses count words");
  if (type && !attachment->has_one_port && strcmp(type, "ram_t2p") != 0 &&
      strcmp(type, "rom_2p") != 0)
    add_remark(arena, directive, text_format(arena, "%s is taken as ram_t2p", type));
}

static void attach_argument(Arena *arena, Argument *argument, PortPragmas port) {
  Attachment *attachment = &argument->attachment;
  const Directive *first = port.protocol ? port.protocol : port.registers;
  const Mode *mode = mode_of(first);
  if (!mode)
    fail_at(first->location, "%s is for the function, not for an argument\nsay port=return",
            mode_name(first));
  attachment->protocol = mode->protocol;
  attachment->location = first->location;
  attachment->depth = first->values[KEY_DEPTH].number;
  if (mode->kinds == ARRAYS && argument->kind == ARGUMENT_POINTER)
    argument->kind = ARGUMENT_ARRAY;
  if (port.registers)
    attach_registers(arena, attachment, port.registers);
  if (mode->protocol == PROTOCOL_AXI_MASTER)
    attach_master(arena, attachment, port);
  else if (has_ram_mode(first) && !port.registers)
    attach_ram(arena, attachment, port.protocol);
}

static void remark_on_idle_options(Arena *arena, Directive *directive) {
  bool is_master = directive_says(directive, KEY_MODE, "m_axi");
  bool is_bus = is_master || directive_says(directive, KEY_MODE, "s_axilite");
  bool is_ram = mode_of(directive) && has_ram_mode(directive);
  const struct {
    DirectiveKey key;
    bool applies;
    const char *name;
  } options[] = {{KEY_BUNDLE, is_bus, "bundle"},
                 {KEY_OFFSET, is_bus, "offset"},
                 {KEY_LATENCY, is_master || is_ram, "latency"},
                 {KEY_STORAGE_TYPE, is_ram, "storage_type"},
                 {KEY_READ_BURST, is_master, "max_read_burst_length"},
                 {KEY_WRITE_BURST, is_master, "max_write_burst_length"}};
  for (size_t index = 0; index < COUNT_OF(options); index++)
    if (directive_has(directive, options[index].key) && !options[index].applies)
      add_remark(arena, directive,
                 text_format(arena, "'%s' has no effect on %s", options[index].name,
                             mode_name(directive)));
}

void attach_arguments(Arena *arena, Interface *interface) {
  FOR_EACH (directive, interface->directives) {
    if (directive->kind != DIRECTIVE_INTERFACE)
      continue;
    if (directive->function && !directive_is_in_top(interface, directive))
      directive->refusal =
          text_format(arena, "only the top function, '%s', has ports", interface->name);
    else if (directive->refusal)
      fail_at(directive->location, "%s", directive->refusal);
    else
      remark_on_idle_options(arena, directive);
  }
  PortPragmas *ports = sort_by_port(arena, interface);
  for (uint32_t index = 0; index < interface->arguments.count; index++)
    if (ports[index].protocol || ports[index].registers)
      attach_argument(arena, &interface->arguments.items[index], ports[index]);
  attach_control(arena, interface, ports[interface->arguments.count]);
  FOR_EACH_DIRECTIVE (directive, interface->directives, DIRECTIVE_PIPELINE)
    if (directive_is_in_top(interface, directive) && !directive->loop.file)
      interface->call_interval = directive_is_on(directive) ? directive_interval(directive) : 0;
}

static void check_kind(Arena *arena, const Argument *argument, const Directive *directive) {
  static const char *const kinds[] = {[ARGUMENT_SCALAR] = "is passed by value",
                                      [ARGUMENT_POINTER] = "points to one value",
                                      [ARGUMENT_ARRAY] = "is an array",
                                      [ARGUMENT_STREAM] = "is a stream"};
  if (!directive || mode_of(directive)->kinds >> argument->kind & 1 ||
      (argument_is_scattered(argument) && mode_of(directive)->kinds == ONE_VALUE &&
       mode_of(directive)->protocol != PROTOCOL_ACKNOWLEDGE))
    return;
  StringVector suitable = {0};
  for (const Mode *mode = modes; mode < modes + COUNT_OF(modes); mode++)
    if (mode->kinds >> argument->kind & 1)
      PUSH(arena, &suitable, mode->name);
  fail_at(directive->location, "'%s' %s, so it cannot be %s\nchoose from %s", argument->name,
          kinds[argument->kind], mode_name(directive), text_join(arena, suitable, ", "));
}

static bool is_default(const Argument *argument, Protocol protocol) {
  return protocol == PROTOCOL_DEFAULT || (protocol == PROTOCOL_NONE && !argument->is_written) ||
         (protocol == PROTOCOL_VALID && !argument->is_read);
}

static void settle_argument(Arena *arena, Argument *argument, PortPragmas port) {
  Attachment *attachment = &argument->attachment;
  check_kind(arena, argument, port.protocol);
  check_kind(arena, argument, port.registers);
  if (port.protocol && port.registers && !argument_is_on_master(argument) &&
      !is_default(argument, mode_of(port.protocol)->protocol))
    fail_conflict(port.registers, port.protocol);
  if (is_default(argument, attachment->protocol))
    attachment->protocol = PROTOCOL_DEFAULT;
  if (attachment->protocol == PROTOCOL_AXI_LITE && argument->kind == ARGUMENT_ARRAY &&
      !argument->length)
    fail_at(attachment->location,
            "the length of '%s' is unknown, so it has no place in a register map\n"
            "declare it as an array with a size, or add an m_axi pragma for it",
            argument->name);
  if ((attachment->protocol == PROTOCOL_FIFO || attachment->protocol == PROTOCOL_AXI_STREAM) &&
      argument->kind == ARGUMENT_POINTER && argument->is_read && argument->is_written)
    fail_at(attachment->location,
            "'%s' is both read and written, and %s goes one way\nuse two arguments, or ap_hs",
            argument->name, mode_name(port.protocol));
}

void settle_attachments(Arena *arena, Interface *interface) {
  PortPragmas *ports = sort_by_port(arena, interface);
  for (uint32_t index = 0; index < interface->arguments.count; index++)
    if (ports[index].protocol || ports[index].registers)
      settle_argument(arena, &interface->arguments.items[index], ports[index]);
}
