// Drives the generated Verilog without weft, and compares it with the natively compiled C.
#include "Vstream_filter.h"

#include <cstdio>
#include <cstdlib>
#include <random>

#include <weft/stream.h>
extern "C" {
#include "stream_filter.h"
}

namespace {

constexpr int word_count = 10000, packet_length = 100;

void tick(Vstream_filter &design) {
  design.ap_clk = 1;
  design.eval();
  design.ap_clk = 0;
  design.eval();
}

// Returns the cycles from the first word that leaves the design to the last, both counted.
int run(Vstream_filter &design, double stall_chance) {
  std::mt19937 random(1);
  std::bernoulli_distribution stalls(stall_chance);
  Samples in = {}, expected = {};
  int sent = 0, received = 0, cycles = 0;
  for (int patience = 100 * word_count; received < word_count; patience--) {
    if (!design.in_TVALID && sent < word_count && !stalls(random)) {
      Sample sample = {static_cast<int16_t>(random()), ++sent % packet_length == 0};
      weft_write(&in, sample);
      stream_filter(&in, &expected);
      design.in_TDATA = sample.data;
      design.in_TLAST = sample.last;
      design.in_TVALID = 1;
    }
    design.out_TREADY = !stalls(random);
    design.eval();

    bool is_taken = design.in_TVALID && design.in_TREADY, is_wrong = patience == 0;
    if (design.out_TVALID && design.out_TREADY) {
      Sample wanted = weft_read(&expected);
      is_wrong =
          static_cast<int16_t>(design.out_TDATA) != wanted.data || design.out_TLAST != wanted.last;
      received++;
    }
    if (is_wrong) {
      std::printf("wrong or stuck after %d words\n", received);
      std::exit(EXIT_FAILURE);
    }
    cycles += received != 0;
    tick(design);
    if (is_taken)
      design.in_TVALID = 0;
  }
  weft_free(&in);
  weft_free(&expected);
  return cycles;
}

} // namespace

int main() {
  Vstream_filter design;
  design.ap_clk = design.ap_rst_n = design.in_TVALID = 0;
  design.eval();
  tick(design);
  design.ap_rst_n = 1;

  int cycles = run(design, 0);
  std::printf("without stalls: %d words in %d cycles\n", word_count, cycles);
  std::printf("with stalls: %d words in %d cycles\n", word_count, run(design, 0.3));
  design.final();
  return cycles == word_count ? EXIT_SUCCESS : EXIT_FAILURE;
}
