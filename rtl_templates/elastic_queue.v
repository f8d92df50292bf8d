// Controls a buffer of 2**INDEX_BITS tokens. Its data is outside, written at `back` when it `loads`
// and read at `front`.
module weft_elastic_queue #(
  parameter CUTS_FORWARD = 1, // else a token passes an empty queue by
  parameter CUTS_READY = 1,   // else a full queue takes a token as it gives one
  parameter INDEX_BITS = 1
) (
  input  wire                  ap_clk,
  input  wire                  ap_rst,
  input  wire                  ap_ce,
  input  wire                  in_valid,
  output wire                  in_ready,
  output wire                  out_valid,
  input  wire                  out_ready,
  output wire                  loads,
  output wire                  is_empty,
  output wire [INDEX_BITS-1:0] back,
  output wire [INDEX_BITS-1:0] front
);
  reg [INDEX_BITS-1:0] write_at = 0;
  reg [INDEX_BITS-1:0] read_at = 0;
  reg has_token = 1'b0;
  reg is_full = 1'b0;

  wire gives = out_valid && out_ready;
  wire [INDEX_BITS-1:0] next_write_at = write_at + 1'b1;
  wire [INDEX_BITS-1:0] next_read_at = read_at + 1'b1;
  // With two slots the flags are the count, so a queue without data needs no pointers.
  wire has_one = INDEX_BITS == 1 ? !is_full : next_read_at == write_at;
  wire lacks_one = INDEX_BITS == 1 ? has_token : next_write_at == read_at;

  assign back = write_at;
  assign front = read_at;
  assign is_empty = !has_token;
  assign out_valid = has_token || (CUTS_FORWARD == 0 && in_valid);
  assign in_ready = !is_full || (CUTS_READY == 0 && out_ready);
  assign loads = in_valid && in_ready;

  always @(posedge ap_clk)
    if (ap_rst) write_at <= 0;
    else if (ap_ce && loads) write_at <= next_write_at;

  always @(posedge ap_clk)
    if (ap_rst) read_at <= 0;
    else if (ap_ce && gives) read_at <= next_read_at;

  always @(posedge ap_clk)
    if (ap_rst) has_token <= 1'b0;
    else if (ap_ce) has_token <= loads == gives ? has_token : loads || !has_one;

  always @(posedge ap_clk)
    if (ap_rst) is_full <= 1'b0;
    else if (ap_ce) is_full <= loads == gives ? is_full : loads && lacks_one;
endmodule
