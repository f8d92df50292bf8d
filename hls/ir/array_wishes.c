#include "ir/array_wishes.h"

#include "support/number.h"
#include "support/text.h"

#include <string.h>

uint64_t dimension_share(Dimension dimension, uint32_t part) {
  uint64_t lap = (uint64_t)dimension.run * dimension.count, rest = dimension.extent % lap;
  uint64_t start = (uint64_t)dimension.run * part;
  return dimension.extent / lap * dimension.run +
         (rest > start ? MIN(rest - start, dimension.run) : 0);
}

uint32_t partition_count(Partition partition) {
  uint32_t count = 1;
  FOR_EACH (dimension, partition)
    count *= dimension->count;
  return count;
}

uint64_t part_length(Partition partition, uint32_t part) {
  uint64_t length = 1;
  FOR_EACH_REVERSE (dimension, partition) {
    length *= dimension_share(*dimension, part % dimension->count);
    part /= dimension->count;
  }
  return length;
}

const char *part_name(Arena *arena, const char *whole, Partition partition, uint32_t part) {
  const char *suffix = "";
  FOR_EACH_REVERSE (dimension, partition) {
    if (dimension->count <= 1)
      continue;
    suffix = text_format(arena, "_%u%s", part % dimension->count, suffix);
    part /= dimension->count;
  }
  return whole ? text_format(arena, "%s%s", whole, suffix) : NULL;
}

PartWord partition_locate(Partition partition, uint64_t index) {
  PartWord found = {0}, stride = {1, 1};
  FOR_EACH_REVERSE (dimension, partition) {
    ASSERT(dimension->extent && dimension->run && dimension->count);
    uint64_t place = index % dimension->extent, run = place / dimension->run;
    uint32_t part = (uint32_t)(run % dimension->count);
    found.part += stride.part * part;
    found.word += stride.word * (run / dimension->count * dimension->run + place % dimension->run);
    stride.part *= dimension->count;
    stride.word *= dimension_share(*dimension, part);
    index /= dimension->extent;
  }
  return found;
}

void **partition_deal(Arena *arena, Partition partition, const void *words, uint64_t length,
                      size_t size) {
  uint32_t count = partition_count(partition);
  void **parts = NEW_ARRAY(arena, void *, count);
  for (uint32_t part = 0; part < count; part++)
    parts[part] = arena_allocate(arena, part_length(partition, part), size);
  for (uint64_t index = 0; index < length; index++) {
    PartWord found = partition_locate(partition, index);
    memcpy((char *)parts[found.part] + (found.word * size), (const char *)words + (index * size),
           size);
  }
  return parts;
}
