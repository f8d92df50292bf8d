// Simulation only: reads the file named by +vectors=FILE one step at a time, a step being one
// value to set or to expect, a call, or the end.
/* verilator tracing_off */
module weft_sim_vectors #(
  parameter WIDTH = 32,      // of the widest value
  parameter NAME_LENGTH = 16 // more than that of any name or command
) (
  input wire [31:0] call
);
  /* verilator lint_off BLKSEQ */
  /* verilator lint_off WIDTH */
  /* verilator lint_off UNUSEDSIGNAL */
  reg is_set = 0, is_expect = 0, is_call = 0, is_end = 0;
  reg [8*NAME_LENGTH-1:0] command = 0, name = 0;
  reg [31:0] count = 0, index = 0;  // of the values that follow the name, and of this one
  reg [WIDTH-1:0] value = 0;
  reg [63:0] maximum_cycles = 0;
  /* verilator lint_on UNUSEDSIGNAL */
  reg [31:0] remaining = 0;
  reg [8*1000-1:0] path;
  integer file, character;

  initial begin
    if (!$value$plusargs("vectors=%s", path)) path = "vectors.txt";
    file = $fopen(path, "r");
    if (file == 0) begin
      $display("FAIL: cannot read %0s", path);
      $stop;
    end
  end

  task reject(input [8*32-1:0] reason);
    begin
      $display("FAIL: vectors after call %0d: `%0s %0s`: %0s", call, command, name, reason);
      $stop;
    end
  endtask

  task read_command;
    begin
      name = 0;
      is_end = $fscanf(file, "%s", command) != 1;
      is_set = !is_end && command == "set";
      is_expect = !is_end && command == "expect";
      is_call = !is_end && command == "call";
      if (is_set || is_expect) begin
        if ($fscanf(file, "%s %d", name, count) != 2) reject("no name and count");
        remaining = is_set && count == 0 ? 1 : count;  // emptying an array is a step too
      end else if (is_end || is_call) begin
      end else if (command == "max_cycles") begin
        if ($fscanf(file, "%d", maximum_cycles) != 1) reject("no number");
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

  task require_room(input [31:0] length);
    if (count > length) reject("too many values");
  endtask

  task show(input [WIDTH-1:0] number, input [31:0] width, input is_signed);
    reg [WIDTH-1:0] magnitude;
    begin
      magnitude = -number << (WIDTH - width) >> (WIDTH - width);
      if (is_signed && number[width-1]) $write("-%0d", magnitude);
      else $write("%0d", number);
      $write(" (0x%0h)", number);
    end
  endtask

  task compare(input [WIDTH-1:0] found, input [31:0] width, input is_signed, input is_array);
    if (found !== value) begin
      $write("FAIL: call %0d: %0s", call, name);
      if (is_array) $write("[%0d]", index);
      $write(" is ");
      show(found, width, is_signed);
      $write(", expected ");
      show(value, width, is_signed);
      $write("\n");
      $stop;
    end
  endtask
  /* verilator lint_on WIDTH */
  /* verilator lint_on BLKSEQ */
endmodule
/* verilator tracing_on */
