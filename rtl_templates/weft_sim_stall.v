// Simulation only: says when one side of a channel keeps the design waiting. Single cycles find
// faults of timing, and long runs fill and empty buffers.
/* verilator tracing_off */
module weft_sim_stall #(
  parameter SALT = 0
) (
  input  wire ap_clk,
  output reg  stalls,
  output reg  is_wary  // a slower mood: to wait for the other side to act first
);
  /* verilator lint_off BLKSEQ */
  localparam SHORT_RUN = 6, LONG_RUN = 48;

  reg [31:0] run = 0;
  weft_sim_dice #(.SALT(SALT)) dice ();
  initial {stalls, is_wary} = 0;

  always @(posedge ap_clk)
    if (control.stall_percent == 0) {stalls, is_wary} <= 0;
    else if (run != 0) run = run - 1;
    else begin
      dice.roll(100);
      stalls <= dice.value < control.stall_percent;
      dice.roll(64);
      if (dice.value >= 56) is_wary <= dice.value >= 61;
      dice.roll(dice.value == 0 ? LONG_RUN : dice.value < 12 ? SHORT_RUN : 1);
      run = dice.value;
    end
  /* verilator lint_on BLKSEQ */
endmodule
/* verilator tracing_on */
