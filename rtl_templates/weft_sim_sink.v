// Simulation only: pairs the words that leave the design with those that the vectors expect of one
// argument, in order. It reads the file for itself, since calls may overlap.
/* verilator tracing_off */
module weft_sim_sink #(
  parameter NAME = "out",
  parameter NAME_LENGTH = 16,
  parameter WIDTH = 32,
  parameter HAS_END = 0,    // `is_end` must be high with the last word of each call
  parameter IS_SAMPLED = 0  // `moves` is ap_done, and not every call has a word
) (
  input wire             ap_clk,
  input wire             moves,
  input wire [WIDTH-1:0] data,
  input wire             is_end
);
  /* verilator lint_off BLKSEQ */
  /* verilator lint_off WIDTH */
  reg has_word = 0;  // which the testbench is to compare with `vectors.value`
  reg [WIDTH-1:0] word;

  weft_sim_vectors #(.WIDTH(WIDTH), .NAME_LENGTH(NAME_LENGTH)) vectors ();

  task fail(input [8*24-1:0] reason);
    begin
      $display("FAIL: call %0d: %0s[%0d] %0s", vectors.calls, NAME, vectors.index, reason);
      $stop(0);
    end
  endtask

  always @(posedge ap_clk) begin
    has_word = !control.ap_rst && moves !== 1'b0 && !(vectors.is_end && control.is_over) &&
               (!IS_SAMPLED || (!vectors.is_end && vectors.calls == control.finished + 1));
    word = data;
    if (!control.ap_rst && !vectors.is_end && vectors.calls <= control.finished)
      fail("is missing at ap_done");
    if (has_word) begin
      if (moves !== 1'b1) control.blame(NAME, " has an unknown handshake (X or Z)");
      if (vectors.is_end || vectors.calls > control.call)
        control.blame(NAME, " is written more often than in the C");
      if (HAS_END && is_end !== (vectors.index + 1 == vectors.count)) fail("has the wrong TLAST");
    end
  end

  // To be run at every falling edge.
  task advance;
    begin
      if (control.ap_rst) vectors.rewind;
      if (control.ap_rst || has_word) vectors.seek("expect", NAME);
    end
  endtask
  /* verilator lint_on WIDTH */
  /* verilator lint_on BLKSEQ */
endmodule
/* verilator tracing_on */
