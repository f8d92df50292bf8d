// One call at a time. It ends when the core has finished and the adapters have drained, and the
// next may start once ap_continue has taken its ap_done.
module weft_serial_calls (
  input  wire ap_clk,
  input  wire ap_rst,
  input  wire ap_start,
  input  wire ap_continue,
  output wire ap_ready,
  output wire ap_done,
  output wire ap_idle,
  output wire is_called,  // from ap_start to ap_ready
  input  wire has_inputs,
  output wire core_start,
  input  wire core_ready,
  input  wire core_done,
  output reg  has_finished = 1'b0,
  input  wire has_drained
);
  reg was_called = 1'b0, is_accepted = 1'b0, was_done = 1'b0;

  assign is_called = ap_start || was_called;
  assign core_start = is_called && has_inputs && !is_accepted;
  assign ap_done = has_finished && has_drained;
  assign ap_ready = ap_done && !was_done;
  assign ap_idle = !is_called;

  always @(posedge ap_clk) begin
    was_called <= is_called && !ap_ready && !ap_rst;
    was_done <= ap_done;
    if (core_ready) is_accepted <= 1'b1;
    if (core_done) has_finished <= 1'b1;
    if (ap_rst || (ap_done && ap_continue)) begin
      was_done <= 1'b0;
      is_accepted <= 1'b0;
      has_finished <= 1'b0;
    end
  end
endmodule
