// What stands around a design while it is placed and routed. It is made of the device's own cells
// and is never synthesised, so nothing of the design can be optimised away.

module weft_harness_registers #(parameter WIDTH = 1) (
  input clock, input [WIDTH-1:0] d, output [WIDTH-1:0] q
);
  genvar i;
  for (i = 0; i < WIDTH; i = i + 1) begin : bits
    weft_harness_register stage (.clock(clock), .d(d[i]), .q(q[i]));
  end
endmodule

// A shift register, so that one pin feeds any number of inputs.
module weft_harness_source #(parameter WIDTH = 1) (input clock, input serial, output [WIDTH-1:0] q);
  wire [WIDTH:0] chain = {q, serial};
  weft_harness_registers #(WIDTH) stages (.clock(clock), .d(chain[WIDTH-1:0]), .q(q));
endmodule

// One port of an array. It has a block for each 16 bits of a word, whatever the array's length;
// address bits past the eighth end in registers.
module weft_harness_ram #(parameter WIDTH = 1, ADDRESS_WIDTH = 1) (
  input clock, input enable, input write, input [ADDRESS_WIDTH-1:0] address,
  input [WIDTH-1:0] d, output [WIDTH-1:0] q
);
  localparam BLOCKS = (WIDTH + 15) / 16;
  wire [7:0] low_address = address;
  wire [16*BLOCKS-1:0] written = d, read;
  assign q = read[WIDTH-1:0];
  genvar i;
  for (i = 0; i < BLOCKS; i = i + 1) begin : blocks
    weft_harness_block block (
      .clock(clock), .enable(enable), .write(write), .address(low_address),
      .d(written[16*i+:16]), .q(read[16*i+:16])
    );
  end
  if (ADDRESS_WIDTH > 8) begin : high_address
    weft_harness_registers #(ADDRESS_WIDTH - 8) stages (
      .clock(clock), .d(address[ADDRESS_WIDTH-1:8]), .q()
    );
  end
endmodule
