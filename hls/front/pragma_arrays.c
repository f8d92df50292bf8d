#include "front/pragma_arrays.h"

#include "support/number.h"
#include "support/text.h"

#include <string.h>
#include <strings.h>

enum { LONGEST_LATENCY = 16 };

static bool starts_with(const char *text, const char *prefix) {
  return text && !strncasecmp(text, prefix, strlen(prefix));
}

bool directive_is_for_arrays(const Directive *directive) {
  const char *core = directive->values[KEY_CORE].word;
  return directive->kind == DIRECTIVE_ARRAY_PARTITION ||
         directive->kind == DIRECTIVE_BIND_STORAGE ||
         (directive->kind == DIRECTIVE_RESOURCE &&
          (starts_with(core, "ram_") || starts_with(core, "rom_")));
}

static void add_uncut(Arena *arena, Partition *partition, uint64_t extent) {
  if (extent != 1)
    PUSH(arena, partition, (Dimension){extent, 1, 1});
}

ArrayWishes *wishes_begin(Arena *arena, uint64_t size) {
  ArrayWishes *wishes = NEW(arena, ArrayWishes);
  add_uncut(arena, &wishes->partition, size);
  return wishes;
}

static uint64_t partition_size(Partition partition) {
  uint64_t size = 1;
  FOR_EACH (dimension, partition)
    size *= dimension->extent;
  return size;
}

// Finds room for a dimension whose places are `stride` bytes apart, within one that is not split.
static bool insert_cut(Arena *arena, Partition *partition, uint64_t stride, Dimension cut) {
  Partition result = {0};
  uint64_t outer = partition_size(*partition), span = stride * cut.extent;
  bool fits = false;
  FOR_EACH (old, *partition) {
    uint64_t inner = outer / old->extent;
    if (old->count == 1 && outer % span == 0 && stride % inner == 0) {
      add_uncut(arena, &result, outer / span);
      PUSH(arena, &result, cut);
      add_uncut(arena, &result, stride / inner);
      fits = true;
    } else {
      PUSH(arena, &result, *old);
      fits |= inner == stride && outer == span && old->run == cut.run && old->count == cut.count;
    }
    outer = inner;
  }
  *partition = result;
  return fits;
}

static Dimension cut_of(const Directive *directive, uint64_t extent) {
  uint64_t count = MIN(extent, directive_number(directive, KEY_FACTOR, 1));
  if (directive_says(directive, KEY_TYPE, "cyclic"))
    return (Dimension){extent, 1, (uint32_t)count};
  uint64_t run = directive_says(directive, KEY_TYPE, "block") ? divide_up(extent, count) : 1;
  return (Dimension){extent, (uint32_t)run, (uint32_t)MIN(divide_up(extent, run), UINT32_MAX)};
}

static const char *check_partition(Arena *arena, Directive *directive) {
  const Declaration *variable = &directive->variable;
  bool has_factor = directive_has(directive, KEY_FACTOR);
  bool is_complete =
      !directive_has(directive, KEY_TYPE) || directive_says(directive, KEY_TYPE, "complete");
  if (!is_complete && !has_factor)
    return text_format(arena, "%s needs factor=", directive->values[KEY_TYPE].word);
  if (directive_number(directive, KEY_DIMENSION, 1) > variable->dimension_count)
    return text_format(arena, "'%s' has only %u dimension%s", variable->name,
                       variable->dimension_count, variable->dimension_count == 1 ? "" : "s");
  if (is_complete && has_factor)
    directive->remark = "a complete partition has no factor; say cyclic or block to use it";
  return NULL;
}

static const char *add_partition(Arena *arena, Partition *partition, Directive *directive) {
  const Declaration *variable = &directive->variable;
  uint64_t size = partition_size(*partition), stride = variable->element_size;
  uint32_t wanted = directive_number(directive, KEY_DIMENSION, 1);
  const char *fault = check_partition(arena, directive);
  if (!fault && (!size || !stride))
    return "the length of the array is unknown; declare it with a size";
  for (uint32_t number = variable->dimension_count; !fault && number && number >= wanted;
       number--) {
    uint64_t extent = variable->dimensions[number - 1];
    if (!stride || size % stride)
      return text_format(arena, "the array that '%s' points into has another shape",
                         variable->name);
    if (number == 1 && (!extent || size / stride % extent))
      extent = size / stride;
    Dimension cut = cut_of(directive, MAX(extent, 1U));
    if ((!wanted || number == wanted) && cut.count > 1) {
      if (cut.count <= MOST_PARTS && !insert_cut(arena, partition, stride, cut))
        fault = "an earlier pragma partitions that dimension in another way";
      else if (MAX(cut.count, partition_count(*partition)) > MOST_PARTS)
        fault = text_format(arena, "it would make more than the limit of %d parts", MOST_PARTS);
    }
    stride *= extent;
  }
  return fault;
}

// Reads a type such as "ram_2p", and returns what follows it; NULL if it is none.
static const char *read_ram_type(const char *type, RamWish *wish) {
  static const char *const names[] = {[PORTS_ONE] = "1p",
                                      [PORTS_TWO] = "2p",
                                      [PORTS_SIMPLE_DUAL] = "s2p",
                                      [PORTS_TRUE_DUAL] = "t2p",
                                      [PORTS_MANY_READERS] = "1wnr",
                                      "np"};
  wish->is_rom = starts_with(type, "rom_");
  type += strlen("ram_");
  for (uint32_t ports = PORTS_ONE; ports < COUNT_OF(names); ports++)
    if (starts_with(type, names[ports])) {
      wish->ports = MIN(ports, (uint32_t)PORTS_MANY_READERS);
      return type + strlen(names[ports]);
    }
  return NULL;
}

static bool read_medium(const char *word, RamWish *wish) {
  static const struct {
    const char *name;
    RamMedium medium;
    bool is_missing;
  } media[] = {{"auto", MEDIUM_ANY, false},      {"memory", MEDIUM_ANY, false},
               {"bram", MEDIUM_BLOCK, false},    {"lutram", MEDIUM_LUTS, false},
               {"bram_ecc", MEDIUM_BLOCK, true}, {"uram", MEDIUM_BLOCK, true},
               {"uram_ecc", MEDIUM_BLOCK, true}, {"srl", MEDIUM_LUTS, true}};
  for (size_t index = 0; index < COUNT_OF(media); index++)
    if (!strcasecmp(word, media[index].name)) {
      wish->medium = media[index].medium;
      wish->missing_medium = media[index].is_missing ? media[index].name : NULL;
      return true;
    }
  return false;
}

static const char *add_ram_wish(Arena *arena, RamWish *old, const Directive *directive) {
  RamWish wish = {.directive = directive,
                  .has_latency = directive_has(directive, KEY_LATENCY),
                  .latency = directive_number(directive, KEY_LATENCY, 0)};
  const char *core = directive->values[KEY_CORE].word, *type = directive->values[KEY_TYPE].word;
  const char *medium = directive->values[KEY_IMPLEMENTATION].word;
  if (directive_says(directive, KEY_TYPE, "fifo"))
    return "an array is a RAM or a ROM; a FIFO is a stream of weft/stream.h";
  const char *rest = core || type ? read_ram_type(core ? core : type, &wish) : "";
  if (!rest || (*rest && (*rest != '_' || !read_medium(rest + 1, &wish))))
    return text_format(arena, "%s is no core that weft knows, such as RAM_1P or RAM_T2P_BRAM",
                       core);
  if (medium)
    read_medium(medium, &wish);
  if (wish.latency > LONGEST_LATENCY)
    return text_format(arena, "the latency is over the limit of %d", LONGEST_LATENCY);
  if (old->directive &&
      (old->ports != wish.ports || old->medium != wish.medium || old->latency != wish.latency))
    return text_format(arena, "line %u binds the same array in another way",
                       old->directive->location.line);
  *old = wish;
  return NULL;
}

const char *wish_for_variable(Arena *arena, ArrayWishes *wishes, Directive *directive) {
  ArrayWishes more = *wishes;
  const char *fault = NULL;
  bool is_binding = directive->kind != DIRECTIVE_ARRAY_PARTITION;
  more.stays_a_memory |= is_binding || directive_has(directive, KEY_OFF);
  if (is_binding)
    fault = add_ram_wish(arena, &more.ram, directive);
  else if (!directive_has(directive, KEY_OFF))
    fault = add_partition(arena, &more.partition, directive);
  if (fault)
    return fault;
  *wishes = more;
  PUSH(arena, &wishes->directives, directive);
  return NULL;
}

static const char *argument_fault(const Argument *argument, bool is_binding) {
  if (argument_is_queued(argument))
    return argument->kind == ARGUMENT_STREAM ? "is a stream" : "goes through one queue, in order";
  if (argument_is_on_master(argument))
    return "lies behind an AXI master";
  if (argument->kind != ARGUMENT_ARRAY)
    return "is one value";
  if (is_binding)
    return argument->attachment.protocol == PROTOCOL_AXI_LITE ? "lies in the register map" : NULL;
  return argument->is_volatile ? "is volatile" : NULL;
}

const char *wish_for_argument(Arena *arena, ArrayWishes *wishes, Directive *directive,
                              Argument *argument) {
  bool is_binding = directive->kind != DIRECTIVE_ARRAY_PARTITION;
  const char *fault = argument_fault(argument, is_binding);
  if (!fault && !is_binding && directive->variable.element_size % argument->type.size)
    fault = "has elements of another size";
  if (fault)
    return text_format(arena, "the argument '%s' %s, so it cannot be %s", argument->name, fault,
                       is_binding ? "bound to a RAM" : "partitioned");
  fault = wish_for_variable(arena, wishes, directive);
  if (fault)
    return fault;
  argument->wishes = wishes_in_words(arena, wishes, argument->type.size);
  if (wishes->ram.ports)
    argument->attachment.has_one_port = wishes->ram.ports == PORTS_ONE;
  if (wishes->ram.has_latency)
    argument->attachment.latency = wishes->ram.latency;
  return NULL;
}

uint64_t wishes_grain(const ArrayWishes *wishes) {
  return !wishes_split(wishes)                ? 0
         : LAST(wishes->partition).count == 1 ? LAST(wishes->partition).extent
                                              : 1;
}

const ArrayWishes *wishes_in_words(Arena *arena, const ArrayWishes *wishes, uint32_t word_size) {
  ArrayWishes *result = arena_copy(arena, wishes, 1, sizeof *result);
  result->partition = (Partition){0};
  if (!wishes_split(wishes))
    return result;
  FOR_EACH (dimension, wishes->partition)
    if (dimension == &LAST(wishes->partition) && dimension->count == 1)
      add_uncut(arena, &result->partition, dimension->extent / word_size);
    else
      PUSH(arena, &result->partition, *dimension);
  return result;
}
