// Gives a circuit a control token for each call, and ends the call when the exit has its token.
module weft_elastic_call (
  input  wire ap_clk,
  input  wire ap_rst,
  input  wire ap_ce,
  input  wire start,
  output wire done,
  output wire idle,
  output wire entry_valid,
  input  wire entry_ready,
  input  wire exit_valid,
  output wire exit_ready,
  input  wire may_end // no store is still to be written
);
  reg is_running = 1'b0;
  reg is_offering = 1'b0;
  wire begins = start && !is_running && !is_offering;

  assign entry_valid = begins || is_offering;
  assign exit_ready = (begins || is_running) && may_end;
  assign done = exit_valid && exit_ready;
  assign idle = !is_running && !start;

  always @(posedge ap_clk)
    if (ap_rst) is_running <= 1'b0;
    else if (ap_ce) is_running <= (begins || is_running) && !done;

  always @(posedge ap_clk)
    if (ap_rst) is_offering <= 1'b0;
    else if (ap_ce) is_offering <= entry_valid && !entry_ready;
endmodule
