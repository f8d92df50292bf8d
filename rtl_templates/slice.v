// A register slice. It moves a word a cycle, and all its outputs are registers. A word that arrives
// as the output stalls waits in `spare`.
module weft_slice #(
  parameter WIDTH = 32,
  parameter IS_READY_IN_RESET = 1
) (
  input  wire             ap_clk,
  input  wire             ap_rst,
  input  wire [WIDTH-1:0] in_data,
  input  wire             in_valid,
  output reg              in_ready = IS_READY_IN_RESET != 0,
  output reg  [WIDTH-1:0] out_data = 0,
  output reg              out_valid = 1'b0,
  input  wire             out_ready
);
  reg [WIDTH-1:0] spare = 0;
  reg has_spare = 1'b0;

  wire has_next = has_spare || (in_valid && in_ready);
  wire stalls = out_valid && !out_ready;

  always @(posedge ap_clk) begin
    if (in_ready) spare <= in_data;
    if (has_next && !stalls) out_data <= has_spare ? spare : in_data;
    out_valid <= has_next || stalls;
    has_spare <= has_next && stalls;
    in_ready <= !(has_next && stalls);
    if (ap_rst) begin
      out_valid <= 1'b0;
      has_spare <= 1'b0;
      in_ready <= IS_READY_IN_RESET != 0;
    end
  end
endmodule
