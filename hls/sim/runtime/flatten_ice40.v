// Cells that Yosys flattens into an iCE40 netlist in place of its own models. A LUT is one shift,
// which simulates several times faster than a tree of multiplexers.

module SB_LUT4 (output O, input I0, I1, I2, I3);
  parameter [15:0] LUT_INIT = 0;
  assign O = LUT_INIT >> {I3, I2, I1, I0};
endmodule
