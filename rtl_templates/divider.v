// Unsigned non-restoring division, BITS_PER_CYCLE steps a cycle on one set of adders.
// There is a step for each bit of the quotient, and one more that corrects the remainder.
// The results hold in one cycle only, CYCLES after `start`. `start` may come at any time.
module weft_divider #(
  parameter DIVIDEND_WIDTH = 32,
  parameter DIVISOR_WIDTH = 32,
  parameter BITS_PER_CYCLE = 1,
  parameter STALLS = 0 // whether it heeds `enable`; cycles in which that is low do not count
) (
  input  wire                      ap_clk,
  input  wire                      enable,
  input  wire                      start,
  input  wire [DIVIDEND_WIDTH-1:0] dividend,
  input  wire [DIVISOR_WIDTH-1:0]  divisor,
  output wire [DIVIDEND_WIDTH-1:0] quotient,
  output wire [DIVISOR_WIDTH-1:0]  remainder
);
  localparam CYCLES = DIVIDEND_WIDTH / BITS_PER_CYCLE + 1;
  localparam LAST_STEPS = DIVIDEND_WIDTH % BITS_PER_CYCLE; // before the correction
  localparam STEPS = CYCLES > 1 ? BITS_PER_CYCLE : LAST_STEPS;
  localparam SIGN = DIVISOR_WIDTH;

  reg [DIVISOR_WIDTH-1:0] held_divisor;
  reg [SIGN:0] held_partial; // the remainder so far, less the divisor if that made it negative
  reg [DIVIDEND_WIDTH-1:0] held_digits; // the dividend leaves at the top, the quotient enters below

  genvar index;
  generate
    for (index = 0; index <= STEPS; index = index + 1) begin : step
      wire [SIGN:0] partial;
      wire [DIVIDEND_WIDTH-1:0] digits;
      if (index == 0) begin : held
        assign partial = held_partial;
        assign digits = held_digits;
      end else begin : next
        // Subtracts the divisor, or adds it to a negative remainder. The extra low bit borrows.
        wire negative = step[index-1].partial[SIGN];
        wire unused_borrow, unused_digit;
        assign {partial, unused_borrow} =
          {step[index-1].partial[SIGN-1:0], step[index-1].digits[DIVIDEND_WIDTH-1], 1'b0} -
          {{1'b0, held_divisor} ^ {(SIGN + 1){negative}}, negative};
        assign {unused_digit, digits} = {step[index-1].digits, !partial[SIGN]};
      end
    end
  endgenerate

  wire advances = STALLS == 0 || enable;
  always @(posedge ap_clk) begin
    if (advances && start) begin
      held_divisor <= divisor;
      held_partial <= {(SIGN + 1){1'b0}};
      held_digits <= dividend;
    end else if (advances && CYCLES > 1) begin
      held_partial <= step[STEPS].partial;
      held_digits <= step[STEPS].digits;
    end
  end

  assign quotient = step[LAST_STEPS].digits;
  assign remainder = step[LAST_STEPS].partial[SIGN-1:0] +
                     (held_divisor & {DIVISOR_WIDTH{step[LAST_STEPS].partial[SIGN]}});
endmodule
