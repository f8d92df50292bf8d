// Simulation only: the arrays behind one AXI4 master. Each lies across a boundary of 4 GB, and so
// of 4 KB, at another place in every call. The design may touch only what the C does.
/* verilator tracing_off */
module weft_sim_axi_storage #(
  parameter NAME = "m_axi_gmem",
  parameter WIDTH = 32,
  parameter ARRAYS = 1,
  parameter SIZE = 4,  // of all arrays, in bytes
  parameter SALT = 0
);
  /* verilator lint_off BLKSEQ */
  /* verilator lint_off WIDTH */
  localparam BYTES = WIDTH / 8, PAGE = 4096;

  reg [7:0] bytes[0:SIZE-1];
  reg [63:0] base[0:ARRAYS-1], used_from[0:ARRAYS-1], used_to[0:ARRAYS-1];  // addresses
  reg [31:0] start[0:ARRAYS-1], element_size[0:ARRAYS-1];                   // within `bytes`
  reg is_written[0:ARRAYS-1];

  weft_sim_dice #(.SALT(SALT)) dice ();

  task place(input [31:0] array, first_byte, size, count, input may_write, is_at_zero);
    begin
      dice.roll(1 + (count < PAGE / size ? count : PAGE / size));
      base[array] = is_at_zero ? 0 : {array + 32'd1, 32'd0} - dice.value * size;
      start[array] = first_byte;
      element_size[array] = size;
      is_written[array] = may_write;
      limit(array, 0, 0);
      limit(array, 1, count);
    end
  endtask

  task limit(input [31:0] array, input is_end, input [31:0] index);
    if (is_end) used_to[array] = base[array] + index * element_size[array];
    else used_from[array] = base[array] + index * element_size[array];
  endtask

  task set_element(input [31:0] array, index, input [WIDTH-1:0] value);
    integer lane;
    for (lane = 0; lane < element_size[array]; lane = lane + 1)
      bytes[start[array] + index * element_size[array] + lane] = value >> 8 * lane;
  endtask

  function [WIDTH-1:0] element(input [31:0] array, index);
    integer lane;
    begin
      element = 0;
      for (lane = element_size[array] - 1; lane >= 0; lane = lane - 1)
        element = {element, bytes[start[array] + index * element_size[array] + lane]};
    end
  endfunction

  // ARRAYS if no array has that byte in use.
  function [31:0] array_at(input [63:0] address);
    reg [31:0] array;
    begin
      array = (address + PAGE) >> 32;
      if (array != 0) array = array - 1;
      else while (array < ARRAYS && base[array] !== 0) array = array + 1;
      array_at = array < ARRAYS && used_from[array] <= address && address < used_to[array] ? array
                                                                                           : ARRAYS;
    end
  endfunction

  task trespass(input [8*8-1:0] action, input [63:0] address);
    begin
      $display("FAIL: call %0d: %0s %0s address 0x%0h, which the C does not", control.call, NAME,
               action, address);
      $stop(0);
    end
  endtask

  // A beat must have a byte in use. Its others are noise.
  task read_beat(input [63:0] address, output [WIDTH-1:0] data);
    reg [31:0] lane, array;
    reg is_used;
    begin
      is_used = control.is_over;
      for (lane = 0; lane < BYTES; lane = lane + 1) begin
        array = array_at(address + lane);
        is_used = is_used || array != ARRAYS;
        data[8*lane+:8] = array == ARRAYS ? $random
                                          : bytes[start[array] + address + lane - base[array]];
      end
      if (!is_used) trespass("reads", address);
    end
  endtask

  task write_beat(input [63:0] address, input [WIDTH-1:0] data, input [BYTES-1:0] strobes);
    reg [31:0] lane, array;
    for (lane = 0; lane < BYTES; lane = lane + 1)
      if (strobes[lane] && !control.is_over) begin
        array = array_at(address + lane);
        if (array == ARRAYS || !is_written[array]) trespass("writes", address + lane);
        bytes[start[array] + address + lane - base[array]] = data[8*lane+:8];
      end
  endtask
  /* verilator lint_on WIDTH */
  /* verilator lint_on BLKSEQ */
endmodule
/* verilator tracing_on */
