// Simulation only: the RAM behind an array argument. What a real block RAM leaves
// undefined reads as noise, and what would damage its contents ends the run.
/* verilator tracing_off */
module weft_sim_ram #(
  parameter NAME = "ram",
  parameter WIDTH = 32,
  parameter ADDRESS_WIDTH = 1,
  parameter DEPTH = 2,
  parameter LATENCY = 1  // a port's output registers all advance while its ce is high
) (
  input  wire                     ap_clk,
  input  wire [ADDRESS_WIDTH-1:0] address0, address1,
  input  wire                     ce0, ce1, we0, we1,
  input  wire [WIDTH-1:0]         d0, d1,
  output wire [WIDTH-1:0]         q0, q1
);
  /* verilator lint_off BLKSEQ */
  /* verilator lint_off WIDTH */
  reg [WIDTH-1:0] words[0:DEPTH-1];
  reg [31:0] length = DEPTH;  // the words that the present call may use
  reg [LATENCY*WIDTH-1:0] outputs0, outputs1;

  assign q0 = outputs0[LATENCY*WIDTH-1-:WIDTH], q1 = outputs1[LATENCY*WIDTH-1-:WIDTH];
  wire writes0 = ce0 && we0, writes1 = ce1 && we1;

  function [WIDTH-1:0] noise(input integer bits);
    begin
      noise = 0;
      repeat ((bits + 31) / 32) noise = {noise, $random};
    end
  endfunction

  task check_write(input [ADDRESS_WIDTH-1:0] address);
    if (!control.in_call || (address < length) !== 1'b1) begin
      $display("FAIL: call %0d: write to %0s[%0d] %0s", control.call, NAME, address,
               control.in_call ? "is out of bounds" : "between calls");
      $stop(0);
    end
  endtask

  initial begin
    outputs0 = {LATENCY{noise(WIDTH)}};
    outputs1 = {LATENCY{noise(WIDTH)}};
  end

  always @(posedge ap_clk)
    if ({ce0, ce1} !== 2'b00 && !control.ap_rst && !control.is_over) begin
      if (^{ce0, ce1, writes0, writes1} === 1'bx) begin
        $display("FAIL: call %0d: an enable of %0s is unknown (X or Z)", control.call, NAME);
        $stop(0);
      end
      if (writes0 && writes1 && address0 == address1) begin
        $display("FAIL: call %0d: two writes at once to %0s[%0d]", control.call, NAME, address0);
        $stop(0);
      end
      if (ce0) begin
        if (!we0 && address0 < length && !(writes1 && address0 == address1))
          outputs0 <= {outputs0, words[address0]};
        else outputs0 <= {outputs0, noise(WIDTH)};
      end
      if (ce1) begin
        if (!we1 && address1 < length && !(writes0 && address0 == address1))
          outputs1 <= {outputs1, words[address1]};
        else outputs1 <= {outputs1, noise(WIDTH)};
      end
      if (writes0) begin
        check_write(address0);
        words[address0] = d0;
      end
      if (writes1) begin
        check_write(address1);
        words[address1] = d1;
      end
    end
  /* verilator lint_on WIDTH */
  /* verilator lint_on BLKSEQ */
endmodule
/* verilator tracing_on */
