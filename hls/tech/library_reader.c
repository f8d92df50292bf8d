// Reads the text of a library, as docs/techlib.md describes it: each line is a setting or a row.
#include "support/embedded.h"
#include "support/file.h"
#include "support/text.h"
#include "tech/table.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { LARGEST_NUMBER = 10 * 1000 * 1000, MAXIMUM_STEPS = 64, MOST_ROWS = 10000 };

static const char blanks[] = " \t\r";
static const char built_in_folder[] = "techlib/";

typedef struct {
  const char *text; // not terminated
  size_t length;    // zero at the end of the line
  Location location;
} Word;

typedef struct {
  Arena *arena;
  Library *library;
  const char *cursor, *line_start;
  Location line;
  uint32_t row_count;
  bool has_content;
  // As against those of the library that this one extends.
  bool has_own_devices, has_own_rows[TABLE_COUNT];
} Reader;

#define WORD_TEXT(word) (int)((word).length < 60 ? (word).length : 60), (word).text

static Word next_word(Reader *reader) {
  reader->cursor += strspn(reader->cursor, blanks);
  Word word = {reader->cursor, strcspn(reader->cursor, " \t\r\n#="), reader->line};
  word.location.column = (uint32_t)(reader->cursor - reader->line_start) + 1;
  if (word.length == 0 && *word.text == '=')
    fail_at(word.location, "unexpected '='\nwrite a field as NAME=VALUE, after the row's sizes");
  reader->cursor += word.length;
  return word;
}

static bool word_is(Word word, const char *text) {
  return strncasecmp(word.text, text, word.length) == 0 && text[word.length] == '\0';
}

static const char *read_name(Reader *reader) {
  Word word = next_word(reader);
  if (word.length == 0)
    fail_at(word.location, "expected a name");
  return text_copy(reader->arena, word.text, word.length);
}

static double parse_number(Word word, double least, double most) {
  char *end = NULL;
  double value = word.length ? strtod(word.text, &end) : 0;
  if (end != word.text + word.length || !(value >= least && value <= most))
    fail_at(word.location, "expected a number from %.10g to %.10g", least, most);
  return value;
}

static uint32_t read_integer(Reader *reader, uint32_t least, uint32_t most) {
  Word word = next_word(reader);
  double value = parse_number(word, least, most);
  if (value != (uint32_t)value)
    fail_at(word.location, "expected a whole number\nsizes are in bits and times in picoseconds");
  return (uint32_t)value;
}

static Picoseconds read_time(Reader *reader, uint32_t least) {
  return (Picoseconds)read_integer(reader, least, LARGEST_NUMBER);
}

// The name of the next NAME=VALUE, leaving the cursor at the value.
static Word next_field(Reader *reader) {
  Word name = next_word(reader);
  reader->cursor += strspn(reader->cursor, blanks);
  if (name.length && *reader->cursor++ != '=')
    fail_at(name.location, "expected NAME=VALUE, not '%.*s'", WORD_TEXT(name));
  return name;
}

static bool read_area_field(Reader *reader, Word name, Area *area) {
  for (uint32_t resource = 0; resource < AREA_RESOURCES; resource++) {
    if (word_is(name, area_names[resource])) {
      *area_part(area, resource) = parse_number(next_word(reader), 0, LARGEST_NUMBER);
      return true;
    }
  }
  return false;
}

static Area read_area(Reader *reader) {
  Area area = {0};
  for (Word name = next_field(reader); name.length; name = next_field(reader))
    if (!read_area_field(reader, name, &area))
      fail_at(name.location, "unknown resource '%.*s'\nuse lut, ff, dsp or bram", WORD_TEXT(name));
  return area;
}

static void read_row_field(Reader *reader, Word name, Row *row, uint32_t longest_latency) {
  if (word_is(name, "delay"))
    row->cost.input_delay = read_time(reader, 0);
  else if (word_is(name, "output"))
    row->cost.output_delay = read_time(reader, 0);
  else if (word_is(name, "inner"))
    row->inner_delay = read_time(reader, 0);
  else if (word_is(name, "latency"))
    row->cost.latency = read_integer(reader, 0, longest_latency);
  else if (word_is(name, "occupancy"))
    row->cost.occupancy = read_integer(reader, 1, MAXIMUM_STEPS);
  else if (!read_area_field(reader, name, &row->cost.area))
    fail_at(name.location,
            "unknown field '%.*s'\n"
            "use lut, ff, dsp, bram, delay, inner, output, latency or occupancy",
            WORD_TEXT(name));
}

static void read_row(Reader *reader, TableId table, Location location) {
  const TableTraits *traits = &table_traits[table];
  bool has_versions = traits->flags & TABLE_HAS_VERSIONS;
  if (++reader->row_count > MOST_ROWS)
    fail_at(location, "a library has at most %d rows\nsizes between rows are interpolated",
            MOST_ROWS);
  Row row = {.cost.occupancy = 1, .location = location};
  for (uint32_t key = 0; key < traits->key_count; key++)
    row.keys.of[key] =
        read_integer(reader, 1, table == TABLE_LUT ? MAXIMUM_LUT_INPUTS : LARGEST_NUMBER);
  for (Word name = next_field(reader); name.length; name = next_field(reader))
    read_row_field(reader, name, &row, has_versions ? MAXIMUM_VERSION_LATENCY : MAXIMUM_STEPS);
  if (row.cost.occupancy > row.cost.latency + 1)
    fail_at(location, "the unit is still occupied after it has given its result\n"
                      "make occupancy at most latency + 1");
  RowVector *versions = reader->library->tables->rows[table];
  if (!reader->has_own_rows[table])
    memset(versions, 0, sizeof reader->library->tables->rows[table]);
  reader->has_own_rows[table] = true;
  PUSH(reader->arena, &versions[has_versions ? row.cost.latency : 0], row);
}

static const char *built_in_text(Arena *arena, const char *name) {
  return embedded_text(text_format(arena, "%s%s", built_in_folder, name));
}

bool is_built_in_target(Arena *arena, const char *target) { return built_in_text(arena, target); }

static const char *built_in_names(Arena *arena) {
  StringVector names = {0};
  for (const EmbeddedFile *file = embedded_files; file->path; file++)
    if (strncmp(file->path, built_in_folder, strlen(built_in_folder)) == 0)
      PUSH(arena, &names, file->path + strlen(built_in_folder));
  return text_join(arena, names, ", ");
}

static const char *read_built_in_name(Reader *reader, Location location) {
  const char *name = read_name(reader);
  if (!built_in_text(reader->arena, name))
    fail_at(location, "no built-in library is called '%s'\nuse one of %s", name,
            built_in_names(reader->arena));
  return name;
}

static void read_text(Arena *arena, Library *library, const char *path, const char *text);

static void read_base(Reader *reader, Location location) {
  if (reader->has_content)
    fail_at(location, "'extends' must come straight after 'weft-library'");
  const char *name = read_built_in_name(reader, location);
  read_text(reader->arena, reader->library, name, built_in_text(reader->arena, name));
  Library *library = reader->library;
  library->name = NULL;
  // A part with a library of its own would lose what this file changes.
  uint32_t kept = 0;
  FOR_EACH (device, library->devices)
    if (!device->library)
      library->devices.items[kept++] = *device;
  library->devices.count = kept;
}

static Family read_family(Reader *reader) {
  Word word = next_word(reader);
  for (Family family = FAMILY_NONE; family < FAMILY_COUNT; family++)
    if (word_is(word, family_names[family]))
      return family;
  fail_at(word.location, "unknown family '%.*s'\nuse xc7, ecp5, ice40 or none", WORD_TEXT(word));
}

static const Device *find_device(const Library *library, const char *name) {
  FOR_EACH (device, library->devices)
    if (strcasecmp(device->name, name) == 0)
      return device;
  return NULL;
}

static void read_device(Reader *reader, Location location) {
  enum { MOST_DEVICES = 1000 };
  Library *library = reader->library;
  if (!reader->has_own_devices)
    library->devices.count = 0;
  reader->has_own_devices = true;
  Device device = {.name = read_name(reader), .capacity = UNLIMITED_AREA};
  if (find_device(library, device.name))
    fail_at(location, "there is already a device called '%s'", device.name);
  if (library->devices.count == MOST_DEVICES)
    fail_at(location, "a library has at most %d devices", MOST_DEVICES);
  for (Word name = next_field(reader); name.length; name = next_field(reader)) {
    if (word_is(name, "router"))
      device.router = read_name(reader);
    else if (word_is(name, "package"))
      device.package = read_name(reader);
    else if (word_is(name, "library"))
      device.library = read_built_in_name(reader, name.location);
    else if (!read_area_field(reader, name, &device.capacity))
      fail_at(name.location,
              "unknown field '%.*s'\nuse lut, ff, dsp, bram, router, package or library",
              WORD_TEXT(name));
  }
  if (!device.router != !device.package)
    fail_at(location, "the router needs both a device and a package\n"
                      "give both router= and package=, or neither");
  PUSH(reader->arena, &library->devices, device);
}

static void read_dsp_widths(Reader *reader, Location location) {
  uint32_t *widths = reader->library->dsp_widths;
  widths[0] = read_integer(reader, 0, LARGEST_NUMBER);
  widths[1] = read_integer(reader, 0, widths[0]);
  if (widths[0] == 1 || widths[1] == 1)
    fail_at(location, "a signed factor of one bit is only a sign\n"
                      "give widths of at least 2, or 0 0 where there are no DSP blocks");
}

static bool read_setting(Reader *reader, Word keyword) {
  Library *library = reader->library;
  if (word_is(keyword, "extends")) {
    read_base(reader, keyword.location);
  } else if (word_is(keyword, "name")) {
    library->name = read_name(reader);
  } else if (word_is(keyword, "stepwise")) {
    library->is_stepwise = true;
    if (!reader->has_own_devices) // A model of steps is for no real part.
      library->devices.count = 0;
  } else if (word_is(keyword, "clock")) {
    library->default_clock = read_time(reader, 1);
  } else if (word_is(keyword, "logic_share")) {
    library->tables->logic_share = parse_number(next_word(reader), 0.01, 1);
  } else if (word_is(keyword, "register_delay")) {
    library->tables->register_delay = read_time(reader, 0);
  } else if (word_is(keyword, "device")) {
    read_device(reader, keyword.location);
  } else if (word_is(keyword, "family")) {
    library->family = read_family(reader);
  } else if (word_is(keyword, "weights")) {
    library->weights = read_area(reader);
  } else if (word_is(keyword, "dsp_widths")) {
    read_dsp_widths(reader, keyword.location);
  } else {
    return false;
  }
  return true;
}

static void read_entry(Reader *reader, Word keyword) {
  for (TableId table = 0; table < TABLE_COUNT; table++) {
    if (word_is(keyword, table_traits[table].text)) {
      read_row(reader, table, keyword.location);
      return;
    }
  }
  if (!read_setting(reader, keyword))
    fail_at(keyword.location, "unknown setting or table '%.*s'\ndocs/techlib.md lists them",
            WORD_TEXT(keyword));
}

// The first word of the next line that has one; empty at the end of the text.
static Word next_keyword(Reader *reader) {
  Word word = next_word(reader);
  while (word.length == 0) {
    const char *line_end = strchr(reader->cursor, '\n');
    if (!line_end)
      break;
    reader->cursor = reader->line_start = line_end + 1;
    reader->line.line++;
    word = next_word(reader);
  }
  return word;
}

static void expect_line_end(Reader *reader) {
  Word extra = next_word(reader);
  if (extra.length)
    fail_at(extra.location, "unexpected '%.*s' at the end of the line", WORD_TEXT(extra));
}

static void read_text(Arena *arena, Library *library, const char *path, const char *text) {
  Reader reader = {arena, library, text, text, .line = {path, 1, 1}};
  Word first = next_keyword(&reader);
  if (!word_is(first, "weft-library"))
    fail_at(first.location, "this is not a technology library\nbegin it with 'weft-library 1'");
  Word version = next_word(&reader);
  if (!word_is(version, "1"))
    fail_at(version.location, "unknown version of the library format\nthis weft reads version 1");
  expect_line_end(&reader);
  for (Word keyword = next_keyword(&reader); keyword.length; keyword = next_keyword(&reader)) {
    read_entry(&reader, keyword);
    expect_line_end(&reader);
    reader.has_content = true;
  }
}

static int compare_rows(const void *left_item, const void *right_item) {
  const Row *left = left_item, *right = right_item;
  for (uint32_t key = 0; key < MAXIMUM_KEYS; key++)
    if (left->keys.of[key] != right->keys.of[key])
      return left->keys.of[key] < right->keys.of[key] ? -1 : 1;
  return (int)left->location.line - (int)right->location.line;
}

static void sort_rows(RowVector *rows) {
  if (rows->count > 1)
    qsort(rows->items, rows->count, sizeof(Row), compare_rows);
  for (uint32_t index = 1; index < rows->count; index++) {
    const Row *row = &rows->items[index];
    if (memcmp(&row[-1].keys, &row->keys, sizeof(Keys)) == 0)
      fail_at(row->location, "this row repeats the one on line %u", row[-1].location.line);
  }
}

static void check_tables(const Library *library, Location start) {
  for (TableId table = 0; table < TABLE_COUNT; table++) {
    bool is_required =
        table_traits[table].flags & TABLE_IS_REQUIRED ||
        (library->is_stepwise && (table == TABLE_UNIT_ALU || table == TABLE_UNIT_MUL));
    for (uint32_t latency = 0; latency <= MAXIMUM_VERSION_LATENCY; latency++) {
      sort_rows(&library->tables->rows[table][latency]);
      is_required |= library->tables->rows[table][latency].count > 0;
    }
    if (is_required && !table_exists(library, table))
      fail_at(start, "the library has no '%s' rows%s\nadd some, or take them over with 'extends'",
              table_traits[table].text,
              table_traits[table].flags & TABLE_HAS_VERSIONS ? " of latency 0" : "");
  }
}

static Device choose_device(Arena *arena, const Library *library, const char *name) {
  if (!name)
    return library->devices.count ? library->devices.items[0]
                                  : (Device){.capacity = UNLIMITED_AREA};
  const Device *chosen = find_device(library, name);
  if (chosen)
    return *chosen;
  StringVector names = {0};
  FOR_EACH (device, library->devices)
    PUSH(arena, &names, device->name);
  fail_usage("the target %s has no device '%s'\n%s%s", library->name, name,
             names.count ? "use one of " : "give --budget in place of --device",
             names.count ? text_join(arena, names, ", ") : "");
}

// Text that was copied from a web page has no-break spaces.
static const char *read_file(Arena *arena, const char *path) {
  char *text = file_read_text(arena, path);
  for (char *space = text; (space = strstr(space, "\u00a0"));)
    space[0] = space[1] = ' ';
  return text;
}

const Library *library_load(Arena *arena, const char *target, const char *device) {
  const char *text = built_in_text(arena, target);
  if (!text && access(target, F_OK) != 0)
    fail_usage("unknown target '%s'\nuse one of %s, or the path of a library file", target,
               built_in_names(arena));
  Library *library = NEW(arena, Library);
  *library = (Library){.default_clock = 10000, .weights = {1, 1, 1, 1}};
  library->tables = NEW(arena, LibraryTables);
  library->tables->logic_share = 1;
  read_text(arena, library, target, text ? text : read_file(arena, target));
  check_tables(library, (Location){target, 1, 1});
  if (!library->name)
    library->name = path_stem(arena, target);
  library->device = choose_device(arena, library, device);
  if (library->device.library)
    return library_load(arena, library->device.library, library->device.name);
  library->has_distributed_ram = table_exists(library, TABLE_LUT_RAM) && !library->is_stepwise;
  library->has_true_dual_port_ram = table_exists(library, TABLE_BLOCK_RAM_DUAL);
  return library;
}
