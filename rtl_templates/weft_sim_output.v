// Simulation only: keeps the last value that a design gave on an output with a valid signal.
/* verilator tracing_off */
module weft_sim_output #(
  parameter VALID_NAME = "valid",
  parameter WIDTH = 32
) (
  input wire             ap_clk,
  input wire             ap_rst,
  input wire             in_call,
  input wire [31:0]      call,
  input wire             valid,
  input wire [WIDTH-1:0] data
);
  /* verilator lint_off UNUSEDSIGNAL */
  reg [WIDTH-1:0] value;
  /* verilator lint_on UNUSEDSIGNAL */

  /* verilator lint_off BLKSEQ */
  always @(posedge ap_clk)
    if (!ap_rst && valid !== 1'b0) begin
      if (valid !== 1'b1 || !in_call) begin
        $display("FAIL: call %0d: %0s is %0s", call, VALID_NAME,
                 valid === 1'b1 ? "high between calls" : "unknown (X or Z)");
        $stop;
      end
      value = data;
    end
  /* verilator lint_on BLKSEQ */
endmodule
/* verilator tracing_on */
