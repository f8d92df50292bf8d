// Checks both divider templates against `/` and `%`, in exactly the cycle that they promise.
module divider_bench #(parameter N = 8, parameter W = 8, parameter BITS = 1);
  localparam LATENCY = N / BITS + 1, CYCLES = 150 * LATENCY;
  reg ap_clk = 0, start = 0;
  reg [N-1:0] dividend, dividends [0:CYCLES];
  reg [W-1:0] divisor, divisors [0:CYCLES];
  wire [N+W-1:0] iterative, pipelined;
  integer cycle, started = -1000, seed = 1, checked = 0;

  weft_divider #(N, W, BITS) one (ap_clk, 1'b1, start, start ? dividend : {N{1'bx}},
    start ? divisor : {W{1'bx}}, iterative[N-1:0], iterative[N+W-1:N]);
  weft_divider_pipeline #(N, W, BITS) many (ap_clk, 1'b1, dividend, divisor,
    pipelined[N-1:0], pipelined[N+W-1:N]);

  // Of every length, and often all ones.
  function [127:0] number(input integer width);
    begin
      number = {$random(seed), $random(seed), $random(seed), $random(seed)};
      if ($random(seed) % 8 == 0) number = ~128'd0;
      number = number >> 128 - width;
      if ($random(seed) % 2) number = number >> {$random(seed)} % width;
    end
  endfunction

  task check(input [N+W-1:0] result);
    reg [N-1:0] a;
    reg [W-1:0] b;
    begin
      a = dividends[cycle-LATENCY];
      b = divisors[cycle-LATENCY];
      if (^result === 1'bx || b != 0 && (result[N-1:0] != a / b || result[N+W-1:N] != a % b))
        $fatal(1, "%0d / %0d gave %h in cycle %0d", a, b, result, cycle);
    end
  endtask

  initial begin
    for (cycle = 0; cycle < CYCLES; cycle = cycle + 1) begin
      dividend = number(N);
      divisor = number(W);
      dividends[cycle] = dividend;
      divisors[cycle] = divisor;
      // Mostly back to back, but also early and late.
      start = cycle - started >= LATENCY ? $random(seed) % 4 != 0 : $random(seed) % (4 * LATENCY) == 0;
      #1 if (cycle >= LATENCY) check(pipelined);
      if (cycle == started + LATENCY) begin
        check(iterative);
        checked = checked + 1;
      end
      if (start) started = cycle;
      ap_clk = 1;
      #1 ap_clk = 0;
    end
    if (checked > 50) $display("passed");
  end
endmodule
