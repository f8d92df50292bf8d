// A Yosys techmap. nextpnr-ice40 never finishes routing a carry cell that has one net on both of its
// inputs, so the carry becomes a wire and the LUT beside it takes the net once.
module SB_CARRY (output CO, input I0, I1, CI);
  parameter _TECHMAP_CONNMAP_I0_ = 0, _TECHMAP_CONNMAP_I1_ = 1, _TECHMAP_CONSTMSK_I0_ = 0;
  wire _TECHMAP_FAIL_ = _TECHMAP_CONNMAP_I0_ != _TECHMAP_CONNMAP_I1_ || _TECHMAP_CONSTMSK_I0_;
  assign CO = I0;
endmodule

module SB_LUT4 (output O, input I0, I1, I2, I3);
  parameter [15:0] LUT_INIT = 0;
  parameter _TECHMAP_CONNMAP_I1_ = 0, _TECHMAP_CONNMAP_I2_ = 1, _TECHMAP_CONSTMSK_I1_ = 0;
  wire _TECHMAP_FAIL_ = _TECHMAP_CONNMAP_I1_ != _TECHMAP_CONNMAP_I2_ || _TECHMAP_CONSTMSK_I1_;
  // With I2 low, the rows for I1 high are those that had both high.
  SB_LUT4 #(.LUT_INIT({{2{LUT_INIT[15:14], LUT_INIT[9:8]}}, {2{LUT_INIT[7:6], LUT_INIT[1:0]}}}))
    _TECHMAP_REPLACE_ (.O(O), .I0(I0), .I1(I1), .I2(1'b0), .I3(I3));
endmodule
