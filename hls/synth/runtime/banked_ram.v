// Two write ports from blocks that have one. Each port writes a bank of its own, and a flip-flop for
// each word says which bank has its newest value.
module weft_banked_ram #(
  parameter WIDTH = 8, LENGTH = 2, ADDRESS_WIDTH = 1
) (
  input  wire clock,
  input  wire [ADDRESS_WIDTH-1:0] address0, address1,
  input  wire ce0, ce1, we0, we1,
  input  wire [WIDTH-1:0] d0, d1,
  output wire [WIDTH-1:0] q0, q1
);
  wire [WIDTH-1:0] bank0_q0, bank0_q1, bank1_q0, bank1_q1;
  wire newest0, newest1;

  weft_argument_ram #(WIDTH, LENGTH, ADDRESS_WIDTH) bank0 (
    .clock(clock), .address0(address0), .ce0(ce0), .we0(we0), .d0(d0), .q0(bank0_q0),
    .address1(address1), .ce1(ce1), .we1(1'b0), .d1(d1), .q1(bank0_q1)
  );
  weft_argument_ram #(WIDTH, LENGTH, ADDRESS_WIDTH) bank1 (
    .clock(clock), .address0(address0), .ce0(ce0), .we0(1'b0), .d0(d0), .q0(bank1_q0),
    .address1(address1), .ce1(ce1), .we1(we1), .d1(d1), .q1(bank1_q1)
  );
  weft_argument_ram #(1, LENGTH, ADDRESS_WIDTH) newest (
    .clock(clock), .address0(address0), .ce0(ce0), .we0(we0), .d0(1'b0), .q0(newest0),
    .address1(address1), .ce1(ce1), .we1(we1), .d1(1'b1), .q1(newest1)
  );

  assign q0 = newest0 ? bank1_q0 : bank0_q0;
  assign q1 = newest1 ? bank1_q1 : bank0_q1;
endmodule
