// For each finished call that overlaps others: how many of the words that a slice held as the call
// finished have yet to leave it.
module weft_drain_counter (
  input  wire       ap_clk,
  input  wire       ap_rst,
  input  wire       enters,
  input  wire       leaves,
  input  wire       core_done,
  input  wire [1:0] newest,
  input  wire [1:0] oldest,
  output wire       has_drained
);
  reg [1:0] held = 0;
  wire [1:0] next_held = held + {1'b0, enters} - {1'b0, leaves};
  wire [3:0] is_clear;
  assign has_drained = is_clear[oldest];

  always @(posedge ap_clk) held <= ap_rst ? 2'd0 : next_held;

  genvar place;
  generate
    for (place = 0; place < 4; place = place + 1) begin : call
      reg [1:0] left = 0;
      assign is_clear[place] = left == 0;
      always @(posedge ap_clk)
        if (core_done && newest == place) left <= next_held;
        else if (leaves && left != 0) left <= left - 1'b1;
    end
  endgenerate
endmodule
