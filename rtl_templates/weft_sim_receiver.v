// Simulation only: the far end of a channel on which the design sends. It stalls at random, and
// holds the design to the handshake.
/* verilator tracing_off */
module weft_sim_receiver #(
  parameter NAME = "valid",  // of that signal
  parameter WIDTH = 32,
  parameter SALT = 0,
  parameter IS_FIFO = 0,     // valid is a strobe, which may be high only while ready is
  parameter STALLS = 1
) (
  input  wire             ap_clk,
  input  wire             has_room,
  input  wire             may_wait,  // for valid, before it raises ready
  input  wire             valid,
  input  wire [WIDTH-1:0] payload,
  output wire             ready
);
  /* verilator lint_off WIDTH */
  wire stalls, is_wary;
  reg is_waiting = 0;
  reg [WIDTH-1:0] offered;

  weft_sim_stall #(.SALT(SALT)) stall (.ap_clk(ap_clk), .stalls(stalls), .is_wary(is_wary));
  assign ready = has_room && !(STALLS && (stalls || (is_wary && may_wait && !is_waiting)));

  always @(posedge ap_clk) begin
    is_waiting <= !control.ap_rst && valid && !ready;
    offered <= payload;
    if (!control.ap_rst) begin
      if (^valid === 1'bx) control.blame(NAME, " is unknown (X or Z)");
      if (IS_FIFO && valid && !ready) control.blame(NAME, " is high while the FIFO is full");
      if (is_waiting && !valid) control.blame(NAME, " fell before its word was taken");
      if (is_waiting && payload !== offered) control.blame(NAME, " waits, but its word changed");
    end
  end
  /* verilator lint_on WIDTH */
endmodule
/* verilator tracing_on */
