// What the shell's templates cost. The counts of LUTs are fitted to Yosys on xc7; RAMs are priced
// by the library.
#pragma once

#include "tech/cost.h"

#define SERIAL_CALLS_AREA ((Area){.lut = 7, .ff = 4})
#define DRAIN_COUNTER_AREA ((Area){.lut = 19, .ff = 10})
#define LITE_CONTROL_AREA ((Area){.lut = 18, .ff = 12})

// The parameters of a reader or a writer of an AXI master.
typedef struct {
  uint32_t size_bits, beat_bits, page_bits, buffer_bits;
} MoverShape;

Area slice_area(uint32_t width);
Area queue_area(const Library *library, uint32_t width, uint32_t depth_bits);
Area overlapping_calls_area(const Library *library, uint32_t result_width);
Area lite_slave_area(uint32_t address_width);
Area lite_word_area(uint32_t width);
Area lite_ram_area(const Library *library, uint32_t address_width, bool is_written);
Area reader_area(const Library *library, MoverShape shape);
Area writer_area(const Library *library, MoverShape shape);
