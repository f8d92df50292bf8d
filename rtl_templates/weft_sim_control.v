// Simulation only: resets a design, starts its calls, checks the handshake and counts cycles.
// Outputs of the design are sampled at the rising edge, and its inputs change at the falling one.
module weft_sim_control (
  input  wire        ap_clk,
  output reg         ap_rst,
  output reg         ap_start,
  input  wire        ap_done,
  input  wire        ap_idle,
  input  wire        ap_ready,
  input  wire        ap_error,
  output reg         in_call,
  output reg  [31:0] call      // the latest one, counted from 1
);
  /* verilator lint_off BLKSEQ */
  localparam RESET_CYCLES = 4, REST_CYCLES = 3;

  /* verilator lint_off UNUSEDSIGNAL */
  reg is_free = 0;          // the next call may start
  reg took_inputs = 0;      // ap_ready has just come, so scalar inputs may change
  /* verilator lint_on UNUSEDSIGNAL */
  reg saw_ready = 0, saw_done = 0, is_ending = 0;
  reg [31:0] pause = RESET_CYCLES + REST_CYCLES;
  reg [63:0] limit = 0, cycles = 0, total = 0, fewest = 0, most = 0;

  initial begin
    ap_rst = 1;
    ap_start = 0;
    in_call = 0;
    call = 0;
  end

  task fail(input [8*48-1:0] reason);
    begin
      $display("FAIL: call %0d: %0s", call, reason);
      $stop;
    end
  endtask

  always @(posedge ap_clk)
    if (!ap_rst) begin
      saw_ready = ap_ready;
      saw_done = ap_done;
      if (^ap_done === 1'bx) fail("ap_done is unknown (X or Z)");
      if (^ap_ready === 1'bx) fail("ap_ready is unknown (X or Z)");
      if (^ap_idle === 1'bx) fail("ap_idle is unknown (X or Z)");
      if (ap_error !== 1'b0) fail("ap_error is high");
      if (in_call) begin
        cycles = cycles + 1;
        if (ap_idle) fail("ap_idle is high in a call");
        if (ap_done && ap_start && !ap_ready) fail("ap_done came before ap_ready");
        if (cycles == limit && !ap_done) begin
          $display("FAIL: call %0d: no ap_done in %0d cycles", call, limit);
          $stop;
        end
      end else begin
        if (ap_done) fail("ap_done is high between calls");
        if (!ap_idle) fail("ap_idle is low between calls");
      end
      if (ap_ready && !ap_start) fail("ap_ready is high without ap_start");
    end

  task count_call;
    begin
      total = total + cycles;
      if (call == 1 || cycles < fewest) fewest = cycles;
      if (cycles > most) most = cycles;
    end
  endtask

  // To be run first at every falling edge.
  task advance;
    begin
      took_inputs = saw_ready;
      if (saw_ready) ap_start = 0;
      if (saw_done) begin
        count_call;
        in_call = 0;
        // The design must rest after odd calls, and start again at once after even ones.
        pause = call[0] ? REST_CYCLES : 0;
      end else if (pause != 0) begin
        pause = pause - 1;
        if (pause == REST_CYCLES) ap_rst = 0;
      end
      is_free = !in_call && pause == 0;
      if (is_free && is_ending) begin
        $display("PASS: %0d %0s", call, call == 1 ? "call agrees" : "calls agree");
        $display("cycles: total %0d, min %0d, max %0d, calls %0d", total, fewest, most, call);
        $finish;
      end
    end
  endtask

  task start_call(input [63:0] maximum_cycles);
    begin
      limit = maximum_cycles;
      cycles = 0;
      call = call + 1;
      ap_start = 1;
      in_call = 1;
      is_free = 0;
    end
  endtask

  // Passes, if the design stays at rest for a little longer.
  task end_run;
    begin
      is_ending = 1;
      pause = REST_CYCLES;
      is_free = 0;
    end
  endtask
  /* verilator lint_on BLKSEQ */
endmodule
