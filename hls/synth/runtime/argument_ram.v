// The RAM of an array argument. Synthesis drops what a port does not use, and on a device whose
// blocks have one read port it keeps a copy for each port that reads.
module weft_argument_ram #(
  parameter WIDTH = 8, LENGTH = 2, ADDRESS_WIDTH = 1
) (
  input  wire clock,
  input  wire [ADDRESS_WIDTH-1:0] address0, address1,
  input  wire ce0, ce1, we0, we1,
  input  wire [WIDTH-1:0] d0, d1,
  output reg  [WIDTH-1:0] q0, q1
);
`ifdef SYNTHESIS
  localparam WORDS = LENGTH;
`else
  // Padded and cleared, so that no read gives X.
  localparam WORDS = LENGTH > 1 ? 1 << ADDRESS_WIDTH : 2;
`endif
  (* no_rw_check *) reg [WIDTH-1:0] words [0:WORDS-1];
`ifndef SYNTHESIS
  integer word;
  initial begin
    q0 = 0;
    q1 = 0;
    for (word = 0; word < WORDS; word = word + 1) words[word] = 0;
  end
`endif

  always @(posedge clock)
    if (ce0) begin
      if (we0) words[address0] <= d0;
      else q0 <= words[address0];
    end

  always @(posedge clock)
    if (ce1) begin
      if (we1) words[address1] <= d1;
      else q1 <= words[address1];
    end
endmodule
