// Loads the wrapper of `reverse` through its host ports, makes two calls, and prints the array.
module wrapper_bench;
  localparam LENGTH = 100;

  reg clock = 0, start = 0, enable = 0, write = 0;
  reg [6:0] address = 0;
  wire done, ready;
  wire [15:0] word;
  integer i;

  reverse_wrapper wrapper (
    .ap_clk(clock), .ap_rst(1'b0), .ap_start(start), .ap_done(done), .ap_ready(ready), .ap_idle(),
    .a_host_address(address), .a_host_ce(enable), .a_host_we(write), .a_host_d({9'd0, address}),
    .a_host_q(word),
    .b_host_address(address), .b_host_ce(enable), .b_host_we(write), .b_host_d({address, 9'd0}),
    .b_host_q()
  );
  always #1 clock = !clock;

  task visit_words;
    for (i = 0; i < LENGTH; i = i + 1) begin
      {enable, address} = {1'b1, i[6:0]};
      @(negedge clock) enable = 0;
      if (!write) $display("%0d", word);
    end
  endtask

  reg finished = 0;
  always @(posedge clock) begin
    if (ready) start <= 0;
    finished <= done;
  end

  initial begin
    @(negedge clock) write = 1;
    visit_words;
    write = 0;
    repeat (2) begin
      start = 1;
      @(posedge finished) @(negedge clock);
      @(negedge clock) visit_words;
    end
    $finish;
  end

  initial #100000 $fatal(1, "no ap_done");
endmodule
