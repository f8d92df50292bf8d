// Follows the tokens through an operator of several cycles. All its registers stand still, by
// `advances`, while its result is not taken.
module weft_elastic_unit #(
  parameter LATENCY = 2,
  parameter IS_PIPELINED = 1 // else it works on one token at a time
) (
  input  wire ap_clk,
  input  wire ap_rst,
  input  wire ap_ce,
  input  wire in_valid,
  output wire in_ready,
  output wire out_valid,
  input  wire out_ready,
  output wire starts,
  output wire advances
);
  reg  [LATENCY-1:0] stages = 0;
  wire [LATENCY-1:0] moved = stages << 1;

  assign out_valid = stages[LATENCY-1];
  assign advances = ap_ce && (out_ready || !out_valid);
  assign in_ready = advances && (IS_PIPELINED != 0 || moved == 0);
  assign starts = in_valid && in_ready;

  always @(posedge ap_clk)
    if (ap_rst) stages <= 0;
    else if (advances) stages <= moved | {{(LATENCY - 1){1'b0}}, starts};
endmodule
