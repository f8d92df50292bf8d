// Simulation only: the memory on an AXI4 master. AXI orders no read after a write that has not been
// answered, so a read takes its data at once, and a write has effect only with its response.
/* verilator tracing_off */
module weft_sim_axi_memory #(
  parameter NAME = "m_axi_gmem",
  parameter WIDTH = 32,
  parameter ARRAYS = 1,
  parameter SIZE = 4,
  parameter LATENCY = 8,  // cycles from a request to its answer
  parameter SALT = 0
) (
  input  wire               ap_clk,
  input  wire               ARVALID, AWVALID, WVALID, RREADY, BREADY,
  output wire               ARREADY, AWREADY, WREADY,
  output reg                RVALID, BVALID,
  input  wire [63:0]        ARADDR, AWADDR,
  input  wire [7:0]         ARLEN, AWLEN,
  input  wire [2:0]         ARSIZE, AWSIZE,
  input  wire [1:0]         ARBURST, AWBURST,
  input  wire [WIDTH-1:0]   WDATA,
  input  wire [WIDTH/8-1:0] WSTRB,
  input  wire               WLAST,
  output reg  [WIDTH-1:0]   RDATA,
  output reg                RLAST,
  output wire [1:0]         RRESP, BRESP,
  output wire               RID, RUSER, BID, BUSER
);
  /* verilator lint_off BLKSEQ */
  /* verilator lint_off WIDTH */
  localparam BYTES = WIDTH / 8, BURSTS = 32, BEATS = 256 * BURSTS;

  // Rings, each with counts of what has entered and left it.
  reg [WIDTH-1:0] read_data[0:BEATS-1], write_data[0:BEATS-1];
  reg [BYTES-1:0] write_strobes[0:BEATS-1];
  reg read_last[0:BEATS-1], write_last[0:BEATS-1];
  reg [63:0] read_time[0:BEATS-1], write_time[0:BEATS-1];
  reg [63:0] burst_address[0:BURSTS-1], burst_time[0:BURSTS-1];
  reg [7:0] burst_length[0:BURSTS-1];
  reg [31:0] reads_in, reads_out, writes_in, writes_out, bursts_in, bursts_out;
  reg [31:0] open_reads, ended_writes;  // in bursts
  reg [63:0] now = 0;
  reg takes_read = 0, takes_burst = 0, takes_beat = 0;
  wire read_stalls, response_stalls, wants_data_first;

  assign {RRESP, BRESP, RID, RUSER, BID, BUSER} = 0;
  initial {RVALID, BVALID, RLAST, RDATA} = 0;

  weft_sim_axi_storage #(.NAME(NAME), .WIDTH(WIDTH), .ARRAYS(ARRAYS), .SIZE(SIZE), .SALT(SALT))
    storage ();
  weft_sim_axi_request #(.NAME({NAME, "_ARVALID"}), .BYTES(BYTES), .SALT(SALT + 1)) reads (
    .ap_clk(ap_clk), .has_room(takes_read), .valid(ARVALID), .ready(ARREADY), .address(ARADDR),
    .length(ARLEN), .size(ARSIZE), .burst(ARBURST));
  weft_sim_axi_request #(.NAME({NAME, "_AWVALID"}), .BYTES(BYTES), .SALT(SALT + 2)) writes (
    .ap_clk(ap_clk), .has_room(takes_burst), .valid(AWVALID), .ready(AWREADY), .address(AWADDR),
    .length(AWLEN), .size(AWSIZE), .burst(AWBURST));
  weft_sim_receiver #(.NAME({NAME, "_WVALID"}), .WIDTH(WIDTH + BYTES + 1), .SALT(SALT + 3)) beats (
    .ap_clk(ap_clk), .has_room(takes_beat), .may_wait(1'b1), .valid(WVALID), .ready(WREADY),
    .payload({WDATA, WSTRB, WLAST}));
  weft_sim_stall #(.SALT(SALT + 4)) read_stall (.ap_clk(ap_clk), .stalls(read_stalls), .is_wary());
  weft_sim_stall #(.SALT(SALT + 5)) response_stall (
    .ap_clk(ap_clk), .stalls(response_stalls), .is_wary(wants_data_first));

  task take_read;
    reg [31:0] beat;
    reg [WIDTH-1:0] data;
    begin
      for (beat = 0; beat <= ARLEN; beat = beat + 1) begin
        storage.read_beat((ARADDR / BYTES + beat) * BYTES, data);
        read_data[reads_in % BEATS] = data;
        read_last[reads_in % BEATS] = beat == ARLEN;
        read_time[reads_in % BEATS] = now;
        reads_in = reads_in + 1;
      end
      open_reads = open_reads + 1;
    end
  endtask

  task take_burst;
    begin
      burst_address[bursts_in % BURSTS] = AWADDR / BYTES * BYTES;
      burst_length[bursts_in % BURSTS] = AWLEN;
      burst_time[bursts_in % BURSTS] = now;
      bursts_in = bursts_in + 1;
    end
  endtask

  task take_beat;
    begin
      if (^{WSTRB, WLAST} === 1'bx) control.blame(NAME, "_WSTRB or WLAST is unknown (X or Z)");
      write_data[writes_in % BEATS] = WDATA;
      write_strobes[writes_in % BEATS] = WSTRB;
      write_last[writes_in % BEATS] = WLAST;
      write_time[writes_in % BEATS] = now;
      writes_in = writes_in + 1;
      ended_writes = ended_writes + WLAST;
    end
  endtask

  function is_ripe(input [63:0] since);
    is_ripe = now + 1 >= since + LATENCY;
  endfunction

  task answer_read;
    if (reads_out != reads_in && is_ripe(read_time[reads_out % BEATS]) && !read_stalls) begin
      {RVALID, RDATA, RLAST} <= {1'b1, read_data[reads_out % BEATS], read_last[reads_out % BEATS]};
      open_reads = open_reads - read_last[reads_out % BEATS];
      reads_out = reads_out + 1;
    end else {RVALID, RDATA, RLAST} <= {1'b0, ~RDATA, !RLAST};
  endtask

  task answer_write;
    reg [31:0] burst, length, beat;
    begin
      burst = bursts_out % BURSTS;
      length = burst_length[burst];
      BVALID <= 0;
      if (bursts_out != bursts_in && ended_writes != 0 && writes_in - writes_out <= length)
        control.blame(NAME, "_WLAST comes too early");
      if (bursts_out != bursts_in && writes_in - writes_out > length && !response_stalls &&
          is_ripe(burst_time[burst]) && is_ripe(write_time[(writes_out + length) % BEATS])) begin
        for (beat = 0; beat <= length; beat = beat + 1) begin
          if (write_last[writes_out % BEATS] != (beat == length))
            control.blame(NAME, beat == length ? "_WLAST is missing" : "_WLAST comes too early");
          storage.write_beat(burst_address[burst] + beat * BYTES, write_data[writes_out % BEATS],
                             write_strobes[writes_out % BEATS]);
          writes_out = writes_out + 1;
        end
        ended_writes = ended_writes - 1;
        bursts_out = bursts_out + 1;
        BVALID <= 1;
      end
    end
  endtask

  task check;
    begin
      if (^{RREADY, BREADY} === 1'bx) control.blame(NAME, "_RREADY or BREADY is unknown (X or Z)");
      if (!(control.in_call && control.is_working) && !control.is_over &&
          (ARVALID || AWVALID || WVALID || RVALID || BVALID || reads_in != reads_out ||
           writes_in != writes_out || bursts_in != bursts_out))
        control.blame(NAME, " has a transfer under way between calls");
    end
  endtask

  always @(posedge ap_clk) begin
    now = now + 1;
    if (control.ap_rst) begin
      {reads_in, reads_out, writes_in, writes_out, bursts_in, bursts_out} = 0;
      {open_reads, ended_writes} = 0;
      {RVALID, BVALID} <= 0;
    end else begin
      check;
      if (ARVALID && ARREADY) take_read;
      if (AWVALID && AWREADY) take_burst;
      if (WVALID && WREADY) take_beat;
      if (!RVALID || RREADY) answer_read;
      if (!BVALID || BREADY) answer_write;
    end
    takes_read <= open_reads < BURSTS;
    takes_beat <= writes_in - writes_out < BEATS;
    // A slave may wait for data before it takes an address, so a master must not do the opposite.
    takes_burst <= bursts_in - bursts_out < BURSTS &&
                   (!wants_data_first || WVALID || writes_in != writes_out);
  end
  /* verilator lint_on WIDTH */
  /* verilator lint_on BLKSEQ */
endmodule
/* verilator tracing_on */
