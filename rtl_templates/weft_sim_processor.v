// Simulation only: drives an AXI4-Lite slave as software would. It writes the arguments before a
// call and reads the outputs after it. Where the slave has the control registers, it also turns the
// testbench's ap_start into a call, and waits for its end by polling or for the interrupt.
/* verilator tracing_off */
module weft_sim_processor #(
  parameter NAME = "s_axi_control",
  parameter ADDRESS_WIDTH = 4,
  parameter WRITES = 1,  // the most before one call
  parameter READS = 1,
  parameter WIDTH = 32,  // of the widest value
  parameter HAS_CONTROL = 1,
  parameter IS_CHAIN = 0,
  parameter SALT = 0
) (
  input  wire                     ap_clk,
  output reg                      AWVALID, WVALID, ARVALID,
  input  wire                     AWREADY, WREADY, ARREADY,
  input  wire                     BVALID, RVALID,
  output wire                     BREADY, RREADY,
  output wire [ADDRESS_WIDTH-1:0] AWADDR, ARADDR,
  output wire [31:0]              WDATA,
  output wire [3:0]               WSTRB,
  input  wire [31:0]              RDATA,
  input  wire [1:0]               BRESP, RRESP,
  input  wire                     interrupt,
  output reg                      saw_done,  // for one cycle
  output reg                      is_quiet
);
  /* verilator lint_off BLKSEQ */
  /* verilator lint_off WIDTH */
  localparam PATIENCE = 10000;

  // The bus, which has one transfer at a time.

  reg has_address = 0, has_data = 0, is_writing = 0, is_reading = 0;
  reg [31:0] address = 0, data = 0, answer = 0, waited = 0;
  reg [3:0] strobes = 0;
  reg [31:0] shown_address = 0, shown_data = 0;
  reg [3:0] shown_strobes = 0;
  wire address_stalls, data_stalls;

  assign AWADDR = AWVALID ? shown_address : ~shown_address;
  assign ARADDR = ARVALID ? shown_address : ~shown_address;
  assign {WDATA, WSTRB} = WVALID ? {shown_data, shown_strobes} : {~shown_data, 4'hf};
  initial {AWVALID, WVALID, ARVALID, saw_done, is_quiet} = 0;

  weft_sim_dice #(.SALT(SALT)) dice ();
  weft_sim_stall #(.SALT(SALT + 1)) address_stall (
    .ap_clk(ap_clk), .stalls(address_stalls), .is_wary());
  weft_sim_stall #(.SALT(SALT + 2)) data_stall (.ap_clk(ap_clk), .stalls(data_stalls), .is_wary());
  weft_sim_receiver #(.NAME({NAME, "_BVALID"}), .WIDTH(2), .SALT(SALT + 3)) responses (
    .ap_clk(ap_clk), .has_room(1'b1), .may_wait(1'b1), .valid(BVALID), .ready(BREADY),
    .payload(BRESP));
  weft_sim_receiver #(.NAME({NAME, "_RVALID"}), .WIDTH(34), .SALT(SALT + 4)) answers (
    .ap_clk(ap_clk), .has_room(1'b1), .may_wait(1'b1), .valid(RVALID), .ready(RREADY),
    .payload({RDATA, RRESP}));

  task write(input [31:0] offset, word, input [3:0] lanes);
    {address, data, strobes, has_address, has_data, is_writing} = {offset, word, lanes, 3'b111};
  endtask

  task read(input [31:0] offset);
    {address, has_address, is_reading} = {offset, 2'b11};
  endtask

  task watch_bus;
    begin
      if (^{AWREADY, WREADY, ARREADY} === 1'bx)
        control.blame(NAME, " has an unknown READY (X or Z)");
      if ((BVALID && (!is_writing || has_address || has_data)) ||
          (RVALID && (!is_reading || has_address)))
        control.blame(NAME, " answers what was not asked");
      if ((BVALID && BRESP !== 0) || (RVALID && RRESP !== 0))
        control.blame(NAME, " answers with an error");
      waited = is_writing || is_reading ? waited + 1 : 0;
      if (waited == PATIENCE) control.blame(NAME, " does not answer");
      if ((AWVALID && AWREADY) || (ARVALID && ARREADY)) has_address = 0;
      if (WVALID && WREADY) has_data = 0;
      if (RVALID && RREADY) answer = RDATA;
      if ((BVALID && BREADY) || (RVALID && RREADY)) {is_writing, is_reading, waited} = 0;
    end
  endtask

  task drive_bus;
    begin
      AWVALID <= has_address && is_writing && (AWVALID || !address_stalls);
      ARVALID <= has_address && is_reading && (ARVALID || !address_stalls);
      WVALID <= has_data && (WVALID || !data_stalls);
      {shown_address, shown_data, shown_strobes} <= {address, data, strobes};
    end
  endtask

  // Arguments and outputs. The testbench runs these at the falling edge.

  reg [67:0] writes[0:WRITES-1];  // a ring of addresses, words and strobes
  reg [31:0] read_addresses[0:READS-1], results[0:READS-1];
  reg [31:0] writes_in = 0, writes_out = 0, read_count = 0, reads_done = 0, collected = 0;

  // Narrow elements mostly share a write, and sometimes each have their own.
  task set_bytes(input [31:0] offset, size, input [WIDTH-1:0] value);
    reg [31:0] at;
    reg [67:0] entry;
    for (at = offset; at < offset + size; at = at + 1) begin
      dice.roll(4);
      entry = writes[(writes_in - 1) % WRITES];
      if (writes_in == writes_out || entry[67:36] != at / 4 * 4 || entry[at % 4] ||
          (at == offset && dice.value == 0)) begin
        entry = {at & ~32'd3, 32'hdeadbeef, 4'd0};
        writes_in = writes_in + 1;
      end
      entry[4+8*(at%4)+:8] = value >> 8 * (at - offset);
      entry[at % 4] = 1;
      writes[(writes_in - 1) % WRITES] = entry;
    end
  endtask

  // These words are to be read after every call.
  task watch(input [31:0] offset, words);
    repeat (words) begin
      read_addresses[read_count] = offset;
      read_count = read_count + 1;
      offset = offset + 4;
    end
  endtask

  // `position` counts the bytes of all watched words.
  function [WIDTH-1:0] result(input [31:0] position, size);
    reg [31:0] at;
    begin
      result = 0;
      for (at = position + size; at > position; at = at - 1)
        result = {result, results[(at-1)/4][8*((at-1)%4)+:8]};
    end
  endfunction

  // The driver.

  localparam CONTROL = 0, GLOBAL_ENABLE = 4, ENABLE = 8, STATUS = 12;  // offsets
  localparam START = 0, DONE = 1, IDLE = 2, CONTINUE = 4;              // bits of CONTROL
  localparam RESTING = 0, COLLECTING = 1, ENABLING = 2, LOOKING = 3, STARTING = 4, WAITING = 5,
             POLLING = 6, ACKNOWLEDGING = 7, CLEARING = 8, CONFIRMING = 9, ENDING = 10;

  reg [3:0] step = RESTING;
  reg uses_interrupt = 0;

  task rest;
    if (writes_out != writes_in) begin
      write(writes[writes_out % WRITES][67:36], writes[writes_out % WRITES][35:4],
            writes[writes_out % WRITES][3:0]);
      writes_out = writes_out + 1;
    end else if (collected != control.finished) begin
      if (reads_done == read_count) {collected, reads_done} = {control.finished, 32'd0};
      else begin
        read(read_addresses[reads_done]);
        step = COLLECTING;
      end
    end else if (HAS_CONTROL && control.ap_start && !saw_done) begin
      dice.roll(2);
      uses_interrupt = dice.value;
      write(GLOBAL_ENABLE, 1, 4'hf);
      step = ENABLING;
    end
  endtask

  task require(input is_met, input [8*56-1:0] reason);
    if (is_met !== 1'b1) control.blame(NAME, reason);
  endtask

  task go_on;
    begin
      step = step + 1;
      case (step - 1)
        COLLECTING: begin
          results[reads_done] = answer;
          reads_done = reads_done + 1;
          step = RESTING;
        end
        ENABLING: write(ENABLE, uses_interrupt, 4'hf);
        LOOKING: read(CONTROL);
        STARTING: begin
          require(answer[IDLE] && !answer[DONE] && !answer[START], " is not idle before the call");
          write(CONTROL, 1 << START, 4'hf);
        end
        WAITING:
          if (uses_interrupt && !interrupt) step = WAITING;
          else read(CONTROL);
        POLLING:
          if (answer[DONE] !== 1'b1) begin
            require(!uses_interrupt, " interrupts, but is not done");
            read(CONTROL);
            step = POLLING;
          end else if (IS_CHAIN) write(CONTROL, 1 << CONTINUE, 4'hf);
        ACKNOWLEDGING: read(STATUS);
        CLEARING: begin
          require(answer[1:0] == uses_interrupt, " has the wrong interrupt status");
          write(STATUS, uses_interrupt, 4'hf);
        end
        CONFIRMING: read(CONTROL);
        default: begin
          require(!answer[DONE], " stays done");
          require(!interrupt, " keeps its interrupt high");
          saw_done <= 1;
          step = RESTING;
        end
      endcase
    end
  endtask

  always @(posedge ap_clk) begin
    saw_done <= 0;
    if (control.ap_rst) begin
      {has_address, has_data, is_writing, is_reading, collected, reads_done} = 0;
      writes_out = writes_in;
      step = RESTING;
    end else begin
      watch_bus;
      require(!interrupt || (uses_interrupt && step >= WAITING), " interrupts without cause");
      if (!is_writing && !is_reading && step != RESTING) go_on;
      else if (!is_writing && !is_reading) rest;
    end
    drive_bus;
    is_quiet <= step == RESTING && !is_writing && writes_out == writes_in &&
                collected == control.finished;
  end
  /* verilator lint_on WIDTH */
  /* verilator lint_on BLKSEQ */
endmodule
/* verilator tracing_on */
