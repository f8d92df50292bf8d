// The two headers are written side by side, since each function uses the macros of its register.
#include "shell/driver.h"

#include "ir/register_map.h"
#include "support/embedded.h"
#include "support/map.h"
#include "support/number.h"
#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
  Arena *arena;
  const Interface *interface;
  FILE *macros, *functions;
  const char *function_prefix, *macro_prefix; // XTop, and XTOP_BUNDLE
  StringMap taken;
} Driver;

static char *in_case(Arena *arena, const char *text, int (*convert)(int)) {
  char *copy = text_copy(arena, text, strlen(text));
  for (char *letter = copy; *letter; letter++)
    *letter = (char)convert((unsigned char)*letter);
  return copy;
}

// Names that differ only in case would be one macro.
static const char *claim(Driver *driver, const char *name) {
  uint32_t *uses = string_map_slot(driver->arena, &driver->taken, name);
  const char *unique = name;
  while (string_map_get(&driver->taken, unique))
    unique = text_format(driver->arena, "%s_%u", name, ++*uses);
  *string_map_slot(driver->arena, &driver->taken, unique) = 1;
  return unique;
}

// Such as XTOP_CONTROL_ADDR_X_DATA.
static const char *define(Driver *driver, const char *kind, const char *name, const char *ending,
                          uint64_t value) {
  const char *macro =
      claim(driver, text_format(driver->arena, "%s_%s_%s%s", driver->macro_prefix, kind,
                                in_case(driver->arena, name, toupper), ending));
  fprintf(driver->macros,
          strcmp(kind, "ADDR") ? "#define %s %" PRIu64 "\n" : "#define %s 0x%02" PRIx64 "\n", macro,
          value);
  return macro;
}

static void print_fixed_part(const Driver *driver, const char *name) {
  const char *text = embedded_text(text_format(driver->arena, "hls/shell/runtime/%s", name));
  fputc('\n', driver->functions);
  for (const char *mark; (mark = strcasestr(text, "XTop")); text = mark + strlen("XTop"))
    fprintf(driver->functions, "%.*s%s", (int)(mark - text), text,
            mark[2] == 'o' ? driver->function_prefix : driver->macro_prefix);
  fputs(text, driver->functions);
}

// NULL for one that is passed as its bytes.
static const char *type_name(const Driver *driver, const MappedArgument *entry) {
  if (entry->kind == REGISTER_BASE)
    return "uint64_t";
  ValueType type = entry->argument ? entry->argument->type : driver->interface->result;
  if (type.members.count || type.width > 64)
    return NULL;
  if (type.is_float && type.width >= 32)
    return type.width == 32 ? "float" : "double";
  uint32_t width = MAX(1U << bit_length(type.width - 1), 8U);
  return text_format(driver->arena, "%sint%u_t", type.is_signed && width == type.width ? "" : "u",
                     width);
}

static void open_function(Driver *driver, const char *result, const char *verb, const char *name,
                          const char *parameters) {
  fprintf(
      driver->functions, "\nstatic inline %s %s(volatile void *base%s) {\n", result,
      claim(driver, text_format(driver->arena, "%s_%s_%s", driver->function_prefix, verb, name)),
      parameters);
}

static void print_accessors(Driver *driver, const MappedArgument *entry, const char *place) {
  Arena *arena = driver->arena;
  const char *type = type_name(driver, entry), *prefix = driver->function_prefix;
  const char *name = entry->argument ? entry->name : "return";
  const char *index = entry->kind == REGISTER_WINDOW ? ", size_t index" : "";
  uint32_t size = (uint32_t)divide_up(entry->width, 8);
  if (entry->kind != REGISTER_OUTPUT && entry->kind != REGISTER_RESULT) {
    open_function(driver, "void", "Set", name,
                  type ? text_format(arena, "%s, %s value", index, type)
                       : text_format(arena, "%s, const void *value", index));
    fprintf(driver->functions, "  %s_Store(base, %s, %svalue, %u);\n}\n", prefix, place,
            type ? "&" : "", size);
  }
  open_function(driver, type ? type : "void", "Get", name,
                type ? index : text_format(arena, "%s, void *value", index));
  if (type)
    fprintf(driver->functions, "  %s value = 0;\n", type);
  fprintf(driver->functions, "  %s_Load(base, %s, %svalue, %u);\n%s}\n", prefix, place,
          type ? "&" : "", size, type ? "  return value;\n" : "");
}

static void print_register(Driver *driver, const MappedArgument *entry) {
  const char *name = entry->name, *place;
  if (entry->kind == REGISTER_WINDOW) {
    place = text_format(driver->arena, "%s + %u * index",
                        define(driver, "ADDR", name, "_BASE", entry->offset), entry->stride);
    define(driver, "ADDR", name, "_HIGH", entry->offset + entry->size - 1);
    define(driver, "WIDTH", name, "", entry->width);
    define(driver, "DEPTH", name, "", entry->argument->length);
  } else {
    const char *ending = entry->argument ? "_DATA" : "";
    place = define(driver, "ADDR", name, ending, entry->offset);
    define(driver, "BITS", name, ending, entry->width);
  }
  print_accessors(driver, entry, place);
  if (entry->kind != REGISTER_OUTPUT)
    return;
  open_function(driver, "bool", "Get", text_format(driver->arena, "%s_vld", name), "");
  fprintf(driver->functions, "  return %s_ReadReg(base, %s) & 1;\n}\n", driver->function_prefix,
          define(driver, "ADDR", name, "_CTRL", register_valid_offset(entry)));
}

static void print_slave(Driver *driver, const Slave *slave) {
  Arena *arena = driver->arena;
  driver->macro_prefix =
      in_case(arena, text_format(arena, "%s_%s", driver->function_prefix, slave->bundle), toupper);
  fprintf(driver->macros, "\n// s_axi_%s\n", slave->bundle);
  fprintf(driver->functions, "\n// ---- Here `base` is that of s_axi_%s ----\n", slave->bundle);
  if (slave->has_control) {
    define(driver, "ADDR", "AP_CTRL", "", OFFSET_CONTROL);
    define(driver, "ADDR", "GIE", "", OFFSET_GLOBAL_INTERRUPT_ENABLE);
    define(driver, "ADDR", "IER", "", OFFSET_INTERRUPT_ENABLE);
    define(driver, "ADDR", "ISR", "", OFFSET_INTERRUPT_STATUS);
    print_fixed_part(driver, "driver_control.h");
  }
  FOR_EACH (entry, slave->registers)
    print_register(driver, entry);
}

static FILE *open_header(Arena *arena, OutputSet *outputs, StringVector *names, const char *stem,
                         const char *purpose) {
  PUSH(arena, names, text_format(arena, "%s.h", stem));
  FILE *stream = outputs_add(outputs, LAST(*names));
  const char *guard = in_case(arena, stem, toupper);
  fprintf(stream, "// Generated by weft: %s.\n#ifndef %s_H\n#define %s_H\n", purpose, guard, guard);
  return stream;
}

StringVector driver_write(Arena *arena, OutputSet *outputs, const Interface *interface) {
  StringVector names = {0};
  SlaveVector slaves = interface_slaves(arena, interface);
  if (!slaves.count)
    return names;
  const char *module = in_case(arena, interface->module, tolower);
  Driver driver = {.arena = arena,
                   .interface = interface,
                   .function_prefix =
                       text_format(arena, "X%c%s", toupper((unsigned char)*module), module + 1)};
  driver.macros = open_header(arena, outputs, &names, text_format(arena, "x%s_hw", module),
                              "the offsets of the registers, in bytes");
  driver.functions = open_header(arena, outputs, &names, text_format(arena, "x%s", module),
                                 "a driver for a little-endian processor");
  fprintf(driver.functions,
          "\n#include \"%s\"\n\n#include <stdbool.h>\n#include <stdint.h>\n#include <string.h>\n",
          names.items[0]);
  print_fixed_part(&driver, "driver_bytes.h");
  FOR_EACH (slave, slaves)
    print_slave(&driver, slave);
  fputs("\n#endif\n", driver.macros);
  fputs("\n#endif\n", driver.functions);
  return names;
}
