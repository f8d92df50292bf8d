// The ECP5 cells of harness.v.

module weft_harness_register (input clock, input d, output q);
  TRELLIS_FF #(.GSR("DISABLED"), .CEMUX("1"), .CLKMUX("CLK"), .LSRMUX("LSR"), .REGSET("RESET"))
      flip_flop (.CLK(clock), .LSR(1'b0), .DI(d), .Q(q));
endmodule

module weft_harness_block (
  input clock, input enable, input write, input [7:0] address, input [15:0] d, output [15:0] q
);
  DP16KD #(.DATA_WIDTH_A(18), .DATA_WIDTH_B(18), .REGMODE_A("NOREG"), .REGMODE_B("NOREG")) block (
    .CLKA(clock), .CEA(enable), .WEA(write), .OCEA(1'b1), .RSTA(1'b0),
    .CLKB(clock), .CEB(1'b0), .WEB(1'b0), .OCEB(1'b1), .RSTB(1'b0),
    .ADA4(address[0]), .ADA5(address[1]), .ADA6(address[2]), .ADA7(address[3]),
    .ADA8(address[4]), .ADA9(address[5]), .ADA10(address[6]), .ADA11(address[7]),
    .DIA0(d[0]), .DIA1(d[1]), .DIA2(d[2]), .DIA3(d[3]),
    .DIA4(d[4]), .DIA5(d[5]), .DIA6(d[6]), .DIA7(d[7]),
    .DIA8(d[8]), .DIA9(d[9]), .DIA10(d[10]), .DIA11(d[11]),
    .DIA12(d[12]), .DIA13(d[13]), .DIA14(d[14]), .DIA15(d[15]),
    .DOA0(q[0]), .DOA1(q[1]), .DOA2(q[2]), .DOA3(q[3]),
    .DOA4(q[4]), .DOA5(q[5]), .DOA6(q[6]), .DOA7(q[7]),
    .DOA8(q[8]), .DOA9(q[9]), .DOA10(q[10]), .DOA11(q[11]),
    .DOA12(q[12]), .DOA13(q[13]), .DOA14(q[14]), .DOA15(q[15])
  );
endmodule
