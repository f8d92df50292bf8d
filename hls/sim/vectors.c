// Writes a recording as the text that rtl_templates/weft_sim_vectors.v reads.
#include "sim/testbench.h"

#include <inttypes.h>

enum { DIGITS_PER_LINE = 64, DIGIT_WIDTH = 4 };

static void write_hexadecimal(FILE *out, const uint8_t *bytes, uint32_t width) {
  for (uint32_t digit = (width + DIGIT_WIDTH - 1) / DIGIT_WIDTH; digit-- > 0;) {
    uint32_t value = bytes[digit / 2] >> digit % 2 * DIGIT_WIDTH & 0xf;
    uint32_t rest = width - digit * DIGIT_WIDTH;
    fputc("0123456789abcdef"[rest < DIGIT_WIDTH ? value & ((1U << rest) - 1) : value], out);
  }
}

static void write_values(FILE *out, const char *command, const char *name, uint32_t width,
                         const Values *values, const uint8_t *bytes) {
  uint32_t per_line = 1;
  while (per_line * width < DIGITS_PER_LINE * DIGIT_WIDTH && per_line < 16)
    per_line *= 2;
  fprintf(out, "%s %s %" PRIu64, command, name, values->count);
  for (uint64_t index = 0; index < values->count; index++) {
    fputs(values->count > per_line && index % per_line == 0 ? "\n  " : " ", out);
    write_hexadecimal(out, bytes + index * values->size, width);
  }
  fputc('\n', out);
}

static void write_call(FILE *out, const Interface *interface, const Values *call) {
  const Values *values = call;
  FOR_EACH (argument, interface->arguments) {
    write_values(out, "set", argument->port, argument->type.width, values, values->before);
    values++;
  }
  fputs("call\n", out);
  values = call;
  FOR_EACH (argument, interface->arguments) {
    if (argument->is_written)
      write_values(out, "expect", argument->port, argument->type.width, values, values->after);
    values++;
  }
  if (interface->result.width)
    write_values(out, "expect", RESULT_NAME, interface->result.width, values, values->after);
}

void write_vectors(FILE *out, const Interface *interface, const Recording *recording,
                   uint64_t maximum_cycles) {
  fprintf(out,
          "# Calls of %s. Counts are decimal, and values hexadecimal in two's complement.\n"
          "#   set NAME COUNT VALUE...     what an argument holds before the next call\n"
          "#   call                        runs the design until ap_done\n"
          "#   expect NAME COUNT VALUE...  what an argument or " RESULT_NAME " must hold now\n"
          "#   max_cycles COUNT            how long each later call may take\n"
          "max_cycles %" PRIu64 "\n",
          interface->module, maximum_cycles);
  if (recording->is_approximate)
    fprintf(out, "# The relative error that a float and a double may have.\ntolerance %g %g\n",
            FLOAT_TOLERANCE, DOUBLE_TOLERANCE);
  for (uint32_t call = 0; call < recording->calls.count; call++) {
    fprintf(out, "\n# call %u\n", call + 1);
    write_call(out, interface, recording->calls.items[call]);
  }
}
