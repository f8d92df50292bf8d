// Simulation only: reads the file named by +vectors=FILE one step at a time, a step being one
// value to set, use or expect, a call, or the end.
/* verilator tracing_off */
module weft_sim_vectors #(
  parameter WIDTH = 32,      // of the widest value
  parameter NAME_LENGTH = 16 // more than that of any name or command
);
  /* verilator lint_off BLKSEQ */
  /* verilator lint_off WIDTH */
  /* verilator lint_off UNUSEDSIGNAL */
  reg is_set = 0, is_use = 0, is_expect = 0, is_call = 0, is_end = 0;
  reg [8*NAME_LENGTH-1:0] command = 0, name = 0;
  reg [31:0] count = 0, index = 0;  // of the values that follow the name, and of this one
  reg [WIDTH-1:0] value = 0;
  reg [63:0] maximum_cycles = 0;
  reg [31:0] calls = 0;             // that have been read
  /* verilator lint_on UNUSEDSIGNAL */
  reg [31:0] remaining = 0;
  reg [8*1000-1:0] path;
  real float_tolerance = 0, double_tolerance = 0;
  integer file, character;

  initial begin
    if (!$value$plusargs("vectors=%s", path)) path = "vectors.txt";
    file = $fopen(path, "r");
    if (file == 0) begin
      $display("FAIL: cannot read %0s", path);
      $stop(0);
    end
  end

  task reject(input [8*32-1:0] reason);
    begin
      $display("FAIL: vectors after call %0d: `%0s %0s`: %0s", calls, command, name, reason);
      $stop(0);
    end
  endtask

  task read_command;
    begin
      name = 0;
      is_end = $fscanf(file, "%s", command) != 1;
      is_set = !is_end && command == "set";
      is_expect = !is_end && command == "expect";
      is_use = !is_end && command == "use";
      is_call = !is_end && command == "call";
      calls = calls + is_call;
      if (is_set || is_expect || is_use) begin
        if ($fscanf(file, "%s %d", name, count) != 2) reject("no name and count");
        remaining = is_set && count == 0 ? 1 : count;  // emptying an array is a step too
      end else if (is_end || is_call) begin
      end else if (command == "max_cycles") begin
        if ($fscanf(file, "%d", maximum_cycles) != 1) reject("no number");
      end else if (command == "tolerance") begin
        if ($fscanf(file, "%f %f", float_tolerance, double_tolerance) != 2) reject("no numbers");
      end else if (command == "#") begin
        character = $fgetc(file);
        while (character != "\n" && character != -1) character = $fgetc(file);
      end else reject("unknown command");
    end
  endtask

  task read_step;
    begin
      is_call = 0;
      while (remaining == 0 && !is_call && !is_end) read_command;
      if (remaining != 0) begin
        index = 0;
        if (count != 0) begin
          if ($fscanf(file, "%h", value) != 1) reject("too few values");
          index = count - remaining;
        end
        remaining = remaining - 1;
      end
    end
  endtask

  // Goes on to the next value of one command and name, or to the end.
  task seek(input [8*NAME_LENGTH-1:0] wanted_command, wanted_name);
    reg is_found;
    begin
      is_found = 0;
      while (!is_found) begin
        read_step;
        is_found = is_end || (command == wanted_command && name == wanted_name && count != 0);
      end
    end
  endtask

  task rewind;
    begin
      if ($fseek(file, 0, 0) != 0) reject("cannot go back to the start");
      {is_end, remaining, calls} = 0;
    end
  endtask

  task require_room(input [31:0] length);
    if (count > (is_use ? 2 : length)) reject("too many values");
  endtask

  // These take the bits of a float or a double, as `width` says.
  function is_finite(input [63:0] bits, input [31:0] width);
    is_finite = width == 32 ? ~&bits[30:23] : ~&bits[62:52];
  endfunction

  function is_nan(input [63:0] bits, input [31:0] width);
    is_nan = !is_finite(bits, width) && (width == 32 ? |bits[22:0] : |bits[51:0]);
  endfunction

  function real magnitude_of(input [63:0] bits, input [31:0] width);
    if (width == 64) magnitude_of = $bitstoreal({1'b0, bits[62:0]});
    else if (bits[30:23] == 0) magnitude_of = $itor(bits[22:0]) * $bitstoreal({12'd874, 52'd0});
    else magnitude_of = $bitstoreal({12'd896 + bits[30:23], bits[22:0], 29'd0});
  endfunction

  // Compilers commute operands, which changes the payload of a NaN.
  function floats_agree(input [63:0] found, input [63:0] wanted, input [31:0] width);
    real error, allowed;
    if (is_finite(found, width) && is_finite(wanted, width)) begin
      error = magnitude_of(found, width) - magnitude_of(wanted, width);
      allowed = magnitude_of(wanted, width) * (width == 32 ? float_tolerance : double_tolerance);
      floats_agree = found[width-1] == wanted[width-1] && -allowed <= error && error <= allowed;
    end else floats_agree = is_nan(found, width) && is_nan(wanted, width);
  endfunction

  task show(input [WIDTH-1:0] number, input [31:0] width, input [7:0] kind);
    reg [WIDTH-1:0] magnitude;
    begin
      magnitude = kind == "s" && number[width-1] ? -number << (WIDTH - width) >> (WIDTH - width)
                                                 : number;
      if (kind != "u" && number[width-1]) $write("-");
      if (kind != "f" || ^number === 1'bx) $write("%0d", magnitude);
      else if (!is_finite(number, width)) $write("%0s", is_nan(number, width) ? "nan" : "inf");
      else if (width == 32) $write("%.9g", magnitude_of(number, width));
      else $write("%.17g", magnitude_of(number, width));
      $write(" (0x%0h)", number);
    end
  endtask

  // Compares one member of a value. Its kind is "u"nsigned, "s"igned or "f"loating.
  task compare(input [WIDTH-1:0] whole, input is_array, input [8*48-1:0] member, input [31:0] low,
               input [31:0] width, input [7:0] kind);
    reg [WIDTH-1:0] found, wanted;
    begin
      found = whole << (WIDTH - width - low) >> (WIDTH - width);
      wanted = value << (WIDTH - width - low) >> (WIDTH - width);
      if (found !== wanted &&
          (kind != "f" || ^found === 1'bx || !floats_agree(found, wanted, width))) begin
        $write("FAIL: call %0d: %0s", calls, name);
        if (is_array) $write("[%0d]", index);
        if (member != 0) $write("%0s", member);
        $write(" is ");
        show(found, width, kind);
        $write(", expected ");
        show(wanted, width, kind);
        $write("\n");
        $stop(0);
      end
    end
  endtask
  /* verilator lint_on WIDTH */
  /* verilator lint_on BLKSEQ */
endmodule
/* verilator tracing_on */
