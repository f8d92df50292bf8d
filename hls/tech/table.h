// A library's measurements: tables of rows, keyed by sizes, and read between and beyond the rows.
#pragma once

#include "support/diagnostic.h"
#include "tech/library.h"

enum { MAXIMUM_KEYS = 3, MAXIMUM_VERSION_LATENCY = 8, MAXIMUM_LUT_INPUTS = 6 };

typedef enum {
  TABLE_IS_REQUIRED = 1,
  TABLE_HAS_VERSIONS = 2,    // rows of each latency form a table of their own
  TABLE_IS_TREE = 4,         // beyond the last row, delay grows with the logarithm of a key
  TABLE_CLAMPS_LAST_KEY = 8, // beyond the last row, the last key changes nothing
} TableFlag;

#define OPERATOR_TABLE (TABLE_IS_REQUIRED | TABLE_HAS_VERSIONS)
#define SHIFT_TABLE (OPERATOR_TABLE | TABLE_IS_TREE | TABLE_CLAMPS_LAST_KEY)

// docs/techlib.md says what each one measures.
// clang-format off
#define TABLES(ROW) \
  /*  name            text               keys  flags */ \
  ROW(LUT,            "lut",             1,    TABLE_IS_REQUIRED) \
  ROW(MUX,            "mux",             1,    TABLE_IS_REQUIRED | TABLE_IS_TREE) \
  ROW(REGISTER,       "register",        0,    TABLE_IS_REQUIRED) \
  ROW(SHIFT_REGISTER, "shift_register",  1,    0) \
  ROW(ADD,            "add",             1,    OPERATOR_TABLE) \
  ROW(SUB,            "sub",             1,    OPERATOR_TABLE) \
  ROW(LESS,           "less",            1,    OPERATOR_TABLE) \
  ROW(EQUAL,          "equal",           1,    OPERATOR_TABLE | TABLE_IS_TREE) \
  ROW(ADD_CONSTANT,   "add_constant",    1,    TABLE_HAS_VERSIONS) \
  ROW(SUB_CONSTANT,   "sub_constant",    1,    TABLE_HAS_VERSIONS) \
  ROW(LESS_CONSTANT,  "less_constant",   1,    TABLE_HAS_VERSIONS) \
  ROW(EQUAL_CONSTANT, "equal_constant",  1,    TABLE_HAS_VERSIONS | TABLE_IS_TREE) \
  ROW(SHL,            "shl",             2,    SHIFT_TABLE) \
  ROW(LSHR,           "lshr",            2,    SHIFT_TABLE) \
  ROW(ASHR,           "ashr",            2,    SHIFT_TABLE) \
  ROW(MUL,            "mul",             3,    OPERATOR_TABLE | TABLE_CLAMPS_LAST_KEY) \
  ROW(DIVIDE_STEP,    "divide_step",     1,    TABLE_IS_REQUIRED) \
  ROW(ADD_ADD,        "add_add",         1,    0) \
  ROW(ADD_LESS,       "add_less",        1,    0) \
  ROW(SUM,            "sum",             2,    0) \
  ROW(MUL_ADD,        "mul_add",         1,    0) \
  ROW(MUL_REGISTER,   "mul_register",    0,    0) \
  ROW(EXTERNAL_RAM,   "external_ram",    0,    TABLE_IS_REQUIRED) \
  ROW(BLOCK_RAM,      "block_ram",       2,    TABLE_IS_REQUIRED) \
  ROW(BLOCK_RAM_DUAL, "block_ram_dual",  2,    0) \
  ROW(LUT_RAM,        "lut_ram",         2,    TABLE_IS_TREE) \
  ROW(LUT_RAM_SINGLE, "lut_ram_single",  2,    TABLE_IS_TREE) \
  ROW(ROM,            "rom",             1,    TABLE_IS_REQUIRED | TABLE_IS_TREE) \
  ROW(UNIT_ALU,       "unit_alu",        0,    0) \
  ROW(UNIT_MUL,       "unit_mul",        0,    0) \
  ROW(UNIT_DIV,       "unit_div",        0,    0)
// clang-format on

typedef enum {
#define ROW(name, ...) TABLE_##name,
  TABLES(ROW)
#undef ROW
      TABLE_COUNT
} TableId;

typedef struct {
  const char *text;
  uint32_t key_count;
  uint32_t flags;
} TableTraits;

extern const TableTraits table_traits[TABLE_COUNT];

typedef struct {
  uint32_t of[MAXIMUM_KEYS];
} Keys;

typedef struct {
  Keys keys;
  Cost cost;
  Picoseconds inner_delay; // the longest path between two of the unit's own registers
  Location location;
} Row;

typedef VECTOR(Row) RowVector; // sorted by keys

typedef struct LibraryTables {
  RowVector rows[TABLE_COUNT][MAXIMUM_VERSION_LATENCY + 1];
  double logic_share;
  Picoseconds register_delay;
} LibraryTables;

static inline const RowVector *table_rows(const Library *library, TableId table) {
  return &library->tables->rows[table][0];
}
static inline bool table_exists(const Library *library, TableId table) {
  return table_rows(library, table)->count > 0;
}

// The version must have rows.
Row table_read_version(const Library *library, TableId table, uint32_t latency, Keys keys);
// The plain version, by its only key or by none.
Cost table_read(const Library *library, TableId table, uint32_t key);
Cost table_read_pair(const Library *library, TableId table, uint32_t first, uint32_t second);
