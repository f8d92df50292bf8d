// Simulation only: offers the design the words that the vectors set for one argument. It reads the
// file for itself, so that it can run ahead of the calls as a real producer does.
/* verilator tracing_off */
module weft_sim_source #(
  parameter NAME = "in",
  parameter NAME_LENGTH = 16,
  parameter WIDTH = 32,
  parameter SALT = 0,
  parameter HAS_VALID = 1,
  parameter HAS_READY = 1,  // else `ready` is ap_ready
  parameter PULSES = 0,     // valid is always high for one cycle only, where there is no ready
  parameter IS_FIFO = 0,    // ready is a strobe, which may be high only while valid is
  parameter IS_PROBED = 0   // the C asks whether it is empty, so a call's words come just before it
) (
  input  wire             ap_clk,
  output wire             valid,
  output wire [WIDTH-1:0] data,
  input  wire             ready
);
  /* verilator lint_off WIDTH */
  wire stalls, is_wary;
  reg has_word = 0, is_offered = 0, has_pulsed = 0;
  reg [WIDTH-1:0] word = 0;
  reg [31:0] word_call = 0;

  weft_sim_vectors #(.WIDTH(WIDTH), .NAME_LENGTH(NAME_LENGTH)) vectors ();
  weft_sim_stall #(.SALT(SALT)) stall (.ap_clk(ap_clk), .stalls(stalls), .is_wary(is_wary));

  wire is_due = word_call <= control.call;
  wire offers = !HAS_VALID ? 1
              : IS_PROBED ? is_due
              : !stalls && (HAS_READY ? is_due || !is_wary : is_due && control.ap_start);
  assign valid = !control.ap_rst && has_word && !has_pulsed && (is_offered || offers);
  assign data = valid ? word : ~word;

  task check;
    begin
      if (^ready === 1'bx) control.blame(NAME, " has an unknown handshake (X or Z)");
      if (ready && !valid && !has_pulsed && (IS_FIFO || !HAS_READY))
        control.blame(NAME, " is read while it has no word");
      if (IS_FIFO && ready && !(is_due && control.in_call))
        control.blame(NAME, " is read more often than in the C");
    end
  endtask

  always @(posedge ap_clk) begin
    if (control.ap_rst) vectors.rewind;
    else if (!control.is_over) check;
    if (!control.ap_rst && !IS_PROBED && has_word && word_call <= control.finished) begin
      $display("FAIL: call %0d: %0s[%0d] is left unread", word_call, NAME, vectors.index);
      $stop(0);
    end
    is_offered <= valid && !ready;
    has_pulsed <= !HAS_READY && !ready && !control.ap_rst &&
                  (has_pulsed || (valid && (PULSES || is_wary)));
    if (control.ap_rst || ((valid || has_pulsed) && ready)) begin
      vectors.seek("set", NAME);
      has_word <= !vectors.is_end;
      word <= vectors.value;
      word_call <= vectors.calls + 1;
    end
  end
  /* verilator lint_on WIDTH */
endmodule
/* verilator tracing_on */
