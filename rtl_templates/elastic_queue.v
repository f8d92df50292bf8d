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
  reg [INDEX_BITS:0] taken = 0;
  reg [INDEX_BITS:0] given = 0;
  wire is_full = back == front && taken[INDEX_BITS] != given[INDEX_BITS];

  assign back = taken[INDEX_BITS-1:0];
  assign front = given[INDEX_BITS-1:0];
  assign is_empty = taken == given;
  assign out_valid = !is_empty || (CUTS_FORWARD == 0 && in_valid);
  assign in_ready = !is_full || (CUTS_READY == 0 && out_ready);
  assign loads = in_valid && in_ready;

  always @(posedge ap_clk)
    if (ap_rst) taken <= 0;
    else if (ap_ce && loads) taken <= taken + 1'b1;

  always @(posedge ap_clk)
    if (ap_rst) given <= 0;
    else if (ap_ce && out_valid && out_ready) given <= given + 1'b1;
endmodule
