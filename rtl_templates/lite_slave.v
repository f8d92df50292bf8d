// An AXI4-Lite slave that makes one access at a time. WDATA and WSTRB hold while `writes` is high.
// `read_data` is taken while `reads` is high, when `address` has stood for a cycle.
module weft_lite_slave #(
  parameter ADDRESS_WIDTH = 6
) (
  input  wire                     ap_clk,
  input  wire                     ap_rst,
  input  wire                     AWVALID,
  output reg                      AWREADY = 1'b0,
  input  wire [ADDRESS_WIDTH-1:0] AWADDR,
  input  wire                     WVALID,
  output reg                      WREADY = 1'b0,
  output reg                      BVALID = 1'b0,
  input  wire                     BREADY,
  input  wire                     ARVALID,
  output reg                      ARREADY = 1'b0,
  input  wire [ADDRESS_WIDTH-1:0] ARADDR,
  output reg                      RVALID = 1'b0,
  input  wire                     RREADY,
  output reg  [31:0]              RDATA = 0,
  output reg  [ADDRESS_WIDTH-1:0] address = 0,
  output wire                     writes,
  output reg                      reads = 1'b0,
  input  wire [31:0]              read_data
);
  // Each kind waits for its last response to be taken, which gives the other kind its turn.
  wire is_free = !WREADY && !ARREADY && !reads;
  wire begins_write = is_free && AWVALID && !BVALID;
  wire begins_read = is_free && ARVALID && !RVALID && !begins_write;
  assign writes = WVALID && WREADY;

  always @(posedge ap_clk) begin
    if (is_free) address <= begins_write ? AWADDR : ARADDR;
    if (reads) RDATA <= read_data;
    AWREADY <= begins_write;
    WREADY <= begins_write || (WREADY && !WVALID);
    BVALID <= writes || (BVALID && !BREADY);
    ARREADY <= begins_read;
    reads <= ARREADY;
    RVALID <= reads || (RVALID && !RREADY);
    if (ap_rst) {AWREADY, WREADY, BVALID, ARREADY, reads, RVALID} <= 0;
  end
endmodule
