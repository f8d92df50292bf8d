// 32 bits of the width of an array in a register map. The bus has one port and the core the other,
// and each writes single bytes.
module weft_lite_ram #(
  parameter ADDRESS_WIDTH = 8,
  parameter IS_IN_BLOCK = 1 // else synthesis chooses, and may take flip-flops
) (
  input  wire                     ap_clk,
  input  wire [ADDRESS_WIDTH-1:0] bus_address,
  input  wire [3:0]               bus_strobes,
  input  wire [31:0]              bus_d,
  output reg  [31:0]              bus_q,
  input  wire                     core_enable,
  input  wire [ADDRESS_WIDTH-1:0] core_address,
  input  wire [3:0]               core_strobes,
  input  wire [31:0]              core_d,
  output reg  [31:0]              core_q
);
  // verilator lint_off UNUSEDPARAM
  localparam STYLE = IS_IN_BLOCK != 0 ? "block" : "auto";
  // verilator lint_on UNUSEDPARAM
  (* no_rw_check, ram_style = STYLE *) reg [31:0] words [0:(1 << ADDRESS_WIDTH) - 1];
  integer bus_byte, core_byte;
`ifndef SYNTHESIS
  integer index;
  initial begin
    for (index = 0; index < 1 << ADDRESS_WIDTH; index = index + 1) words[index] = 0;
    bus_q = 0;
    core_q = 0;
  end
`endif

  always @(posedge ap_clk) begin
    for (bus_byte = 0; bus_byte < 4; bus_byte = bus_byte + 1)
      if (bus_strobes[bus_byte]) words[bus_address][8*bus_byte +: 8] <= bus_d[8*bus_byte +: 8];
    bus_q <= words[bus_address];
  end

  always @(posedge ap_clk)
    if (core_enable) begin
      for (core_byte = 0; core_byte < 4; core_byte = core_byte + 1)
        if (core_strobes[core_byte])
          words[core_address][8*core_byte +: 8] <= core_d[8*core_byte +: 8];
      core_q <= words[core_address];
    end
endmodule
