// Unsigned non-restoring division that takes new operands in every cycle.
// There is a step for each bit of the quotient, and one more that corrects the remainder. Registers
// come before every BITS_PER_CYCLE steps, so results follow their operands by
// DIVIDEND_WIDTH / BITS_PER_CYCLE + 1 cycles.
module weft_divider_pipeline #(
  parameter DIVIDEND_WIDTH = 32,
  parameter DIVISOR_WIDTH = 32,
  parameter BITS_PER_CYCLE = 1,
  parameter STALLS = 0 // whether it heeds `enable`; cycles in which that is low do not count
) (
  input  wire                      ap_clk,
  input  wire                      enable,
  input  wire [DIVIDEND_WIDTH-1:0] dividend,
  input  wire [DIVISOR_WIDTH-1:0]  divisor,
  output wire [DIVIDEND_WIDTH-1:0] quotient,
  output wire [DIVISOR_WIDTH-1:0]  remainder
);
  localparam SIGN = DIVISOR_WIDTH;
  localparam STATE_WIDTH = DIVIDEND_WIDTH + 2 * DIVISOR_WIDTH + 1;
  localparam URGENT = BITS_PER_CYCLE < DIVIDEND_WIDTH ? BITS_PER_CYCLE : DIVIDEND_WIDTH;

  wire advances = STALLS == 0 || enable;

  genvar index;
  generate
    for (index = 0; index <= DIVIDEND_WIDTH; index = index + 1) begin : step
      wire [DIVISOR_WIDTH-1:0] by;
      wire [SIGN:0] partial; // the remainder so far, less the divisor if that made it negative
      wire [DIVIDEND_WIDTH-1:0] digits; // the dividend leaves at the top, the quotient enters below
      wire [STATE_WIDTH-1:0] state;
      if (index == 0) begin : first
        assign state = {divisor, {(SIGN + 1){1'b0}}, dividend};
      end else begin : next
        // Subtracts the divisor, or adds it to a negative remainder. The extra low bit borrows.
        wire negative = step[index-1].partial[SIGN];
        wire [SIGN:0] difference;
        wire [DIVIDEND_WIDTH-1:0] shifted;
        wire unused_borrow, unused_digit;
        assign {difference, unused_borrow} =
          {step[index-1].partial[SIGN-1:0], step[index-1].digits[DIVIDEND_WIDTH-1], 1'b0} -
          {{1'b0, step[index-1].by} ^ {(SIGN + 1){negative}}, negative};
        assign {unused_digit, shifted} = {step[index-1].digits, !difference[SIGN]};
        assign state = {step[index-1].by, difference, shifted};
      end
      if (index % BITS_PER_CYCLE == 0) begin : registered
        reg [STATE_WIDTH-1:0] held;
        if (STALLS != 0) begin : stalling
          // Kept out of shift registers, whose enable Yosys 0.23 would drop.
          (* keep *) always @(posedge ap_clk) if (advances) held <= state;
        end else begin : running
          always @(posedge ap_clk) held <= state;
        end
        // The digits that this stage uses stay in flip-flops: a shift register would give them late.
        reg [URGENT-1:0] urgent;
        (* keep *) always @(posedge ap_clk) if (advances) urgent <= state[DIVIDEND_WIDTH-1 -: URGENT];
        wire [URGENT-1:0] unused_zeros;
        assign {by, partial} = held[STATE_WIDTH-1:DIVIDEND_WIDTH];
        assign {digits, unused_zeros} = {urgent, held[DIVIDEND_WIDTH-1:0] << URGENT};
      end else begin : direct
        assign {by, partial, digits} = state;
      end
    end
  endgenerate

  assign quotient = step[DIVIDEND_WIDTH].digits;
  assign remainder = step[DIVIDEND_WIDTH].partial[SIGN-1:0] +
                     (step[DIVIDEND_WIDTH].by & {DIVISOR_WIDTH{step[DIVIDEND_WIDTH].partial[SIGN]}});
endmodule
