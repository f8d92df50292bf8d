#include "shell/template_area.h"

#include "ir/interface.h"
#include "support/number.h"

// Synthesis takes the cheaper kind. A RAM in LUTs needs flip-flops on its output.
static Area buffer_area(const Library *library, uint32_t width, uint32_t depth_bits) {
  RamShape shape = {RAM_BLOCK, width, UINT64_C(1) << depth_bits, .read_ports = 1, .write_ports = 1};
  Area block = ram_cost(library, shape).area;
  shape.style = RAM_DISTRIBUTED;
  Area spread = area_add(ram_cost(library, shape).area, register_area(library, width));
  return library_weigh(library, block) < library_weigh(library, spread) ? block : spread;
}

Area slice_area(uint32_t width) { return (Area){.lut = width + 5, .ff = (2 * width) + 3}; }

Area queue_area(const Library *library, uint32_t width, uint32_t depth_bits) {
  return area_add(buffer_area(library, width, depth_bits),
                  (Area){.lut = depth_bits + 10, .ff = (3 * depth_bits) + 2});
}

Area overlapping_calls_area(const Library *library, uint32_t result_width) {
  RamShape shape = {RAM_DISTRIBUTED, result_width, 4, .read_ports = 1, .write_ports = 1};
  Area control = {.lut = 14, .ff = 8};
  return result_width ? area_add(control, ram_cost(library, shape).area) : control;
}

Area lite_slave_area(uint32_t address_width) {
  return (Area){.lut = address_width + 12, .ff = address_width + 36};
}

Area lite_word_area(uint32_t width) {
  return (Area){.lut = (double)divide_up(width, 8), .ff = width};
}

Area lite_ram_area(const Library *library, uint32_t address_width, bool is_written) {
  RamShape shape = {RAM_BLOCK, 32, UINT64_C(1) << address_width, .read_ports = !is_written,
                    .shared_ports = 1 + is_written};
  return ram_cost(library, shape).area;
}

Area reader_area(const Library *library, MoverShape shape) {
  uint32_t request_bits = index_width(MOST_REQUESTS), beat_width = 8U << shape.beat_bits;
  Area area = {.lut = 235, .ff = 68 + shape.buffer_bits};
  area = area_add(area, queue_area(library, 64, request_bits));
  area = area_add(area, queue_area(library, beat_width + 1, shape.buffer_bits));
  area = area_add(area, slice_area(8U << shape.size_bits));
  if (shape.size_bits == shape.beat_bits)
    return area;
  area.lut += (beat_width / 4.0) + 8;
  return area_add(area, queue_area(library, 2 * (shape.beat_bits - shape.size_bits), request_bits));
}

Area writer_area(const Library *library, MoverShape shape) {
  uint32_t bytes = 1U << shape.beat_bits, position_width = 33 + shape.page_bits;
  Area area = {.lut = 100 + bytes,
               .ff = 44 + position_width + (8U << shape.size_bits) + (9 * bytes)};
  area = area_add(area, queue_area(library, (9 * bytes) + 1, shape.buffer_bits));
  return area_add(area, queue_area(library, position_width, 4));
}
