// Offers a token on every output, each of which takes it in its own time. The token passes when
// the last has.
module weft_elastic_fork #(
  parameter OUTPUTS = 2
) (
  input  wire               ap_clk,
  input  wire               ap_rst,
  input  wire               ap_ce,
  input  wire               in_valid,
  output wire               in_ready,
  output wire [OUTPUTS-1:0] out_valid,
  input  wire [OUTPUTS-1:0] out_ready
);
  reg  [OUTPUTS-1:0] was_served = 0;
  wire [OUTPUTS-1:0] is_served = was_served | out_ready;

  assign out_valid = {OUTPUTS{in_valid}} & ~was_served;
  assign in_ready = &is_served;

  always @(posedge ap_clk)
    if (ap_rst) was_served <= 0;
    else if (ap_ce) was_served <= {OUTPUTS{in_valid && !in_ready}} & is_served;
endmodule
