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

static void write_inputs(FILE *out, const Bench *bench, const Model *model, uint32_t call) {
  const Argument *argument = model->argument;
  Values values = bench->recording->calls.items[call][model->index];
  if (argument_is_queued(argument) && argument->is_written)
    return;
  if (begins_with_left_word(bench, model, call)) {
    values.before += values.size;
    values.count--;
  }
  write_values(out, "set", argument->port, argument->type.width, &values, values.before);
  if (argument_is_on_master(argument))
    fprintf(out, "use %s 2 %" PRIx64 " %" PRIx64 "\n", argument->port, values.used_from,
            values.used_to);
}

static void write_outputs(FILE *out, const Model *model, const Values *values) {
  const Argument *argument = model->argument;
  bool gives_nothing = argument->kind == ARGUMENT_POINTER && !values->is_stored &&
                       (model->has_sink || model->is_sampled);
  if (argument->is_written && !gives_nothing)
    write_values(out, "expect", argument->port, argument->type.width, values, values->after);
}

static void write_call(FILE *out, const Bench *bench, uint32_t call) {
  fprintf(out, "\n# call %u\n", call + 1);
  FOR_EACH (model, bench->models)
    if (!model->is_result)
      write_inputs(out, bench, model, call);
  fputs("call\n", out);
  FOR_EACH (model, bench->models)
    write_outputs(out, model, &bench->recording->calls.items[call][model->index]);
}

void write_vectors(FILE *out, const Bench *bench, uint64_t maximum_cycles) {
  const Recording *recording = bench->recording;
  fprintf(out,
          "# Calls of %s. Counts are decimal, and values hexadecimal in two's complement.\n"
          "#   set NAME COUNT VALUE...     what an argument holds before the next call\n"
          "#   use NAME 2 FROM TO          which of its elements a master may touch\n"
          "#   call                        runs the design until ap_done\n"
          "#   expect NAME COUNT VALUE...  what an argument or " RESULT_NAME " must hold now\n"
          "#   max_cycles COUNT            how long each later call may take\n"
          "max_cycles %" PRIu64 "\n",
          bench->interface->module, maximum_cycles);
  if (recording->is_approximate)
    fprintf(out, "# The relative error that a float and a double may have.\ntolerance %g %g\n",
            FLOAT_TOLERANCE, DOUBLE_TOLERANCE);
  for (uint32_t call = 0; call < recording->calls.count; call++)
    write_call(out, bench, call);
}
