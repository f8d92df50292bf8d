// Reads a table one key at a time: the rows on either side of the first key are each read by the
// keys that remain, and the two results are blended. So rows need not form a full grid.
#include "tech/table.h"

#include "support/number.h"

#include <math.h>

// Extrapolated delays stop here, so that sums of a few of them cannot overflow.
enum { LONGEST_DELAY = 100 * 1000 * 1000 };

const TableTraits table_traits[TABLE_COUNT] = {
#define ROW(name, text, key_count, flags) {text, key_count, flags},
    TABLES(ROW)
#undef ROW
};

typedef struct {
  const TableTraits *traits;
  Keys keys;
} Query;

// Rows that agree in all keys before `level`.
typedef struct {
  const Row *begin, *end;
  uint32_t level;
} Span;

static const Row *first_at_least(Span span, uint32_t key) {
  while (span.begin != span.end) {
    const Row *middle = span.begin + (span.end - span.begin) / 2;
    if (middle->keys.of[span.level] < key)
      span.begin = middle + 1;
    else
      span.end = middle;
  }
  return span.begin;
}

static Picoseconds blend_delay(Picoseconds low, Picoseconds high, double position) {
  double delay = MIN(low + (high - low) * position, LONGEST_DELAY);
  return position > 1 && delay < high ? high : (Picoseconds)delay;
}

// `position` is 0 at `low` and 1 at `high`.
static Row blend_delays(Row low, Row high, double position) {
  high.cost.input_delay = blend_delay(low.cost.input_delay, high.cost.input_delay, position);
  high.cost.output_delay = blend_delay(low.cost.output_delay, high.cost.output_delay, position);
  high.inner_delay = blend_delay(low.inner_delay, high.inner_delay, position);
  return high;
}

static Row interpolate(Row low, Row high, double position) {
  // Blocks come whole, and rows are measured at the largest size that a number of them can hold.
  if (low.cost.area.dsp != high.cost.area.dsp || low.cost.area.bram != high.cost.area.bram)
    return high;
  Row row = blend_delays(low, high, position);
  row.cost.area.lut += (low.cost.area.lut - high.cost.area.lut) * (1 - position);
  row.cost.area.ff += (low.cost.area.ff - high.cost.area.ff) * (1 - position);
  return row;
}

static Row read_span(const Query *query, Span span);

// Reads the rows whose key at this level is that of `member`.
static Row read_group(const Query *query, Span span, const Row *member) {
  if (span.level + 1 == query->traits->key_count)
    return *member;
  uint32_t key = member->keys.of[span.level];
  return read_span(
      query, (Span){first_at_least(span, key), first_at_least(span, key + 1), span.level + 1});
}

static Row extrapolate(const Query *query, Span span) {
  Row row = read_group(query, span, span.end - 1);
  if (query->traits->flags & TABLE_CLAMPS_LAST_KEY && span.level + 1 == query->traits->key_count)
    return row;
  double wanted = query->keys.of[span.level];
  uint32_t last = span.end[-1].keys.of[span.level];
  const Row *last_group = first_at_least(span, last);
  if (last_group != span.begin) {
    double before = last_group[-1].keys.of[span.level];
    double position = query->traits->flags & TABLE_IS_TREE
                          ? log(wanted / before) / log(last / before)
                          : (wanted - before) / (last - before);
    row = blend_delays(read_group(query, span, last_group - 1), row, position);
  }
  row.cost.area = area_scale(row.cost.area, wanted / last);
  row.cost.area.dsp = ceil(row.cost.area.dsp);
  return row;
}

static Row read_span(const Query *query, Span span) {
  uint32_t wanted = query->keys.of[span.level];
  const Row *above = first_at_least(span, wanted);
  if (above == span.end)
    return extrapolate(query, span);
  Row high = read_group(query, span, above);
  uint32_t high_key = above->keys.of[span.level];
  // A DSP block is no faster for narrower factors.
  bool is_factor = high.cost.area.dsp > 0 && span.level + 1 < query->traits->key_count;
  if (above == span.begin || high_key == wanted || is_factor)
    return high;
  uint32_t low_key = above[-1].keys.of[span.level];
  return interpolate(read_group(query, span, above - 1), high,
                     (double)(wanted - low_key) / (high_key - low_key));
}

Row table_read_version(const Library *library, TableId table, uint32_t latency, Keys keys) {
  const RowVector *rows = &library->tables->rows[table][latency];
  ASSERT(rows->count > 0);
  Query query = {&table_traits[table], keys};
  if (query.traits->key_count == 0)
    return rows->items[0];
  return read_span(&query, (Span){rows->items, rows->items + rows->count, 0});
}

Cost table_read_pair(const Library *library, TableId table, uint32_t first, uint32_t second) {
  return table_read_version(library, table, 0, (Keys){{first, second}}).cost;
}

Cost table_read(const Library *library, TableId table, uint32_t key) {
  return table_read_pair(library, table, key, 0);
}
