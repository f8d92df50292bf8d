// Delays, in picoseconds, that Yosys 0.23's 7-series cells lack.

// A pin of the RAM behind an array argument, timed as Yosys times a RAMB18E1.
module weft_ram_output (input clock, output pin);
  specify
    (posedge clock => (pin : 1'bx)) = 2454;
  endspecify
endmodule

module weft_ram_input (input clock, input pin);
  specify
    $setup(pin, posedge clock, 566);
  endspecify
endmodule

// Single-port LUT RAMs, timed as the dual-port ones, with a multiplexer for each address bit past six.
module RAM32X1S (output O, input D, WCLK, WE, input A0, A1, A2, A3, A4);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  specify
    (A0 *> O) = 642;
    (A1 *> O) = 642;
    (A2 *> O) = 642;
    (A3 *> O) = 642;
    (A4 *> O) = 642;
    (posedge WCLK => (O : D)) = 1153;
    $setup(D, posedge WCLK, 453);
    $setup(WE, posedge WCLK, 654);
  endspecify
endmodule

module RAM64X1S (output O, input D, WCLK, WE, input A0, A1, A2, A3, A4, A5);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  specify
    (A0 *> O) = 642;
    (A1 *> O) = 642;
    (A2 *> O) = 642;
    (A3 *> O) = 642;
    (A4 *> O) = 642;
    (A5 *> O) = 642;
    (posedge WCLK => (O : D)) = 1153;
    $setup(D, posedge WCLK, 453);
    $setup(WE, posedge WCLK, 654);
  endspecify
endmodule

module RAM128X1S (output O, input D, WCLK, WE, input A0, A1, A2, A3, A4, A5, A6);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  specify
    (A0 *> O) = 865;
    (A1 *> O) = 865;
    (A2 *> O) = 865;
    (A3 *> O) = 865;
    (A4 *> O) = 865;
    (A5 *> O) = 865;
    (A6 *> O) = 865;
    (posedge WCLK => (O : D)) = 1153;
    $setup(D, posedge WCLK, 453);
    $setup(WE, posedge WCLK, 654);
  endspecify
endmodule

module RAM256X1S (output O, input D, WCLK, WE, input [7:0] A);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  specify
    (A *> O) = 1088;
    (posedge WCLK => (O : D)) = 1153;
    $setup(D, posedge WCLK, 453);
    $setup(WE, posedge WCLK, 654);
  endspecify
endmodule
