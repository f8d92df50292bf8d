// A FIFO of 2**DEPTH_BITS words in a RAM, and one more on its output, where a word stands two
// cycles after it was put. `put` may be high only while `has_room` is.
module weft_queue #(
  parameter WIDTH = 32,
  parameter DEPTH_BITS = 5
) (
  input  wire             ap_clk,
  input  wire             ap_rst,
  input  wire [WIDTH-1:0] tail,
  input  wire             put,
  output wire             has_room,
  output reg  [WIDTH-1:0] head,
  output reg              has_word = 1'b0,
  input  wire             take
);
  (* no_rw_check *) reg [WIDTH-1:0] words [0:(1 << DEPTH_BITS) - 1];
  reg [DEPTH_BITS-1:0] write_at = 0, read_at = 0;
  reg [DEPTH_BITS:0] stored = 0;
`ifndef SYNTHESIS
  initial head = 0;
`endif

  wire fetches = stored != 0 && (take || !has_word);
  assign has_room = !stored[DEPTH_BITS];

  always @(posedge ap_clk) begin
    if (put) words[write_at] <= tail;
    if (fetches) head <= words[read_at];
  end

  always @(posedge ap_clk) begin
    if (put) write_at <= write_at + 1'b1;
    if (fetches) read_at <= read_at + 1'b1;
    if (put != fetches) stored <= stored + {{DEPTH_BITS{fetches}}, 1'b1};
    has_word <= fetches || (has_word && !take);
    if (ap_rst) begin
      write_at <= 0;
      read_at <= 0;
      stored <= 0;
      has_word <= 1'b0;
    end
  end
endmodule
