// Simulation only: resets a design, starts its calls, checks the handshake and counts cycles.
// Outputs of the design are sampled at the rising edge, and calls start at the falling one.
// The other models find this one by its instance name, `control`.
module weft_sim_control #(
  parameter OVERLAPS = 0,  // the next call starts after ap_ready
  parameter IS_CHAIN = 0,  // ap_done waits for ap_continue
  parameter IS_FREE = 0,   // the design starts each call itself, and ap_start only follows that
  parameter SETTLING = 0   // cycles that other models get before and after a call
) (
  input  wire ap_clk,
  output reg  ap_rst,
  output reg  ap_start,
  output wire ap_continue,
  input  wire ap_done,
  input  wire ap_idle,
  input  wire ap_ready,
  input  wire ap_error,
  input  wire is_working,  // this cycle of a call counts
  input  wire is_quiet     // no register is being written or read
);
  /* verilator lint_off BLKSEQ */
  /* verilator lint_off WIDTH */
  localparam RESET_CYCLES = 4, REST_CYCLES = IS_FREE ? 0 : 3, LONG_REST = 40;
  localparam MOST_CALLS = OVERLAPS ? 4096 : 1;  // under way at once
  localparam CALLS_PER_MOOD = OVERLAPS ? 8 : 1, LATEST_RESET = 1000;

  /* verilator lint_off UNUSEDSIGNAL */
  reg [31:0] call = 0, finished = 0;  // how many calls have begun, and ended
  reg [31:0] stall_percent = 0;       // of the present call
  reg in_call = 0;
  reg is_free = 0;                    // the next call may begin
  reg took_inputs = 0;                // ap_ready has just come, so scalar inputs may change
  reg starts_over = 0;                // a reset has just begun
  reg is_ending = 0;
  wire is_over = IS_FREE && is_ending;  // what the design begins now is no recorded call
  /* verilator lint_on UNUSEDSIGNAL */
  reg saw_ready = 0, saw_done = 0, done_waits = 0, is_due = 0;
  reg [31:0] pause = RESET_CYCLES + REST_CYCLES, stalls, until_reset = 0;
  reg [63:0] limit = 0, waited = 0, now = 0, total = 0, fewest = 0, most = 0;
  reg [63:0] began[0:MOST_CALLS-1];
  reg [63:0] first_done = 0, last_done = 0;

  weft_sim_dice dice ();
  generate
    if (IS_CHAIN) begin : chain
      wire waits;
      weft_sim_stall #(.SALT(1)) stall (.ap_clk(ap_clk), .stalls(waits), .is_wary());
      assign ap_continue = !waits;
    end else assign ap_continue = 1;
  endgenerate

  initial begin
    ap_rst = 1;
    ap_start = 0;
    if (!$value$plusargs("stalls=%d", stalls)) stalls = 0;
    if ($test$plusargs("reset")) until_reset = LATEST_RESET;
  end

  task blame(input [8*64-1:0] subject, input [8*56-1:0] reason);
    begin
      $display("FAIL: call %0d: %0s%0s", in_call ? finished + 1 : call, subject, reason);
      $stop(0);
    end
  endtask

  always @(posedge ap_clk)
    if (!ap_rst) begin
      saw_ready = ap_ready && ap_start;
      saw_done = ap_done && ap_continue && in_call;
      if (^ap_done === 1'bx) blame("ap_done", " is unknown (X or Z)");
      if (^ap_ready === 1'bx) blame("ap_ready", " is unknown (X or Z)");
      if (^ap_idle === 1'bx) blame("ap_idle", " is unknown (X or Z)");
      if (ap_error !== 1'b0 && !is_over) blame("ap_error", " is high");
      if (done_waits && !ap_done) blame("ap_done", " fell before ap_continue");
      done_waits = ap_done && !ap_continue;
      if (in_call) begin
        now = now + is_working;
        waited = waited + 1;
        if (ap_idle && !IS_FREE && !(IS_CHAIN && ap_done))
          blame("ap_idle", " is high in a call");
        if (ap_done && ap_start && !ap_ready && finished + 1 == call)
          blame("ap_done", " came before ap_ready");
        if (waited == limit && !saw_done) begin
          $display("FAIL: call %0d: no ap_done in %0d cycles", finished + 1, limit);
          $stop(0);
        end
      end else if (!is_over) begin
        if (ap_done) blame("ap_done", " is high between calls");
        if (!ap_idle) blame("ap_idle", " is low between calls");
      end
      if (ap_ready && !ap_start && !is_over) blame("ap_ready", " is high without ap_start");
    end

  task count_call;
    reg [63:0] cycles;
    begin
      cycles = now - began[finished % MOST_CALLS];
      total = total + cycles;
      if (finished == 0 || cycles < fewest) fewest = cycles;
      if (cycles > most) most = cycles;
      if (finished == 0) first_done = $time;
      last_done = $time;
      finished = finished + 1;
      in_call = finished != call;
      waited = 0;
    end
  endtask

  // Resets the design within its first call, and begins the run again. If that call ends too soon,
  // the next try knows its length.
  task rehearse;
    if (saw_done || now >= until_reset) begin
      dice.roll(now > 1 ? now - 1 : 1);
      until_reset = saw_done && until_reset == LATEST_RESET ? 1 + dice.value : 0;
      {ap_start, in_call, is_due, is_ending, saw_ready, saw_done, done_waits} = 0;
      {call, finished, now, waited} = 0;
      {ap_rst, starts_over} = 2'b11;
      pause = RESET_CYCLES + REST_CYCLES + 1;
    end
  endtask

  task rest_after_ready;
    begin
      dice.roll(100);
      if (dice.value < stall_percent && !IS_FREE) begin
        dice.roll(dice.value % 8 == 0 ? LONG_REST : REST_CYCLES);
        pause = 2 + dice.value;
      end
    end
  endtask

  task raise_start;
    begin
      began[(call - 1) % MOST_CALLS] = now;
      {ap_start, in_call, is_due} = 3'b110;
    end
  endtask

  task pass;
    begin
      $display("PASS: %0d %0s", call, call == 1 ? "call agrees" : "calls agree");
      $display("cycles: total %0d, min %0d, max %0d, calls %0d", total, fewest, most, call);
      if (OVERLAPS && call > 1)  // a cycle is ten units of time
        $display("interval: %.2f cycles from call to call",
                 (last_done - first_done) / (10.0 * (call - 1)));
      $finish(0);
    end
  endtask

  // To be run at every falling edge.
  task advance;
    begin
      starts_over = 0;
      if (until_reset != 0 && in_call) rehearse;
      took_inputs = saw_ready;
      if (saw_ready) ap_start = 0;
      if (saw_ready && OVERLAPS) rest_after_ready;
      if (saw_done) count_call;
      // The design must rest after odd calls, and start again at once after even ones.
      if (saw_done && !OVERLAPS) pause = (call[0] ? REST_CYCLES : 0) + SETTLING;
      else if (pause != 0) begin
        pause = pause - 1;
        if (pause == REST_CYCLES) ap_rst = 0;
      end
      is_free = pause == 0 && call - finished - is_due < MOST_CALLS && !ap_start && !is_ending &&
                (is_quiet || SETTLING == 0);
      if (is_free && is_due) begin
        raise_start;
        is_free = 0;
      end
      if (is_ending && (in_call || saw_done)) pause = REST_CYCLES + 1;
      if (is_ending && pause == 0) pass;
    end
  endtask

  task start_call(input [63:0] maximum_cycles);
    begin
      limit = maximum_cycles;
      if (call % CALLS_PER_MOOD == 0 && stalls != 0) begin
        dice.roll(4);
        stall_percent = dice.value == 0 && (call != 0 || !OVERLAPS) ? 0 : stalls;
      end
      call = call + 1;
      is_free = 0;
      is_due = 1;
      pause = SETTLING;
      if (SETTLING == 0) raise_start;
    end
  endtask

  // Passes, if the design stays at rest for a little while after its last call.
  task end_run;
    begin
      is_ending = 1;
      pause = REST_CYCLES;
      is_free = 0;
    end
  endtask
  /* verilator lint_on WIDTH */
  /* verilator lint_on BLKSEQ */
endmodule
