// Up to 32 bits of an argument in a register map, which the bus writes byte by byte.
module weft_lite_word #(
  parameter WIDTH = 32
) (
  input  wire                   ap_clk,
  input  wire                   ap_rst,
  input  wire                   writes,
  input  wire [(WIDTH+7)/8-1:0] strobes,
  input  wire [WIDTH-1:0]       write_data,
  output reg  [WIDTH-1:0]       value = 0
);
  integer index;
  always @(posedge ap_clk)
    if (ap_rst) value <= 0;
    else if (writes)
      for (index = 0; index < WIDTH; index = index + 1)
        if (strobes[index / 8]) value[index] <= write_data[index];
endmodule
