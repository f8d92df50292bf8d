// Calls that overlap. Those that the core has finished wait here, four at most, with their results.
// The oldest is done once its words have left the adapters.
module weft_overlapping_calls #(
  parameter RESULT_WIDTH = 32
) (
  input  wire                    ap_clk,
  input  wire                    ap_rst,
  input  wire                    ap_start,
  input  wire                    ap_continue,
  output wire                    ap_ready,
  output wire                    ap_done,
  output wire                    ap_idle,
  output wire [RESULT_WIDTH-1:0] ap_return,
  output wire                    is_called, // from ap_start to ap_ready
  input  wire                    has_inputs,
  output wire                    core_start,
  input  wire                    core_ready,
  input  wire                    core_done,
  input  wire                    core_idle,
  input  wire [RESULT_WIDTH-1:0] core_return,
  output wire                    has_room,  // for one more; the core stands still without
  output reg  [1:0]              newest = 0, // the place of the next call to finish
  output reg  [1:0]              oldest = 0,
  input  wire                    has_drained // the oldest
);
  reg [RESULT_WIDTH-1:0] results [0:3];
  reg [2:0] waiting = 0;
  reg was_called = 1'b0;
  integer place;
  initial for (place = 0; place < 4; place = place + 1) results[place] = 0;

  assign is_called = ap_start || was_called;
  assign core_start = is_called && has_inputs;
  assign has_room = !waiting[2];
  assign ap_ready = core_ready;
  assign ap_done = waiting != 0 && has_drained;
  assign ap_idle = core_idle && !is_called && waiting == 0;
  assign ap_return = results[oldest];
  wire retires = ap_done && ap_continue;

  always @(posedge ap_clk)
    if (core_done) results[newest] <= core_return;

  always @(posedge ap_clk) begin
    was_called <= is_called && !ap_ready;
    if (core_done) newest <= newest + 1'b1;
    if (retires) oldest <= oldest + 1'b1;
    if (core_done != retires) waiting <= waiting + {retires, retires, 1'b1};
    if (ap_rst) begin
      was_called <= 1'b0;
      newest <= 0;
      oldest <= 0;
      waiting <= 0;
    end
  end
endmodule
