// A correct design for offset.c, which breaks one rule of the ports when run with +fault=NAME.
module offset (
  input  wire        ap_clk, ap_rst, ap_start,
  output wire        ap_done, ap_idle, ap_ready,
  input  wire [15:0] amount,
  output wire [1:0]  from_address0, from_address1, to_address0, to_address1,
  output wire        from_ce0, from_ce1, to_ce0, to_ce1, to_we0, to_we1,
  input  wire [15:0] from_q0, from_q1, to_q0, to_q1,
  output wire [15:0] to_d0, to_d1,
  input  wire [7:0]  calls_i,
  output wire [7:0]  calls_o,
  output wire        calls_o_ap_vld,
  output wire [15:0] ap_return
);
  reg [8*32-1:0] fault;
  initial if (!$value$plusargs("fault=%s", fault)) fault = "none";

  reg [2:0] step;  // 0 waits and reads the first element, 1 to 3 write, 4 ends
  reg [15:0] held_amount, never_reset;
  reg [7:0] held_calls;
  reg was_done;

  wire waits = step == 0, writes = step >= 1 && step <= 3;
  wire starts = waits && ap_start && !(fault == "needs_rest" && was_done);
  wire rests = waits && was_done && !ap_start;

  always @(posedge ap_clk) begin
    was_done <= !ap_rst && ap_done;
    never_reset <= never_reset;
    if (ap_rst || ap_done) step <= 0;
    else if (starts || writes) step <= step + 1;
    if (starts) {held_amount, held_calls} <= {amount, calls_i};
  end

  assign ap_ready = fault == "never_ready" ? 0 : fault == "ready_twice" ? ap_done || starts
                  : fault == "needs_rest" ? waits && ap_start : starts;
  assign ap_done = fault == "endless" ? 0 : fault == "unknown_done" ? 1'bx
                 : step == 4 || (fault == "done_twice" && rests);
  assign ap_idle = fault == "idle_in_call" ? waits : fault == "never_idle" ? 0
                 : waits && !ap_start;

  assign from_ce0 = fault == "unknown_enable" ? 1'bx : 1;
  assign from_address0 = step[1:0];
  assign from_ce1 = 1;
  assign from_address1 = 3;

  assign to_ce0 = writes || (fault == "late_write" && rests) || (fault == "wild_write" && ap_done);
  assign to_we0 = 1;
  assign to_address0 = rests ? 0 : step[1:0] - 1;
  assign to_d0 = from_q0 + held_amount + (fault == "wrong_element" && step == 3);
  assign to_ce1 = writes;
  assign to_we1 = fault == "double_write";
  assign to_address1 = to_address0;
  assign to_d1 = to_d0;

  assign calls_o = held_calls + 1;
  assign calls_o_ap_vld = fault == "no_valid" ? 0 : ap_done || (fault == "late_valid" && rests);

  // Each of these terms would be zero with a more forgiving testbench.
  reg [15:0] last_word;
  always @(posedge ap_clk) if (step == 3) last_word <= to_d0;
  assign ap_return = fault == "late_scalar" ? amount
                   : fault == "read_after_write" ? held_amount + to_q0 - last_word
                   : fault == "read_out_of_bounds" ? held_amount + from_q1
                   : fault == "read_during_write" ? held_amount + to_q1 - last_word
                   : fault == "power_up" ? held_amount + never_reset
                   : held_amount;
endmodule
