// Simulation only: takes the requests of one address channel of an AXI4 master, and checks them.
/* verilator tracing_off */
module weft_sim_axi_request #(
  parameter NAME = "ARVALID",
  parameter BYTES = 4,  // of the bus
  parameter SALT = 0
) (
  input  wire        ap_clk,
  input  wire        has_room,
  input  wire        valid,
  output wire        ready,
  input  wire [63:0] address,
  input  wire [7:0]  length,  // in beats, less one
  input  wire [2:0]  size,
  input  wire [1:0]  burst
);
  /* verilator lint_off WIDTH */
  localparam INCREMENTING = 1, PAGE = 4096;

  weft_sim_receiver #(.NAME(NAME), .WIDTH(77), .SALT(SALT)) receiver (
    .ap_clk(ap_clk), .has_room(has_room), .may_wait(1'b1), .valid(valid), .ready(ready),
    .payload({address, length, size, burst}));

  always @(posedge ap_clk)
    if (!control.ap_rst && valid) begin
      if (^{address, length, size, burst} === 1'bx)
        control.blame(NAME, " comes with an unknown request (X or Z)");
      if (burst != INCREMENTING || 1 << size != BYTES)
        control.blame(NAME, " asks for other than an INCR burst of whole beats");
      if (address % PAGE / BYTES + length >= PAGE / BYTES)
        control.blame(NAME, " asks for a burst across a 4 KB boundary");
    end
  /* verilator lint_on WIDTH */
endmodule
/* verilator tracing_on */
