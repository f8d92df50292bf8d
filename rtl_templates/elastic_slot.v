// Controls a buffer of one token. Its data is a register outside, which `loads` enables.
module weft_elastic_slot #(
  parameter CUTS_FORWARD = 1, // else a token passes an empty slot by
  parameter CUTS_READY = 0,   // else a full slot takes a token as it gives one
  parameter STARTS_FULL = 0
) (
  input  wire ap_clk,
  input  wire ap_rst,
  input  wire ap_ce,
  input  wire in_valid,
  output wire in_ready,
  output wire out_valid,
  input  wire out_ready,
  output wire loads,
  output wire is_empty
);
  reg is_full = STARTS_FULL != 0;

  assign is_empty = !is_full;
  assign out_valid = is_full || (CUTS_FORWARD == 0 && in_valid);
  assign in_ready = is_empty || (CUTS_READY == 0 && out_ready);
  assign loads = in_valid && in_ready;

  always @(posedge ap_clk)
    if (ap_rst) is_full <= STARTS_FULL != 0;
    else if (ap_ce) is_full <= is_full ^ loads ^ (out_valid && out_ready);
endmodule
