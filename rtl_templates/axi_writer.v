// Writes one array over AXI. It gathers elements into a beat, and consecutive beats of one page
// into a burst. That is offered only once all its beats are buffered, so it never stalls the bus.
module weft_axi_writer #(
  parameter SIZE_BITS = 2, // as in the module for pages
  parameter BEAT_BITS = 2,
  parameter PAGE_BITS = 6,
  parameter BUFFER_BITS = 5 // the logarithm of the beats that it holds: two bursts or more
) (
  input  wire                      ap_clk,
  input  wire                      ap_rst,
  input  wire [63:0]               base,
  input  wire [31:0]               index,
  input  wire [(8<<SIZE_BITS)-1:0] element,
  input  wire                      put,
  output wire                      has_room,
  input  wire                      hurries, // someone waits for `is_idle`
  output wire                      is_idle, // every write has had its response
  output wire                      has_burst,
  output wire [63:0]               address,
  output wire [7:0]                length,
  input  wire                      is_granted,
  output wire [(8<<BEAT_BITS)-1:0] beat,
  output wire [(1<<BEAT_BITS)-1:0] strobes,
  output wire                      is_last_beat,
  output wire                      has_beat,
  input  wire                      takes_beat,
  input  wire                      has_response
);
  localparam BYTES = 1 << BEAT_BITS, SIZE = 1 << SIZE_BITS;
  localparam TOP = 32 + SIZE_BITS - PAGE_BITS; // of a page's number

  // The element that came last.
  reg is_new = 1'b0;
  reg [31:0] new_index = 0;
  reg [8*SIZE-1:0] new_element = 0;
  wire [TOP:0] new_page;
  wire [PAGE_BITS-1:0] new_offset;
  wire [BYTES-1:0] new_strobes = ~({BYTES{1'b1}} << SIZE) << new_offset[BEAT_BITS-1:0];

  // The burst that is being gathered, and its last beat so far.
  reg is_open = 1'b0;
  reg [TOP:0] page = 0;
  reg [PAGE_BITS-1:0] first = 0, last = 0;
  reg [8*BYTES-1:0] gathered = 0;
  reg [BYTES-1:0] filled = 0;
  reg [3:0] idle_cycles = 0;
  reg [5:0] unanswered = 0; // bursts: 17 here at most, and 33 on the bus

  wire [PAGE_BITS-1:0] new_beat = new_offset >> BEAT_BITS, last_beat = last >> BEAT_BITS;
  wire is_in_page = is_open && new_page == page;
  wire joins_beat =
    SIZE < BYTES && is_in_page && new_beat == last_beat && (filled & new_strobes) == 0;
  wire joins_burst = joins_beat || (is_in_page && new_beat == last_beat + 1'b1);
  wire ends_beat = has_room && is_open && (is_new ? !joins_beat : hurries || &idle_cycles);
  wire ends_burst = ends_beat && !(is_new && joins_burst);

  wire has_beat_room, has_burst_room;
  wire [TOP:0] burst_page;
  wire [PAGE_BITS-1:0] burst_first, burst_last;
  assign has_room = has_beat_room && has_burst_room;
  assign is_idle = !is_new && !is_open && unanswered == 0;

  integer lane;
  always @(posedge ap_clk) begin
    if (has_room) begin
      is_new <= put;
      new_index <= index;
      new_element <= element;
      is_open <= is_new || (is_open && !ends_burst);
      idle_cycles <= is_new ? 4'd0 : idle_cycles + 1'b1;
    end
    if (has_room && is_new) begin
      page <= new_page;
      last <= new_offset;
      if (!joins_burst) first <= new_offset;
      filled <= joins_beat ? filled | new_strobes : new_strobes;
      for (lane = 0; lane < BYTES; lane = lane + SIZE)
        if (new_strobes[lane]) gathered[8*lane +: 8*SIZE] <= new_element;
    end
    if (ends_burst != has_response) unanswered <= unanswered + {{5{has_response}}, 1'b1};
    if (ap_rst) begin
      is_new <= 1'b0;
      is_open <= 1'b0;
      unanswered <= 0;
    end
  end

  weft_axi_pages #(.SIZE_BITS(SIZE_BITS), .BEAT_BITS(BEAT_BITS), .PAGE_BITS(PAGE_BITS)) pages (
    .base(base), .index(new_index), .index_page(new_page), .index_offset(new_offset),
    .page(burst_page), .first(burst_first), .last(burst_last), .address(address), .length(length));

  weft_queue #(.WIDTH(9 * BYTES + 1), .DEPTH_BITS(BUFFER_BITS)) beats (
    .ap_clk(ap_clk), .ap_rst(ap_rst),
    .tail({ends_burst, filled, gathered}), .put(ends_beat), .has_room(has_beat_room),
    .head({is_last_beat, strobes, beat}), .has_word(has_beat), .take(takes_beat));

  weft_queue #(.WIDTH(TOP + 1 + 2 * PAGE_BITS), .DEPTH_BITS(4)) bursts (
    .ap_clk(ap_clk), .ap_rst(ap_rst),
    .tail({page, first, last}), .put(ends_burst), .has_room(has_burst_room),
    .head({burst_page, burst_first, burst_last}), .has_word(has_burst), .take(is_granted));
endmodule
