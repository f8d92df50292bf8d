// Simulation only: random numbers that follow from +seed=N, and are the same in every simulator.
/* verilator tracing_off */
module weft_sim_dice #(
  parameter SALT = 0  // sets one instance apart from the others
);
  /* verilator lint_off BLKSEQ */
  /* verilator lint_off WIDTH */
  reg [63:0] state;
  reg [31:0] value = 0;

  initial begin
    if (!$value$plusargs("seed=%d", state)) state = 1;
    state = (state * 64'h9e3779b97f4a7c15 + SALT) * 64'hd1342543de82ef95;
    state = (state ^ state >> 32) * 64'hd1342543de82ef95;  // or near seeds would roll alike
  end

  // Leaves a number below the limit in `value`.
  task roll(input [31:0] limit);
    begin
      state = state * 64'd6364136223846793005 + 2 * SALT + 1;
      value = state[63:32] % limit;
    end
  endtask
  /* verilator lint_on WIDTH */
  /* verilator lint_on BLKSEQ */
endmodule
/* verilator tracing_on */
