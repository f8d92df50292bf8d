// Simulation only: the storage and ports that the block RAMs of xc7 and ECP5 have in common.
// It holds bytes of nine bits. An address counts bits, eight to a byte, and a port narrower than a
// byte never sees the ninth. What a device leaves undefined in a collision is noise.
/* verilator tracing_off */
module weft_cell_ram #(
  parameter BYTES = 2048,
  parameter READ_WIDTH_A = 0, READ_WIDTH_B = 0, WRITE_WIDTH_A = 0, WRITE_WIDTH_B = 0,
  // What a port reads while it writes: "OLD", "NEW" or "HOLD".
  parameter [31:0] MODE_A = "OLD", MODE_B = "OLD",
  // Whether a port in mode "OLD" lets the other port read the old word too.
  parameter SHARES_OLD = 0,
  parameter RESET_NEEDS_ENABLE = 0,
  parameter [71:0] START_A = 0, START_B = 0, RESET_A = 0, RESET_B = 0
) (
  input  wire        clock_a, clock_b,  // one clock, which an unused port may lack
  input  wire        enable_a, enable_b, reset_a, reset_b,
  input  wire [14:0] address_a, address_b,
  input  wire [7:0]  write_a, write_b,  // a bit for each byte
  input  wire [71:0] data_a, data_b,
  output reg  [71:0] q_a = START_A,
  output reg  [71:0] q_b = START_B
);
  reg [8:0] bytes[0:BYTES-1];  // the device's model fills it

  wire clock = clock_a | clock_b;
  wire [7:0] writes_a = enable_a ? write_a & ~(8'hff << lanes(WRITE_WIDTH_A)) : 0;
  wire [7:0] writes_b = enable_b ? write_b & ~(8'hff << lanes(WRITE_WIDTH_B)) : 0;

  function integer lanes(input integer width);
    lanes = (width + 8) / 9;
  endfunction

  function integer first_byte(input integer width, input [14:0] address);
    first_byte = (address >> 3) & (BYTES - 1) & -lanes(width);
  endfunction

  function integer first_bit(input integer width, input [14:0] address);
    first_bit = width < 9 ? address & 7 & -width : 0;
  endfunction

  // The bits of byte `index` that a port writes.
  function [8:0] mask(input integer width, input [14:0] address, input [7:0] writes,
                      input integer index);
    if (first_byte(width, index << 3) == first_byte(width, address)
        && writes[index & (lanes(width) - 1)])
      mask = ~(9'h1ff << width) << first_bit(width, address);
    else mask = 0;
  endfunction

  // The `other` arguments describe a write whose bits read as noise.
  task read(input integer width, input [14:0] address, input integer other_width,
            input [14:0] other_address, input [7:0] other_writes, output [71:0] word);
    integer lane, index;
    reg [8:0] value;
    begin
      word = 0;
      for (lane = 0; lane < lanes(width); lane = lane + 1) begin
        index = first_byte(width, address) + lane;
        value = bytes[index];
        if (other_writes != 0)
          value = value ^ ($random & mask(other_width, other_address, other_writes, index));
        word[9*lane+:9] = (value >> first_bit(width, address)) & ~(9'h1ff << width);
      end
    end
  endtask

  task write(input integer width, input [14:0] address, input [7:0] writes, input [71:0] data,
             input integer other_width, input [14:0] other_address, input [7:0] other_writes);
    integer lane, index;
    reg [8:0] value, bits;
    for (lane = 0; lane < lanes(width); lane = lane + 1) begin
      index = first_byte(width, address) + lane;
      bits = mask(width, address, writes, index);
      value = data[9*lane+:9] << first_bit(width, address);
      if (other_writes != 0)
        value = value ^ ($random & mask(other_width, other_address, other_writes, index));
      bytes[index] = (bytes[index] & ~bits) | (value & bits);
    end
  endtask

  reg [71:0] word;
  always @(posedge clock) begin
    if (enable_a && (writes_a == 0 || MODE_A == "OLD")) begin
      read(READ_WIDTH_A, address_a, WRITE_WIDTH_B, address_b,
           SHARES_OLD && MODE_B == "OLD" ? 0 : writes_b, word);
      q_a <= word;
    end
    if (enable_b && (writes_b == 0 || MODE_B == "OLD")) begin
      read(READ_WIDTH_B, address_b, WRITE_WIDTH_A, address_a,
           SHARES_OLD && MODE_A == "OLD" ? 0 : writes_a, word);
      q_b <= word;
    end
    if (writes_a != 0)
      write(WRITE_WIDTH_A, address_a, writes_a, data_a, WRITE_WIDTH_B, address_b, writes_b);
    if (writes_b != 0)
      write(WRITE_WIDTH_B, address_b, writes_b, data_b, WRITE_WIDTH_A, address_a, writes_a);
    if (writes_a != 0 && MODE_A == "NEW") begin
      read(READ_WIDTH_A, address_a, WRITE_WIDTH_B, address_b, writes_b, word);
      q_a <= word;
    end
    if (writes_b != 0 && MODE_B == "NEW") begin
      read(READ_WIDTH_B, address_b, WRITE_WIDTH_A, address_a, writes_a, word);
      q_b <= word;
    end
    if (reset_a && (enable_a || !RESET_NEEDS_ENABLE)) q_a <= RESET_A;
    if (reset_b && (enable_b || !RESET_NEEDS_ENABLE)) q_b <= RESET_B;
  end
endmodule
/* verilator tracing_on */
