// A serial port: eight data bits, no parity and one stop bit.

module serial_receiver #(parameter [6:0] CYCLES_PER_BIT = 104) (
  input  wire clock,
  input  wire line,
  output reg  valid = 0, // for one cycle
  output reg  [7:0] data = 0
);
  reg [1:0] samples = 2'b11; // the line is not synchronous to the clock
  reg [3:0] bits_left = 0;
  reg [6:0] delay = 0;

  always @(posedge clock) begin
    samples <= {samples[0], line};
    valid <= 0;
    if (bits_left == 0) begin
      delay <= CYCLES_PER_BIT / 2; // to the middle of the start bit
      if (!samples[1]) bits_left <= 10;
    end else if (delay != 0) begin
      delay <= delay - 7'd1;
    end else begin
      delay <= CYCLES_PER_BIT - 7'd1;
      bits_left <= bits_left - 4'd1;
      if (bits_left == 1) valid <= samples[1];
      else data <= {samples[1], data[7:1]};
    end
  end
endmodule

module serial_sender #(parameter [6:0] CYCLES_PER_BIT = 104) (
  input  wire clock,
  input  wire valid, // only while ready
  input  wire [7:0] data,
  output wire ready,
  output wire line
);
  reg [8:0] frame = 9'h1ff;
  reg [3:0] bits_left = 0;
  reg [6:0] delay = 0;

  always @(posedge clock)
    if (ready) begin
      delay <= CYCLES_PER_BIT - 7'd1;
      if (valid) {frame, bits_left} <= {data, 1'b0, 4'd10};
    end else if (delay != 0) begin
      delay <= delay - 7'd1;
    end else begin
      delay <= CYCLES_PER_BIT - 7'd1;
      bits_left <= bits_left - 4'd1;
      frame <= {1'b1, frame[8:1]};
    end

  assign ready = bits_left == 0;
  assign line = frame[0];
endmodule
