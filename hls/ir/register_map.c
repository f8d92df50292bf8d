// Offsets that the user chose are taken first. Each other argument gets the lowest place that fits.
#include "ir/register_map.h"

#include "support/map.h"
#include "support/number.h"
#include "support/text.h"

#include <string.h>

enum { WORD_SIZE = SLAVE_DATA_WIDTH / 8, LARGEST_MAP = 1 << 30 };

typedef struct {
  uint64_t start, end;
} Gap;

typedef VECTOR(Gap) GapVector;

const char *argument_slave_bundle(const Argument *argument) {
  const Attachment *attachment = &argument->attachment;
  bool has_base = argument_is_on_master(argument) && attachment->base == BASE_IN_REGISTER;
  return has_base || attachment->protocol == PROTOCOL_AXI_LITE ? attachment->register_bundle : NULL;
}

static uint64_t power_of_two_from(uint64_t value) { return UINT64_C(1) << bit_length(value - 1); }

static MappedArgument scalar(RegisterKind kind, const Argument *argument, const char *name,
                             uint32_t width) {
  return (MappedArgument){
      kind, argument, name, 0, WORD_SIZE * (uint32_t)divide_up(width, SLAVE_DATA_WIDTH), width, 0};
}

static MappedArgument window(const Argument *argument) {
  uint64_t stride = power_of_two_from(divide_up(argument->type.width, 8));
  if (!argument->length || argument->length > LARGEST_MAP / 2 / stride)
    fail_at(argument->attachment.location,
            "'%s' has %s for a register map\ndeclare it as a shorter array, or give it m_axi",
            argument->name, argument->length ? "too many elements" : "no length, and needs one");
  uint64_t size = power_of_two_from(MAX(argument->length * stride, WORD_SIZE));
  return (MappedArgument){REGISTER_WINDOW,      argument,        argument->port, 0, (uint32_t)size,
                          argument->type.width, (uint32_t)stride};
}

static void add_registers(Arena *arena, Slave *slave, const Argument *argument) {
  const char *stem = argument->port;
  uint32_t width = argument->type.width;
  if (argument_is_on_master(argument)) {
    PUSH(arena, &slave->registers, scalar(REGISTER_BASE, argument, stem, MASTER_ADDRESS_WIDTH));
  } else if (argument->kind == ARGUMENT_ARRAY) {
    PUSH(arena, &slave->registers, window(argument));
  } else if (argument->is_read && argument->is_written) {
    PUSH(arena, &slave->registers,
         scalar(REGISTER_INPUT, argument, text_format(arena, "%s_i", stem), width));
    PUSH(arena, &slave->registers,
         scalar(REGISTER_OUTPUT, argument, text_format(arena, "%s_o", stem), width));
  } else {
    PUSH(arena, &slave->registers,
         scalar(argument->is_written ? REGISTER_OUTPUT : REGISTER_INPUT, argument, stem, width));
  }
}

// Takes the lowest aligned place from `lowest` to `highest`. Returns zero if there is none.
static uint32_t take_place(Arena *arena, GapVector *gaps, uint64_t size, uint64_t alignment,
                           uint64_t lowest, uint64_t highest) {
  for (uint32_t i = 0; i < gaps->count; i++) {
    Gap gap = gaps->items[i];
    uint64_t start = divide_up(MAX(gap.start, lowest), alignment) * alignment;
    if (start > highest || start + size > gap.end)
      continue;
    if (start > gap.start) {
      PUSH(arena, gaps, gap);
      memmove(&gaps->items[i + 1], &gaps->items[i], (gaps->count - 1 - i) * sizeof gap);
      gaps->items[i++].end = start;
    }
    gaps->items[i].start = start + size;
    return (uint32_t)start;
  }
  return 0;
}

static uint32_t chosen_offset(const MappedArgument *entry) {
  return entry->argument ? entry->argument->attachment.register_offset : 0;
}

static void place_register(Arena *arena, GapVector *gaps, MappedArgument *entry) {
  const Argument *argument = entry->argument;
  bool is_window = entry->kind == REGISTER_WINDOW;
  uint32_t chosen = chosen_offset(entry), alignment = is_window ? entry->size : WORD_SIZE;
  uint32_t size = entry->size + (is_window ? 0 : WORD_SIZE);
  if (entry->kind == REGISTER_OUTPUT && argument->is_read) {
    entry->offset = entry[-1].offset + size;
    return;
  }
  // Vitis leaves room for both directions of a pointer that is written, even if it is not read.
  bool has_both = argument && argument->kind == ARGUMENT_POINTER && argument->is_written &&
                  entry->kind != REGISTER_BASE && (argument->is_read || !chosen);
  size *= has_both ? 2 : 1;
  entry->offset = take_place(arena, gaps, size, alignment, chosen, chosen ? chosen : LARGEST_MAP);
  if (entry->offset || !argument)
    return;
  if (!chosen)
    fail_at(argument->attachment.location,
            "the register map has no room for '%s'\nput it in another bundle", argument->name);
  fail_at(argument->attachment.location,
          "'%s' cannot lie at offset 0x%x\nit needs %u bytes that nothing else has, from a "
          "multiple of 0x%x between 0x%x and 0x%x",
          argument->name, chosen, size, alignment, OFFSET_FIRST_ARGUMENT, LARGEST_MAP);
}

static void place_registers(Arena *arena, Slave *slave) {
  GapVector gaps = {0};
  PUSH(arena, &gaps, (Gap){OFFSET_FIRST_ARGUMENT, LARGEST_MAP});
  FOR_EACH (entry, slave->registers)
    if (chosen_offset(entry))
      place_register(arena, &gaps, entry);
  uint32_t end = OFFSET_FIRST_ARGUMENT;
  FOR_EACH (entry, slave->registers) {
    if (!chosen_offset(entry))
      place_register(arena, &gaps, entry);
    end = MAX(end, entry->offset + entry->size + (entry->kind == REGISTER_WINDOW ? 0 : WORD_SIZE));
  }
  slave->address_width = index_width(end);
}

static Slave *slave_named(Arena *arena, SlaveVector *slaves, StringMap *places,
                          const char *bundle) {
  uint32_t *place = string_map_slot(arena, places, bundle);
  if (!*place) {
    PUSH(arena, slaves, (Slave){.bundle = bundle});
    *place = slaves->count;
  }
  return &slaves->items[*place - 1];
}

SlaveVector interface_slaves(Arena *arena, const Interface *interface) {
  SlaveVector slaves = {0};
  StringMap places = {0};
  if (interface->control_bundle) {
    Slave *slave = slave_named(arena, &slaves, &places, interface->control_bundle);
    slave->has_control = interface->control != CONTROL_NONE;
    if (interface->result.width)
      PUSH(arena, &slave->registers,
           scalar(REGISTER_RESULT, NULL, "ap_return", interface->result.width));
  }
  FOR_EACH (argument, interface->arguments)
    if (argument_slave_bundle(argument))
      add_registers(arena, slave_named(arena, &slaves, &places, argument_slave_bundle(argument)),
                    argument);
  FOR_EACH (slave, slaves)
    place_registers(arena, slave);
  return slaves;
}
