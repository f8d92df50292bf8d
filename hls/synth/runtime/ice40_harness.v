// The iCE40 cells of harness.v.

module weft_harness_register (input clock, input d, output q);
  SB_DFF flip_flop (.C(clock), .D(d), .Q(q));
endmodule

module weft_harness_block (
  input clock, input enable, input write, input [7:0] address, input [15:0] d, output [15:0] q
);
  SB_RAM40_4K #(.READ_MODE(0), .WRITE_MODE(0)) block (
    .RCLK(clock), .RCLKE(enable), .RE(1'b1), .RADDR({3'b0, address}), .RDATA(q),
    .WCLK(clock), .WCLKE(write), .WE(1'b1), .WADDR({3'b0, address}), .WDATA(d), .MASK(16'b0)
  );
endmodule
