// Cells that Yosys flattens into an xc7 netlist in place of its own models. A LUT is one shift,
// which simulates several times faster than a tree of multiplexers.

module LUT2 (output O, input I0, I1);
  parameter [3:0] INIT = 0;
  assign O = INIT >> {I1, I0};
endmodule

module LUT3 (output O, input I0, I1, I2);
  parameter [7:0] INIT = 0;
  assign O = INIT >> {I2, I1, I0};
endmodule

module LUT4 (output O, input I0, I1, I2, I3);
  parameter [15:0] INIT = 0;
  assign O = INIT >> {I3, I2, I1, I0};
endmodule

module LUT5 (output O, input I0, I1, I2, I3, I4);
  parameter [31:0] INIT = 0;
  assign O = INIT >> {I4, I3, I2, I1, I0};
endmodule

module LUT6 (output O, input I0, I1, I2, I3, I4, I5);
  parameter [63:0] INIT = 0;
  assign O = INIT >> {I5, I4, I3, I2, I1, I0};
endmodule
