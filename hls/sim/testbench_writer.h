// What the parts of testbench.v gather for its end. Names have prefixes, so that none can clash.
#pragma once

#include "ir/register_map.h"
#include "sim/testbench.h"
#include "support/text.h"

typedef struct {
  Arena *arena;
  FILE *out;
  Bench *bench;
  uint32_t salt;                // the latest that a model's dice were given
  StringVector connections;     // of the design's ports
  StringVector at_falling_edge; // statements
  StringVector after_ready;     // statements that spoil inputs
  StringVector quiet;           // conditions that no register is being written or read
} Writer;

#define ADD_TEXT(writer, list, ...)                                                                \
  PUSH((writer)->arena, list, text_format((writer)->arena, __VA_ARGS__))

// Declares the testbench's side of a port of the design, as dut_NAME.
void declare_port(Writer *writer, const char *name, uint32_t width, bool is_register);
// A number for a model, with room for those of its parts.
uint32_t next_salt(Writer *writer);
// A statement that holds `found` to the value of a reader of the vectors.
const char *comparison_text(const Writer *writer, const Model *model, const char *reader,
                            const char *found);

// The models on wires, RAM ports and handshakes.
void write_port_models(Writer *writer, Model *model);
// The models on buses.
void write_memory(Writer *writer, const Master *master);
void write_processor(Writer *writer, const Slave *slave);
