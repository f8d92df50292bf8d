// Passes on the control token from whichever input has it, and says which. A fork behind may send
// it round a loop to another input before it has passed here, so the choice is kept until then.
module weft_elastic_control_merge #(
  parameter INPUTS = 2
) (
  input  wire              ap_clk,
  input  wire              ap_rst,
  input  wire              ap_ce,
  input  wire [INPUTS-1:0] in_valid,
  output wire [INPUTS-1:0] in_ready,
  output wire [INPUTS-1:0] chosen,
  output wire              out_valid,
  input  wire              out_ready
);
  reg [INPUTS-1:0] kept = 0;

  assign chosen = |kept ? kept : in_valid;
  assign out_valid = |in_valid;
  assign in_ready = {INPUTS{out_ready}} & chosen;

  always @(posedge ap_clk)
    if (ap_rst) kept <= 0;
    else if (ap_ce) kept <= {INPUTS{!out_ready}} & chosen;
endmodule
