// Counts what is under way, with a bit for each: the words that a load has asked for and not handed
// on, or the stores in a queue. It may not rise while it is full, unless it also falls.
module weft_elastic_level #(
  parameter SLOTS = 2
) (
  input  wire             ap_clk,
  input  wire             ap_rst,
  input  wire             ap_ce,
  input  wire             rises,
  input  wire             falls,
  output wire [SLOTS-1:0] filled,
  output wire             is_empty,
  output wire             is_full
);
  reg  [SLOTS-1:0] level = 0;
  wire [SLOTS:0]   raised = {level, 1'b1};
  wire [SLOTS:0]   lowered = {1'b0, level};

  assign filled = level;
  assign is_empty = !lowered[0];
  assign is_full = raised[SLOTS];

  always @(posedge ap_clk)
    if (ap_rst) level <= 0;
    else if (ap_ce && rises != falls) level <= rises ? raised[SLOTS-1:0] : lowered[SLOTS:1];
endmodule
