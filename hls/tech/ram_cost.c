// The cost of a memory: block RAMs are tiled from the measured shapes, and LUT RAMs looked up.
#include "support/number.h"
#include "tech/cost.h"
#include "tech/table.h"

static Cost tile_blocks(const Library *library, const Row *block, RamShape shape) {
  uint64_t deep = divide_up(shape.length, block->keys.of[0]);
  Cost cost = block->cost;
  cost.area = area_scale(cost.area, (double)(deep * divide_up(shape.width, block->keys.of[1])));
  Cost choice = multiplexer_cost(library, (uint32_t)MIN(deep, UINT32_MAX), shape.width);
  cost.area = area_add(cost.area, choice.area);
  cost.output_delay += choice.input_delay;
  if (deep > 1) // The write enable is decoded.
    cost.input_delay += logic_cost(library, bit_length(deep), 1).input_delay;
  return cost;
}

static Cost block_cost(const Library *library, RamShape shape) {
  uint32_t readers = shape.read_ports + shape.shared_ports;
  uint32_t writers = shape.write_ports + shape.shared_ports;
  bool is_dual =
      library->has_true_dual_port_ram && (writers > 1 || (readers > 1 && !shape.write_ports));
  Cost best = {0};
  FOR_EACH (block, *table_rows(library, is_dual ? TABLE_BLOCK_RAM_DUAL : TABLE_BLOCK_RAM)) {
    Cost cost = tile_blocks(library, block, shape);
    if (!best.occupancy || library_weigh(library, cost.area) < library_weigh(library, best.area))
      best = cost;
  }
  // Readers that find no free port get a copy of the memory.
  uint32_t free_ports = is_dual && writers == 0 ? 2 : 1;
  uint32_t extra_readers = is_dual ? shape.read_ports : readers;
  best.area = area_scale(best.area, (double)MAX(divide_up(extra_readers, free_ports), 1));
  return best;
}

static Cost distributed_cost(const Library *library, RamShape shape) {
  uint32_t length = (uint32_t)MIN(shape.length, UINT32_MAX);
  uint32_t readers = MAX(shape.read_ports + shape.shared_ports, 1);
  if (shape.write_ports + shape.shared_ports == 0) {
    Cost cost = table_read(library, TABLE_ROM, length);
    cost.area = area_scale(cost.area, (double)shape.width * readers);
    return cost;
  }
  if (!table_exists(library, TABLE_LUT_RAM)) { // Synthesis falls back on registers.
    Cost cost = multiplexer_cost(library, length, shape.width * readers);
    cost.area = area_add(cost.area, area_scale(register_area(library, shape.width), length));
    return cost;
  }
  Cost cost = table_read_pair(library, TABLE_LUT_RAM, length, shape.width);
  if (shape.read_ports == 0 && table_exists(library, TABLE_LUT_RAM_SINGLE))
    cost.area = table_read_pair(library, TABLE_LUT_RAM_SINGLE, length, shape.width).area;
  cost.area = area_scale(cost.area, readers);
  return cost;
}

static Cost clocked_cost(const Library *library, RamShape shape) {
  Cost cost = shape.is_in_luts ? distributed_cost(library, shape) : block_cost(library, shape);
  uint32_t registers = shape.is_in_luts + shape.output_registers;
  if (!registers)
    return cost;
  cost.area = area_add(cost.area, area_scale(register_area(library, shape.width),
                                             registers * (shape.read_ports + shape.shared_ports)));
  if (shape.is_in_luts)
    cost.input_delay += cost.output_delay;
  cost.output_delay = 0;
  return cost;
}

Cost ram_cost(const Library *library, RamShape shape) {
  Cost cost = shape.style == RAM_EXTERNAL ? table_read(library, TABLE_EXTERNAL_RAM, 0)
              : shape.style == RAM_BLOCK  ? clocked_cost(library, shape)
                                          : distributed_cost(library, shape);
  cost.latency = shape.style != RAM_DISTRIBUTED;
  cost.occupancy = 1;
  if (library->is_stepwise) {
    // The least delay that keeps an access out of the step that computes its address.
    cost.input_delay = 1;
    cost.output_delay = 0;
  }
  return cost;
}
