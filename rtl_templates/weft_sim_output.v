// Simulation only: keeps the last value that a design gave on an output with a valid signal.
/* verilator tracing_off */
module weft_sim_output #(
  parameter VALID_NAME = "valid",
  parameter WIDTH = 32
) (
  input wire             ap_clk,
  input wire             valid,
  input wire [WIDTH-1:0] data
);
  /* verilator lint_off UNUSEDSIGNAL */
  reg [WIDTH-1:0] value;
  /* verilator lint_on UNUSEDSIGNAL */

  /* verilator lint_off BLKSEQ */
  /* verilator lint_off WIDTH */
  always @(posedge ap_clk)
    if (valid !== 1'b0 && !control.ap_rst && !control.is_over) begin
      if (valid !== 1'b1)
        control.blame(^control.ap_done === 1'bx ? "ap_done" : VALID_NAME, " is unknown (X or Z)");
      if (!control.in_call) control.blame(VALID_NAME, " is high between calls");
      value = data;
    end
  /* verilator lint_on WIDTH */
  /* verilator lint_on BLKSEQ */
endmodule
/* verilator tracing_on */
