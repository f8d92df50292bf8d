// Verilator's main program. It only turns the clock: all else is in testbench.v.
#include "Vtestbench.h"

#include <cstdlib>

[[noreturn]] static void leave(int status) {
  Verilated::runFlushCallbacks();
  Verilated::runExitCallbacks();
  std::exit(status);
}

// As in Icarus, $finish and $stop end the run at once, and $stop fails it.
void vl_finish(const char *, int, const char *) { leave(EXIT_SUCCESS); }
void vl_stop(const char *, int, const char *) { leave(EXIT_FAILURE); }

int main(int count, char **arguments) {
  const int half_period = 5;
  VerilatedContext context;
  context.threads(1);
  context.commandArgs(count, arguments);
  context.traceEverOn(true);
  Vtestbench testbench(&context);
  for (testbench.ap_clk = 0;; testbench.ap_clk ^= 1) {
    testbench.eval();
    context.timeInc(half_period);
  }
}
